// The guard around a plain `fetch` handler.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@redis/client";
import { RefusedError } from "agent-descriptor";
import { type Counter, guard, type GuardOptions, MemoryCounter, RedisCounter } from "agent-descriptor/node";
import { build, newFolder } from "./tickets.js";

const site = build(newFolder(), { "600": "3" });

function call(ticket: number): string {
  const params = { name: "close_ticket", arguments: { ticket, reason: "fixed" } };
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
}

const post = (body: string, caller = "ali", path = "/mcp") =>
  new Request(`https://tickets.example${path}`, { method: "POST", body, headers: { caller } });

const echo = (options: Partial<GuardOptions<[]>> = {}) =>
  guard(async (request) => new Response(await request.text()), {
    site,
    caller: ({ headers }) => headers.get("caller"),
    ...options,
  });

await test("it serves the site, passes what fits and leaves other routes alone", async () => {
  const handler = echo();
  const served = await handler(new Request("https://tickets.example/.well-known/agent-descriptor.json"));
  assert.equal(await served.text(), readFileSync(join(site, ".well-known/agent-descriptor.json"), "utf8"));
  assert.equal(await (await handler(new Request("https://tickets.example/_headers"))).text(), "");
  assert.equal(await (await handler(post(call(7)))).text(), call(7));
  assert.equal(await (await handler(post(call(0), "ali", "/other"))).text(), call(0));
  assert.match(await (await handler(post(call(0)))).text(), /"isError":true/u);
  assert.match(await (await echo({ paths: ["*"] })(post(call(0), "ali", "/other"))).text(), /"isError":true/u);
});

await test("a changed site is refused at the start", () => {
  const changed = build(newFolder());
  const file = join(changed, ".well-known/agent-descriptor.json");
  writeFileSync(file, readFileSync(file, "utf8").replace("stale", "later"));
  assert.throws(() => echo({ site: changed }), RefusedError);
});

await test("an endless body is refused, and a huge one leaves the guard working", async () => {
  const body = new ReadableStream({
    pull(controller) {
      controller.enqueue(new Uint8Array(1 << 16));
    },
  });
  const [handler, init] = [echo(), { method: "POST", body, duplex: "half" }];
  assert.equal((await handler(new Request("https://tickets.example/mcp", init))).status, 413);
  await handler(post(`{"a":[${"0,".repeat(2_000_000)}0]}`));
  assert.match(await (await handler(post(call(0)))).text(), /"isError":true/u);
});

await test("in report-only mode everything arrives whole", async () => {
  const lines: string[] = [];
  const log = (line: string) => {
    lines.push(line);
  };
  const [handler, bodies] = [echo({ reportOnly: true, maxBodyBytes: 200, log }), [call(0), "x".repeat(999)]];
  assert.deepEqual(await Promise.all(bodies.map(async (body) => (await handler(post(body))).text())), bodies);
  assert.equal(lines.filter((line) => line.includes("would refuse")).length, 2);
});

/** Two workers share the counter. An answer that has not been read is still running. */
async function holdsTheLimits(counter: Counter): Promise<void> {
  const [one, other] = [echo({ counter, maxConcurrent: 1 }), echo({ counter, maxConcurrent: 1 })];
  const running = await one(post(call(7)));
  assert.equal((await other(post(call(7)))).status, 429);
  await running.body?.cancel();
  assert.equal(await (await other(post(call(7)))).text(), call(7));
  assert.equal(await (await one(post(call(7)))).text(), call(7));
  const late = await other(post(call(7)));
  assert.ok(late.status === 429 && Number(late.headers.get("retry-after")) > 3000);
  assert.equal(await (await one(post(call(7), "bea"))).text(), call(7));
  assert.equal((await one(post('{"method": "ping"}'))).status, 200);
}

await test("it counts in the process", () => holdsTheLimits(new MemoryCounter()));

await test("it counts in Redis", async () => {
  const path = join(newFolder(), "socket");
  const server = spawn("redis-server", ["--port", "0", "--unixsocket", path, "--save", ""], { stdio: "ignore" });
  await once(server, "spawn");
  // oxlint-disable-next-line no-await-in-loop -- It waits for the server.
  while (!existsSync(path) && server.exitCode === null) await sleep(20);
  const redis = await createClient({ socket: { path, tls: false } }).connect();
  try {
    await holdsTheLimits(new RedisCounter(redis));
  } finally {
    await redis.close();
    server.kill();
  }
});
