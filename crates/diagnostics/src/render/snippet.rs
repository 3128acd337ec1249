//! Cuts the piece of source that a finding is shown with.

use std::ops::Range;

use agent_descriptor_json::Span;
use agent_descriptor_scan::secret_spans;

use super::{escape::printable, source::Source};
use crate::Place;

/// How many bytes of a long line are shown before and after a place.
const BEFORE: usize = 48;
const AFTER: usize = 80;

/// Part of one line, safe to print, and the bytes of it to underline.
pub(super) struct Excerpt {
    pub(super) text: String,
    pub(super) marked: Range<usize>,
}

impl Source<'_> {
    /// `None` for a finding about the whole file, and for a file that is not text.
    pub(super) fn excerpt(&self, place: &Place) -> Option<Excerpt> {
        if place.span == Span::default() {
            return None;
        }
        let masked = self
            .masked
            .get_or_init(|| str::from_utf8(self.bytes).ok().map(|text| (text, secret_spans(text))));
        let (source, secrets) = masked.as_ref()?;
        let start = source.floor_char_boundary(place.span.start());

        let (left, right) = (
            source.floor_char_boundary(start.saturating_sub(BEFORE)),
            source.floor_char_boundary(start + AFTER),
        );
        let line_start = source[left..start]
            .rfind(['\n', '\r', '\u{FEFF}'])
            .map(|index| source.ceil_char_boundary(left + index + 1));
        let line_end = source[start..right].find(['\n', '\r']).map(|index| start + index);
        let (from, to) = (line_start.unwrap_or(left), line_end.unwrap_or(right));
        let end = source.floor_char_boundary(place.span.end()).clamp(start, to);

        let mut text = String::from(if line_start.is_none() && from > 0 { "…" } else { "" });
        let mut append = |range| {
            append_masked(&mut text, source, range, secrets);
            text.len()
        };
        let marked = append(from..start)..append(start..end);
        append(end..to);
        if line_end.is_none() && to < source.len() {
            text.push('…');
        }
        Some(Excerpt { text, marked })
    }
}

fn append_masked(out: &mut String, source: &str, range: Range<usize>, secrets: &[Span]) {
    let first = secrets.partition_point(|secret| secret.end() <= range.start);
    let mut shown = range.start;
    for secret in
        secrets[first..].iter().take_while(|secret| secret.start() < range.end && !range.is_empty())
    {
        out.push_str(&printable(&source[shown..secret.start().max(shown)]));
        out.push_str("•••");
        shown = secret.end().min(range.end);
    }
    out.push_str(&printable(&source[shown..range.end]));
}
