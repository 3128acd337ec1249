// For workerd, which compiles a module only when it is imported.

import module from "#compiled";

export function compile(): WebAssembly.Module {
  return module;
}
