// The main job of each import. It uses nothing of any one runtime.

import type * as Toolkit from "agent-descriptor";
import type * as Judge from "agent-descriptor/verify";

export interface Given {
  draft: string;
  seed: string;
  signed: string;
  /** The signer's public key, and another. */
  keys: string[];
}

export function judge({ check, meets, preflight, verify }: typeof Judge, { draft, signed, keys }: Given): object {
  return {
    isDraft: check(draft).state === "draft",
    faults: check("[1").findings.map(({ rule }) => rule),
    digest: check(signed).digest,
    verified: keys.map((subject) => verify(signed, { subject }).ok),
    met: [30, 29].map((days) => meets(signed, { promises: ["no_training"], max_retention_days: days }).ok),
    fits: [
      preflight(signed, "review", { party: "Acme", "contract text": "We agree." }).ok,
      preflight(signed, "review", { party: "Acme" }).ok,
    ],
  };
}

export function signAndJudge(toolkit: typeof Toolkit, { draft, seed }: Given): object {
  const { keygen, pubkey, sign } = toolkit;
  const signed = new TextDecoder().decode(sign(draft, seed, { handle: "reviewer@example.org" }));
  return judge(toolkit, { draft, seed, signed, keys: [pubkey(seed).public, keygen().public] });
}
