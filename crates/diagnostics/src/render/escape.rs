//! Text that is safe to print.

use std::borrow::Cow;

/// Whether a character is invisible or changes how other text is shown. A tab and a line feed are not.
pub fn is_hidden(character: char) -> bool {
    match character {
        '\t' | '\n' => false,
        '\u{200B}'
        | '\u{2028}'..='\u{202E}'
        | '\u{2060}'
        | '\u{2066}'..='\u{2069}'
        | '\u{FEFF}'
        | '\u{E0000}'..='\u{E007F}' => true,
        _ => character.is_control(),
    }
}

/// The text with some characters written as JSON's `\u` escapes.
pub(super) fn escape(text: &str, must_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&must_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if must_escape(character) {
            escaped.extend(
                character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Text that stays on one line and cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |character| is_hidden(character) || character == '\n')
}

/// Text that cannot steer a terminal, with its own line breaks kept.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, is_hidden)
}

/// Lines in which a CI runner finds no command. GitHub obeys `::name::` at the start of a line, and
/// runners obey `##[name]` and `##vso[name]` anywhere in one. The first character is escaped.
pub fn without_ci_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let (mut starts_a_line, mut starts_a_word) = (true, true);
    for (index, character) in text.char_indices() {
        let rest = &text[index..];
        let is_letter = |character: char| character.is_ascii_alphabetic();
        // A pager may wrap a line before any word.
        let has_colons = rest
            .strip_prefix("::")
            // This names no command, and is how a snippet introduces a second file.
            .filter(|name| !name.starts_with(": "))
            .is_some_and(|name| starts_a_line || starts_a_word && name.starts_with(is_letter));
        let has_hashes = rest
            .strip_prefix("##")
            .is_some_and(|name| name.trim_start_matches(is_letter).starts_with('['));
        if has_colons || has_hashes {
            safe.push_str(&escape(&rest[..1], |_| true));
        } else {
            safe.push(character);
        }
        starts_a_word = character.is_whitespace();
        starts_a_line = matches!(character, '\n' | '\r') || starts_a_line && starts_a_word;
    }
    safe
}
