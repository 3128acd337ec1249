// usage: node build/main.js VERSION SCHEMAS PLAYGROUND
//
// `cargo xtask dist` runs this in a copy of crates/wasm. It has put the bound modules into npm/src/generated, and the
// licences into the package's folder. That folder is in node_modules, so the playground imports it as anyone would.

import { writePackage } from "./package.js";
import { writePlayground } from "./playground.js";
import { writeTypes } from "./types.js";

const [version = "", schemas = "", playground = ""] = process.argv.slice(2);

await writeTypes(schemas);
await writePackage("node_modules/agent-descriptor", version);
await writePlayground(playground, version);
