// What the conformance vectors do not reach.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as toolkit from "agent-descriptor";
import * as small from "agent-descriptor/verify";
import { example, given } from "./support.js";

const { check, digest, fix, keygen, meets, previewCard, previewPage, projectA2a, recognize, sign, verify } = toolkit;
const [draft, deployment] = [example("clause-reviewer.json"), example("deployment.json")];
const [key, handle] = [keygen(), "reviewer@example.org"];
const signed = sign(draft, key.seed, { handle });

const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

function binary(input: string | Uint8Array, ...args: string[]): Uint8Array {
  const env = { ...process.env, AGENT_DESCRIPTOR_SEED: key.seed };
  return new Uint8Array(execFileSync(given("BINARY"), args, { input, env, cwd: given("PROJECT"), stdio: "pipe" }));
}

test("a listing gives the address until the key is revoked", () => {
  const listing = toolkit.project(signed, "listing", { deployment, seed: key.seed }).document;
  assert.equal(toolkit.readListing(signed, listing).endpoints?.[1]?.url, "https://clauses.example/mcp");
  const revoked = toolkit.readListing(signed, listing, { revocation: toolkit.revoke(key.seed) });
  assert.deepEqual([revoked.ok, revoked.endpoints], [false, undefined]);
});

test("signing gives the bytes that the binary gives", () => {
  // A JavaScript object would reorder these members and respell these numbers.
  const awkward = draft.replace("{", '{"x-é😀": {"2": 1.50, "1": 1.0, "__proto__": 1e-7},');
  for (const document of [draft, awkward]) {
    assert.deepEqual(sign(document, key.seed, { handle }), binary(document, "sign", "-", "--handle", handle));
  }
});

test("a pin without a value is an error, and not any key", () => {
  for (const subject of [undefined, null as unknown as string]) {
    assert.throws(() => verify(signed, { subject }), /`subject` has no value/u);
    assert.throws(() => verify(signed, { digest: subject }), /`digest` has no value/u);
    assert.throws(() => meets(signed, {}, { subject }), TypeError);
  }
});

test("a lost signature is refused, unless it is allowed in either spelling", () => {
  const unsigned = JSON.stringify({ ...JSON.parse(text(signed)), signatures: undefined });
  const answers = [{}, { allowUnsigned: true }, { allow_unsigned: true }].map(
    (options) => meets(unsigned, { promises: ["no_training"] }, options).ok,
  );
  assert.deepEqual(answers, [false, true, true]);
});

test("a report is the one that the binary prints", () => {
  const document = draft.replace('"tags"', '"tgs"');
  const printed = JSON.parse(text(binary(document, "check", "-", "--format", "json")));
  assert.notEqual(printed.findings.length, 0);
  assert.deepEqual({ path: printed.path, ...check(document) }, printed);
});

test("`import` and `require` give the same names, and there is a function for each operation", () => {
  const required = createRequire(import.meta.url)("agent-descriptor");
  assert.deepEqual(Object.keys(required).toSorted(), Object.keys(toolkit).toSorted());
  const schema = JSON.parse(readFileSync(join(given("EXAMPLES"), "../../schemas/operations.schema.json"), "utf8"));
  const renamed: Record<string, string> = { key: "parseKey", kind: "parseKind" };
  const functions = Object.keys(schema.properties).map(
    (name) => renamed[name] ?? name.replaceAll(/-(\w)/gu, (_, letter: string) => letter.toUpperCase()),
  );
  assert.deepEqual([...functions, "signWithReport", "RefusedError"].toSorted(), Object.keys(toolkit).toSorted());
});

test("a document may be text, or bytes of any realm and at any offset", () => {
  const padded = Buffer.concat([Buffer.from("xx"), signed, Buffer.from("yy")]);
  const foreign: Uint8Array = runInNewContext("Uint8Array.from(bytes)", { bytes: signed });
  for (const document of [text(signed), padded.subarray(2, -2), foreign, new Uint8Array(signed).buffer]) {
    assert.equal(verify(document, { subject: key.public, digest: digest(signed) }).ok, true);
  }
});

