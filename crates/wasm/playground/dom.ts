// Finding and making elements. Text is only ever added as text.

/** The element with this id, which the page must have. */
export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.querySelector(`#${id}`);
  if (found instanceof type) return found;
  throw new TypeError(`the page has no #${id}`);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(
  className: string,
  action: (event: MouseEvent) => void,
  ...children: (Node | string)[]
): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/** A message, with what it puts between backticks set as code. */
export function withCode(message: string): (Node | string)[] {
  return message.split(/`([^`]+)`/u).map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

/** Shows a notice, or hides it if there is nothing to say. */
export function say(notice: HTMLElement, message?: string): void {
  notice.hidden = message === undefined;
  notice.replaceChildren(...withCode(message ?? ""));
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
