// All that the page shows about one text. The package makes every decision.

import {
  check,
  type CheckOptions,
  fix,
  importCard,
  previewCard,
  previewPage,
  type Produced,
  recognize,
  RefusedError,
  type Report,
} from "agent-descriptor";

export type Edition = NonNullable<CheckOptions["edition"]>;

/** A derived document with remarks on it, or the reason why there is none. */
export type Derived = { text: string; remarks: string[] } | { reason: string };

export interface Analysis {
  kind: NonNullable<CheckOptions["as"]>;
  edition: Edition;
  report: Report;
  page: Derived;
  /** A Descriptor's card, or the draft Descriptor of a card. */
  json: Derived;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const STAND_IN = "The address is a stand-in. A real card takes its endpoints from the deployment file.";

function derive(produce: () => Produced | string, ...remarks: string[]): Derived {
  try {
    const produced = produce();
    if (typeof produced === "string") return { text: produced, remarks };
    const { document, findings } = produced;
    return { text: decoder.decode(document), remarks: [...remarks, ...findings.map(({ message }) => message)] };
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
    return { reason: `It cannot be derived: ${error.message}.` };
  }
}

function ofDescriptor(text: string, edition: Edition): Analysis {
  const report = check(text, { edition });
  const waiting = { reason: "Fix the errors to see this." };
  const page = report.ok ? derive(() => previewPage(text, { edition })) : waiting;
  const json = report.ok ? derive(() => previewCard(text, { edition }), STAND_IN) : waiting;
  return { kind: "descriptor", edition, report, page, json };
}

function ofCard(text: string, edition: Edition): Analysis {
  const report = check(text, { as: "card", edition });
  const json = derive(() => importCard(text, { edition }));
  const page = "text" in json ? derive(() => previewPage(json.text, { edition })) : json;
  return { kind: "card", edition, report, page, json };
}

export function analyse(text: string, edition: Edition): Analysis {
  const kind = recognize(text);
  if (kind === undefined) return ofDescriptor(text, edition);
  if (kind === "card") return ofCard(text, edition);
  const nothing = { reason: `This document was checked as the kind "${kind}". Nothing is derived from that kind.` };
  return { kind, edition, report: check(text, { as: kind, edition }), page: nothing, json: nothing };
}

export function withSafeFixes(text: string, { kind, edition }: Analysis): string {
  return decoder.decode(fix(text, { as: kind, edition }).document);
}
