//! Finds credentials and addresses in text.
//!
//! One pass picks out the few words that are not plain prose, and only those are examined. Every
//! matcher is linear in the length of its word.

use std::borrow::Cow;

use crate::{Class, Hit, address, assignment, host, token, trigger, word::Word};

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

/// Every credential and address in `text`, in order and without overlap.
pub fn find(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    scan(text, &mut |hit| hits.push(hit));
    hits
}

/// Whether `text` holds a credential.
pub fn has_credential(text: &str) -> bool {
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
