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
import type { Given } from "./job.js";
import { serve } from "./server.js";
import { example, given, launchChromium } from "./support.js";

const project = given("PROJECT");
const [draft, key] = [example("clause-reviewer.json"), keygen()];
const signed = new TextDecoder().decode(sign(draft, key.seed, { handle: "reviewer@example.org" }));
const GIVEN: Given = { draft, seed: key.seed, signed, keys: [key.public, keygen().public] };
const EXPECTED = {
  isDraft: true,
  faults: ["json-syntax"],
  digest: `sha256:${createHash("sha256").update(signed).digest("hex")}`,
  verified: [true, false],
  met: [true, false],
  fits: [true, false],
};

const ENTRIES = [
  { entry: "agent-descriptor", job: "signAndJudge", file: "index.js", module: "agent-descriptor.wasm" },
  { entry: "agent-descriptor/verify", job: "judge", file: "verify.js", module: "agent-descriptor-verify.wasm" },
];

function write(name: string, text: string): string {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

copyFileSync("out/job.js", join(project, "job.js"));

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

async function expectInWorkerd(worker: string, module: string): Promise<void> {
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
        (name = "${module}", wasm = embed "${module}"),
      ],
    ))]);`;
  expectPrinted(resolve("node_modules/.bin/workerd"), "test", write("workerd/config.capnp", config));
}

for (const { entry, job, file, module } of ENTRIES) {
  const imports = `import * as toolkit from "${entry}"; import { ${job} } from "./job.js";`;
  const result = `JSON.stringify(${job}(toolkit, ${JSON.stringify(GIVEN)}))`;
  const script = (): string => write("script.js", `${imports} console.log(${result});`);
  const pageScript = (): string => write("page.js", `${imports} document.title = ${result};`);

  test(`${entry} in Node, by import`, () => {
    expectPrinted(process.execPath, script());
  });

  test(`${entry} in Node, by require`, () => {
    const source = `const toolkit = require("${entry}"); import("./job.js").then(({ ${job} }) => console.log(${result}));`;
    // Node before 20.19 cannot require an ES module.
    expectPrinted(process.execPath, "--no-experimental-require-module", write("script.cjs", source));
  });

  test(`${entry} in Node, bundled by esbuild`, async () => {
    const outfile = join(project, "esbuild/node.cjs");
    await esbuild.build({ entryPoints: [script()], bundle: true, platform: "node", outfile });
    expectPrinted(process.execPath, outfile);
  });

  test(`${entry} in a browser, with no bundler`, async () => {
    pageScript();
    const map = JSON.stringify({ imports: { [entry]: `./node_modules/agent-descriptor/esm/${file}` } });
    write("plain.html", `<script type="importmap">${map}</script><script type="module" src="page.js"></script>`);
    await expectInBrowser("plain.html");
  });

  test(`${entry} in a browser, bundled by esbuild`, async () => {
    await esbuild.build({ entryPoints: [pageScript()], bundle: true, outfile: join(project, "esbuild/page.js") });
    write("esbuild.html", '<script src="esbuild/page.js"></script>');
    await expectInBrowser("esbuild.html");
  });

  test(`${entry} in a browser, bundled by Vite`, async () => {
    pageScript();
    write("index.html", '<script type="module" src="page.js"></script>');
    await vite.build({ root: project, base: "./", logLevel: "silent", build: { outDir: "vite" } });
    await expectInBrowser("vite/index.html");
  });

  test(`${entry} in workerd`, async () => {
    const worker = write("worker.js", `${imports} export default { test() { console.log(${result}); } };`);
    await expectInWorkerd(worker, module);
  });
}
