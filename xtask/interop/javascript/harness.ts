// A conformance harness that uses only the package's public API. docs/implementers.md has the protocol. What
// `agent-descriptor/verify` can answer is asked of both modules, and fails unless they agree.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import * as toolkit from "agent-descriptor";
import * as small from "agent-descriptor/verify";

/** A request's documents and arguments together. They are passed on as they come, so each fits any type. */
type Given = Record<string, never>;

const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
/** The protocol has no place for a page, so a page is left out. */
const parsed = (bytes?: Uint8Array): unknown => (bytes && text(bytes).startsWith("{") ? JSON.parse(text(bytes)) : undefined);
const written = (produced: toolkit.Produced): object => ({ ...produced, document: parsed(produced.document) });

/** For the operations whose refusal has no findings in the protocol. */
function unlessRefused(produce: () => object): object {
  try {
    return { ok: true, ...produce() };
  } catch (error) {
    if (error instanceof toolkit.RefusedError) return { ok: false };
    throw error;
  }
}

function outcome(produce: () => object): object {
  try {
    return { result: produce() };
  } catch (error) {
    // A vector that expects an error must not pass by a disagreement.
    if (error instanceof assert.AssertionError) throw error;
    return error instanceof toolkit.RefusedError ? { result: error.report } : { error: String(error) };
  }
}

function byBoth(ask: (module: typeof small) => object): object {
  assert.deepEqual(outcome(() => ask(small)), outcome(() => ask(toolkit)));
  return ask(small);
}

const OPERATIONS: Record<string, (given: Given) => object> = {
  bind: ({ document, seed, ...options }) => written(toolkit.signWithReport(document, seed, options)),
  canonical: ({ document }) => unlessRefused(() => ({ canonical: text(toolkit.canonical(document)) })),
  check: ({ document, ...options }) => byBoth(({ check }) => check(document, options)),
  "check-projection": ({ document, ...options }) => toolkit.check(document, options),
  config: ({ descriptor, ...options }) => toolkit.config(descriptor, options),
  diff: ({ old: before, new: after, ...options }) => toolkit.diff(before, after, options),
  digest: ({ document }) => ({ digest: toolkit.digest(document) }),
  drift: ({ descriptor, projection, ...options }) => toolkit.drift(descriptor, projection, options),
  "import-card"({ document, ...options }) {
    const imported = toolkit.importCard(document, options);
    return { ...written(imported), deployment: parsed(imported.deployment) };
  },
  key: ({ text: key, type }) => toolkit.parseKey(key, type),
  kind: ({ text: kind }) => toolkit.parseKind(kind),
  meets: ({ descriptor, requirements, ...options }) => byBoth(({ meets }) => meets(descriptor, requirements, options)),
  preflight: ({ descriptor, offering, inputs, ...options }) =>
    byBoth(({ preflight }) => preflight(descriptor, offering, inputs, options)),
  project: ({ descriptor, as: kind, ...options }) => written(toolkit.project(descriptor, kind, options)),
  "project-a2a": ({ descriptor, ...options }) => written(toolkit.projectA2a(descriptor, options)),
  "project-agentdoc": ({ descriptor, source, ...options }) =>
    written(toolkit.projectAgentdoc(descriptor, { ...options, sources: source === undefined ? [] : [source] })),
  "project-manifest": ({ descriptor, ...options }) => written(toolkit.projectManifest(descriptor, options)),
  "project-registration": ({ descriptor, ...options }) => written(toolkit.projectRegistration(descriptor, options)),
  "project-sow": ({ descriptor, members, ...options }) => written(toolkit.projectSow(descriptor, members, options)),
  quote: ({ descriptor, offering, delivered, used, ...options }) =>
    toolkit.quote(descriptor, offering, { delivered, used, ...options }),
  read: ({ document, ...options }) => ({ document: toolkit.read(document, options) }),
  "read-listing": ({ descriptor, listing, ...options }) => toolkit.readListing(descriptor, listing, options),
  schema: ({ document, ...options }) => ({ valid: toolkit.fitsSchema(document, options) }),
  sign: ({ document, seed, tag }) => unlessRefused(() => ({ sig: toolkit.signature(document, seed, tag) })),
  succession: ({ old: before, new: after, ...options }) => toolkit.succession(before, after, options),
  verify: ({ document, ...options }) => byBoth(({ verify }) => verify(document, options)),
};

interface Request {
  id: number;
  operation: string;
  documents: Record<string, string>;
  arguments: object;
}

function answer({ operation, documents, arguments: args }: Request): object {
  const bytes = Object.entries(documents).map(([role, base64]) => [role, Buffer.from(base64, "base64")]);
  return outcome(() => OPERATIONS[operation]({ ...args, ...Object.fromEntries(bytes) }));
}

for await (const line of createInterface({ input: process.stdin })) {
  const request: Request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }));
}
