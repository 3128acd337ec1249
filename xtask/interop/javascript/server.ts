// Serves a folder on the loopback interface.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = { ".html": "text/html; charset=utf-8", ".js": "text/javascript" };

export interface Site {
  url: string;
  /** The path of every request so far. */
  requests: string[];
  close: () => void;
}

export async function serve(folder: string): Promise<Site> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    requests.push(pathname);
    readFile(join(folder, pathname)).then(
      (body) => response.setHeader("content-type", TYPES[extname(pathname)] ?? "text/plain").end(body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, requests, close: () => server.close().closeAllConnections() };
}
