import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { findProgram } from "./program.mjs";

test("the project's virtual environment comes before the active one, and that before the path", (context) => {
  const root = mkdtempSync(join(tmpdir(), "program-"));
  context.after(() => rmSync(root, { recursive: true }));
  const find = () => findProgram([root], { VIRTUAL_ENV: join(root, "active"), PATH: join(root, "path") });
  assert.equal(find(), undefined);
  for (const folder of ["path", "active/bin", ".venv/bin"]) {
    mkdirSync(join(root, folder), { recursive: true });
    writeFileSync(join(root, folder, "agent-descriptor"), "");
    assert.equal(find(), join(root, folder, "agent-descriptor"));
  }
});
