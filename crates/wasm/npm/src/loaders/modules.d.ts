// What the build and workerd make of the WebAssembly module.

/** The module's file, from the folder of the script. */
declare const MODULE_PATH: string;

declare module "#deflated" {
  const base64: string;
  export default base64;
}

declare module "#compiled" {
  const module: WebAssembly.Module;
  export default module;
}
