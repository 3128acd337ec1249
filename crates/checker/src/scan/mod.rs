//! Finds credentials and addresses in text.
//!
//! One pass picks out the few words that are not plain prose, and only those are examined. Every
//! matcher is linear in the length of its word.

mod address;
mod assignment;
mod host;
mod names;
mod token;
mod unparsed;

use std::{borrow::Cow, ops::Range};

pub(crate) use address::{EMAIL, IPV4};
pub(crate) use host::is_host;
pub(crate) use names::Name;
pub(crate) use unparsed::unparsed_secret_spans;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Credential,
    Address,
    /// Probably an address, but prose can look like this.
    Host,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub(crate) range: Range<usize>,
    pub(crate) class: Class,
    /// What it is, in words.
    pub(crate) what: &'static str,
}

/// A run of text between white space, with its surroundings.
#[derive(Clone, Copy)]
struct Word<'t> {
    text: &'t str,
    start: usize,
    end: usize,
}

impl<'t> Word<'t> {
    fn as_str(self) -> &'t str {
        &self.text[self.start..self.end]
    }

    /// The words before this one, nearest first.
    fn earlier(self) -> impl Iterator<Item = &'t str> {
        self.text[..self.start].split_ascii_whitespace().rev()
    }

    /// A hit at `range` within the word.
    fn hit(self, range: Range<usize>, class: Class, what: &'static str) -> Hit {
        Hit { range: self.start + range.start..self.start + range.end, class, what }
    }
}

/// The shortest thing that is found, `::1`.
const SHORTEST: usize = 3;

/// No word of prose is this long, and some tokens are nothing but lower-case letters.
const LONG_WORD: usize = 20;

/// For each byte, what must follow it for its word to be examined; and what it is, as a follower.
const TRIGGERS: [(u8, u8); 256] = {
    const ANYTHING: u8 = 1;
    const LETTER_OR_DIGIT: u8 = 2;
    const CAPITAL: u8 = 4;
    let mut table = [(0, ANYTHING); 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' => (ANYTHING, ANYTHING | LETTER_OR_DIGIT),
            b'A'..=b'Z' => (CAPITAL, ANYTHING | LETTER_OR_DIGIT | CAPITAL),
            b'a'..=b'z' => (CAPITAL, ANYTHING | LETTER_OR_DIGIT),
            b':' | b'=' | b'@' => (ANYTHING, ANYTHING),
            b'.' | b'/' | b'-' => (LETTER_OR_DIGIT, ANYTHING),
            _ => (0, ANYTHING),
        };
        byte += 1;
    }
    table
};

/// Calls `found` with each hit, in order and without overlap.
pub(crate) fn scan(text: &str, found: &mut impl FnMut(Hit)) {
    let bytes = text.as_bytes();
    let mut from = 0;
    while let Some(trigger) = next_trigger(bytes, from) {
        let start = bytes[from..trigger]
            .iter()
            .rposition(u8::is_ascii_whitespace)
            .map_or(from, |space| from + space + 1);
        let end = bytes[trigger..]
            .iter()
            .position(u8::is_ascii_whitespace)
            .map_or(bytes.len(), |space| trigger + space);
        from = end;
        if let Some(hit) = examine(Word { text, start, end }) {
            from = from.max(hit.range.end);
            found(hit);
        }
    }
}

fn next_trigger(bytes: &[u8], from: usize) -> Option<usize> {
    if bytes.len() < SHORTEST {
        return None;
    }
    let mut length = 0;
    for (index, &byte) in bytes.iter().enumerate().skip(from) {
        let next = bytes.get(index + 1).copied().unwrap_or(b' ');
        length = if byte <= b' ' { 0 } else { length + 1 };
        if TRIGGERS[usize::from(byte)].0 & TRIGGERS[usize::from(next)].1 != 0 || length == LONG_WORD
        {
            return Some(index);
        }
    }
    None
}

fn examine(word: Word<'_>) -> Option<Hit> {
    let credential = token::find(word).or_else(|| assignment::find(word));
    let Some(mut hit) = credential else { return address::find(word).or_else(|| host::find(word)) };
    // The word may hold a second credential, before or after, so all of it counts.
    hit.range = word.start
        ..hit
            .range
            .end
            .max(word.end)
            .max(assignment::find(word).map_or(0, |other| other.range.end));
    Some(hit)
}

/// The maximal runs of `text` whose bytes are all `inside`, which must hold only for ASCII.
fn runs(text: &str, inside: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text.as_bytes()[from..].iter().position(|&byte| inside(byte))?;
        from = start + text.as_bytes()[start..].iter().take_while(|&&byte| inside(byte)).count();
        Some((start, &text[start..from]))
    })
}

pub(crate) fn has_credential(text: &str) -> bool {
    let mut any = false;
    scan(text, &mut |hit| any |= hit.class == Class::Credential);
    any
}

fn replace(text: &str, with: impl Fn(Class) -> Option<&'static str>) -> Cow<'_, str> {
    let (mut out, mut copied) = (String::new(), 0);
    scan(text, &mut |hit| {
        if let Some(replacement) = with(hit.class) {
            out.push_str(&text[copied..hit.range.start]);
            out.push_str(replacement);
            copied = hit.range.end;
        }
    });
    if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
}

/// The text with each credential in it replaced by `[redacted]`.
pub fn redact(text: &str) -> Cow<'_, str> {
    replace(text, |class| (class == Class::Credential).then_some("[redacted]"))
}

/// The text with nothing left in it that a Descriptor may not hold.
pub fn without_addresses(text: &str) -> String {
    /// A pass removes one address from each word. Past this many, the word goes whole.
    const PASSES: usize = 4;
    let mut text = text.to_owned();
    for _ in 0..PASSES {
        match replace(&text, |_| Some("[removed]")) {
            Cow::Borrowed(_) => return text,
            Cow::Owned(shorter) => text = shorter,
        }
    }
    "[removed]".into()
}
