// The two tabs that show what is derived from the document. Only the open one is drawn.

import { button, byId, element, say, withCode } from "./dom.js";
import { createViewer, setText } from "./editor.js";
import { showPage } from "./frame.js";
import type { Analysis, Derived, ViewName } from "./judge.js";

const NAMES = ["page", "json"] as const;

/** Laying out a longer page would hold up typing, so it waits to be asked for. */
const MOST_PAGE_CHARACTERS = 200_000;

const viewer = createViewer(byId("json", HTMLElement));
const tab = (name: ViewName): HTMLElement => byId(`${name}-tab`, HTMLElement);
const view = (name: ViewName): HTMLElement => byId(`${name}-view`, HTMLElement);
const notice = (name: ViewName): HTMLElement => byId(`${name}-notice`, HTMLElement);
const drawn = { page: "", json: "" };

function draw(name: ViewName, text: string): void {
  if (text === drawn[name]) return;
  drawn[name] = text;
  if (name === "page") showPage(byId("page", HTMLIFrameElement), text);
  else setText(viewer, text);
}

export function openView(): ViewName {
  return tab("page").ariaSelected === "true" ? "page" : "json";
}

export function onViewChange(changed: () => void): void {
  for (const [name, other] of [NAMES, NAMES.toReversed()] as [ViewName, ViewName][]) {
    tab(name).addEventListener("click", () => {
      for (const one of NAMES) {
        tab(one).ariaSelected = String(one === name);
        tab(one).tabIndex = one === name ? 0 : -1;
        view(one).hidden = one !== name;
      }
      changed();
    });
    tab(name).addEventListener("keydown", ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      tab(other).click();
      tab(other).focus();
    });
  }
}

/** Hides the views until they are drawn for the new text. They keep their content, and so their place. */
export function hideViews(): void {
  for (const name of NAMES) view(name).ariaBusy = "true";
  const closed = openView() === "page" ? "json" : "page";
  showView(closed, { text: "", remarks: [] });
}

export function clearViews(): void {
  for (const name of NAMES) showView(name, { text: "", remarks: [] });
}

export function showTitles({ kind }: Analysis): void {
  tab("json").textContent = kind === "card" ? "Draft Descriptor" : "A2A card";
}

/** With `adopt`, the JSON is a draft that may take the place of the text. */
export function showView(name: ViewName, derived: Derived, adopt?: (draft: string) => void): void {
  const { text, remarks } = "text" in derived ? derived : { text: "", remarks: [] };
  const isLong = name === "page" && text.length > MOST_PAGE_CHARACTERS && text !== drawn.page;
  draw(name, isLong ? "" : text);
  say(notice(name), "reason" in derived ? derived.reason : undefined);
  if (isLong) {
    const drawIt = (): void => {
      say(notice(name));
      draw(name, text);
    };
    say(notice(name), "This page is long, and takes a moment to draw. ");
    notice(name).append(button("", drawIt, "Draw it"));
  }
  if (name === "json") {
    const list = element("ul", "", ...remarks.map((one) => element("li", "", ...withCode(one))));
    const offer = adopt && text !== "" ? [button("", () => adopt(text), "Edit this draft")] : [];
    byId("json-caption", HTMLElement).replaceChildren(list, ...offer);
  }
  view(name).ariaBusy = "false";
}
