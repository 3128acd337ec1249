// For `import` of `agent-descriptor/node`: the module is a file of the package.

import { readFileSync } from "node:fs";

export function compile(): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(new URL(MODULE_PATH, import.meta.url)));
}
