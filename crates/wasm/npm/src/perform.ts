// One operation, from JavaScript values to its answer.

import { decodeText, encodeData, encodeJson, isPlainObject } from "./encoding.js";
import { RefusedError } from "./error.js";
import { Outcome } from "./generated/binding.js";
import { DOCUMENTS } from "./generated/documents.js";
import type { Operations } from "./generated/operations.js";
import { type Reply, send } from "./instance.js";

const NO_ARGUMENTS = new Uint8Array();

/** These are sent even when they have no value, which the operation refuses: it must not mean "any". */
const PINS = new Set(["subject", "digest"]);

function encodeDocuments(name: string, form: string, value: unknown): Reply["documents"] {
  if (form === "list") {
    if (!Array.isArray(value)) throw new TypeError(`\`${name}\` must be an array`);
    return Array.from(value, (entry) => [name, encodeData(name, entry)]);
  }
  const isObject = form === "bytes or object" && isPlainObject(value);
  return [[name, isObject ? encodeJson(name, value) : encodeData(name, value)]];
}

/** `positional` holds a function's own parameters, under their names in the request. */
export function perform<Name extends keyof Operations>(
  operation: Name,
  positional: Partial<Operations[Name]["request"]>,
  options: object = {},
): Operations[Name]["answer"] {
  if (!isPlainObject(options)) throw new TypeError("the options must be a plain object");
  const forms = DOCUMENTS[operation];
  const documents: Reply["documents"] = [];
  const others: [string, unknown][] = [];
  for (const [spelling, value] of [...Object.entries(options), ...Object.entries(positional)]) {
    const name = spelling === "allowUnsigned" ? "allow_unsigned" : spelling;
    if (value === undefined || value === null) {
      if (PINS.has(name)) others.push([name, null]);
      continue;
    }
    const form = Object.hasOwn(forms, name) ? forms[name] : undefined;
    if (form === undefined) others.push([name, name === "seed" ? decodeText(name, value) : value]);
    else documents.push(...encodeDocuments(name, form, value));
  }
  const json = others.length > 0 ? encodeJson("arguments", Object.fromEntries(others), true) : NO_ARGUMENTS;

  const reply = send(operation, json, documents);
  if (reply.outcome === Outcome.Misused) throw new TypeError(reply.text);
  if (reply.outcome === Outcome.Refused) throw new RefusedError(JSON.parse(reply.text));
  return Object.assign(JSON.parse(reply.text), Object.fromEntries(reply.documents));
}
