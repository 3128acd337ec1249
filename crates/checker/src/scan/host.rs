//! Host names, which look much like file names and member paths.

use super::{Class, Hit, Word, address::rest_of, runs};

/// Suffixes that rarely end a file name or a member path. `link`, `name` and `md` are real
/// top-level domains, and are left out because they usually do.
#[rustfmt::skip]
const COMMON_SUFFIXES: &[&str] = &[
    "ai", "app", "au", "biz", "ca", "cloud", "cn", "co", "com", "corp", "de", "dev", "edu", "eu", "example", "fr", "gov",
    "internal", "io", "jp", "lan", "local", "net", "nl", "org", "uk", "xyz",
    "br", "ch", "es", "kr", "nz", "ru", "se", "tech", "us",
];

/// Second-level labels under which a site's own name has three labels: `example.co.uk`.
const REGISTRIES: &[&str] = &["ac", "co", "com", "gov", "net", "org"];

/// Endings that make `main.rs:42` a place in a file.
#[rustfmt::skip]
const SOURCE_FILES: &[&str] = &[
    "cc", "cpp", "cs", "css", "csv", "dart", "ex", "go", "hpp", "hs", "htm", "html", "ini", "java", "js", "json", "jsonl",
    "jsx", "kt", "lock", "log", "lua", "md", "mjs", "pdf", "php", "py", "rb", "rs", "scala", "sh", "sql", "swift", "tf",
    "toml", "ts", "tsx", "txt", "vue", "xml", "yaml", "yml", "zig",
];

/// Endings that make `logo@2x.png` a file. None is a top-level domain.
const PICTURES: &[&str] = &["avif", "gif", "jpeg", "jpg", "pdf", "png", "svg", "webp"];

pub(super) fn is_host_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'.'
}

pub(super) fn is_among(label: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| label.eq_ignore_ascii_case(entry))
}

/// Whether all of `text` could be a host's name.
pub(crate) fn is_host(text: &str) -> bool {
    let Some((stem, suffix)) = text.rsplit_once('.') else {
        return text.eq_ignore_ascii_case("localhost");
    };
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
    };
    stem.split('.').all(is_label) && suffix.len() > 1 && suffix.chars().all(char::is_alphabetic)
}

pub(super) fn is_source_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, SOURCE_FILES))
}

pub(super) fn is_picture(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, PICTURES))
}

/// Dotted names that are no host's: `org.apache.commons.io`, `Microsoft.Extensions.AI`,
/// `app.kubernetes.io`, `index.html.de`.
fn is_a_namespace(name: &str, second: &str, suffix: &str) -> bool {
    const GENERIC: &[&str] = &["com", "io", "net", "org"];
    let first = name.split('.').next().unwrap_or_default();
    let is_capitalised = |label: &str| {
        label.starts_with(|first: char| first.is_ascii_uppercase())
            && label.contains(char::is_lowercase)
    };
    GENERIC.contains(&first) && !is_among(suffix, &["com", "net", "org"])
        || is_capitalised(first) && suffix.starts_with(|first: char| first.is_ascii_uppercase())
        || matches!((second, suffix), ("k8s" | "kubernetes", "io") | ("html", _))
}

/// Whether a value that should be a place is one, however short: `example.com`, `example.com/a2a`.
pub(crate) fn starts_with_a_host(text: &str) -> bool {
    let rest = text.trim_start().trim_start_matches('/');
    let name =
        rest.split(['/', ':', ',']).next().unwrap_or_default().trim_end().trim_end_matches('.');
    is_host(name) && !is_source_file(name) && !is_picture(name)
}

pub(super) fn find(word: Word<'_>) -> Option<Hit> {
    if !(word.has_two(b'.') || word.has(b'.') && word.has(b'/')) {
        return None;
    }
    let text = word.as_str();
    runs(text, is_host_byte).find_map(|(start, run)| {
        let name = run.trim_end_matches('.');
        let mut labels = name.rsplit('.');
        let (suffix, second) = (labels.next()?, labels.next()?);
        let (before, after) = (&text[..start], &text[start + run.len()..]);
        // After a slash it is a media type's or a model's second half, or a file in a folder.
        if !is_among(suffix, COMMON_SUFFIXES)
            || !is_host(name)
            || before.ends_with(['/', '_']) && !before.ends_with("//")
            || after.starts_with('_')
            || is_a_namespace(name, second, suffix)
        {
            return None;
        }
        let site_labels = if suffix.len() == 2 && is_among(second, REGISTRIES) { 3 } else { 2 };
        let is_a_site = name.split('.').count() <= site_labels;
        let path = after.strip_prefix('/').filter(|path| path.starts_with(char::is_alphanumeric));
        match path {
            None if is_a_site => None,
            None => Some(word.hit(start..start + name.len(), Class::Host, "a host name")),
            // "ASP.NET/C#" and "fly.io/render.com" are choices between two names.
            Some(path) if is_a_site => (!name.contains(char::is_uppercase)
                && !starts_with_a_host(path))
            .then(|| word.hit(rest_of(text, start), Class::Host, "an endpoint")),
            Some(_) => Some(word.hit(rest_of(text, start), Class::Address, "an endpoint")),
        }
    })
}
