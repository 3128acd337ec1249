// Puts the npm package together.

import { execFileSync } from "node:child_process";
import { appendFile, cp, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { deflateRawSync } from "node:zlib";
import { build } from "esbuild";
import { licences, NOTICES } from "./licences.js";

/** @import { Plugin } from "esbuild" */

/**
 * A WebAssembly module: the folder where it is beside its binding, and its file in the package.
 * @typedef {{folder: string, file: string}} Module
 */

/** @type {Module} */
const FULL = { folder: "npm/src/generated", file: "agent-descriptor.wasm" };

/** @type {Module} */
const VERIFY = { folder: "npm/src/generated/verify", file: "agent-descriptor-verify.wasm" };

/**
 * The scripts of one entry differ only in how they come by the WebAssembly module. All share `error.js`, so that
 * `instanceof RefusedError` holds whichever of them threw.
 * @type {{entry: string, file: string, format: "esm" | "cjs", loader: string}[]}
 */
const SCRIPTS = [
  { entry: "index", file: "esm/index.js", format: "esm", loader: "embedded" },
  { entry: "index", file: "esm/workerd.js", format: "esm", loader: "workerd" },
  { entry: "index", file: "cjs/index.js", format: "cjs", loader: "file" },
  { entry: "verify", file: "esm/verify.js", format: "esm", loader: "embedded" },
  { entry: "verify", file: "esm/verify-workerd.js", format: "esm", loader: "workerd" },
  { entry: "verify", file: "cjs/verify.js", format: "cjs", loader: "file" },
  { entry: "node", file: "esm/node.js", format: "esm", loader: "url" },
  { entry: "node", file: "cjs/node.js", format: "cjs", loader: "file" },
  { entry: "error", file: "esm/error.js", format: "esm", loader: "url" },
  { entry: "error", file: "cjs/error.js", format: "cjs", loader: "file" },
];

/** @type {(module: Module) => string} */
const compiled = ({ folder }) => resolve(folder, "binding_bg.wasm");

/**
 * @param {string} loader
 * @param {Module} module
 * @returns {Plugin}
 */
function withLoader(loader, module) {
  return {
    name: "loader",
    setup(plugin) {
      // oxlint-disable require-unicode-regexp -- esbuild hands a filter to Go, which has no such flag.
      plugin.onResolve({ filter: /^#loader$/ }, () => ({ path: resolve(`npm/src/loaders/${loader}.ts`) }));
      plugin.onResolve({ filter: /^\.\.?\/error\.js$/ }, () => ({ path: "./error.js", external: true }));
      plugin.onResolve({ filter: /\/generated\/binding\.js$/ }, () => ({ path: resolve(module.folder, "binding.js") }));
      plugin.onResolve({ filter: /^#compiled$/ }, () => ({ path: `../${module.file}`, external: true }));
      plugin.onResolve({ filter: /^#deflated$/ }, () => ({ path: compiled(module) }));
      plugin.onLoad({ filter: /\.wasm$/ }, async ({ path }) => ({
        contents: deflateRawSync(await readFile(path), { level: 9 }),
        loader: "base64",
      }));
    },
  };
}

/**
 * @param {(typeof SCRIPTS)[number]} script
 * @param {string} folder
 * @returns {Promise<string[]>} The files that went into it.
 */
async function writeScript({ entry, file, format, loader }, folder) {
  const module = entry === "verify" ? VERIFY : FULL;
  const { metafile } = await build({
    entryPoints: [`npm/src/${entry}.ts`],
    outfile: join(folder, file),
    bundle: true,
    format,
    platform: format === "cjs" || entry === "node" ? "node" : "neutral",
    target: "es2022",
    define: { MODULE_PATH: JSON.stringify(`../${module.file}`) },
    metafile: true,
    plugins: [withLoader(loader, module)],
  });
  return Object.keys(metafile.inputs);
}

/**
 * @param {string} folder
 * @returns {Promise<void>}
 */
async function writeDeclarations(folder) {
  const esm = join(folder, "esm");
  execFileSync("node_modules/.bin/tsc", ["--project", "npm", "--outDir", esm], { stdio: "inherit" });
  // No public type leads to these.
  const unused = ["instance.d.ts", "perform.d.ts", "loaders", "node/http.d.ts", "node/site.d.ts", "generated/documents.d.ts"];
  await Promise.all(unused.map((path) => rm(join(esm, path), { recursive: true })));
  await cp(esm, join(folder, "cjs"), { recursive: true });
  await writeFile(join(folder, "cjs/package.json"), '{ "type": "commonjs", "sideEffects": false }\n');
}

/**
 * @param {string} folder
 * @param {string} version
 * @returns {Promise<void>}
 */
export async function writePackage(folder, version) {
  await writeDeclarations(folder);
  const inputs = await Promise.all(SCRIPTS.map((script) => writeScript(script, folder)));
  const bundled = await licences(inputs.flat());
  const { name, ...manifest } = JSON.parse(await readFile("npm/package.json", "utf8"));
  await Promise.all([
    ...[FULL, VERIFY].map((module) => cp(compiled(module), join(folder, module.file))),
    appendFile(join(folder, NOTICES), `\n${bundled}`),
    cp("npm/README.md", join(folder, "README.md")),
    writeFile(join(folder, "package.json"), `${JSON.stringify({ name, version, ...manifest }, null, 2)}\n`),
  ]);
}
