// The worker, in which every judgement runs, so that typing never waits for one. The package makes each decision.

import {
  check,
  type CheckOptions,
  complete,
  type Completions,
  explain,
  fix,
  hover,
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
}

/** `json` is a Descriptor's card, or the draft Descriptor of a card. */
export type ViewName = "page" | "json";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const STAND_IN = "The address is a stand-in. A real card takes its endpoints from the deployment file.";

function attempt(produce: () => Produced | string, ...remarks: string[]): Derived {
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

const TASKS = {
  analyse(text: string, edition: Edition): Analysis {
    const kind = recognize(text) ?? "descriptor";
    return { kind, edition, report: check(text, { as: kind, edition }) };
  },

  derive(text: string, { kind, edition, report }: Analysis, view: ViewName): Derived {
    if (kind === "card") {
      const draft = attempt(() => importCard(text, { edition }));
      return view === "page" && "text" in draft ? attempt(() => previewPage(draft.text, { edition })) : draft;
    }
    if (kind !== "descriptor") return { reason: `Nothing is derived from a document of the kind \`${kind}\`.` };
    if (!report.ok) return { reason: "Fix the errors to see this." };
    if (view === "page") return attempt(() => previewPage(text, { edition }));
    return attempt(() => previewCard(text, { edition }), STAND_IN);
  },

  fixAll(text: string, { kind, edition }: Analysis): string {
    return decoder.decode(fix(text, { as: kind, edition }).document);
  },

  complete(text: string, offset: number, edition: Edition): Completions {
    return complete(text, offset, { edition });
  },

  /** The explanations of the member at `offset`, and of each rule. */
  hover(text: string, offset: number, edition: Edition, rules: string[]): string[] {
    const { member } = hover(text, offset, { edition });
    return [...(member ? [member.text] : []), ...rules.map((rule) => explain(rule))];
  },
};

export type Tasks = typeof TASKS;

/** Each question gets one answer, in order. */
export type Answer = { value: unknown } | { failure: string };

function answer(task: keyof Tasks, parameters: unknown[]): Answer {
  try {
    return { value: Reflect.apply(TASKS[task], undefined, parameters) };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : "Something went wrong." };
  }
}

addEventListener("message", ({ data }: MessageEvent<[keyof Tasks, unknown[]]>) => {
  // oxlint-disable-next-line require-post-message-target-origin -- A worker has no origin to name.
  postMessage(answer(...data));
});
