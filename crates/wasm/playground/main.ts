// Joins the editor, the controls and the views.

import type { Finding } from "agent-descriptor";
import { analyse, type Analysis, type Edition, withSafeFixes } from "./analysis.js";
import { byId, say } from "./dom.js";
import { change, createEditor, mark, replaceText, reveal } from "./editor.js";
import card from "./examples/card.json?text";
import descriptor from "./examples/descriptor.json?text";
import mistakes from "./examples/mistakes.json?text";
import { onFile, save, textOf } from "./files.js";
import { MOST_SHOWN, showFindings } from "./findings.js";
import { changesOf } from "./offsets.js";
import { clearViews, showViews } from "./views.js";

const EXAMPLES = { "A Descriptor": descriptor, "One with mistakes": mistakes, "An A2A card": card };

/** Its type stops the build when the toolkit gains an edition. */
const EDITIONS: Record<Exclude<Edition, "latest">, string> = { "0.26": "0.26", "0.42": "0.42" };

/** How long typing must pause before the check runs. */
const PAUSE_MILLISECONDS = 120;

const [examples, editions] = [byId("example", HTMLSelectElement), byId("edition", HTMLSelectElement)];
const trouble = byId("trouble", HTMLElement);

/** What is shown, unless the text has changed since. */
let current: Analysis | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

const editor = createEditor(byId("editor", HTMLElement), () => {
  current = undefined;
  examples.value = "";
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MILLISECONDS);
});

function refresh(): void {
  clearTimeout(timer);
  current = analyse(editor.state.doc.toString(), editions.value as Edition);
  say(trouble);
  mark(editor, current.report.findings.slice(0, MOST_SHOWN), applyFix);
  showFindings(current, { applyFix, reveal: (finding) => reveal(editor, finding) });
  showViews(current);
}

function afterFixing(): void {
  refresh();
  // The button that had the focus is gone.
  if (!editor.hasFocus) byId("findings-title", HTMLElement).focus({ preventScroll: true });
}

function applyFix(finding: Finding): void {
  // A fix holds offsets, which are right only for the text that was checked.
  const isCurrent = current?.report.findings.includes(finding) === true;
  if (isCurrent && finding.fix) change(editor, changesOf(editor.state.doc, finding.fix));
  afterFixing();
}

function load(text: string): void {
  replaceText(editor, text);
  editor.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
  clearViews();
  refresh();
}

function loadExample(text: string): void {
  load(text);
  examples.value = text;
}

function showTrouble(cause: unknown): void {
  say(trouble, cause instanceof Error ? cause.message : "Something went wrong.");
}

function start(): void {
  const own = new Option("Your own", "");
  own.disabled = true;
  examples.append(...Object.entries(EXAMPLES).map(([name, text]) => new Option(name, text)), own);
  examples.addEventListener("change", () => loadExample(examples.value));
  editions.append(...Object.entries(EDITIONS).map(([edition, name]) => new Option(name, edition)));
  editions.addEventListener("change", refresh);

  byId("fix-all", HTMLElement).addEventListener("click", () => {
    if (current) replaceText(editor, withSafeFixes(editor.state.doc.toString(), current));
    afterFixing();
  });
  byId("adopt", HTMLElement).addEventListener("click", () => {
    if (current && "text" in current.json) load(current.json.text);
    editor.focus();
  });
  byId("save", HTMLElement).addEventListener("click", () => {
    const kind = current?.kind ?? "descriptor";
    save(kind === "descriptor" ? "agent.json" : `agent-${kind}.json`, editor.state.doc.toString());
  });
  onFile((file) => void textOf(file).then(load).catch(showTrouble));
  loadExample(descriptor);
}

addEventListener("error", ({ error }) => {
  if (error !== null) showTrouble(error);
});
// By then the frame has its document.
addEventListener("load", start);
