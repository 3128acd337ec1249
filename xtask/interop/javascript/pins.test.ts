// `resolve` and `pin`, against a site on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { NetworkError, pin, resolve, ReviewNeededError } from "agent-descriptor/node";
import { build, newFolder, run } from "./tickets.js";

async function serve(context: TestContext, listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  context.after(() => {
    server.close().closeAllConnections();
  });
  await once(server, "listening");
  const address = server.address();
  assert.ok(typeof address === "object" && address !== null);
  return `http://127.0.0.1:${address.port}`;
}

const files =
  (site: string): RequestListener =>
  ({ url = "" }, response) => {
    if (existsSync(site + url)) response.end(readFileSync(site + url));
    else response.writeHead(404).end();
  };

const needsALook = (verdict: string) => (error: unknown) => error instanceof ReviewNeededError && error.report.verdict === verdict;

await test("a pinned agent is given until a person must look", async (context) => {
  const folder = newFolder();
  const [url, lock] = [await serve(context, files(build(folder))), join(folder, "agents.lock")];
  const options = { lock, allowPrivate: true };
  await Promise.all(["b", "a"].map((name) => pin(name, { url, ...options })));
  const before = readFileSync(lock, "utf8");
  assert.deepEqual(Object.keys(JSON.parse(before).agents), ["a", "b"]);

  build(folder, { "1.0.0": "1.1.0", "records why": "notes why" });
  const agent = await resolve("a", options);
  assert.deepEqual([agent.report.verdict, agent.endpoint("mcp").url], ["harmless", "https://tickets.example/mcp"]);
  assert.deepEqual([7, 0].map((ticket) => agent.preflight("close_ticket", { ticket, reason: "fixed" }).ok), [true, false]);
  assert.equal(agent.meets({ promises: ["no_training"] }).ok, false);
  assert.throws(() => agent.endpoint("a2a"), RangeError);
  await assert.rejects(resolve({ url, subject: undefined, allowPrivate: true }), TypeError);
  await assert.rejects(resolve("a", { ...options, requirements: { promises: ["no_training"] } }), needsALook("unfit"));

  build(folder, { "1.0.0": "1.2.0", '"minimum": 1': '"minimum": 5' });
  await assert.rejects(pin("a", { url, ...options }), needsALook("changed"));
  run(folder, "revoke --key agent.key -o statement.json");
  run(folder, "revoke statement.json --out site");
  await assert.rejects(resolve("a", options), needsALook("untrusted"));
  assert.equal(readFileSync(lock, "utf8"), before);
});

await test("addresses, headers, sizes and time are held to the policy", async (context) => {
  const [site, tokens] = [files(build(newFolder())), new Set()];
  const url = await serve(context, (request, response) => {
    tokens.add(request.headers.token);
    site(request, response);
  });
  const refused = [url, url.replace("http:", "https:"), url.replace("http://127.0.0.1", "https://localhost")];
  await Promise.all(refused.map((one) => assert.rejects(resolve({ url: one }), /address policy/u)));
  assert.deepEqual([...tokens], []);

  const moved = await serve(context, (request, response) => {
    response.writeHead(302, { location: url + request.url }).end();
  });
  const { subject } = await resolve({ url: moved, allowPrivate: true, headers: { token: "sesame" } });
  assert.ok(tokens.size === 1 && !tokens.has("sesame"));
  await assert.rejects(resolve({ registry: moved, subject }), /address policy/u);
  await assert.rejects(resolve({ url, allowPrivate: true, max_bytes: 100 }), /larger than/u);
  const silent = await serve(context, () => {});
  await assert.rejects(resolve({ url: silent, allowPrivate: true, timeout: 0.2 }), NetworkError);
});
