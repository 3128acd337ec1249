// What the tests share.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

type Given = "BINARY" | "EXAMPLES" | "ORIGIN" | "PLAYGROUND" | "PROJECT" | "REGISTRY" | "SCREENSHOTS";

/** A path or an origin that the suite passes in. */
export function given(name: Given): string {
  const value = process.env[name];
  assert.ok(value !== undefined, `${name} is not set; run \`cargo xtask interop\``);
  return value;
}

export function example(name: string): string {
  return readFileSync(join(given("EXAMPLES"), name), "utf8");
}

export function launchChromium(): Promise<Browser> {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find((path) => existsSync(path));
  assert.ok(executablePath !== undefined, "there is no `chromium` on the PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
