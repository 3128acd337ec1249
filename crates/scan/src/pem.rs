//! Private keys in PEM's armour.

use crate::{
    Class, Hit,
    placeholder::stands_in,
    texture::looks_random,
    word::{Word, runs},
};

/// How far after `BEGIN` the label ends, and the body starts.
const LONGEST_LABEL: usize = 40;
const NEAR: usize = 400;

/// A header is a key only if a body follows.
pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    if !word.as_str().ends_with("-BEGIN") {
        return None;
    }
    let near = &word.text[word.end..word.text.floor_char_boundary(word.end + NEAR)];
    let (label, after) = near.split_once("PRIVATE KEY")?;
    let after = after.trim_start_matches(" BLOCK").trim_start_matches('-').replace("\\n", "\n");
    (label.len() < LONGEST_LABEL && has_a_body(&after))
        .then(|| Hit::new(word.start..word.text.len(), Class::Credential, "a private key"))
}

fn has_a_body(after: &str) -> bool {
    const SHORTEST_IN_PROSE: usize = 20;
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    let mut lines = after.lines().map(str::trim);
    let is_on_its_own_line = lines.next() == Some("")
        && lines
            .find(|line| !line.is_empty())
            .is_some_and(|line| line.len() >= 4 && line.bytes().all(is_base64) && !stands_in(line));
    let is_a_body = |run: &str| {
        run.len() >= SHORTEST_IN_PROSE
            && (run.starts_with("MI") || looks_random(run))
            && !stands_in(run)
    };
    is_on_its_own_line || runs(after, is_base64).any(|(_, run)| is_a_body(run))
}
