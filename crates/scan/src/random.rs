//! Long runs that look random and are nothing that we know. One may be a key of an unknown shape.

use crate::{
    Class, Hit,
    label::is_public_nkey,
    placeholder::is_dummy_body,
    tables::words,
    texture::{has_both_cases, looks_random, starts_like_an_algorithm},
    word::{Word, runs},
};

/// The fewest random characters that are reported.
const SHORTEST: usize = 24;
/// Ids in one letter case, such as ULIDs, are shorter than this.
const SHORTEST_IN_ONE_CASE: usize = 32;
/// A shorter part between separators is likelier a piece of a name.
const SHORTEST_PART: usize = 10;

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    let text = word.as_str();
    if !word.may_be_generated(SHORTEST) {
        return None;
    }
    let (start, run) = runs(text, |byte| byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte))
        .find(|(_, run)| run.len() >= SHORTEST && is_random(run))?;
    let is_public = is_public_by_its_prefix(run) || is_called_public(word, &text[..start]);
    (!is_public).then(|| word.hit(start..start + run.len(), Class::Random, "a random run"))
}

fn is_random(run: &str) -> bool {
    let is_hex =
        |part: &str| part.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit());
    let unexplained: String = runs(run, |byte| byte.is_ascii_alphanumeric())
        .map(|(_, part)| part)
        .filter(|part| part.len() >= SHORTEST_PART && !is_hex(part) && !is_public_nkey(part))
        .collect();
    let shortest = if has_both_cases(&unexplained) { SHORTEST } else { SHORTEST_IN_ONE_CASE };
    unexplained.len() >= shortest && looks_random(&unexplained) && !is_dummy_body(run)
}

fn is_public_by_its_prefix(run: &str) -> bool {
    let is_a_content_id = run.len() == 46 && run.starts_with("Qm");
    is_a_content_id
        || starts_like_an_algorithm(run)
        || words::PUBLIC_PREFIXES.iter().any(|prefix| run.starts_with(prefix))
}

/// "Checksum 3Zq…", `did:key:z6Mk…`, `id=3Zq…`. `before` is the start of the word.
fn is_called_public(word: Word<'_>, before: &str) -> bool {
    const NEAR: usize = 3;
    let sentence = word.earlier().take(NEAR).take_while(|earlier| !earlier.ends_with('.'));
    sentence.chain([before]).flat_map(|text| runs(text, |byte| byte.is_ascii_alphanumeric())).any(
        |(_, noun)| {
            let is_a_did = noun == "did" && before.contains("did:");
            is_a_did || words::PUBLIC_NOUNS.iter().any(|public| noun.eq_ignore_ascii_case(public))
        },
    )
}
