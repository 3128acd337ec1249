// What the build and workerd make of the WebAssembly module.

declare module "#base64" {
  const base64: string;
  export default base64;
}

declare module "*.wasm" {
  const module: WebAssembly.Module;
  export default module;
}
