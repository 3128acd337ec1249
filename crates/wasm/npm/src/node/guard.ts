// The guard for a `fetch` handler. It reads requests and sends answers; the module judges.

import { readBody, untilItsEnd } from "./bodies.js";
import { callerOf } from "./callers.js";
import { type Counter, MemoryCounter } from "./counter.js";
import { Site } from "./site.js";

const FILE_HEADERS = { "access-control-allow-origin": "*", "cache-control": "no-cache", "x-content-type-options": "nosniff" };

export interface GuardOptions<Rest extends unknown[] = unknown[]> {
  /** The folder that `build` wrote. It is verified and read now. */
  site: string;
  /** Says who makes a request. Without it the client's address does, where the server passes that. */
  caller?: (request: Request, ...rest: Rest) => string | null | undefined | Promise<string | null | undefined>;
  /** Where requests are counted. The default counts in this process. */
  counter?: Counter;
  /** The most requests that one caller may have running. */
  maxConcurrent?: number;
  /** Whether to log what would be refused, and let it through. */
  reportOnly?: boolean;
  /** Where the handler takes calls, if not at the paths of its endpoints. `*` is every path. */
  paths?: readonly string[];
  /** The size of the largest request. The default follows the declared sizes. */
  maxBodyBytes?: number;
  /** Takes each warning. The default is `console.warn`. */
  log?: (line: string) => void;
}

type Handler<Rest extends unknown[]> = (request: Request, ...rest: Rest) => Response | Promise<Response>;

/** What the limits say of one request. */
interface Admission {
  /** For a caller past a limit: the seconds until its next call, or 0 if it has too many running. */
  wait?: number;
  /** Gives its ticket back. */
  leave?: () => void;
}

class Guarded<Rest extends unknown[]> {
  private readonly handler: Handler<Rest>;
  private readonly options: GuardOptions<Rest>;
  private readonly site: Site;
  private readonly counter: Counter;
  private knowsItsCallers = true;

  constructor(handler: Handler<Rest>, options: GuardOptions<Rest>) {
    if (typeof options.paths === "string") throw new TypeError("`paths` must be an array of paths");
    this.handler = handler;
    this.options = options;
    this.site = new Site(options.site, options.paths ?? [], options.maxBodyBytes);
    this.counter = options.counter ?? new MemoryCounter();
  }

  async answer(request: Request, rest: Rest): Promise<Response> {
    const { method, headers } = request;
    const path = new URL(request.url).pathname;
    const file = method === "GET" || method === "HEAD" ? this.site.file(path) : undefined;
    if (file) return new Response(method === "GET" ? file.body : null, { headers: { "content-type": file.type, ...FILE_HEADERS } });
    if (method !== "POST" || !this.site.watches(path)) return this.handler(request, ...rest);

    const { body, again } = await readBody(request, this.site.maxBodyBytes);
    const { calls, refusal: fault } = this.site.judge({ path, headers, body });
    const { wait, leave } = calls === 0 ? {} : await this.admit(request, rest, calls);
    const refusal = wait === undefined ? fault : this.site.judge({ path, headers, body }, wait).refusal;
    if (refusal && !this.options.reportOnly) {
      leave?.();
      const retry: Record<string, string> = wait === undefined ? {} : { "retry-after": String(Math.max(wait, 1)) };
      return new Response(refusal.body, { status: refusal.status, headers: { "content-type": "application/json", ...retry } });
    }
    if (refusal) this.log(`would refuse a request: ${refusal.reason}`);
    try {
      const response = await this.handler(again, ...rest);
      if (leave && request.signal.aborted) leave();
      if (leave) request.signal.addEventListener("abort", leave);
      return leave ? untilItsEnd(response, leave) : response;
    } catch (error) {
      leave?.();
      throw error;
    }
  }

  private async admit(request: Request, rest: Rest, calls: number): Promise<Admission> {
    const [perHour, most] = [this.site.requestsPerHour, this.options.maxConcurrent];
    const admission: Admission = {};
    if (perHour === undefined && most === undefined) return admission;
    const caller = callerOf(await this.options.caller?.(request, ...rest), request, rest[0]) ?? this.anyone();
    try {
      if (most !== undefined) {
        const ticket = await this.counter.enter(caller, most);
        if (ticket === undefined) return { wait: 0 };
        admission.leave = this.leaving(caller, ticket);
      }
      const wait = perHour === undefined ? 0 : await this.counter.take(caller, calls, perHour);
      if (wait > 0) admission.wait = wait;
    } catch (error) {
      admission.leave?.();
      if (!this.options.reportOnly) throw error;
      this.log(`cannot count a request: ${String(error)}`);
    }
    return admission;
  }

  /** It gives the ticket back once, however often it is called. */
  private leaving(caller: string, ticket: string): () => void {
    let hasLeft = false;
    return () => {
      if (hasLeft) return;
      hasLeft = true;
      Promise.resolve(this.counter.leave(caller, ticket)).catch((error: unknown) => {
        this.log(`cannot give a ticket back: ${String(error)}`);
      });
    };
  }

  private anyone(): string {
    if (this.knowsItsCallers) this.log("the server passes no client address, so all callers count as one; give `caller`");
    this.knowsItsCallers = false;
    return "unknown";
  }

  private log(line: string): void {
    (this.options.log ?? console.warn)(`agent-descriptor guard: ${line}`);
  }
}

/**
 * The same handler, serving its built site and refusing what its Descriptor does not take. It throws a `RefusedError`
 * if the site is not whole, not signed, or has been changed.
 */
export function guard<Rest extends unknown[]>(
  handler: (request: Request, ...rest: Rest) => Response | Promise<Response>,
  options: GuardOptions<Rest>,
): (request: Request, ...rest: Rest) => Promise<Response> {
  const guarded = new Guarded(handler, options);
  return (request, ...rest) => guarded.answer(request, rest);
}
