// Finds the program.

import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

const [SCRIPTS, NAME] = process.platform === "win32" ? ["Scripts", "agent-descriptor.exe"] : ["bin", "agent-descriptor"];

/**
 * The project's own copy comes first, because its CI runs that version.
 * @param {string[]} projects The workspace's folders.
 * @param {NodeJS.ProcessEnv} environment
 * @returns {string | undefined}
 */
export function findProgram(projects, { VIRTUAL_ENV, PATH = "" }) {
  const own = projects.flatMap((project) => [join(project, ".venv"), join(project, "venv")]);
  const virtual = [...own, VIRTUAL_ENV ?? ""].map((folder) => join(folder, SCRIPTS));
  const folders = [...virtual, ...PATH.split(delimiter)].filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, NAME)).find((path) => existsSync(path));
}
