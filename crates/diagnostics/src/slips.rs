//! What people write around JSON: comments, trailing commas and a code fence.

use agent_descriptor_json::{BYTE_ORDER_MARK, Cause, Span};

const FENCE: &[u8] = b"```";
const LINE_ENDS: &[u8] = b"\r\n";

/// One such thing.
pub(crate) struct Slip {
    pub(crate) cause: Cause,
    /// Where it is.
    pub(crate) span: Span,
    /// What goes with it: a fence has two lines, and a comment may have a line to itself.
    pub(crate) removals: Vec<Span>,
    /// Whether it holds words of the author's, as a comment does.
    pub(crate) has_words: bool,
}

/// Every slip, and the bytes with spaces in their place, in which all else keeps its offset.
pub(crate) fn find(bytes: &[u8]) -> (Vec<Slip>, Vec<u8>) {
    let mut blanked = bytes.to_vec();
    let mut slips = Vec::from_iter(fence(bytes));
    if let Some(fence) = slips.first() {
        blank(&mut blanked, fence);
    }
    let fences = slips.len();
    // The last byte that is neither white space nor in a comment, and a comma that follows a value.
    let (mut previous, mut comma) = (b'[', None);
    let mut at = 0;
    while let Some(&byte) = blanked.get(at) {
        if let Some(length) = comment_length(&blanked[at..]) {
            let span = Span::new(at, at + length);
            slips.push(Slip {
                cause: Cause::Comment,
                span,
                removals: vec![with_its_space(bytes, span)],
                has_words: true,
            });
            at += length;
            continue;
        }
        if !byte.is_ascii_whitespace() {
            if let (Some(span), b']' | b'}') = (comma, byte) {
                slips.push(Slip {
                    cause: Cause::TrailingComma,
                    span,
                    removals: vec![span],
                    has_words: false,
                });
            }
            comma = (byte == b',' && !b"[{,:".contains(&previous)).then(|| Span::new(at, at + 1));
            previous = byte;
        }
        at += if byte == b'"' { string_length(&blanked[at..]) } else { 1 };
    }
    slips[fences..].iter().for_each(|slip| blank(&mut blanked, slip));
    (slips, blanked)
}

fn blank(bytes: &mut [u8], slip: &Slip) {
    for span in &slip.removals {
        bytes[span.range()].fill(b' ');
    }
}

fn line_length(rest: &[u8]) -> usize {
    rest.iter().position(|byte| LINE_ENDS.contains(byte)).unwrap_or(rest.len())
}

fn string_length(rest: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = rest.get(at) {
        at += if *byte == b'\\' { 2 } else { 1 };
        if *byte == b'"' {
            break;
        }
    }
    at
}

/// A block that is never closed takes the rest, which then fails to parse.
fn comment_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'/', b'/', ..] | [b'#', ..] => Some(line_length(rest)),
        [b'/', b'*', inside @ ..] => {
            Some(inside.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4))
        }
        _ => None,
    }
}

/// The span with the spaces before it, and with its line if nothing else is on that.
fn with_its_space(bytes: &[u8], span: Span) -> Span {
    let is_space = |byte: &&u8| matches!(byte, b' ' | b'\t');
    let start = span.start() - bytes[..span.start()].iter().rev().take_while(is_space).count();
    let end = span.end() + bytes[span.end()..].iter().take_while(is_space).count();
    let starts_a_line = bytes[..start].last().is_none_or(|byte| LINE_ENDS.contains(byte))
        || &bytes[..start] == BYTE_ORDER_MARK;
    match (starts_a_line, &bytes[end..]) {
        (true, [b'\r', b'\n', ..]) => Span::new(start, end + 2),
        (true, [b'\r' | b'\n', ..]) => Span::new(start, end + 1),
        (true, _) => Span::new(span.start(), end),
        (false, _) => Span::new(start, span.end()),
    }
}

/// Lines of backticks before and after all else.
fn fence(bytes: &[u8]) -> Option<Slip> {
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start();
    let start = bytes.len() - text.len();
    let opening = &text[..line_length(text)];
    let is_a_language = |byte: &u8| byte.is_ascii_alphanumeric() || b"` ".contains(byte);
    if !opening.starts_with(FENCE) || !opening.iter().all(is_a_language) {
        return None;
    }
    let span = Span::new(start, start + opening.len());
    let end = bytes.trim_ascii_end().len();
    let backticks =
        bytes[span.end().min(end)..end].iter().rev().take_while(|byte| **byte == b'`').count();
    let closing = (backticks >= FENCE.len()).then(|| Span::new(end - backticks, end));
    let removals = [span].into_iter().chain(closing).map(|line| with_its_space(bytes, line));
    // One word names the language.
    let words = opening.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let has_words = words.count() > 1;
    Some(Slip { cause: Cause::CodeFence, span, removals: removals.collect(), has_words })
}

/// The text of bytes that start with UTF-16's byte-order mark. Without the mark, the encoding would be a guess.
pub(crate) fn from_utf16(bytes: &[u8]) -> Option<String> {
    let (unit, pairs): (fn(_) -> _, _) = match bytes.as_chunks() {
        ([[0xFF, 0xFE], pairs @ ..], []) => (u16::from_le_bytes, pairs),
        ([[0xFE, 0xFF], pairs @ ..], []) => (u16::from_be_bytes, pairs),
        _ => return None,
    };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}
