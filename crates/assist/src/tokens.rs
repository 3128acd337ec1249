//! Splits any bytes into what look like the tokens of JSON.

use std::ops::Range;

use agent_descriptor_checker::json::BYTE_ORDER_MARK;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// One of `{}[]:,`, and its offset.
    Mark(u8, usize),
    Word(Word),
}

/// A string with its quotes, or any other run of characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    pub(crate) span: Range<usize>,
    /// Whether it ends with its closing quote, so that nothing can be typed onto its end.
    pub(crate) is_closed: bool,
}

impl Word {
    /// Whether a cursor at `offset` types into it.
    pub(crate) fn holds(&self, offset: usize) -> bool {
        self.span.start < offset && offset + usize::from(self.is_closed) <= self.span.end
    }
}

/// White space and comments are passed over.
pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    let mut at = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    std::iter::from_fn(move || {
        at += gap(&text[at..]);
        let (start, rest) = (at, &text[at..]);
        let (length, is_closed) = match *rest.first()? {
            mark if is_a_mark(mark) => {
                at += 1;
                return Some(Token::Mark(mark, start));
            }
            b'"' => string(rest),
            _ => {
                let ends = |byte: u8| is_a_mark(byte) || byte == b'"' || byte.is_ascii_whitespace();
                (length_before(rest, ends), false)
            }
        };
        at += length;
        Some(Token::Word(Word { span: start..at, is_closed }))
    })
}

fn is_a_mark(byte: u8) -> bool {
    b"{}[]:,".contains(&byte)
}

fn ends_a_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn length_before(text: &[u8], ends: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|byte| ends(*byte)).unwrap_or(text.len())
}

/// The length of the white space and the comments at the start.
fn gap(text: &[u8]) -> usize {
    let mut rest = text.trim_ascii_start();
    loop {
        let comment = match rest {
            [b'/', b'/', ..] => length_before(rest, ends_a_line),
            [b'/', b'*', body @ ..] => {
                body.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4)
            }
            _ => return text.len() - rest.len(),
        };
        rest = rest[comment..].trim_ascii_start();
    }
}

/// The length of the string at the start, and whether it is closed. An open one ends with its line.
fn string(text: &[u8]) -> (usize, bool) {
    let mut is_escaped = false;
    for (index, &byte) in text.iter().enumerate().skip(1) {
        if ends_a_line(byte) {
            return (index, false);
        }
        if byte == b'"' && !is_escaped {
            return (index + 1, true);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (text.len(), false)
}
