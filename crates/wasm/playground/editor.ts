// The two CodeMirror views. Neither binds Tab, so the keyboard can always leave.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type ChangeSpec, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Finding } from "agent-descriptor";
import { hangingIndent } from "./indent.js";
import { rangesIn } from "./offsets.js";

function common(label: string): Extension {
  return [
    json(),
    syntaxHighlighting(classHighlighter),
    highlightSpecialChars(),
    lineNumbers(),
    EditorView.lineWrapping,
    hangingIndent,
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

/** Undo stops at `doc`. */
export function createEditor(parent: HTMLElement, doc: string, help: Extension, onChange: () => void): EditorView {
  const findingKeys = [{ key: "F8", run: nextDiagnostic, shift: previousDiagnostic }];
  const extensions = [
    common("The document to check"),
    help,
    lintGutter(),
    history(),
    bracketMatching(),
    indentOnInput(),
    placeholder("Paste or drop a Descriptor, or a document that is derived from one."),
    keymap.of([...findingKeys, ...defaultKeymap, ...historyKeymap]),
    // The page opens a dropped file in place of the text. CodeMirror would insert it.
    EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) onChange();
    }),
  ];
  return new EditorView({ parent, doc, extensions });
}

export function createViewer(parent: HTMLElement): EditorView {
  return new EditorView({ parent, extensions: [common("The derived document"), EditorState.readOnly.of(true)] });
}

/** Makes a change that one undo takes back. */
export function change(view: EditorView, changes: ChangeSpec): void {
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
}

export function setText(view: EditorView, insert: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
}

/** Puts `text` in the view. Lines that stay at its start and end are not touched, so the view keeps its place. */
export function replaceText(view: EditorView, text: string): void {
  const [before, after] = [view.state.doc, view.state.toText(text)];
  const isSame = (old: number, now: number): boolean => before.line(old).text === after.line(now).text;
  const shorter = Math.min(before.lines, after.lines);
  let [head, tail] = [0, 0];
  while (head + 1 < shorter && isSame(head + 1, head + 1)) head += 1;
  while (head + tail + 1 < shorter && isSame(before.lines - tail, after.lines - tail)) tail += 1;
  const { from } = before.line(head + 1);
  const insert = after.slice(from, after.line(after.lines - tail).to);
  change(view, { from, to: before.line(before.lines - tail).to, insert });
}

/** Underlines each finding, and offers its fix on hover. */
export function mark(view: EditorView, findings: Finding[], applyFix: (finding: Finding) => void): void {
  const rangeOf = rangesIn(view.state.doc);
  const diagnostics = findings.map((finding): Diagnostic => {
    const { from, to } = rangeOf(finding);
    const name = finding.fix?.applicability === "safe" ? "Fix" : "Unsafe fix";
    const apply = (): void => applyFix(finding);
    return {
      from,
      // A finding about a whole object would underline all of it.
      to: Math.min(to, view.state.doc.lineAt(from).to),
      severity: finding.severity === "note" ? "info" : finding.severity,
      source: finding.rule,
      message: `${finding.message}\n${finding.help}`,
      actions: finding.fix ? [{ name, apply }] : [],
    };
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function reveal(view: EditorView, finding: Finding): void {
  const { from } = rangesIn(view.state.doc)(finding);
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  view.focus();
}
