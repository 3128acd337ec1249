//! A media type's `profile` parameter, whose URLs are names (RFC 6906).

use crate::{Hit, word::Word};

/// How far before a URL its media type may start.
const NEAR: usize = 400;

/// If `hit` is a URL in such a parameter, the part of the word that comes after the parameter.
pub(crate) fn rest_after<'t>(word: Word<'t>, hit: &Hit) -> Option<Word<'t>> {
    let (text, start) = (word.text, hit.range.start);
    let url = &text[start..word.end];
    if !url.starts_with("https://") && !url.starts_with("http://") {
        return None;
    }
    let before = &text[text.floor_char_boundary(start.saturating_sub(NEAR))..start];
    let (before, value) = before.rsplit_once('=')?;
    let (earlier, name) = before.rsplit_once(';')?;
    // In quotes there may be several URLs, with spaces between them.
    let end = match value.trim_start_matches('\\').strip_prefix('"') {
        Some(inside)
            if !inside.contains('"') && inside.split_whitespace().all(|one| one.contains(':')) =>
        {
            '"'
        }
        None if value.is_empty() => ';',
        _ => return None,
    };
    let is_a_profile =
        name.trim_start().eq_ignore_ascii_case("profile") && follows_a_media_type(earlier);
    let rest = url.find(end).map_or(word.end, |offset| start + offset);
    is_a_profile.then(|| Word::new(text, rest, word.end))
}

/// Whether the text ends in a media type, and perhaps some parameters.
fn follows_a_media_type(text: &str) -> bool {
    const TOP_LEVELS: [&str; 8] =
        ["application", "audio", "font", "image", "message", "model", "text", "video"];
    let media_type = text.rsplit(';').find(|piece| !piece.contains('=')).unwrap_or_default();
    let last_word = media_type.split_whitespace().next_back().unwrap_or_default();
    last_word.split_once('/').is_some_and(|(top_level, _)| {
        let top_level = top_level.trim_start_matches(|mark: char| !mark.is_alphabetic());
        TOP_LEVELS.iter().any(|known| top_level.eq_ignore_ascii_case(known))
    })
}
