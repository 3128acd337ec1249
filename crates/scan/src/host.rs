//! Host names, which look much like file names and member paths.

use crate::{
    Class, Hit,
    tables::words,
    word::{Word, rest_of, runs},
};

pub(crate) fn is_host_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'.'
}

pub(crate) fn is_among(label: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| label.eq_ignore_ascii_case(entry))
}

/// Whether all of `text` could be a host's name.
pub fn is_host(text: &str) -> bool {
    let Some((stem, suffix)) = text.rsplit_once('.') else {
        return text.eq_ignore_ascii_case("localhost");
    };
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
    };
    stem.split('.').all(is_label) && suffix.len() > 1 && suffix.chars().all(char::is_alphabetic)
}

pub(crate) fn is_source_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, words::SOURCE_FILES))
}

pub(crate) fn is_picture(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, words::PICTURES))
}

/// Dotted names that are no host's: `org.apache.commons.io`, `Microsoft.Extensions.AI`, `index.html.de`.
fn is_a_package_or_file(name: &str, second: &str, suffix: &str) -> bool {
    let first = name.split('.').next().unwrap_or_default();
    let has_capital = |label: &str| label.starts_with(|first: char| first.is_ascii_uppercase());
    matches!(first, "com" | "org")
        || has_capital(first) && first.contains(char::is_lowercase) && has_capital(suffix)
        || second == "html"
}

/// The length of the host or the mesh inbox that starts a value. Here a site's name counts.
pub(crate) fn leading_host(text: &str) -> Option<usize> {
    let name =
        text[..text.bytes().take_while(|byte| is_host_byte(*byte)).count()].trim_end_matches('.');
    let (_, suffix) = name.rsplit_once('.')?;
    (is_host(name) && (words::COMMON_SUFFIXES.contains(&suffix) || name.starts_with("mesh.agent.")))
        .then_some(name.len())
}

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    if !word.has_two(b'.') {
        return None;
    }
    let text = word.as_str();
    runs(text, is_host_byte).find_map(|(start, run)| {
        let name = run.trim_end_matches('.');
        let mut labels = name.rsplit('.');
        let (suffix, second) = (labels.next()?, labels.next()?);
        let (before, after) = (&text[..start], &text[start + run.len()..]);
        // After a slash it is a media type's or a model's second half, or a file in a folder.
        if !is_among(suffix, words::COMMON_SUFFIXES)
            || !is_host(name)
            || before.ends_with(['/', '_']) && !before.ends_with("//")
            || after.starts_with('_')
        {
            return None;
        }
        let site_labels =
            if suffix.len() == 2 && is_among(second, words::REGISTRIES) { 3 } else { 2 };
        let is_an_api_group = matches!((second, suffix), ("k8s" | "kubernetes", "io"));
        if name.split('.').count() <= site_labels || is_an_api_group {
            return None;
        }
        if after.strip_prefix('/').is_some_and(|path| path.starts_with(char::is_alphanumeric)) {
            return Some(word.hit(rest_of(text, start), Class::Address, "an endpoint"));
        }
        (!is_a_package_or_file(name, second, suffix))
            .then(|| word.hit(start..start + name.len(), Class::Host, "a host name"))
    })
}
