//! Credentials that are known by the words before them: "the API key 3f9c…".

use crate::{
    Class, Hit, Name,
    blocks::every,
    placeholder::is_placeholder,
    tables::words,
    texture::{
        SHORTEST_OPAQUE, is_mostly_gibberish, is_opaque, looks_random, starts_like_an_algorithm,
    },
    word::Word,
};

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    let text = word.as_str();
    if !word.may_be_generated(SHORTEST_OPAQUE) {
        return None;
    }
    let label = label_before(word)?;
    let value = text.trim_matches(|mark: char| !mark.is_alphanumeric() && !"<$".contains(mark));
    let is_a_ledger_address = label.eq_ignore_ascii_case("token") && is_ledger_address(value);
    (could_be_a_key(value) && !is_a_ledger_address)
        .then(|| word.hit(0..text.len(), Class::Credential, "a value that is called a secret"))
}

fn could_be_a_key(value: &str) -> bool {
    let is_a_variable = value.contains('_') && !value.contains(char::is_lowercase);
    value.len() >= SHORTEST_OPAQUE
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+/=~".contains(&byte))
        && (is_opaque(value) || looks_random(value))
        && is_mostly_gibberish(value)
        && !(is_a_variable || is_public_nkey(value) || starts_like_an_algorithm(value))
        && !is_placeholder(value)
}

/// The address of a contract, which "token" introduces too.
pub(crate) fn is_ledger_address(text: &str) -> bool {
    text.len() == 42 && text.starts_with("0x")
}

/// An agent's own key, or another of NATS's.
pub(crate) fn is_public_nkey(text: &str) -> bool {
    text.len() == 56 && every(text.as_bytes(), |byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7'))
}

/// The noun in this sentence that calls the word a secret, as in "the key for Mistral is".
fn label_before(word: Word<'_>) -> Option<&str> {
    const NEAR: usize = 6;
    let is_among =
        |word: &str, list: &[&str]| list.iter().any(|one| word.eq_ignore_ascii_case(one));
    let mut earlier = word
        .earlier()
        .take(NEAR)
        .take_while(|word| !word.ends_with(['.', '!', '?', ';']))
        .map(|word| word.trim_matches(|mark: char| !mark.is_alphanumeric()))
        .filter(|word| !word.is_empty() && !is_among(word, words::LINKING_WORDS));
    let (mut noun, mut qualifier) = (earlier.next()?, earlier.next().unwrap_or_default());
    if qualifier.eq_ignore_ascii_case("for") {
        (noun, qualifier) = (earlier.next()?, earlier.next().unwrap_or_default());
    }
    let is_a_label = match Name::of(noun) {
        Name::Secret => true,
        // `MISTRAL_API_KEY`, and not the plain words "pass" and "cookie".
        Name::PerhapsSecret => noun.contains(['_', '-']),
        _ if is_among(noun, &["key", "keys"]) => is_among(qualifier, words::SECRET_KEY_KINDS),
        _ => is_among(noun, &["credential", "credentials"]) || noun == "PAT",
    };
    is_a_label.then_some(noun)
}
