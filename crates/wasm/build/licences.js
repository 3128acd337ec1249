// The licences of what a bundle holds.

import { readFile } from "node:fs/promises";
import { join } from "node:path";

export const NOTICES = "THIRD-PARTY-NOTICES.txt";

/**
 * The licences of the npm packages that these files are from.
 * @param {string[]} inputs
 * @returns {Promise<string>}
 */
export async function licences(inputs) {
  const names = new Set(inputs.flatMap((path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/u.exec(path)?.[1] ?? []));
  names.delete("agent-descriptor");
  const texts = [...names].toSorted().map(async (name) => {
    const licence = await readFile(join("node_modules", name, "LICENSE"), "utf8");
    return `==== ${name}\n\n${licence.trim()}\n\n`;
  });
  return (await Promise.all(texts)).join("");
}
