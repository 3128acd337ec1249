// The main job. It uses nothing of any one runtime.

import type * as Toolkit from "agent-descriptor";

export function job(toolkit: typeof Toolkit, draft: string, seed: string): object {
  const { check, digest, keygen, meets, preflight, pubkey, sign, verify } = toolkit;
  const signed = sign(draft, seed, { handle: "reviewer@example.org" });
  return {
    isDraft: check(draft).state === "draft",
    faults: check("[1").findings.map(({ rule }) => rule),
    digest: digest(signed),
    verified: [pubkey(seed), keygen()].map((key) => verify(signed, { subject: key.public }).ok),
    met: [30, 29].map((days) => meets(signed, { promises: ["no_training"], max_retention_days: days }).ok),
    fits: [
      preflight(signed, "review", { party: "Acme", "contract text": "We agree." }).ok,
      preflight(signed, "review", { party: "Acme" }).ok,
    ],
  };
}
