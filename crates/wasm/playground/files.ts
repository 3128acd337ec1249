// Opening, dropping and saving a file. All of it stays on the user's machine.

import { byId, element } from "./dom.js";

/** Far more than the check accepts, and little enough for the editor. */
const MOST_MEGABYTES = 8;

export async function textOf(file: File): Promise<string> {
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`${file.name} is larger than ${MOST_MEGABYTES} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const refusal = new Error(`${file.name} is not UTF-8 text, which a Descriptor or a card must be.`);
  if (bytes.includes(0)) throw refusal;
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw refusal;
  }
}

/** Calls `open` with a file that is chosen, or dropped anywhere on the page. */
export function onFile(open: (file: File) => void): void {
  const input = byId("file", HTMLInputElement);
  byId("open", HTMLElement).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) open(file);
    // Or else the same file could not be chosen twice.
    input.value = "";
  });

  const { classList } = document.body;
  for (const target of [window, byId("page", HTMLIFrameElement).contentWindow]) {
    target?.addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files") !== true) return;
      event.preventDefault();
      classList.add("dropping");
    });
    target?.addEventListener("dragleave", () => classList.remove("dropping"));
    target?.addEventListener("drop", (event) => {
      classList.remove("dropping");
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      open(file);
    });
  }
}

export function save(name: string, text: string): void {
  const link = element("a", "");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.click();
  URL.revokeObjectURL(link.href);
}
