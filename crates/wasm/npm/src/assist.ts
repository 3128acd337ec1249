// The functions that help while a document is typed. Every offset counts UTF-8 bytes.

import type { Data } from "./encoding.js";
import type * as Schema from "./generated/operations.js";
import type * as Options from "./options.js";
import { perform } from "./perform.js";

/** The members or the values that could be typed at `offset`. The document need not be JSON yet. */
export function complete(document: Data, offset: number, options?: Options.CompleteOptions): Schema.Completions {
  return perform("complete", { document, offset }, options);
}

/** Explains the member at `offset`. */
export function hover(document: Data, offset: number, options?: Options.HoverOptions): Schema.Hovered {
  return perform("hover", { document, offset }, options);
}

/** A rule's page, in Markdown. */
export function explain(rule: string): string {
  return perform("explain", { rule }).text;
}
