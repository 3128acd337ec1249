// The functions that read or rewrite one document.

import type { Bytes, Data } from "./encoding.js";
import type * as Schema from "./generated/operations.js";
import type * as Options from "./options.js";
import { perform } from "./perform.js";

/** Applies the safe fixes, or all with `unsafe_fixes`. Returns the new bytes and the findings that are left. */
export function fix(document: Data, options?: Options.FixOptions): Schema.FixReport {
  return perform("fix", { document }, options);
}

/** `sha256:` and the hash of the exact bytes. */
export function digest(document: Data, options?: Options.DigestOptions): string {
  return perform("digest", { document }, options).digest;
}

/**
 * The canonical form of RFC 8785.
 * @throws {RefusedError} If the document is not strict JSON.
 */
export function canonical(document: Data, options?: Options.CanonicalOptions): Bytes {
  return perform("canonical", { document }, options).document;
}

/** The members of a Descriptor that are known and readable. It checks nothing, so `verify` first. */
export function read(document: Data, options?: Options.ReadOptions): Schema.Reading["document"] {
  return perform("read", { document }, options).document;
}

/** Which kind of document this looks like. It is `undefined` for a Descriptor, and for no known kind. */
export function recognize(document: Data): Schema.Recognition["kind"] {
  return perform("recognize", { document }).kind;
}

/** Whether the Descriptor's JSON Schema accepts a document. `check` knows many more rules. */
export function fitsSchema(document: Data, options?: Options.FitsSchemaOptions): boolean {
  return perform("fits-schema", { document }, options).valid;
}

/** Reads the `kind` of an input or output, and gives its A2A mode. */
export function parseKind(text: string): Schema.KindAnswer {
  return perform("kind", { text });
}
