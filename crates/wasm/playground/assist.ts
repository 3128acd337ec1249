// Hover and completion, from the same code as the language server's.

import { autocompletion, type Completion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { forEachDiagnostic } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { ask } from "./ask.js";
import { element, withCode } from "./dom.js";
import type { Edition } from "./judge.js";
import { byteAt, offsetOfByte } from "./offsets.js";

/** The explanations use no more of Markdown than paragraphs, lists and code. */
function prose(texts: string[]): HTMLElement {
  const paragraphs = texts.flatMap((text) => text.split(/\n\n|\n(?=- )/u));
  return element("div", "prose", ...paragraphs.map((paragraph) => element("p", "", ...withCode(paragraph))));
}

async function offer(context: CompletionContext, edition: Edition): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/"[\w/.+-]*/u)) return null;
  const text = context.state.doc.toString();
  const { start, end, items } = await ask("complete", text, byteAt(text, context.pos), edition);
  const [from, to] = [offsetOfByte(text, start), offsetOfByte(text, end)];
  const isQuoted = text.startsWith('"', from) && from < context.pos;
  const options = items.map(({ label, about, text: insert, cursor }, rank): Completion => {
    const anchor = from + offsetOfByte(insert, cursor);
    return {
      label,
      sortText: String(rank).padStart(3, "0"),
      info: about === "" ? undefined : () => prose([about]),
      // More may have been typed since, and `head` is where that ends.
      apply(view, _completion, _from, head) {
        const changes = { from, to: to + head - context.pos, insert };
        view.dispatch({ changes, selection: { anchor }, userEvent: "input.complete" });
      },
    };
  });
  return { from: isQuoted ? from + 1 : from, options };
}

async function explanation({ state }: EditorView, pos: number, edition: Edition): Promise<Tooltip | null> {
  const rules = new Set<string>();
  forEachDiagnostic(state, ({ source }, from, to) => {
    if (source !== undefined && from <= pos && pos <= to) rules.add(source);
  });
  const text = state.doc.toString();
  const texts = await ask("hover", text, byteAt(text, pos), edition, [...rules]);
  return texts.length === 0 ? null : { pos, create: () => ({ dom: prose(texts) }) };
}

export function assistance(edition: () => Edition): Extension {
  return [
    autocompletion({ override: [(context) => offer(context, edition())], icons: false }),
    hoverTooltip((view, pos) => explanation(view, pos, edition()), { hideOnChange: true }),
  ];
}
