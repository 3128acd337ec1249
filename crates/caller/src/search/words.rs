//! Text as the words that a search compares: without case or accents, and with simple plurals.

use std::collections::HashSet;

use agent_descriptor_diagnostics::render::is_hidden;
use agent_descriptor_model::__private::Read;
use unicode_normalization::{
    UnicodeNormalization,
    char::{decompose_compatible, is_combining_mark},
};

/// Left out of a query that has other words. `s` is what an apostrophe leaves of "agent's".
const FILLERS: [&str; 18] = [
    "a", "an", "and", "for", "from", "i", "in", "into", "me", "my", "of", "on", "our", "s", "that",
    "the", "to", "with",
];

/// Letters that Unicode does not take apart, as people type them without the key.
const PLAIN_LETTERS: [(char, &str); 10] = [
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
];

/// The endings after which a plural has `es`.
const TAKE_ES: [&str; 6] = ["s", "x", "z", "ch", "sh", "o"];

/// Words that look like a plural of another, and are not.
const NO_PLURALS: [&str; 3] = ["goods", "means", "news"];

/// The accents of Latin, Greek and Cyrillic letters. In other scripts a mark is part of the spelling.
fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// A soft hyphen, a variation selector and the like, which a reader does not see.
fn is_invisible(character: char) -> bool {
    let is_a_selector = ('\u{fe00}'..='\u{fe0f}').contains(&character);
    is_a_selector || character == '\u{ad}' || (is_hidden(character) && !character.is_whitespace())
}

/// Whether it is of a script in which no space ends a word: Thai, Lao, Burmese, Khmer, Japanese, Chinese,
/// and Korean, whose endings follow without one.
fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{3005}'..='\u{30ff}'
            | '\u{3400}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7a3}'
            | '\u{20000}'..='\u{3ffff}'
    )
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

/// Where no space says what a word is, each two neighbours count as one. A text that is searched also
/// has each character alone, for a query of just one.
fn words(text: &str, is_searched: bool) -> Vec<String> {
    let mut words = Vec::new();
    let is_in_a_word = |one: char| one.is_alphanumeric() || is_combining_mark(one);
    for run in folded(text).split(|one| !is_in_a_word(one)) {
        words.extend(run.split(is_unspaced).filter(|word| !word.is_empty()).map(String::from));
        for unspaced in run.split(|one| !is_unspaced(one)) {
            let characters: Vec<_> = unspaced.chars().collect();
            words.extend(characters.windows(2).map(String::from_iter));
            if is_searched || characters.len() == 1 {
                words.extend(characters.iter().map(char::to_string));
            }
        }
    }
    words
}

/// The words of an agent, or of one offering.
pub(super) struct Vocabulary(pub(super) HashSet<String>);

impl Vocabulary {
    /// The member table says which members are `searched`.
    pub(super) fn of(record: &impl Read) -> Self {
        let mut texts = Vec::new();
        record.add_searched(&mut texts);
        Self(texts.into_iter().flat_map(|text| words(text, true)).collect())
    }

    pub(super) fn has(&self, word: &Word) -> bool {
        word.forms.iter().any(|form| self.0.contains(form))
    }
}

/// A word of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Word {
    /// The word itself, and what its singular or plural may be.
    pub(super) forms: Vec<String>,
}

impl Word {
    pub(super) fn all_of(query: &str) -> Vec<Self> {
        let mut words = words(query, false);
        let is_filler = |word: &String| FILLERS.contains(&word.as_str());
        if !words.iter().all(is_filler) {
            words.retain(|word| !is_filler(word));
        }
        words.sort();
        words.dedup();
        words.iter().map(|word| Self::new(word)).collect()
    }

    fn new(word: &str) -> Self {
        let singulars = [("s", ""), ("es", ""), ("zes", ""), ("ies", "y")]
            .into_iter()
            .filter_map(|(plural, singular)| Some([word.strip_suffix(plural)?, singular].concat()))
            .filter(|singular| plurals(singular).iter().any(|plural| plural == word));
        Self {
            forms: [word.to_owned()].into_iter().chain(singulars).chain(plurals(word)).collect(),
        }
    }
}

fn plurals(word: &str) -> Vec<String> {
    if word.len() < 2 || !word.is_ascii() {
        return Vec::new();
    }
    [
        (!word.ends_with('s')).then(|| format!("{word}s")),
        TAKE_ES.iter().any(|ending| word.ends_with(ending)).then(|| format!("{word}es")),
        word.ends_with('z').then(|| format!("{word}zes")),
        word.strip_suffix('y').map(|stem| format!("{stem}ies")),
    ]
    .into_iter()
    .flatten()
    .filter(|plural| !NO_PLURALS.contains(&plural.as_str()))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::{Vocabulary, Word};

    fn finds(query: &str, text: &str) -> bool {
        let vocabulary = Vocabulary::of(&text.to_owned());
        Word::all_of(query).iter().all(|word| vocabulary.has(word))
    }

    #[test]
    fn case_accents_and_plurals_make_no_difference_either_way() {
        for (one, other) in [
            ("RÉSUMÉS", "resume"),
            ("re\u{301}sume\u{301}", "résumé"),
            ("Straße", "STRASSE"),
            ("Łódź", "lodz"),
            ("İSTANBUL", "istanbul"),
            ("ΟΔΟΣ", "οδός"),
            ("ＰＤＦ", "pdfs"),
            ("policy", "policies"),
            ("tax", "taxes"),
            ("class", "classes"),
            ("status", "statuses"),
            ("cookie", "cookies"),
            ("summarize", "summarizes"),
            ("quiz", "quizzes"),
            ("Acme™", "acme"),
            ("✍\u{fe0f}Ghostwriter", "ghostwriter"),
            ("Trans\u{ad}lation", "translation"),
            ("one\ntwo", "two one"),
            ("e-mail", "E mail"),
        ] {
            assert!(finds(one, other) && finds(other, one), "{one}, {other}");
        }
    }

    #[test]
    fn another_word_is_not_found() {
        for (query, text) in [
            ("note", "not"),
            ("planes", "plan"),
            ("news", "new"),
            ("new", "news"),
            ("ストート", "トースト"),
            ("loss", "los"),
            ("is", "i"),
            ("con", "contract"),
            ("the", "a contract"),
            ("कम", "काम"),
            ("contract OR invoice", "contract"),
        ] {
            assert!(!finds(query, text), "{query}");
        }
    }

    #[test]
    fn fillers_and_missing_spaces_hide_nothing() {
        assert!(finds("summarize a document for me", "Summarizes documents."));
        for query in ["契約", "書", "pdf 確認"] {
            assert!(finds(query, "英語でPDFの契約書を確認します"), "{query}");
        }
        assert!(finds("สัญญา", "ตรวจสอบสัญญา") && finds("계약서", "계약서를 검토합니다"));
    }
}
