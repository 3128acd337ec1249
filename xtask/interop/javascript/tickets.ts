// The manual's ticket agent, as a built site.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { example, given } from "./support.js";

export function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "tickets"));
  process.on("exit", () => {
    rmSync(folder, { recursive: true });
  });
  return folder;
}

export function run(folder: string, line: string): string {
  return execFileSync(given("BINARY"), line.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** Builds it with these changes to its text, and gives the site's folder. */
export function build(folder: string, changes: Record<string, string> = {}): string {
  const draft = Object.entries(changes).reduce((text, [from, to]) => text.replace(from, to), example("tickets.json"));
  writeFileSync(join(folder, "agent.json"), draft);
  writeFileSync(join(folder, "deployment.json"), '{"mcp": {"endpoint": "https://tickets.example/mcp", "version": "2026-07-28"}}');
  if (!existsSync(join(folder, "agent.key"))) run(folder, "keygen -o agent.key");
  run(folder, "build agent.json --deployment deployment.json --key agent.key --out site");
  return join(folder, "site");
}
