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
