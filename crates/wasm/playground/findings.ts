// The verdict and the list of findings.

import type { Finding, Report } from "agent-descriptor";
import { button, byId, counted, element, withCode } from "./dom.js";
import type { Analysis } from "./judge.js";

/** More would make typing slow. */
const MOST_SHOWN = 200;

/** After a fix the list moves under the pointer, so for this long no unsafe fix takes a click. */
const SETTLING_MILLISECONDS = 600;

const SEVERITIES = ["error", "warning", "note"];

const TITLES: Partial<Record<Analysis["kind"], string>> = { descriptor: "Descriptor", card: "A2A card" };

let lastFixedAt = -Infinity;

const SIGNATURES: Record<NonNullable<Report["signature"]>, string> = {
  verified: "signature verified",
  unsigned: "unsigned",
  failed: "signature failed",
  not_checked: "signature not checked",
};

export interface Actions {
  reveal: (finding: Finding) => void;
  applyFix: (finding: Finding) => void;
}

function verdict({ kind, edition, report }: Analysis): string {
  const tally = (["error", "warning"] as const).flatMap((severity) => {
    const { length } = report.findings.filter((finding) => finding.severity === severity);
    return length > 0 ? [counted(length, severity)] : [];
  });
  const passed = kind === "descriptor" ? `Conforms to edition ${edition}` : "No errors";
  const signature = report.signature && SIGNATURES[report.signature];
  const parts = [report.ok ? passed : undefined, ...tally, report.state === "draft" ? "draft" : signature];
  return `${report.ok ? "✓" : "✗"} ${parts.filter((part) => part !== undefined).join(" · ")}`;
}

function fixButton(fix: NonNullable<Finding["fix"]>, apply: () => void): HTMLButtonElement {
  const isSafe = fix.applicability === "safe";
  const click = ({ detail: clicks }: MouseEvent): void => {
    if (clicks > 1) return;
    lastFixedAt = performance.now();
    apply();
  };
  const made = button("fix", click, isSafe ? "Fix: " : "Unsafe fix: ", ...withCode(fix.message));
  const left = lastFixedAt + SETTLING_MILLISECONDS - performance.now();
  made.disabled = !isSafe && left > 0;
  if (made.disabled) setTimeout(() => made.removeAttribute("disabled"), left);
  return made;
}

function item(finding: Finding, { reveal, applyFix }: Actions): HTMLLIElement {
  const { severity, line, column, message, help, rule, fix } = finding;
  const place = button("place", () => reveal(finding), `${line}:${column}`);
  place.ariaLabel = `Go to line ${line}, column ${column}`;
  const body = element(
    "div",
    "",
    element("p", "", ...withCode(message)),
    element("p", "help", ...withCode(help), " ", element("code", "rule", rule)),
  );
  if (fix) body.append(fixButton(fix, () => applyFix(finding)));
  const margin = element("div", "", element("span", `severity ${severity}`, severity), place);
  return element("li", "finding", margin, body);
}

/** The findings that are listed and underlined, errors first. */
export function shownOf({ findings }: Report): Finding[] {
  return SEVERITIES.flatMap((one) => findings.filter(({ severity }) => severity === one)).slice(0, MOST_SHOWN);
}

function setVerdict(words: string, state: "ok" | "faulty" | "waiting" | "refused"): void {
  const status = byId("verdict", HTMLElement);
  status.className = state;
  // A screen reader speaks the status whenever it is written, unless it is busy.
  status.ariaBusy = String(state === "waiting");
  if (status.textContent !== words) status.textContent = words;
  byId("findings", HTMLElement).ariaBusy = String(state === "waiting");
}

/** With `again`, the findings make way for an offer to check the editor's text. */
export function showNoVerdict(words: string, state: "waiting" | "refused", again?: () => void): void {
  setVerdict(words, state);
  byId("fix-all", HTMLElement).hidden = true;
  if (!again) return;
  const offer = element("li", "plain", "The editor keeps your text. ", button("", again, "Check it again"));
  byId("findings", HTMLElement).replaceChildren(offer);
}

export function showFindings(analysis: Analysis, actions: Actions): void {
  const { kind, report } = analysis;
  const { ok, findings } = report;
  byId("source-title", HTMLElement).textContent = TITLES[kind] ?? `Checked as ${kind}`;
  setVerdict(verdict(analysis), ok ? "ok" : "faulty");

  const items = shownOf(report).map((finding) => item(finding, actions));
  const hidden = findings.length - items.length;
  if (hidden > 0) items.push(element("li", "plain", `And ${hidden} more.`));
  if (items.length === 0) items.push(element("li", "plain", "None. Findings appear here as you type."));
  byId("findings", HTMLElement).replaceChildren(...items);

  const { length: safe } = findings.filter(({ fix }) => fix?.applicability === "safe");
  const fixAll = byId("fix-all", HTMLButtonElement);
  fixAll.hidden = safe === 0;
  fixAll.textContent = `Apply ${counted(safe, "safe fix", "safe fixes")}`;
}
