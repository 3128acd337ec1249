//! Finds credentials and addresses in text.
//!
//! One pass picks out the few words that are not plain prose, and only those are examined. Every
//! matcher is linear in the length of its word.

use std::borrow::Cow;

use crate::{
    Class, Hit, address, assignment, embedded, host, label, pem, profile, random,
    tables::providers::SHORTEST, token, trigger, word::Word,
};

/// Whether a scan looks for random runs, which are the dearest hits to judge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RandomRuns {
    Sought,
    Ignored,
}

/// Calls `found` with each hit, in order and without overlap.
pub(crate) fn scan(text: &str, random_runs: RandomRuns, found: &mut impl FnMut(Hit)) {
    let bytes = text.as_bytes();
    let (mut from, mut last_hit_end) = (0, 0);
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
        if let Some(mut hit) = examine(Word::new(text, start, end), random_runs) {
            // An element is known by its closing tag, and may open before an earlier hit.
            hit.range.start = hit.range.start.max(last_hit_end);
            last_hit_end = hit.range.end;
            from = from.max(hit.range.end);
            found(hit);
        }
    }
}

fn examine(word: Word<'_>, random_runs: RandomRuns) -> Option<Hit> {
    if is_only_a_compound(word) {
        return token::presented(word);
    }
    let credential = pem::find(word)
        .or_else(|| embedded::find(word))
        .or_else(|| token::find(word))
        .or_else(|| assignment::find(word))
        .or_else(|| label::find(word));
    let Some(mut hit) = credential else {
        let place = |word| address::find(word).or_else(|| host::find(word));
        let Some(hit) = place(word) else {
            return (random_runs == RandomRuns::Sought).then(|| random::find(word))?;
        };
        return profile::rest_after(word, &hit).map_or(Some(hit), place);
    };
    // The word may hold a second credential, before or after, so all of it counts.
    let assigned_end = assignment::find(word).map_or(0, |other| other.range.end);
    hit.range = hit.range.start.min(word.start)..hit.range.end.max(word.end).max(assigned_end);
    Some(hit)
}

/// `read-only`, `and/or`, `GitHub`: too short for a token, and without the marks of any other matcher.
fn is_only_a_compound(word: Word<'_>) -> bool {
    let has_marks = word.has_a_digit()
        || [b':', b'=', b'@', b'<'].into_iter().any(|mark| word.has(mark))
        || word.has_two(b'.')
        || word.has_two(b'/');
    let text = word.as_str();
    !has_marks
        && text.len() < SHORTEST
        && text.starts_with(|first: char| first.is_ascii_alphabetic())
}

/// Every credential, address and random run in `text`, in order and without overlap.
pub fn find(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    scan(text, RandomRuns::Sought, &mut |hit| hits.push(hit));
    hits
}

/// Whether `text` holds a credential.
pub fn has_credential(text: &str) -> bool {
    let mut any = false;
    scan(text, RandomRuns::Ignored, &mut |hit| any |= hit.class == Class::Credential);
    any
}

fn replace(text: &str, with: impl Fn(Class) -> Option<&'static str>) -> Cow<'_, str> {
    let (mut out, mut copied) = (String::new(), 0);
    scan(text, RandomRuns::Sought, &mut |hit| {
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
        match replace(&text, |class| (class != Class::Random).then_some("[removed]")) {
            Cow::Borrowed(_) => return text,
            Cow::Owned(shorter) => text = shorter,
        }
    }
    "[removed]".into()
}
