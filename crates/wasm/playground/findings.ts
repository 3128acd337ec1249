// The verdict and the list of findings.

import type { Finding, Report } from "agent-descriptor";
import type { Analysis } from "./analysis.js";
import { button, byId, counted, element, withCode } from "./dom.js";

/** More would make typing slow. */
export const MOST_SHOWN = 200;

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
  const passed = kind === "card" ? "No errors" : `Conforms to edition ${edition}`;
  const signature = report.signature && SIGNATURES[report.signature];
  const parts = [report.ok ? passed : undefined, ...tally, report.state === "draft" ? "draft" : signature];
  return `${report.ok ? "✓" : "✗"} ${parts.filter((part) => part !== undefined).join(" · ")}`;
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
  if (fix) {
    const label = fix.applicability === "safe" ? "Fix: " : "Unsafe fix: ";
    body.append(button("fix", () => applyFix(finding), label, ...withCode(fix.message)));
  }
  const margin = element("div", "", element("span", `severity ${severity}`, severity), place);
  return element("li", "finding", margin, body);
}

export function showFindings(analysis: Analysis, actions: Actions): void {
  const { ok, findings } = analysis.report;
  byId("source-title", HTMLElement).textContent = analysis.kind === "card" ? "A2A card" : "Descriptor";
  const status = byId("verdict", HTMLElement);
  status.classList.toggle("ok", ok);
  // A screen reader speaks the status whenever it is written.
  const words = verdict(analysis);
  if (status.textContent !== words) status.textContent = words;

  const items = findings.slice(0, MOST_SHOWN).map((finding) => item(finding, actions));
  const hidden = findings.length - items.length;
  if (hidden > 0) items.push(element("li", "plain", `And ${hidden} more.`));
  if (items.length === 0) items.push(element("li", "plain", "None. Findings appear here as you type."));
  byId("findings", HTMLElement).replaceChildren(...items);

  const { length: safe } = findings.filter(({ fix }) => fix?.applicability === "safe");
  const fixAll = byId("fix-all", HTMLButtonElement);
  fixAll.hidden = safe === 0;
  fixAll.textContent = `Apply ${counted(safe, "safe fix", "safe fixes")}`;
}
