// What a user would write in place of `agent-descriptor check`: a schema, a signature and a digest.
//
// usage: node check.js SCHEMA FILE [--warm]
// FILE holds signed Descriptors with a NUL between them. It prints the mean nanoseconds for one.

import { createHash, createPublicKey, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import canonicalize from "canonicalize";

const [schemaPath = "", path = "", warm] = process.argv.slice(2);
const validate = new Ajv2020({ allErrors: true, strict: false }).compile(JSON.parse(readFileSync(schemaPath, "utf8")));

/**
 * @param {string} nkey
 * @returns {import("node:crypto").KeyObject}
 */
function publicKey(nkey) {
  const bytes = [];
  let held = 0;
  let bits = 0;
  for (const letter of nkey) {
    held = ((held << 5) | "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter)) & 4095;
    bits += 5;
    if (bits >= 8) {
      bits -= 8;
      bytes.push((held >> bits) & 255);
    }
  }
  const x = Buffer.from(bytes.slice(1, 33)).toString("base64url");
  return createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
}

/**
 * @param {Buffer} bytes
 * @returns {boolean}
 */
function check(bytes) {
  createHash("sha256").update(bytes).digest("hex");
  const document = JSON.parse(bytes.toString());
  const { signatures, ...signed } = document;
  const message = Buffer.from(`descriptor-statement-v1\n${canonicalize(signed)}`);
  return validate(document) && verify(null, message, publicKey(signed.subject.id), Buffer.from(signatures[0].sig, "base64"));
}

const documents = readFileSync(path, "utf8").split("\0").map((text) => Buffer.from(text));
if (warm !== undefined) {
  for (const bytes of documents) check(bytes);
}
const started = process.hrtime.bigint();
const allHold = documents.every((bytes) => check(bytes));
console.log(String((process.hrtime.bigint() - started) / BigInt(documents.length)));
process.exitCode = allHold ? 0 : 1;
