// `agent-descriptor/verify`: the functions that judge a Descriptor, on a smaller module.

import type { Data } from "./encoding.js";
import type { Report } from "./generated/operations.js";
import type { CheckOptions as AnyCheckOptions } from "./options.js";
import { perform } from "./perform.js";

export type { Bytes, Data } from "./encoding.js";
export { RefusedError } from "./error.js";
export type * from "./generated/public.js";
export { meets, preflight, verify } from "./judge.js";
export type { MeetsOptions, PreflightOptions, VerifyOptions } from "./options.js";

export type CheckOptions = Omit<AnyCheckOptions, "allow_private" | "as" | "jwk">;

/** Checks a Descriptor. A finding carries its fix, if it has one. Only the whole package checks other documents. */
export function check(document: Data, options?: CheckOptions): Report {
  return perform("check", { document }, options);
}
