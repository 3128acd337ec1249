//! Names the cause of a syntax error as the person who saved the file would know it.

use jiter::{JiterError, JiterErrorType, JsonErrorType};

use crate::{Cause, ParseError, Span};

/// JSON starts with an ASCII character, so a wide encoding shows in its first four bytes.
pub(crate) fn wide_encoding(bytes: &[u8]) -> Option<Cause> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..]
        | [0, 0, 0xFE, 0xFF, ..]
        | [1..=0xFF, 0, 0, 0, ..]
        | [0, 0, 0, 1..=0xFF, ..] => Some(Cause::Utf32),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0xFF, 0, ..] | [0, 1..=0xFF, ..] => {
            Some(Cause::Utf16)
        }
        _ => None,
    }
}

/// `base` is the offset in `source` at which the parser's input began.
pub(crate) fn syntax(error: &JiterError, source: &str, base: usize) -> ParseError {
    use JsonErrorType as Json;

    let offset = source.floor_char_boundary(base + error.index);
    let (before, rest) = source.split_at(offset);
    let expected = |what| stray(before, rest).unwrap_or(Cause::Expected(what));
    let JiterErrorType::JsonError(error) = &error.error_type else {
        return ParseError::at(expected("a value"), offset);
    };
    let cause = match error {
        Json::TrailingComma => {
            let comma = before.rfind(',').unwrap_or(offset);
            return ParseError::new(Cause::TrailingComma, Span::new(comma, comma + 1));
        }
        Json::EofWhileParsingList
        | Json::EofWhileParsingObject
        | Json::EofWhileParsingString
        | Json::EofWhileParsingValue => {
            return ParseError::at(Cause::UnexpectedEnd, source.trim_end().len());
        }
        Json::InvalidUnicodeCodePoint
        | Json::LoneLeadingSurrogateInHexEscape
        | Json::UnexpectedEndOfHexEscape => Cause::LoneSurrogate,
        Json::ControlCharacterWhileParsingString => {
            let string = before.rsplit('"').next().unwrap_or_default();
            match string.trim_end_matches([',', ' ']).strip_suffix('”') {
                Some(text) => {
                    return ParseError::at(Cause::CurlyQuote, offset - string.len() + text.len());
                }
                None => Cause::ControlCharacter,
            }
        }
        Json::InvalidEscape => Cause::InvalidEscape,
        Json::NumberOutOfRange => Cause::NumberOutOfRange,
        Json::InvalidNumber => stray(before, rest).unwrap_or(Cause::InvalidNumber),
        Json::TrailingCharacters => stray(before, rest).unwrap_or(Cause::TrailingContent),
        Json::ExpectedColon => expected("`:` after the member's name"),
        Json::ExpectedListCommaOrEnd => expected("`,` or `]`"),
        Json::ExpectedObjectCommaOrEnd => expected("`,` or `}`"),
        Json::KeyMustBeAString => expected("a member's name in double quotes"),
        _ => expected("a JSON value"),
    };
    ParseError::at(cause, offset)
}

/// Recognises what stands between tokens where JSON has no place for it.
fn stray(before: &str, rest: &str) -> Option<Cause> {
    let outside_any_value = !before.contains(['{', '[']);
    if rest.starts_with("```") || outside_any_value && rest.contains("\n```") {
        return Some(Cause::CodeFence);
    }
    Some(match rest.chars().next()? {
        '/' if rest.starts_with("//") || rest.starts_with("/*") => Cause::Comment,
        '#' => Cause::Comment,
        '“' | '”' | '„' | '‘' | '’' => Cause::CurlyQuote,
        '\'' => Cause::SingleQuote,
        '<' if rest.starts_with("<<<<<<<") => Cause::MergeConflict,
        '<' if outside_any_value => Cause::Markup,
        odd @ ('\u{200B}' | '\u{FEFF}') => Cause::InvisibleCharacter(odd),
        odd if (odd.is_whitespace() || odd.is_control()) && !" \t\r\n".contains(odd) => {
            Cause::InvisibleCharacter(odd)
        }
        _ => return None,
    })
}
