// A server from the official TypeScript SDK. usage: server.js RELEASE_FILE [PORT]
//
// Without a port it speaks over stdio. The file holds `1` or `2`, and release 2 narrows an enum.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const [releaseFile = "", port] = process.argv.slice(2);

/** @returns {McpServer} */
function server() {
  const reasons = readFileSync(releaseFile, "utf8") === "1" ? ["fixed", "stale"] : ["fixed"];
  const link = z.object({
    id: z.int(),
    get next() {
      return link.optional();
    },
  });
  const inputSchema = z.object({
    ticket: z.int().min(1),
    reason: z.enum(reasons),
    link: link.optional(),
    notify: z.email().optional(),
    within: z.iso.duration().optional(),
  });
  const tickets = new McpServer({ name: "tickets", version: "1.0.0" });
  tickets.registerTool(
    "close_ticket",
    { description: "Close a ticket.", inputSchema, annotations: { destructiveHint: true } },
    () => ({ content: [] }),
  );
  return tickets;
}

if (port === undefined) {
  serveStdio(server);
} else {
  const handle = toNodeHandler(createMcpHandler(server));
  createServer((request, response) => {
    void handle(request, response);
  }).listen(Number(port), "127.0.0.1");
}
