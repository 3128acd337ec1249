// A conformance harness to copy, written from docs/implementers.md.
// Usage: agent-descriptor conformance run -- node harness.js [SCHEMA]

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { ed25519 } from "@noble/curves/ed25519.js";
import { base32nopad } from "@scure/base";
import { Ajv2020 } from "ajv/dist/2020.js";
import canonicalize from "canonicalize";

/** @typedef {Record<string, unknown>} JsonObject */
/** @typedef {Record<string, string>} Arguments */
/** @typedef {(document: Buffer, args: Arguments) => JsonObject} Operation */
/** @typedef {{id: string, operation: string, documents: Arguments, arguments: Arguments}} Request */

const SCHEMA =
  process.argv[2] ?? new URL("../../../schemas/agent-descriptor-v1.schema.json", import.meta.url);
const validate = new Ajv2020().compile(JSON.parse(readFileSync(SCHEMA, "utf8")));

const STATEMENT = "descriptor-statement-v1";
const PUBLIC = [0xa0];
const SEED = [0x95, 0x00];
const MAX_STATEMENTS = 16;
/** 64 bytes in one of the two base64 alphabets, with zero spare bits. */
const SIG = /^(?:[A-Za-z0-9+/]{85}|[\w-]{85})[AQgw](?:==)?$/u;

