// For `require` in Node: the module is a file of the package.

import { readFileSync } from "node:fs";
import { join } from "node:path";

export function compile(): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(join(__dirname, MODULE_PATH)));
}
