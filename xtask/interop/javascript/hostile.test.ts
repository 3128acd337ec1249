// After each bad input, the module must still do its job.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { inspect } from "node:util";
import * as toolkit from "agent-descriptor";
import { example } from "./support.js";

const { check, keygen, meets, preflight, RefusedError, sign, verify } = toolkit;
const [draft, key, handle] = [example("clause-reviewer.json"), keygen(), "reviewer@example.org"];
const signed = sign(draft, key.seed, { handle });

afterEach(() => {
  assert.deepEqual(sign(draft, key.seed, { handle }), signed);
  assert.equal(verify(signed, { subject: key.public }).ok, true);
});

const rules = ({ findings }: toolkit.Report): string[] => findings.map(({ rule }) => rule);
const nested = (depth: number): object => Array.from({ length: depth }).reduce<object>((inner) => ({ inner }), {});

/** The functions of the package, as a caller without types sees them. */
const untyped = Object.entries(toolkit).filter(([name]) => name !== "RefusedError" && name !== "keygen") as [
  string,
  (...args: unknown[]) => unknown,
][];

/** What a call returns, or the error that it throws on purpose. */
function outcome(call: () => unknown): unknown {
  try {
    return call();
  } catch (error) {
    if (error instanceof TypeError || error instanceof RefusedError) return error;
    throw error;
  }
}

test("deep nesting", () => {
  for (const opening of ["[", '{"a":']) assert.deepEqual(rules(check(opening.repeat(100_000))), ["json-limit"]);
  assert.equal(meets(signed, nested(200)).ok, false);
  assert.throws(() => meets(signed, nested(200_000)), TypeError);
});

test("huge input, after which the grown instance is given up", (context) => {
  const { mock } = context.mock.method(WebAssembly, "Instance");
  assert.deepEqual(rules(check(new Uint8Array(100_000_000))), ["json-limit"]);
  assert.equal(mock.callCount(), 1);
  assert.deepEqual(rules(check(`"${"é".repeat(20_000_000)}"`)), ["json-limit"]);
  assert.equal(preflight(signed, "review", { party: "Acme", "contract text": "x".repeat(5_000_000) }).ok, false);
});

test("a lone surrogate is reported at its place, and never signed", () => {
  for (const surrogate of ["\uD800", "\uDFFF"]) {
    const document = draft.replace("Reviews supplier", `😀é${surrogate} supplier${surrogate}`);
    const { ok, findings } = check(document);
    assert.deepEqual([ok, findings[0]?.line, findings[0]?.column], [false, 4, 14]);
    assert.throws(() => sign(document, key.seed, { handle }), RefusedError);
    assert.throws(() => sign(draft, key.seed, { handle: `a${surrogate}@example.org` }), RefusedError);
  }
});

test("a parsed object is no document", () => {
  assert.throws(() => verify(JSON.parse(draft)), /`document` must be a Uint8Array, an ArrayBuffer or a string/u);
  assert.throws(() => verify(signed, key.public as never), /the options must be a plain object/u);
});

test("a requirement that JSON would lose is not taken as met", () => {
  const circle: Record<string, unknown> = {};
  circle.self = circle;
  const lossy = [
    { max_retention_days: Number.NaN },
    { max_retention_days: undefined },
    { max_retention_days: 1n },
    { promises: new Set(["no_training"]) },
    { promises: () => ["no_training"] },
    new Map([["max_retention_days", 1]]),
    Object.create({ max_retention_days: 1 }),
    circle,
  ];
  for (const requirements of lossy) assert.throws(() => meets(signed, requirements), TypeError);
});

test("any value in any place gives an answer, a TypeError or a refusal", () => {
  const primitives = [undefined, null, 1, 1n, true, "", "\0\uD800", Symbol("s")];
  const values = [...primitives, [], [[]], {}, test, new Uint16Array(2), signed];
  for (const [, call] of untyped) {
    for (const first of values) for (const second of values) outcome(() => call(first, second));
    for (const third of values) outcome(() => call(signed, key.seed, third, third));
  }
  assert.ok(untyped.length > 20);
});

test("no error or report repeats a seed, wherever it is put", () => {
  const secrets = [key.seed, `${key.seed.slice(0, -2)}AA`];
  const options = ["seed", "subject", "handle", "digest", "edition", "now", "as", "offering", "named", "deployment"];
  const values = secrets.flatMap((secret) => {
    const objects = [secret, ...options].map((name) => ({ [name]: secret }));
    return [[secret, [secret], JSON.stringify({ [secret]: secret })], objects].flat();
  });
  // `canonical` returns the document that it is given.
  for (const [name, call] of untyped.filter(([one]) => one !== "canonical")) {
    for (const value of values) {
      for (const args of [[value], [signed, value], [signed, key.seed, value], [signed, "review", value]]) {
        const shown = inspect(outcome(() => call(...args)), { depth: null, maxArrayLength: 20 });
        assert.ok(!shown.includes(key.seed.slice(4, 40)), `${name}: ${shown.replaceAll(key.seed.slice(4, 40), "…")}`);
      }
    }
  }
});

test("a trap is an error, and the next call gets a fresh instance", (context) => {
  const { mock } = context.mock.method(WebAssembly, "Instance");
  // The module cannot hold this much. Nothing is written to it, so it takes no memory here.
  const tooLarge = new Uint8Array(2 ** 31 + 1);
  for (const round of [1, 2, 3]) {
    assert.throws(
      () => check(tooLarge),
      (error) => error instanceof Error && error.cause instanceof WebAssembly.RuntimeError,
    );
    assert.equal(check(draft).ok, true);
    assert.equal(check(draft).ok, true);
    assert.equal(mock.callCount(), round);
  }
});

test("the stack runs out in the middle of a call", () => {
  let failures = 0;
  function descend(): toolkit.Report {
    try {
      return descend();
    } catch {
      failures += 1;
      // This fails too, ever later in the call, until there is stack enough.
      return verify(signed);
    }
  }
  assert.equal(descend().ok, true);
  assert.ok(failures > 1);
});
