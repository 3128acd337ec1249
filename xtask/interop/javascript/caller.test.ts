// Runs the caller of docs/javascript.md, which the suite saves as caller.ts. Only the first test may send a message.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test, type TestContext } from "node:test";
import { promisify } from "node:util";
import { keygen, projectA2a, projectRegistration, sign } from "agent-descriptor";
import { serve } from "./server.js";
import { example, given } from "./support.js";

const [registry, origin] = [given("REGISTRY"), given("ORIGIN")];
const CARD = "/.well-known/agent-card.json";

async function call(...args: string[]): Promise<string> {
  const env = { ...process.env, ALLOW_PRIVATE: "1" };
  const { stdout } = await promisify(execFile)(process.execPath, ["out/caller.js", ...args], { env });
  return stdout;
}

async function get(url: string): Promise<string> {
  const response = await fetch(url);
  return response.text();
}

/** The origin of a server that has only these files. */
async function impostor(context: TestContext, files: Record<string, string>): Promise<string> {
  const folder = join(given("PROJECT"), "impostor");
  const writes = Object.entries(files).map(async ([path, text]) => {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  });
  await Promise.all(writes);
  const site = await serve(folder);
  context.after(site.close);
  return site.url;
}

test("it gets the agent's answer", async () => {
  assert.match(await call(registry, origin), /"text":"Sorted\."/u);
});

test("it refuses a Descriptor that the registry has changed", async (context) => {
  const search = await get(`${registry}/v1/search`);
  const path = `/v1/descriptors/${JSON.parse(search).results[0].digest.replace("sha256:", "")}`;
  const changed = (await get(registry + path)).replace('"max_days": 30', '"max_days": 1');
  const site = await impostor(context, { "/v1/search": search, [path]: changed });
  await assert.rejects(call(site, origin), /Error: verify: /u);
});

test("it refuses a card that has been changed, with or without its signatures", async (context) => {
  const card = { ...JSON.parse(await get(origin + CARD)), documentationUrl: "https://elsewhere.example/" };
  await assert.rejects(call(registry, await impostor(context, { [CARD]: JSON.stringify(card) })), /Error: drift: /u);
  const unsigned = JSON.stringify({ ...card, signatures: undefined });
  await assert.rejects(call(registry, await impostor(context, { [CARD]: unsigned })), /Error: the card is not signed/u);
});

test("it refuses a card that another key has signed", async (context) => {
  const { seed } = keygen();
  const other = sign(example("clause-reviewer.json"), seed, { handle: "reviewer@clauses.example" });
  const { document } = projectA2a(other, { seed, deployment: example("deployment.json") });
  const site = await impostor(context, { [CARD]: new TextDecoder().decode(document) });
  await assert.rejects(call(registry, site), /Error: drift: /u);
});

test("it refuses a registration that is served as the card", async (context) => {
  const { seed } = keygen();
  const other = sign(example("clause-reviewer.json"), seed, { handle: "reviewer@clauses.example" });
  const { document } = projectRegistration(other, { seed, deployment: example("deployment.json") });
  const site = await impostor(context, { [CARD]: new TextDecoder().decode(document) });
  await assert.rejects(call(registry, site), /`card` was asked for/u);
});
