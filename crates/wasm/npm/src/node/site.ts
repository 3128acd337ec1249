// A built site: its files, and the module's guard for it.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { RefusedError } from "../error.js";
import { type Guard, Site as Files } from "../generated/binding.js";
import { withInstance } from "../instance.js";

export interface Judged {
  calls: number;
  refusal?: { status: number; body: string; reason: string };
}

export interface Post {
  path: string;
  headers: Headers;
  body: Uint8Array;
}

const clock = (): bigint => BigInt(Math.floor(Date.now() / 1000));

function pathsIn(folder: string): string[] {
  const below = (part: string) =>
    existsSync(join(folder, part))
      ? readdirSync(join(folder, part), { recursive: true, encoding: "utf8" }).map((name) => `${part}/${name}`)
      : [];
  return [...readdirSync(folder), ...below(".well-known"), ...below("v1")].map((path) => `/${path.replaceAll(sep, "/")}`);
}

export class Site {
  readonly maxBodyBytes: number;
  readonly requestsPerHour: number | undefined;
  private readonly prefix: string;
  private readonly files = new Map<string, { type: string; body: Uint8Array<ArrayBuffer> }>();
  private readonly paths: readonly string[];
  private opened?: { guard: Guard; instance: number };

  constructor(folder: string, paths: readonly string[], maxBodyBytes: number | undefined) {
    for (const path of pathsIn(folder)) {
      const type = withInstance(() => Files.servedAs(path));
      if (type !== undefined) this.files.set(path, { type, body: new Uint8Array(readFileSync(join(folder, path))) });
    }
    this.paths = paths;
    const refusal = withInstance((instance) => this.open(instance, maxBodyBytes));
    if (typeof refusal === "string") throw new RefusedError(JSON.parse(refusal));
    this.maxBodyBytes = this.with((guard) => guard.maxBodyBytes(), maxBodyBytes);
    this.requestsPerHour = this.with((guard) => guard.requestsPerHour());
    this.prefix = this.with((guard) => guard.sitePath());
  }

  file(path: string): { type: string; body: Uint8Array<ArrayBuffer> } | undefined {
    return path.startsWith(this.prefix) ? this.files.get(path.slice(this.prefix.length)) : undefined;
  }

  watches(path: string): boolean {
    return this.with((guard) => guard.watches(path));
  }

  /** `wait` is given for a caller past a limit. */
  judge({ path, headers, body }: Post, wait?: number): Judged {
    const [type, encoding] = [headers.get("content-type") ?? "", headers.get("content-encoding") ?? ""];
    return this.with((guard) => {
      const judged = guard.judge(path, type, encoding, body, wait, clock());
      const { calls, status } = judged;
      const copy = status === 0 ? { calls } : { calls, refusal: { status, body: judged.body, reason: judged.reason } };
      judged.free();
      return copy;
    });
  }

  private with<Result>(work: (guard: Guard) => Result, maxBodyBytes: number | undefined = this.maxBodyBytes): Result {
    return withInstance((instance) => {
      const guard = this.opened?.instance === instance ? this.opened.guard : this.open(instance, maxBodyBytes);
      if (typeof guard === "string") throw new RefusedError(JSON.parse(guard));
      return work(guard);
    });
  }

  /** The guard, or the JSON of the report that refuses the site. */
  private open(instance: number, maxBodyBytes: number | undefined): Guard | string {
    const files = new Files(maxBodyBytes);
    for (const [path, { body }] of this.files) if (Files.isReadAtTheStart(path)) files.add(path, body);
    for (const path of this.paths) files.takeCallsAt(path);
    const guard = files.open(clock()) ?? files.refusal();
    files.free();
    if (typeof guard !== "string") this.opened = { guard, instance };
    return guard;
  }
}
