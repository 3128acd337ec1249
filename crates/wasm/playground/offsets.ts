// The toolkit counts UTF-8 bytes and whole characters. The editor counts UTF-16 units.

import type { ChangeSpec, Text } from "@codemirror/state";
import type { Finding, Fix } from "agent-descriptor";

const BYTE_ORDER_MARK = "\uFEFF";

function utf8Length(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x80) return 1;
  if (code < 0x800) return 2;
  return code < 0x1_00_00 ? 3 : 4;
}

/** The editor's offset after `amount` of `text`, where each character counts for `size`. */
function advance(text: string, amount: number, size: (character: string) => number): number {
  let [left, offset] = [amount, 0];
  for (const character of text) {
    if (left <= 0) break;
    left -= size(character);
    offset += character.length;
  }
  return offset;
}

function offsetAt(text: Text, line: number, column: number): number {
  if (line > text.lines) return text.length;
  const { from, text: content } = text.line(line);
  // The mark takes no column.
  const mark = from === 0 && content.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
  return from + advance(content, column - 1 + mark, () => 1);
}

export function rangeOf(text: Text, finding: Finding): { from: number; to: number } {
  const { line, column, end_line, end_column } = finding;
  return { from: offsetAt(text, line, column), to: offsetAt(text, end_line, end_column) };
}

export function offsetOfByte(text: string, byte: number): number {
  return advance(text, byte, utf8Length);
}

export function byteAt(text: string, offset: number): number {
  return new TextEncoder().encode(text.slice(0, offset)).length;
}

export function changesOf(source: string, fix: Fix): ChangeSpec {
  return fix.edits.map(({ start, end, text: insert }) => ({
    from: offsetOfByte(source, start),
    to: offsetOfByte(source, end),
    insert,
  }));
}
