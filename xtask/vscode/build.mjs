// Bundles the extension, and collects the licences of what the bundle holds. `cargo xtask dist vscode` runs it.

import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["extension.mjs"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
  metafile: true,
});

const inputs = Object.keys(metafile.inputs);
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/u.exec(path)?.[0] ?? []));
const notices = [...packages].toSorted().map(async (folder) => {
  const name = (await readdir(folder)).find((file) => /^licen[cs]e/iu.test(file));
  if (name === undefined) throw new Error(`${folder} has no licence`);
  return `==== ${folder.split("node_modules/").at(-1)}\n\n${await readFile(join(folder, name), "utf8")}\n`;
});
await writeFile("THIRD-PARTY-NOTICES.txt", await Promise.all(notices));
