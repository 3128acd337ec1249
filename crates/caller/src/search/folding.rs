//! Text without the differences that a reader passes over.

use agent_descriptor_diagnostics::render::is_hidden;
use unicode_normalization::{UnicodeNormalization, char::decompose_compatible};

/// Letters that Unicode does not take apart, as people type them without the key.
const PLAIN_LETTERS: [(char, &str); 14] = [
    ('ß', "ss"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('ø', "o"),
    ('ł', "l"),
    ('đ', "d"),
    ('ð', "d"),
    ('þ', "th"),
    ('ı', "i"),
    ('ς', "σ"),
    ('ٱ', "ا"),
    ('ى', "ي"),
    ('ة', "ه"),
    ('ـ', ""),
];

/// The accents of Latin, Greek and Cyrillic letters, and the vowel marks of Hebrew and Arabic. In other
/// scripts a mark is part of the spelling.
fn is_accent(character: char) -> bool {
    matches!(
        character,
        '\u{300}'..='\u{36f}'
            | '\u{591}'..='\u{5bd}'
            | '\u{5c1}'..='\u{5c2}'
            | '\u{64b}'..='\u{65f}'
            | '\u{670}'
    )
}

/// A soft hyphen, a variation selector and the like, which a reader does not see.
pub(super) fn is_invisible(character: char) -> bool {
    let is_a_selector = ('\u{fe00}'..='\u{fe0f}').contains(&character);
    is_a_selector || character == '\u{ad}' || (is_hidden(character) && !character.is_whitespace())
}

/// The text without case, accents or invisible characters.
pub(super) fn folded(text: &str) -> String {
    if text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    let mut push = |part: char| {
        for letter in part.to_lowercase().filter(|letter| !is_accent(*letter)) {
            match PLAIN_LETTERS.iter().find(|(special, _)| *special == letter) {
                Some((_, plain)) => folded.push_str(plain),
                None => folded.push(letter),
            }
        }
    };
    for character in text.chars().filter(|character| !is_invisible(*character)) {
        // A sign such as ™ would come apart into letters.
        if character.is_alphanumeric() {
            decompose_compatible(character, &mut push);
        } else {
            push(character);
        }
    }
    folded.nfc().collect()
}
