//! Finds credentials and addresses in text.
//!
//! One pass picks out the few words that are not plain prose, and only those are examined. Every
//! matcher is linear in the length of its word.

mod address;
mod assignment;
mod host;
mod names;
mod token;
mod trigger;
mod unparsed;

use std::{borrow::Cow, ops::Range};

pub(crate) use address::{EMAIL, IPV4};
pub(crate) use assignment::is_opaque;
pub(crate) use host::{is_host, leading_host};
pub(crate) use names::Name;
pub(crate) use trigger::is_plain_name;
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
    /// The punctuation that it has at least once, and at least twice. Most matchers need look no further.
    marks: [u64; 2],
}

impl<'t> Word<'t> {
    fn new(text: &'t str, start: usize, end: usize) -> Self {
        let marks = text.as_bytes()[start..end]
            .iter()
            .fold([0; 2], |[once, twice], byte| [once | bit(*byte), twice | once & bit(*byte)]);
        Self { text, start, end, marks }
    }

    fn has(self, mark: u8) -> bool {
        self.marks[0] & bit(mark) != 0
    }

    fn has_two(self, mark: u8) -> bool {
        self.marks[1] & bit(mark) != 0
    }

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

/// A byte's place in a set of marks. Only those up to `@` have one.
fn bit(byte: u8) -> u64 {
    1_u64.unbounded_shl(u32::from(byte).wrapping_sub(1))
}

/// Calls `found` with each hit, in order and without overlap.
pub(crate) fn scan(text: &str, found: &mut impl FnMut(Hit)) {
    let bytes = text.as_bytes();
    let mut from = 0;
    while let Some(trigger) = trigger::next(bytes, from) {
        let start = bytes[from..trigger]
            .iter()
            .rposition(u8::is_ascii_whitespace)
            .map_or(from, |space| from + space + 1);
        let end = bytes[trigger..]
            .iter()
            .position(u8::is_ascii_whitespace)
            .map_or(bytes.len(), |space| trigger + space);
        from = end;
        if let Some(hit) = examine(Word::new(text, start, end)) {
            from = from.max(hit.range.end);
            found(hit);
        }
    }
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
