// Puts the npm package together.

import { execFileSync } from "node:child_process";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";

/** @import { Plugin } from "esbuild" */

const MODULE = "npm/src/generated/binding_bg.wasm";

/**
 * The scripts differ only in how they come by the WebAssembly module.
 * @type {{file: string, format: "esm" | "cjs", loader: string}[]}
 */
const SCRIPTS = [
  { file: "esm/index.js", format: "esm", loader: "embedded" },
  { file: "esm/workerd.js", format: "esm", loader: "workerd" },
  { file: "cjs/index.js", format: "cjs", loader: "file" },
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
  const unused = ["instance.d.ts", "perform.d.ts", "loaders", "generated/documents.d.ts"];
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
  const scripts = SCRIPTS.map(({ file, format, loader }) =>
    build({
      entryPoints: ["npm/src/index.ts"],
      outfile: join(folder, file),
      bundle: true,
      format,
      platform: format === "cjs" ? "node" : "neutral",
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
