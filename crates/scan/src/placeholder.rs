//! Values that only stand for a secret, or describe one.

use crate::{tables::words, word::runs};

/// How much of a key a manual shows before it masks the rest: `sk-ant-api03-`.
const LONGEST_PREFIX: usize = 13;

/// For a value in running text, where much that follows a secret's name is no secret.
pub(crate) fn is_placeholder(value: &str) -> bool {
    let is_template = value.starts_with(['{', '[', '(', '/']) && !has_a_digit(value);
    value.chars().count() < 4
        || is_template
        || value.starts_with(['<', '…', '='])
        || value.starts_with("//")
        || value.starts_with("$0")
        || value.starts_with("${")
        || stands_in(value)
}

/// For a value in a place that is made for a secret. However short, it is one unless it shows otherwise.
pub(crate) fn stands_in(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(|first: char| first.is_ascii_uppercase())
            && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    });
    let is_between = |open, close| value.starts_with(open) && value.ends_with(close);
    let is_template = is_between("${", "}")
        || is_between("$(", ")")
        || value.ends_with('>') && value.find('<').is_some_and(|open| open <= LONGEST_PREFIX)
        || !has_a_digit(value) && (is_between("{", "}") || is_between("[", "]"))
        || !value.contains(char::is_lowercase) && is_between("%", "%");
    let is_elided = value.len() < 24 && (value.contains("...") || value.contains('…'));
    is_variable
        || is_template
        || is_elided
        || words::LOOKUPS.iter().any(|code| value.starts_with(code))
        || value.chars().all(|mask| "*.•".contains(mask))
        || words::DESCRIPTIONS.iter().any(|word| value.eq_ignore_ascii_case(word))
        || is_mask(value, b"xX*")
        || is_sample(value)
}

/// Whether a header's value is only a scheme's name and something that stands in: `Bearer {token}`.
pub(crate) fn is_a_template(value: &str) -> bool {
    let is_a_word =
        |word: &str| word.len() <= LONGEST_PREFIX && word.chars().all(char::is_alphabetic);
    let value = value.trim();
    let rest = value.split_once([' ', '=']).filter(|(word, _)| is_a_word(word));
    let rest = rest.map_or(value, |(_, rest)| rest.trim_start());
    let is_a_variable =
        |part: &str| part.starts_with('{') && part.ends_with('}') && !part.contains('"');
    rest.split(':').all(|part| is_a_variable(part) || stands_in(part)) || stands_in(rest)
}

/// For what follows a provider's prefix, where nobody's secret is a row of zeros.
pub(crate) fn is_dummy_body(body: &str) -> bool {
    is_mask(body, b"xX0") || is_sample(body)
}

/// Rows of `marks`, and at most a prefix or a last few characters: `sk-ant-api03-xxxxxxxxxxxx`.
fn is_mask(value: &str, marks: &[u8]) -> bool {
    let rows = runs(value, |byte| marks.contains(&byte)).map(|(_, row)| row.len());
    let masked: usize = rows.filter(|length| *length >= 3).sum();
    let is_content = |byte: &u8| byte.is_ascii_alphanumeric() || marks.contains(byte);
    let shown = value.bytes().filter(is_content).count() - masked;
    masked > 0 && shown <= masked.min(LONGEST_PREFIX)
}

/// A sample from AWS's manuals, or an instruction such as `REPLACE_ME` or `your-key-here`.
fn is_sample(value: &str) -> bool {
    if value.ends_with("EXAMPLE") || value.ends_with("EXAMPLEKEY") {
        return true;
    }
    // Two digits leave room for a version, as in `api03-your-key`.
    if value.bytes().filter(u8::is_ascii_digit).count() > 2 {
        return false;
    }
    let lower = value.to_ascii_lowercase();
    let is_numbered = |start: usize, word: &str| {
        lower[start + word.len()..].starts_with(|next: char| next.is_ascii_digit())
    };
    let letters: String = lower.chars().filter(char::is_ascii_alphabetic).collect();
    lower.starts_with("your") && !has_a_digit(value)
        || runs(&lower, |byte| byte.is_ascii_alphabetic())
            .any(|(start, word)| words::INSTRUCTIONS.contains(&word) && !is_numbered(start, word))
        || words::INSTRUCTION_PHRASES.iter().any(|phrase| letters.contains(phrase))
}

/// Whether a whole value under a secret's name says something about the secret, and is not it.
pub(crate) fn describes_a_secret(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let mut all = runs(&lower, |byte| byte.is_ascii_alphanumeric()).map(|(_, word)| word);
    let is_a_sentence = text.split_ascii_whitespace().nth(2).is_some() && !has_a_digit(text);
    let is_about_one = all.next().is_some_and(|first| words::DESCRIPTIONS.contains(&first))
        || all.any(|word| word == "token")
        || lower.contains("api key");
    stands_in(text.trim()) || is_a_sentence && is_about_one
}

fn has_a_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}
