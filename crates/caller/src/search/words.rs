//! Text as the words that a search compares.

use std::{borrow::Cow, collections::HashSet};

use unicode_normalization::char::is_combining_mark;

use super::{
    english::{is_small, stem},
    folding::{folded, is_invisible},
};

/// The Arabic article is written as part of its word, alone or after "and", "with", "like" or "for".
const ARABIC_ARTICLES: [&str; 5] = ["ال", "وال", "بال", "كال", "لل"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// A word such as "the", which a query has use for only if it has no other.
    Small,
    /// An identifier such as `YouTube`, whose pieces follow as words of their own.
    Compound,
    /// One character of a script without spaces, for a query of just that one.
    Character,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Word<'t> {
    /// What is compared.
    pub(super) term: String,
    /// As it was written.
    pub(super) text: Cow<'t, str>,
    pub(super) role: Role,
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

fn is_in_a_word(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character)
}

/// The pieces of an identifier such as `readPDFFile`. Neither `iOS` nor `PDFs` has more than one.
fn pieces(run: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let capitals = run.char_indices().skip(2).filter(|(_, letter)| letter.is_uppercase());
    for (index, _) in capitals {
        let mut lower_case = run[index..].chars().skip(1).take_while(|next| next.is_lowercase());
        let starts_a_word =
            lower_case.next().is_some_and(|next| next != 's' || lower_case.next().is_some());
        if starts_a_word || run[..index].ends_with(char::is_lowercase) {
            pieces.push(&run[start..index]);
            start = index;
        }
    }
    pieces.push(&run[start..]);
    pieces
}

fn term(word: &str) -> String {
    let bare = ARABIC_ARTICLES.iter().find_map(|article| word.strip_prefix(article));
    bare.filter(|bare| bare.chars().nth(2).is_some()).map_or_else(|| stem(word), String::from)
}

/// Where no space says what a word is, each two neighbours count as one.
fn add_unspaced(run: &str, words: &mut Vec<Word<'_>>) {
    let characters: Vec<_> = run.chars().collect();
    let alone = if characters.len() == 1 { Role::Plain } else { Role::Character };
    let pairs = characters.windows(2).map(|pair| (String::from_iter(pair), Role::Plain));
    let all = pairs.chain(characters.iter().map(|character| (character.to_string(), alone)));
    words.extend(all.map(|(term, role)| Word { text: term.clone().into(), term, role }));
}

fn add_piece<'t>(piece: &'t str, role: Role, words: &mut Vec<Word<'t>>) {
    let plain = folded(piece);
    for run in plain.split(|character| !is_in_a_word(character)) {
        for word in run.split(is_unspaced).filter(|word| !word.is_empty()) {
            let text = if word == plain { piece.into() } else { word.to_owned().into() };
            let role = if is_small(word) { Role::Small } else { role };
            words.push(Word { term: term(word), text, role });
        }
        if role == Role::Plain && !run.is_ascii() {
            run.split(|one| !is_unspaced(one)).for_each(|run| add_unspaced(run, words));
        }
    }
}

pub(super) fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let runs = text.split(|character| !is_in_a_word(character) && !is_invisible(character));
    for run in runs.filter(|run| !run.is_empty()) {
        let pieces = pieces(run);
        if pieces.len() > 1 {
            add_piece(run, Role::Compound, &mut words);
        }
        for piece in pieces {
            add_piece(piece, Role::Plain, &mut words);
        }
    }
    words
}

/// The words that a query asks for, each once and in order.
pub(super) fn asked_for(query: &str) -> Vec<Word<'static>> {
    let mut words = words(query);
    // "IT" and "WHO" are not small, unless the whole query is in capitals.
    let has_lower_case = query.contains(char::is_lowercase);
    let is_an_acronym = |text: &str| {
        text.len() > 1
            && !text.contains(char::is_lowercase)
            && !["AND", "OR", "NOT"].contains(&text)
    };
    let tells = |word: &Word<'_>| match word.role {
        Role::Plain | Role::Compound => true,
        Role::Small => has_lower_case && is_an_acronym(&word.text),
        Role::Character => false,
    };
    if words.iter().any(tells) {
        words.retain(tells);
    }
    let mut seen = HashSet::new();
    words.retain(|word| seen.insert(word.term.clone()));
    let owned = |Word { term, text, role }| Word { term, text: text.into_owned().into(), role };
    words.into_iter().map(owned).collect()
}

#[cfg(test)]
mod tests {
    use super::{asked_for, words};

    /// How many of the query's words the text has, and how many it lacks.
    fn found(query: &str, text: &str) -> (usize, usize) {
        let (asked, text) = (asked_for(query), words(text));
        let found = asked.iter().filter(|word| text.iter().any(|it| it.term == word.term)).count();
        (found, asked.len() - found)
    }

    #[test]
    fn case_accents_and_endings_make_no_difference_either_way() {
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
            ("summarise", "Summarizing"),
            ("summary", "summarizes"),
            ("analyse", "analysis"),
            ("colours", "color"),
            ("reviewer", "reviewed"),
            ("API", "APIs"),
            ("ad", "ads"),
            ("close_ticket", "closes tickets"),
            ("مُرَاجَعَةُ العُقُودِ", "مراجعة عقود"),
            ("إدارة", "اداره"),
            ("חוֹזֶה", "חוזה"),
        ] {
            for (query, text) in [(one, other), (other, one)] {
                assert!(matches!(found(query, text), (1.., 0)), "{query}, {text}");
            }
        }
    }

    #[test]
    fn another_word_is_not_found() {
        for (query, text) in [
            ("note", "not"),
            ("planes", "plan"),
            ("news", "new"),
            ("new", "news"),
            ("loss", "los"),
            ("is", "i"),
            ("io", "iOS"),
            ("os", "iOS"),
            ("con", "contract"),
            ("the", "a contract"),
            ("can you sort my mail", "You can have my seat"),
            ("कम", "काम"),
            ("契約", "約契"),
        ] {
            assert_eq!(found(query, text).0, 0, "{query}");
        }
    }

    #[test]
    fn small_words_identifiers_and_missing_spaces_hide_nothing() {
        for (query, text) in [
            ("please summarize a document for me", "Summarizes documents."),
            ("read a pdf file", "readPDFFile"),
            ("html to text", "HTMLToText"),
            ("youtube", "YouTube"),
            ("ios apps", "iOSApp"),
            ("who", "Who is who"),
            ("契約", "英語でPDFの契約書を確認します"),
            ("書", "英語でPDFの契約書を確認します"),
            ("pdf 確認", "英語でPDFの契約書を確認します"),
            ("สัญญา", "ตรวจสอบสัญญา"),
            ("계약서", "계약서를 검토합니다"),
        ] {
            assert!(matches!(found(query, text), (1.., 0)), "{query}");
        }
        assert_eq!(found("ask for IT support", "IT"), (1, 2));
    }
}
