// Runs the main job in a project outside the checkout, which has installed the tarball and nothing else.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { keygen, sign } from "agent-descriptor";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { serve } from "./server.js";
import { example, given, launchChromium } from "./support.js";

const project = given("PROJECT");
const [draft, { seed }] = [example("clause-reviewer.json"), keygen()];
const signed = sign(draft, seed, { handle: "reviewer@example.org" });
const EXPECTED = {
  isDraft: true,
  faults: ["json-syntax"],
  digest: `sha256:${createHash("sha256").update(signed).digest("hex")}`,
  verified: [true, false],
  met: [true, false],
  fits: [true, false],
};

const IMPORTS = 'import * as toolkit from "agent-descriptor"; import { job } from "./job.js";';
const RESULT = `JSON.stringify(job(toolkit, ${JSON.stringify(draft)}, "${seed}"))`;

function write(name: string, text: string): string {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

copyFileSync("out/job.js", join(project, "job.js"));
const script = write("script.js", `${IMPORTS} console.log(${RESULT});`);
const pageScript = write("page.js", `${IMPORTS} document.title = ${RESULT};`);

const [browser, site] = await Promise.all([launchChromium(), serve(project)]);
after(async () => {
  site.close();
  await browser.close();
});

function expectPrinted(program: string, ...args: string[]): void {
  const printed = execFileSync(program, args, { cwd: project, encoding: "utf8" });
  assert.deepEqual(JSON.parse(printed), EXPECTED);
}

async function expectInBrowser(path: string): Promise<void> {
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`${site.url}/${path}`);
  assert.deepEqual(errors, []);
  assert.deepEqual(JSON.parse(await page.title()), EXPECTED);
}

test("the package has no dependency and no script", () => {
  const manifest = JSON.parse(readFileSync(join(project, "node_modules/agent-descriptor/package.json"), "utf8"));
  assert.deepEqual(Object.keys(manifest).filter((name) => /dependencies|scripts/iu.test(name)), []);
});

test("Node, by import", () => {
  expectPrinted(process.execPath, script);
});

test("Node, by require", () => {
  const source = `const toolkit = require("agent-descriptor");
    import("./job.js").then(({ job }) => console.log(${RESULT}));`;
  // Node before 20.19 cannot require an ES module.
  expectPrinted(process.execPath, "--no-experimental-require-module", write("script.cjs", source));
});

test("Node, bundled by esbuild", async () => {
  const outfile = join(project, "esbuild/node.cjs");
  await esbuild.build({ entryPoints: [script], bundle: true, platform: "node", outfile });
  expectPrinted(process.execPath, outfile);
});

test("a browser, with no bundler", async () => {
  const map = JSON.stringify({ imports: { "agent-descriptor": "./node_modules/agent-descriptor/esm/index.js" } });
  write("plain.html", `<script type="importmap">${map}</script><script type="module" src="page.js"></script>`);
  await expectInBrowser("plain.html");
});

test("a browser, bundled by esbuild", async () => {
  await esbuild.build({ entryPoints: [pageScript], bundle: true, outfile: join(project, "esbuild/page.js") });
  write("esbuild.html", '<script src="esbuild/page.js"></script>');
  await expectInBrowser("esbuild.html");
});

test("a browser, bundled by Vite", async () => {
  write("index.html", '<script type="module" src="page.js"></script>');
  await vite.build({ root: project, base: "./", logLevel: "silent", build: { outDir: "vite" } });
  await expectInBrowser("vite/index.html");
});

test("workerd", async () => {
  const worker = write("worker.js", `${IMPORTS} export default { test() { console.log(${RESULT}); } };`);
  // As Wrangler bundles a worker.
  await esbuild.build({
    entryPoints: [worker],
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    loader: { ".wasm": "copy" },
    assetNames: "[name]",
    outdir: join(project, "workerd"),
  });
  const config = `
    using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "job", worker = (
      compatibilityDate = "2025-01-01",
      modules = [
        (name = "worker.js", esModule = embed "worker.js"),
        (name = "agent-descriptor.wasm", wasm = embed "agent-descriptor.wasm"),
      ],
    ))]);`;
  expectPrinted(resolve("node_modules/.bin/workerd"), "test", write("workerd/config.capnp", config));
});
