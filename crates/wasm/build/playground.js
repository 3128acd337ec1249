// Puts the playground into one HTML file, so that it needs no server and asks for nothing once it is there.

import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { licences, NOTICES } from "./licences.js";

/**
 * Only this script may run, and nothing may be loaded or sent.
 * @param {string} script
 * @returns {string}
 */
function policy(script) {
  const hash = createHash("sha256").update(script).digest("base64");
  return [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    // The editor and the AgentDoc page bring their own styles, and the editor draws with `data:` images.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/**
 * @param {string} entry
 * @returns {Promise<{script: string, inputs: string[]}>}
 */
async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: "es2022",
    loader: { ".json": "text" },
    banner: { js: `/*! Holds other people's libraries. Their licences are in ${NOTICES}. */` },
    metafile: true,
    write: false,
  });
  const script = outputFiles.map(({ text }) => text).join("");
  if (/<!--|<\/script/iu.test(script)) throw new Error("the script holds text that would confuse the HTML parser");
  return { script, inputs: Object.keys(metafile.inputs) };
}

/**
 * @param {string} folder
 * @param {string} version
 * @returns {Promise<void>}
 */
export async function writePlayground(folder, version) {
  const [{ script, inputs }, judge] = await Promise.all([bundle("playground/main.ts"), bundle("playground/judge.ts")]);
  const style = await readFile("playground/style.css", "utf8");
  /** @type {Record<string, string>} */
  const parts = { policy: policy(script), script, worker: judge.script, style, version };
  const template = await readFile("playground/index.html", "utf8");
  const page = template.replaceAll(/\{\{(\w+)\}\}/gu, (whole, name) => parts[name] ?? whole);

  const ofTheModule = await readFile(join("node_modules/agent-descriptor", NOTICES), "utf8");
  const notices = (await licences(inputs)) + ofTheModule;
  await mkdir(folder, { recursive: true });
  await Promise.all([writeFile(join(folder, "index.html"), page), writeFile(join(folder, NOTICES), notices)]);
}
