// The package's side of `cargo xtask bench node`. It measures as xtask/bench/check.js does.
//
// usage: node bench.js FILE
// FILE holds signed Descriptors with a NUL between them. It prints the mean nanoseconds for one.

import { readFileSync } from "node:fs";
import { check } from "agent-descriptor";

function holds(bytes: Uint8Array): boolean {
  const { ok, signature } = check(bytes);
  return ok && signature === "verified";
}

const documents = readFileSync(process.argv[2], "utf8").split("\0").map((text) => Buffer.from(text));
for (const bytes of documents) holds(bytes);
const started = process.hrtime.bigint();
const allHold = documents.every((bytes) => holds(bytes));
console.log(String((process.hrtime.bigint() - started) / BigInt(documents.length)));
process.exitCode = allHold ? 0 : 1;
