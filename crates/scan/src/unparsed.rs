//! What may be shown of a file that is not JSON.
//!
//! Without a tree, nobody knows which member a string belongs to or what its escapes spell, and the
//! file might be a key given by mistake. So only structure and plain member names are shown.

use agent_descriptor_json::Span;

use crate::has_credential;

/// Longer than any member name of the formats.
const LONGEST_NAME: usize = 24;

pub(crate) fn unparsed_secret_spans(source: &str) -> Vec<Span> {
    let is_structure = |letter: char| letter.is_whitespace() || "{}[]:,\"'“”`/*#".contains(letter);
    let mut spans = Vec::<Span>::new();
    let mut from = 0;
    while let Some(start) =
        source[from..].find(|letter| !is_structure(letter)).map(|skipped| from + skipped)
    {
        from = source[start..].find(is_structure).map_or(source.len(), |length| start + length);
        let word = &source[start..from];
        let is_name = source[from..]
            .strip_prefix(['"', '\'', '”'])
            .is_some_and(|after| after.trim_start().starts_with(':'))
            && word.len() <= LONGEST_NAME
            && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
            && !has_credential(word);
        if is_name || matches!(word, "true" | "false" | "null" | "json") {
            continue;
        }
        match spans.last_mut() {
            Some(last) if !source[last.end()..start].contains(['"', '\n', '\r', '“', '”']) => {
                *last = Span::new(last.start(), from);
            }
            _ => spans.push(Span::new(start, from)),
        }
    }
    spans
}