test("returned bytes are the caller's own", () => {
  const before = Uint8Array.from(signed);
  check(" ".repeat(5_000_000));
  assert.deepEqual(signed, before);
});

test("a rule's level can be set by its name", () => {
  const document = draft.replace('"tags"', '"tgs"');
  assert.equal(check(document).ok, true);
  assert.equal(check(document, { levels: { "member-misspelt": "deny" } }).ok, false);
});

test("the clock is the platform's, unless `now` is given", () => {
  const expired = draft.replace("2030-06-30", "2021-06-30");
  assert.notDeepEqual(check(expired).findings, []);
  assert.deepEqual(check(expired, { now: "2021-01-01T00:00:00Z" }).findings, []);
});

test("`fix` returns the mended bytes", () => {
  const { document, fixed, ok } = fix(draft.replace("agent_version", "agentVersion"));
  assert.deepEqual([text(document), fixed, ok], [draft, 1, true]);
});

test("a file of our own formats may be an object or its text", () => {
  const options = { now: "2027-01-01T00:00:00Z", seed: key.seed };
  const card = projectA2a(signed, { ...options, deployment }).document;
  assert.deepEqual(projectA2a(signed, { ...options, deployment: JSON.parse(deployment) }).document, card);
  assert.equal(check(card, { as: "card", jwk: toolkit.pubkey(key.seed).jwks }).signature, "verified");
  assert.equal(meets(signed, example("requirements.json")).ok, true);
});

test("a draft has a page, a card and a text", () => {
  assert.match(previewPage(draft), /^<!DOCTYPE html>.*Review a contract/su);
  assert.match(toolkit.show(draft), /Review a contract/u);
  assert.deepEqual([recognize(previewCard(draft).document), recognize(draft)], ["card", undefined]);
});

test("any kind of projection is derived by its name", () => {
  const options = { deployment, now: "2030-01-01T00:00:00Z" };
  const { document } = toolkit.project(signed, "manifest", options);
  assert.deepEqual(document, toolkit.projectManifest(signed, options).document);
  assert.equal(recognize(document), "manifest");
});

test("a seed may be a file's bytes, a time a `Date`, and signed bytes a body", async () => {
  const again = sign(draft, Buffer.from(`${key.seed}\n`), { handle, now: new Date() });
  assert.equal(await new Response(again).text(), text(signed));
});

test("a refusal carries its report", () => {
  assert.throws(
    () => sign('{"format": "agent-descriptor-v1", "does": "Adds."}', key.seed, { handle }),
    (error) => {
      assert.ok(error instanceof toolkit.RefusedError);
      assert.match(error.message, /`agent_version` \(required-member\)/u);
      assert.deepEqual([error.name, error.report.ok, error.report.findings[0]?.line], ["RefusedError", false, 1]);
      return true;
    },
  );
});

test("what the types refuse is refused when it runs", () => {
  // @ts-expect-error The option is `subject`.
  assert.throws(() => verify(signed, { subjekt: key.public }), TypeError);
  // @ts-expect-error The member is `promises`.
  assert.equal(meets(signed, { promisses: ["no_training"] }).ok, false);
  // @ts-expect-error There is no such edition.
  assert.equal(check(draft, { edition: "0.1" }).ok, false);
});

test("the small module takes every rule's level, and refuses to check another kind of document", () => {
  const levels = { unsigned: "deny", "card-nonstandard": "allow" } as const;
  assert.deepEqual(small.check(draft, { levels }), check(draft, { levels }));
  assert.ok(small.check(draft, { levels }).ok);
  // @ts-expect-error Only the whole package has `as`.
  assert.throws(() => small.check("{}", { as: "card" }), /only Descriptors/u);
  assert.equal(small.RefusedError, toolkit.RefusedError);
});
