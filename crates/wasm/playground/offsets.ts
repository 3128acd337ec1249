// The toolkit counts UTF-8 bytes and whole characters. The editor counts UTF-16 units.

import type { ChangeSpec, Text } from "@codemirror/state";
import type { Finding, Fix } from "agent-descriptor";

const BYTE_ORDER_MARK = "\uFEFF";

/** Finds the ranges of findings. However long a line is, it is read once. */
export function rangesIn(text: Text): (finding: Finding) => { from: number; to: number } {
  const pairs = new Map<number, number[]>();
  const offsetAt = (line: number, column: number): number => {
    if (line > text.lines) return text.length;
    const { from, to, text: content } = text.line(line);
    const starts = pairs.get(line) ?? Array.from(content.matchAll(/[\u{10000}-\u{10FFFF}]/gu), ({ index }) => index);
    pairs.set(line, starts);
    // The mark takes no column.
    const characters = column - 1 + (from === 0 && content.startsWith(BYTE_ORDER_MARK) ? 1 : 0);
    const passed = starts.findLastIndex((start, earlier) => start - earlier < characters) + 1;
    return Math.min(from + characters + passed, to);
  };
  return ({ line, column, end_line, end_column }) => ({ from: offsetAt(line, column), to: offsetAt(end_line, end_column) });
}

export function offsetOfByte(text: string, byte: number): number {
  return new TextEncoder().encodeInto(text, new Uint8Array(byte)).read;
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
