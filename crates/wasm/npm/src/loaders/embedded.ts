// For `import`: the module is a string in the script, so no bundler or server has to know of a second file. It is
// deflated first, because base64 compresses badly.

import deflated from "#deflated";
import { inflateSync } from "fflate";

export function compile(): WebAssembly.Module {
  const text = atob(deflated);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index += 1) bytes[index] = text.codePointAt(index) ?? 0;
  return new WebAssembly.Module(inflateSync(bytes));
}
