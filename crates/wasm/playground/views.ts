// The two tabs that show what is derived from the document.

import type { Analysis, Derived } from "./analysis.js";
import { byId, element, say, withCode } from "./dom.js";
import { createViewer, replaceText } from "./editor.js";
import { showPage } from "./frame.js";

/** While the document has errors, a view keeps what it last showed, and says so. */
class View {
  readonly tab: HTMLButtonElement;
  readonly #name: string;
  readonly #draw: (text: string) => void;
  #text = "";

  constructor(name: string, draw: (text: string) => void) {
    this.tab = byId(`${name}-tab`, HTMLButtonElement);
    this.#name = name;
    this.#draw = draw;
  }

  select(isSelected: boolean): void {
    this.tab.ariaSelected = String(isSelected);
    this.tab.tabIndex = isSelected ? 0 : -1;
    byId(`${this.#name}-view`, HTMLElement).hidden = !isSelected;
  }

  setText(text: string): void {
    if (text !== this.#text) this.#draw(text);
    this.#text = text;
  }

  show(derived: Derived): void {
    if ("text" in derived) this.setText(derived.text);
    const earlier = this.#text === "" ? "" : " Below is an earlier version.";
    say(byId(`${this.#name}-notice`, HTMLElement), "reason" in derived ? derived.reason + earlier : undefined);
    byId(this.#name, HTMLElement).classList.toggle("stale", "reason" in derived);
  }
}

const viewer = createViewer(byId("json", HTMLElement));
const pageView = new View("page", (html) => showPage(byId("page", HTMLIFrameElement), html));
const jsonView = new View("json", (text) => replaceText(viewer, text));

for (const [view, other] of [[pageView, jsonView], [jsonView, pageView]] as const) {
  view.tab.addEventListener("click", () => {
    view.select(true);
    other.select(false);
  });
  view.tab.addEventListener("keydown", ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    other.tab.click();
    other.tab.focus();
  });
}

export function clearViews(): void {
  pageView.setText("");
  jsonView.setText("");
}

export function showViews({ kind, page, json }: Analysis): void {
  const title = kind === "card" ? "Draft Descriptor" : "A2A card";
  if (jsonView.tab.textContent !== title) jsonView.setText("");
  jsonView.tab.textContent = title;
  pageView.show(page);
  jsonView.show(json);
  const remarks = "remarks" in json ? json.remarks : [];
  byId("json-remarks", HTMLElement).replaceChildren(...remarks.map((one) => element("li", "", ...withCode(one))));
  byId("adopt", HTMLElement).hidden = kind !== "card" || "reason" in json;
}
