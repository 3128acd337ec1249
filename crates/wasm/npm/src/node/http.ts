// GET under the same policy on addresses, sizes and time as the command's. `fetch` cannot see a resolved address.

import { lookup } from "node:dns/promises";
import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { isPrivateAddress } from "../generated/binding.js";
import { withInstance } from "../instance.js";
import { NetworkError } from "./network-error.js";

const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface Policy {
  allowPrivate: boolean;
  /** A registry that the caller named may be on loopback. */
  allowLoopback: boolean;
  maxBytes: number;
  timeoutSeconds: number;
  headers: Record<string, string>;
}

export interface Answer {
  status: number;
  /** It is cut a little past the size limit. */
  body: Uint8Array;
}

function objection(url: URL, address: string | undefined, policy: Policy): string | undefined {
  const mayBeLoopback = address === undefined || address === "::1" || address.startsWith("127.");
  if (policy.allowPrivate || (policy.allowLoopback && mayBeLoopback)) return undefined;
  if (address !== undefined && withInstance(() => isPrivateAddress(address))) return "it is a loopback or private address";
  return url.protocol === "https:" ? undefined : "it is plain HTTP";
}

function refuseIfForbidden(url: URL, address: string | undefined, policy: Policy): void {
  const reason = objection(url, address, policy);
  if (reason === undefined) return;
  throw new NetworkError(`the address policy forbids ${url.origin}: ${reason}; \`allowPrivate\` permits it`);
}

/** The addresses that are judged are the very ones that are dialled. */
function judgingLookup(url: URL, policy: Policy): LookupFunction {
  const judged = async (host: string) => {
    const found = await lookup(host, { all: true });
    for (const { address } of found) refuseIfForbidden(url, address, policy);
    return found;
  };
  return (host, { all = false }, done) => {
    judged(host).then(
      (found) => {
        done(null, all ? found : (found[0]?.address ?? ""), found[0]?.family);
        return null;
      },
      (error: NodeJS.ErrnoException) => {
        done(error, "");
      },
    );
  };
}

function hop(url: URL, policy: Policy, signal: AbortSignal): Promise<IncomingMessage> {
  const host = url.hostname.replaceAll(/^\[|\]$/gu, "");
  refuseIfForbidden(url, isIP(host) === 0 ? undefined : host, policy);
  const headers = { accept: "application/json", ...policy.headers };
  // A pooled connection may have been made under another policy.
  const options = { agent: false, headers, lookup: judgingLookup(url, policy), signal };
  return new Promise((resolve, reject) => {
    (url.protocol === "https:" ? getHttps : getHttp)(url, options, resolve).on("error", reject);
  });
}

async function follow(url: URL, policy: Policy, signal: AbortSignal, redirects: number): Promise<Answer> {
  const response = await hop(url, policy, signal);
  const { statusCode: status = 0, headers } = response;
  if (REDIRECTS.has(status) && headers.location !== undefined) {
    response.destroy();
    if (redirects === MOST_REDIRECTS) throw new Error(`it is more than ${MOST_REDIRECTS} redirects away`);
    const next = new URL(headers.location, url);
    [next.username, next.password] = ["", ""];
    const onward = next.origin === url.origin ? policy : { ...policy, allowLoopback: false, headers: {} };
    return follow(next, onward, signal, redirects + 1);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > policy.maxBytes) break;
  }
  return { status, body: Buffer.concat(chunks) };
}

export async function get(url: string, policy: Policy): Promise<Answer> {
  const signal = AbortSignal.timeout(Math.ceil(policy.timeoutSeconds * 1000));
  try {
    return await follow(new URL(url), policy, signal, 0);
  } catch (cause) {
    if (cause instanceof NetworkError) throw cause;
    const reason = signal.aborted ? `there was no answer within ${policy.timeoutSeconds} s` : String(cause);
    throw new NetworkError(`cannot read ${url}: ${reason}`, { cause });
  }
}
