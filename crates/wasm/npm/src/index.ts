// The package's public API.

export * from "./assist.js";
export * from "./documents.js";
export type { Bytes, Data } from "./encoding.js";
export { RefusedError } from "./error.js";
export type * from "./generated/public.js";
export * from "./judge.js";
export * from "./keys.js";
export type * from "./options.js";
export * from "./projections.js";
