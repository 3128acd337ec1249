// Who counts as one caller.

import { createHash } from "node:crypto";

/** What the servers that know a client's address pass beside the request: @hono/node-server, Deno and Bun. */
interface Connection {
  incoming?: { socket?: { remoteAddress?: string } };
  remoteAddr?: { hostname?: string };
  requestIP?: (request: Request) => { address?: string } | null;
}

/** The app's name for the caller, which may be a token of any length, or else its address, if that is known. */
export function callerOf(name: string | null | undefined, request: Request, beside: unknown): string | undefined {
  if (name) return createHash("sha256").update(name).digest("hex");
  const connection: Connection = beside ?? {};
  const address =
    connection.incoming?.socket?.remoteAddress ?? connection.remoteAddr?.hostname ?? connection.requestIP?.(request)?.address;
  return address?.includes(":") ? networkOf(address) : address;
}

/** The first 64 bits of an IPv6 address, since one caller has all that follow. */
function networkOf(address: string): string {
  if (address.includes(".")) return address.slice(address.lastIndexOf(":") + 1);
  const [head = [], tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array.from({ length: 8 - head.length - tail.length }, () => "0"), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => group.padStart(4, "0"))
    .join(":");
}
