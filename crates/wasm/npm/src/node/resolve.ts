// Reads what a pinned agent publishes, and has it judged.

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { RefusedError } from "../error.js";
import type { Addresses, PinReport } from "../generated/operations.js";
import { judgePin, locatePin } from "../judge.js";
import type { LocatePinOptions } from "../options.js";
import { Agent } from "./agent.js";
import { type Answer, get, type Policy } from "./http.js";
import { NetworkError } from "./network-error.js";

const USUAL_MAX_BYTES = 1024 * 1024;

export interface ResolveOptions extends Omit<LocatePinOptions, "lock" | "name"> {
  /** The lock file. The default is `agents.lock` in the working folder. */
  lock?: string;
  /** Whether plain HTTP, and loopback and private addresses, may be reached and given as endpoints. */
  allowPrivate?: boolean;
  /** How many seconds one request may take. The default is 10. */
  timeout?: number;
  /** More headers, which go only to the origin of the pin's source. */
  headers?: Record<string, string>;
}

/** An agent is not handed over, because a person must look at it first. */
export class ReviewNeededError extends RefusedError {
  override readonly name = "ReviewNeededError";
  /** What has changed, and the `verdict`. */
  declare readonly report: PinReport;
}

/** Hosts say in many ways that a file is not there. A server that fails has not said so. */
async function getStatement(url: string | null | undefined, policy: Policy): Promise<Uint8Array | undefined> {
  if (url === undefined || url === null) return undefined;
  const { status, body } = await get(url, policy);
  if (status === 204 || status === 501 || (status >= 400 && status <= 428 && status !== 408)) return undefined;
  if (status !== 200) throw new NetworkError(`${url} answered ${status}`);
  return body;
}

function getAll(addresses: Addresses, policy: Policy): Promise<[Answer, Uint8Array | undefined, Uint8Array | undefined]> {
  const { descriptor, listing, revocation } = addresses;
  return Promise.all([get(descriptor, policy), getStatement(listing, policy), getStatement(revocation, policy)]);
}

function replaceFile(path: string, text: string): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const next = `${target}.${randomUUID()}`;
  try {
    writeFileSync(next, text, { flag: "wx", flush: true });
    renameSync(next, target);
  } finally {
    rmSync(next, { force: true });
  }
}

async function judged(name: string | undefined, options: ResolveOptions, isToBeRecorded: boolean): Promise<Agent> {
  const { lock: path = "agents.lock", allowPrivate = false, timeout = 10, headers = {}, ...asked } = options;
  const readLock = () => (name === undefined || (isToBeRecorded && !existsSync(path)) ? undefined : readFileSync(path));
  const addresses = locatePin({ ...asked, name, lock: readLock() });
  const [{ status, body }, listing, revocation] = await getAll(addresses, {
    allowPrivate,
    allowLoopback: addresses.is_a_registry,
    maxBytes: asked.max_bytes ?? USUAL_MAX_BYTES,
    timeoutSeconds: timeout,
    headers,
  });
  // The file is read again and written with no pause between, so that pins made side by side all stay.
  const lock = readLock();
  const served = { listing, revocation, allow_private: allowPrivate };
  const report = judgePin(status === 200 ? body : "", { ...asked, ...served, name, lock });
  if (status !== 200 && !report.findings.some(({ rule }) => rule === "key-revoked")) {
    throw new NetworkError(`${addresses.descriptor} answered ${status}`);
  }
  if (!report.ok) throw new ReviewNeededError(report);
  const { lock: text, ...rest } = report;
  if (typeof text === "string" && text !== lock?.toString()) replaceFile(path, text);
  const isListed = typeof report.listing_sequence === "number";
  return new Agent(rest, body, { edition: asked.edition, max_bytes: asked.max_bytes, listing: isListed ? listing : undefined });
}

/**
 * The agent that is pinned as `name`, as it is now. With options alone, the agent at `url` or in `registry`. Nothing
 * is written. It throws a `ReviewNeededError` when `pin check` would exit with 1, and a `NetworkError` for 2.
 */
export function resolve(name: string | ResolveOptions, options: ResolveOptions = {}): Promise<Agent> {
  if (typeof name !== "string") return judged(undefined, name, false);
  if ((options.url ?? options.registry) === undefined) return judged(name, options, false);
  return Promise.reject(new TypeError("give a pin's name or a source; `pin` takes both, and records the agent"));
}

/**
 * Verifies the agent at `url` or in `registry`, records it as `name`, and gives it. A name that is pinned already is
 * judged against its pin, which moves if the change is harmless.
 */
export function pin(name: string, options: ResolveOptions): Promise<Agent> {
  if ((options.url ?? options.registry) !== undefined) return judged(name, options, true);
  return Promise.reject(new TypeError("give a `url`, or a `registry` with a `subject`"));
}
