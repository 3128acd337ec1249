// Keys and signing. A seed is a secret: nothing here keeps it or repeats it in an error.

import type { Bytes, Data } from "./encoding.js";
import type * as Schema from "./generated/operations.js";
import type { SignOptions } from "./options.js";
import { perform } from "./perform.js";

/** Makes a key from the platform's random numbers. */
export function keygen(): Schema.KeyPair {
  return perform("keygen", { random: crypto.getRandomValues(new Uint8Array(32)) });
}

/**
 * A seed's public key, as an nkey and as a JWK set.
 * @throws {RefusedError} If it is not a seed.
 */
export function pubkey(seed: Data): Schema.PublicKeyAnswer {
  return perform("pubkey", { seed });
}

/** Says whether a text is a seed, or a public key, and gives the public key. */
export function parseKey(text: string, type: Schema.KeyRequest["type"]): Schema.KeyAnswer {
  return perform("key", { text, type });
}

/**
 * Binds a Descriptor to the seed's key and signs it. Publish exactly the bytes that it returns.
 * @throws {RefusedError} If the result would not conform.
 */
export function sign(document: Data, seed: Data, options?: SignOptions): Bytes {
  return signWithReport(document, seed, options).document;
}

/**
 * Signs as `sign` does, and returns the bytes as `document`, beside their digest and any warnings.
 * @throws {RefusedError} If the result would not conform.
 */
export function signWithReport(document: Data, seed: Data, options?: SignOptions): Schema.Produced {
  return perform("sign", { document, seed }, options);
}

/**
 * The signature, in base64, of any JSON object under a tag. Use `sign` for a Descriptor.
 * @throws {RefusedError} If the document is not a JSON object.
 */
export function signature(document: Data, seed: Data, tag: string): string {
  return perform("signature", { document, seed, tag }).sig;
}

/**
 * The statement that revokes the seed's key for good. Whoever holds it can publish it, so keep it safe.
 * @throws {RefusedError} If it is not a seed.
 */
export function revoke(seed: Data): Bytes {
  return perform("revoke", { seed }).document;
}
