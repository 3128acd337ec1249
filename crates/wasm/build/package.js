// Puts the npm package together.

import { execFileSync } from "node:child_process";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";

/** @import { Plugin } from "esbuild" */

const MODULE = "npm/src/generated/binding_bg.wasm";

/**
 * The scripts of one entry differ only in how they come by the WebAssembly module. All share `error.js`, so that
 * `instanceof RefusedError` holds whichever of them threw.
 * @type {{entry: string, file: string, format: "esm" | "cjs", loader: string}[]}
 */
const SCRIPTS = [
  { entry: "index", file: "esm/index.js", format: "esm", loader: "embedded" },
  { entry: "index", file: "esm/workerd.js", format: "esm", loader: "workerd" },
  { entry: "index", file: "cjs/index.js", format: "cjs", loader: "file" },
  { entry: "node", file: "esm/node.js", format: "esm", loader: "url" },
  { entry: "node", file: "cjs/node.js", format: "cjs", loader: "file" },
  { entry: "error", file: "esm/error.js", format: "esm", loader: "url" },
  { entry: "error", file: "cjs/error.js", format: "cjs", loader: "file" },
];

/**
 * @param {string} loader
 * @returns {Plugin}
 */
function withLoader(loader) {
  return {
    name: "loader",
    setup(plugin) {
      // oxlint-disable require-unicode-regexp -- esbuild hands a filter to Go, which has no such flag.
      plugin.onResolve({ filter: /^#loader$/ }, () => ({ path: resolve(`npm/src/loaders/${loader}.ts`) }));
      plugin.onResolve({ filter: /^\.\.?\/error\.js$/ }, () => ({ path: "./error.js", external: true }));
      plugin.onResolve({ filter: /^#base64$/ }, () => ({ path: resolve(MODULE) }));
    },
  };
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
  const scripts = SCRIPTS.map(({ entry, file, format, loader }) =>
    build({
      entryPoints: [`npm/src/${entry}.ts`],
      outfile: join(folder, file),
      bundle: true,
      format,
      platform: format === "cjs" || entry === "node" ? "node" : "neutral",
      target: "es2022",
      external: ["../agent-descriptor.wasm"],
      loader: { ".wasm": "base64" },
      plugins: [withLoader(loader)],
    }),
  );
  const { name, ...manifest } = JSON.parse(await readFile("npm/package.json", "utf8"));
  await Promise.all([
    ...scripts,
    cp(MODULE, join(folder, "agent-descriptor.wasm")),
    cp("npm/README.md", join(folder, "README.md")),
    writeFile(join(folder, "package.json"), `${JSON.stringify({ name, version, ...manifest }, null, 2)}\n`),
  ]);
}
