//! English: the words that say nothing of a need, and the stems of the others.

use frostem::{Algorithm, Stemmer};

/// In order. The shortest are what an apostrophe leaves of "agent's" or "we'll".
#[rustfmt::skip]
const SMALL: &[&str] = &[
    "a", "about", "above", "after", "again", "all", "also", "am", "an", "and", "any", "anyone",
    "anything", "are", "aren", "as", "at", "be", "because", "been", "before", "being", "below",
    "between", "both", "but", "by", "can", "cannot", "could", "couldn", "d", "did", "didn", "do",
    "does", "doesn", "doing", "don", "down", "during", "each", "either", "else", "few", "for",
    "from", "further", "had", "has", "have", "having", "he", "hello", "her", "here", "hers", "hi",
    "him", "his", "how", "however", "i", "if", "in", "into", "is", "isn", "it", "its", "itself",
    "just", "kindly", "like", "ll", "looking", "m", "may", "me", "might", "mine", "more", "most",
    "much", "must", "my", "myself", "need", "no", "nor", "not", "of", "off", "on", "once", "only",
    "onto", "or", "other", "our", "ours", "out", "over", "own", "please", "re", "s", "same",
    "shall", "she", "should", "so", "some", "someone", "something", "such", "t", "than", "thank",
    "thanks", "that", "the", "their", "theirs", "them", "then", "there", "these", "they", "this",
    "those", "through", "to", "too", "under", "until", "up", "upon", "us", "ve", "very", "via",
    "want", "was", "wasn", "we", "were", "what", "when", "where", "whether", "which", "while",
    "who", "whom", "whose", "why", "will", "with", "within", "without", "won", "would", "you",
    "your", "yours", "yourself",
];

/// What follows the `s` of "organise" and "analyse", where American English has a `z`.
const AFTER_S_OR_Z: [&str; 10] =
    ["e", "ed", "es", "er", "ers", "ing", "ation", "ations", "ement", "ements"];

/// No English word is longer, and the stemmer's time grows with the length.
const LONGEST: usize = 40;

pub(super) fn is_small(word: &str) -> bool {
    SMALL.binary_search(&word).is_ok()
}

/// What the forms of a folded word share. A word of another script is left as it is.
pub(super) fn stem(word: &str) -> String {
    let has_a_vowel = word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    if word.len() > LONGEST || !word.is_ascii() || (word.len() == 3 && word.ends_with("os")) {
        return word.into();
    }
    if word.len() > 3 && !has_a_vowel {
        return word.strip_suffix('s').unwrap_or(word).into();
    }
    let american = AFTER_S_OR_Z.iter().find_map(|ending| {
        let start = word.strip_suffix(ending)?.strip_suffix('s')?;
        (start.len() > 4 && start.ends_with(['i', 'y'])).then(|| format!("{start}z{ending}"))
    });
    let stem = Stemmer::new(Algorithm::English).stem(american.as_deref().unwrap_or(word));
    // The stemmer keeps "analyze" from "analysis", "summary" from "summarize" and "colour" from "color".
    let endings = [("yz", "ys", 0), ("izz", "iz", 2), ("i", "", 6), ("our", "or", 3)];
    let joined = endings.iter().find_map(|(ending, shared, shortest)| {
        let start = stem.strip_suffix(ending).filter(|start| start.len() >= *shortest)?;
        Some([start, shared].concat())
    });
    joined.unwrap_or_else(|| stem.into_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_small_words_are_in_order() {
        assert!(super::SMALL.is_sorted());
    }
}
