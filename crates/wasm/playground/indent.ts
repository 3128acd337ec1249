// Tells the style sheet how far each visible line is indented, so that a wrapped line can hang under its start.

import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** A phone has no room for more. */
const MOST_COLUMNS = 10;

function indents({ state, viewport }: EditorView): DecorationSet {
  const lines = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(at);
    const columns = Math.min(text.search(/[^ ]|$/u) + 2, MOST_COLUMNS);
    lines.push(Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }).range(from));
    at = to + 1;
  }
  return Decoration.set(lines);
}

export const hangingIndent = EditorView.decorations.of(indents);
