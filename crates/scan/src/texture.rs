//! Whether a value was generated, or written by a person.

use crate::{placeholder::is_placeholder, tables::words, word::runs};

/// A shorter value with nothing else against it is likelier a name.
pub(crate) const SHORTEST_OPAQUE: usize = 16;

/// Letters mixed with digits, which few words of prose are. Those few are short: the names of
/// algorithms, and hyphenated names such as `gpt-4o`.
pub(crate) fn looks_generated(value: &str) -> bool {
    let is_a_name = || {
        value.len() < SHORTEST_OPAQUE && (value.contains('-') || starts_like_an_algorithm(value))
    };
    // `color.primary.500`.
    let is_a_path = || {
        value.matches('.').count() > 1
            && !value.contains(char::is_uppercase)
            && !value.split('.').any(mixes_letters_and_digits)
    };
    value.len() >= 6 && mixes_letters_and_digits(value) && !is_a_name() && !is_a_path()
}

/// Whether a whole value could be nothing but a key or a token.
pub(crate) fn is_opaque(value: &str) -> bool {
    let is_random = |part: &str| part.len() >= 8 && mixes_letters_and_digits(part);
    // A name has one short number at most: `oauth2ClientCredentials`.
    let mut numbers = runs(value, |byte| byte.is_ascii_digit());
    value.len() >= SHORTEST_OPAQUE
        && numbers.next().is_some_and(|(_, first)| first.len() > 4 || numbers.next().is_some())
        && !value.contains(char::is_whitespace)
        && value.split(['-', '_', '.', '/', ':']).any(is_random)
        && !is_placeholder(value)
}

fn mixes_letters_and_digits(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.bytes().any(|byte| byte.is_ascii_alphabetic())
}

pub(crate) fn starts_like_an_algorithm(value: &str) -> bool {
    words::ALGORITHMS
        .iter()
        .any(|name| value.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)))
}

/// Whether at least half of the text is in parts that are no word, number or label such as `Chirp3`.
pub(crate) fn is_mostly_gibberish(text: &str) -> bool {
    let parts = || runs(text, |byte| byte.is_ascii_alphanumeric()).map(|(_, part)| part);
    let gibberish: usize = parts().filter(|part| !is_a_label(part)).map(str::len).sum();
    let has_a_word = parts().any(|part| part.bytes().filter(u8::is_ascii_alphabetic).count() >= 4);
    gibberish * 2 >= text.len() || !has_a_word && mixes_letters_and_digits(text)
}

/// Words, then perhaps a number and its unit: `HD`, `ViktoriaNeural`, `Chirp3`, `70b`.
fn is_a_label(part: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let (letters, number) = part.split_at(part.find(is_digit).unwrap_or(part.len()));
    let is_readable = letters.len() < 4
        || !letters.contains(char::is_lowercase)
        || letters_in_words(letters) * 3 >= letters.len() * 2;
    let is_hex = part.len() >= 8 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    !is_hex && is_readable && number.trim_start_matches(is_digit).len() <= 1
}

/// How many letters stand in runs of three small ones or more, counting the capital before each.
fn letters_in_words(text: &str) -> usize {
    runs(text, |byte| byte.is_ascii_lowercase())
        .filter(|(_, run)| run.len() >= 3)
        .map(|(start, run)| run.len() + usize::from(text[..start].ends_with(char::is_uppercase)))
        .sum()
}

/// Whether letters and digits follow each other as they do by chance, and in no name.
pub(crate) fn looks_random(text: &str) -> bool {
    let count = |class: fn(&u8) -> bool| text.bytes().filter(class).count();
    let (small, capitals) = (count(u8::is_ascii_lowercase), count(u8::is_ascii_uppercase));
    let numbers = runs(text, |byte| byte.is_ascii_digit()).count();
    let mixes_cases = small.min(capitals) * 6 >= text.len();
    numbers >= 4 || mixes_cases && letters_in_words(text) * 2 < text.len()
}

/// Whether the text has both small letters and capitals.
pub(crate) fn has_both_cases(text: &str) -> bool {
    text.contains(char::is_lowercase) && text.contains(char::is_uppercase)
}
