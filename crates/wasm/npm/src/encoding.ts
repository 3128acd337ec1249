// Turns arguments into bytes without changing what they say. No error here repeats a value, which might be a secret.

/** A document: its exact bytes, or text that stands for its UTF-8. */
export type Data = Uint8Array | ArrayBuffer | string;

/** Bytes in a buffer of their own, which `fetch` and `Blob` take. Before TypeScript 5.7 it is any `Uint8Array`. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

const encoder = new TextEncoder();

/** The name of a value's built-in type. Unlike `instanceof`, it holds for a value from another realm. */
function typeOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Whether it has nothing but its own members, which are all that JSON would keep. */
export function isPlainObject(value: unknown): boolean {
  if (typeOf(value) !== "Object") return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * `TextEncoder` would turn a lone surrogate into U+FFFD, and the check would pass a text that was never given. Here
 * it keeps its three bytes, which are no UTF-8, so the check reports its place.
 */
function encodeText(text: string): Uint8Array {
  const bytes = encoder.encode(text);
  if (text.isWellFormed()) return bytes;
  let [read, written] = [0, 0];
  for (const { index } of text.matchAll(/\p{Surrogate}/gu)) {
    written += encoder.encode(text.slice(read, index)).length;
    const unit = text.codePointAt(index) ?? 0;
    bytes.set([0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], written);
    [read, written] = [index + 1, written + 3];
  }
  return bytes;
}

export function encodeData(name: string, data: unknown): Uint8Array {
  if (typeof data === "string") return encodeText(data);
  const type = typeOf(data);
  if (type === "ArrayBuffer") return new Uint8Array(data as ArrayBuffer);
  if (type === "Uint8Array" && ArrayBuffer.isView(data)) {
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  }
  throw new TypeError(`\`${name}\` must be a Uint8Array, an ArrayBuffer or a string, and its type is ${type}`);
}

/** What JSON would write as `null` or `{}`, or leave out. A requirement that vanished would count as met. */
function lostInJson(value: unknown): string | undefined {
  const type = typeOf(value);
  if (type === "Undefined") return "`undefined`";
  if (type === "Number") return Number.isFinite(value) ? undefined : "a number that is not finite";
  if (type === "Date") return Number.isNaN(Number(value)) ? "an invalid Date" : undefined;
  if (type === "Object") return isPlainObject(value) ? undefined : "an instance of a class";
  const isKept = ["Null", "Boolean", "String", "Array"].includes(type);
  return isKept ? undefined : `a value of type ${type}`;
}

/** With `mayOmit`, a member that is `undefined` is an absent one. */
export function encodeJson(name: string, value: unknown, mayOmit = false): Uint8Array {
  let lost: string | undefined;
  function replacer(this: Record<string, unknown>, key: string, written: unknown): unknown {
    if (!mayOmit || this[key] !== undefined) lost ??= lostInJson(this[key]);
    return lost === undefined ? written : undefined;
  }
  try {
    const json = JSON.stringify(value, replacer);
    if (lost === undefined) return encoder.encode(json);
  } catch {
    // The engine's own message would name members.
    lost = "a circle, too deep a nesting or a member that throws";
  }
  throw new TypeError(`\`${name}\` cannot be written as JSON, since it holds ${lost}`);
}

/** Text that may have been read from a file, such as a seed. */
export function decodeText(name: string, data: unknown): string {
  return typeof data === "string" ? data : new TextDecoder().decode(encodeData(name, data));
}
