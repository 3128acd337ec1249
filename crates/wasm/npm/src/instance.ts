// The one instance of the WebAssembly module. It starts on first use, and afresh after a failure.

import { compile } from "#loader";
import { __wbg_reset_state as restart, Call, initSync, memoryPages, type Outcome } from "./generated/binding.js";

/** A module's memory never shrinks, so an instance that has grown past 64 MiB is replaced. */
const MOST_PAGES = 1024;

let isStarted = false;

/** True from the start of a call until its end, so it stays true after a trap. */
let isSpoilt = false;

let restarts = 0;

function replace(): void {
  restarts += 1;
  restart();
}

export interface Reply {
  outcome: Outcome;
  text: string;
  documents: [name: string, bytes: Uint8Array][];
}

function call(operation: string, json: Uint8Array, documents: Reply["documents"]): Reply {
  const request = new Call();
  for (const [name, bytes] of documents) request.add(name, bytes);
  const reply = request.perform(operation, json, BigInt(Math.floor(Date.now() / 1000)));
  const copy: Reply = { outcome: reply.outcome(), text: reply.takeText(), documents: [] };
  for (let name = reply.nextName(); name !== undefined; name = reply.nextName()) {
    copy.documents.push([name, reply.takeDocument()]);
  }
  reply.free();
  return copy;
}

export function send(operation: string, json: Uint8Array, documents: Reply["documents"]): Reply {
  return withInstance(() => call(operation, json, documents));
}

/** Runs `work` on a sound instance. It is told the instance's number, since no object outlives its instance. */
export function withInstance<Result>(work: (instance: number) => Result): Result {
  if (!isStarted) initSync({ module: compile() });
  isStarted = true;
  try {
    if (isSpoilt) replace();
    isSpoilt = true;
    const result = work(restarts);
    if (memoryPages() > MOST_PAGES) replace();
    isSpoilt = false;
    return result;
  } catch (cause) {
    throw new Error("agent-descriptor could not finish, as happens when memory or stack runs out", { cause });
  }
}