const VALUE_KINDS = new Map([
  ["text", "text/plain"],
  ["identifier", "text/plain"],
  ["url", "text/plain"],
  ["document", "application/octet-stream"],
]);
const NAME = /[A-Za-z0-9][\w!#$&^.+-]{0,126}/u.source;
const TOKEN = /[\w!#$%&'*+.^`|~-]+/u.source;
const QUOTED = /"(?:[ !#-[\]-~]|\\[ -~])*"/u.source;
const MEDIA_TYPE = new RegExp(`^(${NAME}/${NAME})(?: *; *${TOKEN}=(?:${TOKEN}|${QUOTED}))*$`, "u");

/** In valid JSON: a string, with its colon if it is a key; a number; or a brace. */
const JSON_TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|(-?\d[\d.eE+-]*)|[{}]/gsu;

/**
 * @param {unknown} value
 * @returns {value is JsonObject}
 */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * What `read` returns, or undefined if it refuses its input by throwing.
 * @type {<T>(read: () => T) => T | undefined}
 */
const attempt = (read) => {
  try {
    return read();
  } catch {
    // A refusal.
  }
};

/**
 * Reads strict JSON, or gives undefined. A second pass finds what `JSON.parse` lets through.
 * @type {(document: Buffer) => unknown}
 */
const parse = (document) => {
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(document)) ?? "";
  const value = attempt(() => JSON.parse(text));
  if (value === undefined) return;
  /** @type {Set<string>[]} */
  const open = [];
  for (const [token, quoted, colon, number] of text.matchAll(JSON_TOKEN)) {
    if (token === "{") open.unshift(new Set());
    if (token === "}") open.shift();
    if (number && !Number.isFinite(Number(number))) return;
    const string = quoted ? String(JSON.parse(quoted)) : "";
    if (!string.isWellFormed() || (colon && open[0].has(string))) return;
    if (colon) open[0].add(string);
  }
  return value;
};

/**
 * Spells 32 bytes as an nkey, with its CRC-16/XMODEM.
 * @type {(prefix: number[], raw: Uint8Array) => string}
 */
const encodeKey = (prefix, raw) => {
  const body = [...prefix, ...raw];
  let crc = 0;
  for (const byte of body) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return base32nopad.encode(Uint8Array.of(...body, crc & 0xff, crc >> 8));
};

/**
 * The 32 bytes of an nkey. Spelling it again checks the prefix, checksum and spare bits at once.
 * @type {(prefix: number[], text: string) => Uint8Array | undefined}
 */
const decodeKey = (prefix, text) => {
  // `trim` takes a byte-order mark too.
  const nkey = prefix === SEED ? text.trim() : text;
  const raw = attempt(() => base32nopad.decode(nkey).slice(prefix.length, -2));
  return raw?.length === 32 && encodeKey(prefix, raw) === nkey ? raw : undefined;
};

/**
 * What a signature covers. `canonicalize` leaves out a member that is undefined.
 * @type {(tag: string, value: JsonObject) => Buffer}
 */
const signedBytes = (tag, value) =>
  Buffer.from(`${tag}\n${canonicalize({ ...value, signatures: undefined })}`);

/** @type {(value: JsonObject) => string | undefined} */
const subjectId = ({ subject }) =>
  isObject(subject) && typeof subject.id === "string" ? subject.id : undefined;

/**
 * Whether one entry of `signatures` is the key's signature of `message`.
 * @type {(entry: JsonObject, key: Uint8Array, message: Buffer) => boolean}
 */
const holds = ({ by, alg = "ed25519", sig }, key, message) => {
  if (by !== encodeKey(PUBLIC, key) || alg !== "ed25519") return false;
  // `Buffer` reads both alphabets, but it would also skip what belongs to neither.
  if (typeof sig !== "string" || !SIG.test(sig)) return false;
  // Without `zip215: false`, a small-order key passes, and with it a forgery of any message.
  return ed25519.verify(Buffer.from(sig, "base64"), message, key, { zip215: false });
};

/** @type {(value: JsonObject) => string} */
const signatureState = (value) => {
  const subject = subjectId(value);
  const key = decodeKey(PUBLIC, subject ?? "");
  if (subject !== undefined && !key) return "not_checked";
  const entries = Array.isArray(value.signatures) ? value.signatures : [];
  const statements = entries.filter((entry) => isObject(entry) && entry.tag === STATEMENT);
  if (statements.length === 0) return "unsigned";
  if (!key || statements.length > MAX_STATEMENTS) return "failed";
  const message = signedBytes(STATEMENT, value);
  return statements.every((entry) => holds(entry, key, message)) ? "verified" : "failed";
};

/** @type {(document: Buffer) => string} */
const sha256 = (document) => createHash("sha256").update(document).digest("hex");

/** @type {Record<string, Operation>} */
const OPERATIONS = {
  digest: (document) => ({ digest: `sha256:${sha256(document)}` }),

  canonical(document) {
    const value = parse(document);
    return value === undefined ? { ok: false } : { ok: true, canonical: canonicalize(value) };
  },

  kind(_, { text }) {
    const mode = VALUE_KINDS.get(text) ?? MEDIA_TYPE.exec(text)?.[1].toLowerCase();
    return { valid: mode !== undefined, mode };
  },

  key(_, { text, type }) {
    const raw = decodeKey(type === "seed" ? SEED : PUBLIC, text);
    if (!raw) return { valid: false };
    const key = type === "seed" ? ed25519.getPublicKey(raw) : raw;
    return { valid: true, public: encodeKey(PUBLIC, key), hex: Buffer.from(key).toString("hex") };
  },

  sign(document, { seed, tag }) {
    const [value, secret] = [parse(document), decodeKey(SEED, seed)];
    if (!isObject(value) || !secret) return { ok: false };
    const sig = ed25519.sign(signedBytes(tag, value), secret);
    return { ok: true, sig: Buffer.from(sig).toString("base64") };
  },

  verify(document, { digest, subject }) {
    const value = parse(document);
    if (!isObject(value)) return { ok: false };
    const signature = signatureState(value);
    const pinned =
      (digest === undefined || digest.replace(/^sha256:/u, "") === sha256(document)) &&
      (subject === undefined || subject === subjectId(value));
    return { ok: signature === "verified" && pinned, signature };
  },

  schema(document) {
    const value = parse(document);
    return { valid: value !== undefined && validate(value) };
  },
};

/**
 * Answers one request. A fault of the harness is an error, never a refusal.
 * @type {(request: Request) => JsonObject}
 */
const answer = ({ operation, documents, arguments: args }) => {
  if (!Object.hasOwn(OPERATIONS, operation)) return { unsupported: true };
  try {
    return { result: OPERATIONS[operation](Buffer.from(documents.document ?? "", "base64"), args) };
  } catch (error) {
    return { error: String(error) };
  }
};

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Request} */
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }));
}
