//! Text as the words that a search compares: without case or accents, and with simple plurals.

use std::collections::HashSet;

use agent_descriptor_model::{Descriptor, Offering};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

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

/// The accents of Latin, Greek and Cyrillic letters. In other scripts a mark is part of the spelling.
fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// Chinese and Japanese have no spaces, so each character counts as a word.
fn stands_alone(character: char) -> bool {
    let is_kana_or_han = matches!(
        character,
        '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}'
    );
    is_kana_or_han && character.is_alphanumeric()
}

pub(super) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for character in text.nfkd().flat_map(char::to_lowercase).filter(|one| !is_accent(*one)) {
        match PLAIN_LETTERS.iter().find(|(letter, _)| *letter == character) {
            Some((_, plain)) => folded.push_str(plain),
            None => folded.push(character),
        }
    }
    folded
}

fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let is_in_a_word = |one: char| one.is_alphanumeric() || is_combining_mark(one);
    for run in folded(text).split(|one| !is_in_a_word(one)) {
        words.extend(run.split(stands_alone).filter(|word| !word.is_empty()).map(String::from));
        words.extend(run.matches(stands_alone).map(String::from));
    }
    words
}

/// The words that some members of a Descriptor use.
pub(super) struct Vocabulary(pub(super) HashSet<String>);

impl Vocabulary {
    pub(super) fn of_agent(agent: &Descriptor) -> Self {
        Self::of([&agent.name, &agent.does, &agent.summary].into_iter().filter_map(|it| it.get()))
    }

    pub(super) fn of_offering(offering: &Offering) -> Self {
        let named = [&offering.id, &offering.name].into_iter();
        Self::of(named.chain(offering.does.get()).chain(offering.tags.readable()))
    }

    fn of<'d>(texts: impl Iterator<Item = &'d String>) -> Self {
        Self(texts.flat_map(|text| words(text)).collect())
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
        let mut words = words(query);
        let is_filler = |word: &String| FILLERS.contains(&word.as_str());
        if !words.iter().all(is_filler) {
            words.retain(|word| !is_filler(word));
        }
        words.sort();
        words.dedup();
        words.iter().map(|word| Self::new(word)).collect()
    }

    fn new(word: &str) -> Self {
        let singulars = [("s", ""), ("es", ""), ("ies", "y")]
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
        word.strip_suffix('y').map(|stem| format!("{stem}ies")),
    ]
    .into_iter()
    .flatten()
    .collect()
}

#[cfg(test)]
mod tests {
    use super::{Vocabulary, Word};

    fn finds(query: &str, text: &str) -> bool {
        let vocabulary = Vocabulary::of([text.to_owned()].iter());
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
        assert!(finds("契約", "英語の契約書をPDFで確認します"));
        assert!(finds("pdf", "英語の契約書をPDFで確認します"));
    }
}
