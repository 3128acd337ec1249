// Starts `agent-descriptor lsp` for JSON files. The server decides which of them are its own.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findProgram } from "./program.mjs";

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
export async function activate() {
  const projects = (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const chosen = workspace.getConfiguration("agentDescriptor").get("path", "");
  const command = chosen === "" ? findProgram(projects, process.env) : chosen;
  if (command === undefined) {
    void window.showWarningMessage("Install agent-descriptor, or set agentDescriptor.path. Then reload the window.");
    return;
  }
  const documentSelector = ["json", "jsonc"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient("agentDescriptor", "Agent Descriptor", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

/** @returns {Promise<void> | undefined} */
export function deactivate() {
  return client?.stop();
}
