// Joins the editor, the controls and the views. What is shown always belongs to the text in the editor.

import type { Finding } from "agent-descriptor";
import { ask } from "./ask.js";
import { assistance } from "./assist.js";
import { byId, say } from "./dom.js";
import { change, createEditor, mark, replaceText, reveal } from "./editor.js";
import card from "./examples/card.json?text";
import descriptor from "./examples/descriptor.json?text";
import mistakes from "./examples/mistakes.json?text";
import { onFile, save, textOf } from "./files.js";
import { showFindings, shownOf, showNoVerdict } from "./findings.js";
import type { Analysis, Edition } from "./judge.js";
import { keep, kept } from "./kept.js";
import { changesOf } from "./offsets.js";
import { clearViews, hideViews, onViewChange, openView, showTitles, showView } from "./views.js";

const EXAMPLES = { "A Descriptor": descriptor, "One with mistakes": mistakes, "An A2A card": card };

/** Its type stops the build when the toolkit gains an edition. */
const EDITIONS: Record<Exclude<Edition, "latest">, string> = { "0.26": "0.26", "0.42": "0.42" };

/** How long typing must pause before the check runs. */
const PAUSE_MILLISECONDS = 60;

const [examples, editions] = [byId("example", HTMLSelectElement), byId("edition", HTMLSelectElement)];
const trouble = byId("trouble", HTMLElement);
const edition = (): Edition => editions.value as Edition;

/** What is shown, unless the text has changed since. */
let current: (Analysis & { text: string }) | undefined;
/** Rises with each change, so that an answer about an earlier text is dropped. */
let revision = 0;
/** The work in hand. A change waits for it and then starts its own, unless there has been another change. */
let work = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;

const earlier = kept();
const editor = createEditor(byId("editor", HTMLElement), earlier.text ?? descriptor, assistance(edition), () => {
  examples.value = "";
  outdate();
  timer = setTimeout(enqueue, PAUSE_MILLISECONDS, judge);
});

function outdate(): void {
  clearTimeout(timer);
  revision += 1;
  current = undefined;
  say(trouble);
  showNoVerdict("Checking…", "waiting");
  hideViews();
}

function enqueue(step: () => Promise<void>): void {
  const own = revision;
  work = work.then(() => (own === revision ? step() : undefined)).catch((cause) => refuse("Not checked", cause));
}

function refresh(): void {
  outdate();
  enqueue(judge);
}

async function judge(): Promise<void> {
  const [own, text] = [revision, editor.state.doc.toString()];
  const analysis = await ask("analyse", text, edition());
  if (own !== revision) return;
  current = { ...analysis, text };
  mark(editor, shownOf(analysis.report), applyFix);
  showFindings(analysis, { applyFix, reveal: (finding) => reveal(editor, finding) });
  showTitles(analysis);
  await draw();
}

async function draw(): Promise<void> {
  const [shown, view] = [current, openView()];
  if (!shown) return;
  const { text, ...analysis } = shown;
  const derived = await ask("derive", text, analysis, view);
  if (current === shown) showView(view, derived, shown.kind === "card" ? load : undefined);
}

/** Takes back all that is shown, since a verdict would seem to be about what was refused. */
function refuse(verdict: string, cause: unknown): void {
  outdate();
  say(trouble, cause instanceof Error ? cause.message : "Something went wrong.");
  showNoVerdict(`✗ ${verdict}`, "refused", refresh);
  mark(editor, [], applyFix);
  clearViews();
}

function afterFixing(): void {
  refresh();
  // The button that had the focus is gone.
  if (!editor.hasFocus) byId("findings-title", HTMLElement).focus({ preventScroll: true });
}

function applyFix(finding: Finding): void {
  // A fix holds offsets, which are right only for the text that was checked.
  if (current?.report.findings.includes(finding) !== true || !finding.fix) return;
  change(editor, changesOf(current.text, finding.fix));
  afterFixing();
}

async function applySafeFixes(): Promise<void> {
  const shown = current;
  if (!shown) return;
  const { text, ...analysis } = shown;
  const fixed = await ask("fixAll", text, analysis);
  if (current !== shown) return;
  replaceText(editor, fixed);
  afterFixing();
}

function load(text: string): void {
  replaceText(editor, text);
  editor.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
  nameExample();
  clearViews();
  refresh();
}

function nameExample(): void {
  const text = editor.state.doc.toString();
  examples.value = Object.values(EXAMPLES).includes(text) ? text : "";
}

function start(): void {
  const own = new Option("Your own", "");
  own.disabled = true;
  examples.append(...Object.entries(EXAMPLES).map(([name, text]) => new Option(name, text)), own);
  examples.addEventListener("change", () => load(examples.value));
  for (const [value, name] of Object.entries(EDITIONS)) {
    editions.append(new Option(name, value, false, value === earlier.edition));
  }
  editions.addEventListener("change", refresh);

  byId("fix-all", HTMLElement).addEventListener("click", () => enqueue(applySafeFixes));
  byId("save", HTMLElement).addEventListener("click", () => {
    const kind = current?.kind ?? "descriptor";
    save(kind === "descriptor" ? "agent.json" : `agent-${kind}.json`, editor.state.doc.toString());
  });
  onFile((file) => void textOf(file).then(load, (cause) => refuse("Not opened", cause)));
  onViewChange(() => enqueue(draw));
  keep(() => ({ text: editor.state.doc.toString(), edition: edition() }));
  nameExample();
  refresh();
}

addEventListener("error", ({ error }) => {
  if (error !== null) refuse("Not checked", error);
});
// By then the frame has its document.
addEventListener("load", start);
