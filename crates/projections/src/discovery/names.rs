//! Names, texts and URLs in the narrow forms that these formats allow.

use agent_descriptor_checker::json::Digest;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;
use url::{Host, Url};

/// The name in lower case with hyphens. Where that loses a letter, a digest keeps two names apart.
pub(crate) fn slug(name: &str) -> String {
    const LONGEST: usize = 64;
    let is_an_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let plain = name.nfkd().filter(|letter| !is_an_accent(letter)).collect::<String>();
    let plain = plain.to_lowercase();
    let words = plain.split(|letter: char| !letter.is_ascii_alphanumeric());
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let is_lost = |letter: char| letter.is_alphanumeric() && !letter.is_ascii();
    if (1..=LONGEST).contains(&slug.len()) && !plain.contains(is_lost) {
        return slug;
    }
    let digest = Digest::of(name.nfc().collect::<String>().to_lowercase().as_bytes()).to_hex();
    let start = slug[..slug.len().min(LONGEST)].trim_end_matches('-');
    format!("{}-{digest:.8}", if start.is_empty() { "agent" } else { start })
}

/// The host, without its port, in letters, digits, dots and hyphens.
pub(crate) fn domain(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']', '.']);
    host.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "-")
}

/// `example.clauses` for `clauses.example`. An IP address has no such order.
pub(crate) fn reversed_domain(url: &Url) -> String {
    match url.host() {
        Some(Host::Domain(_)) => domain(url).rsplit('.').collect::<Vec<_>>().join("."),
        _ => domain(url),
    }
}

/// The text if it has at most so many characters, and otherwise its first words and `…`.
pub(crate) fn cut(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    let start: String = text.chars().take(most - 1).collect();
    let ends_a_word = text[start.len()..].starts_with(char::is_whitespace);
    // Some scripts have no spaces, or only the odd one.
    let space = start.rfind(char::is_whitespace).filter(|at| !ends_a_word && *at > start.len() / 2);
    let words = &start[..space.unwrap_or(start.len())];
    format!("{}…", words.trim_end().trim_end_matches([',', ';', ':']))
}

/// A URL as RFC 3986 spells it, which the schemas ask for. One that is so already stays as it is.
pub(crate) fn as_uri(text: &str) -> String {
    const ODD: &AsciiSet = &CONTROLS.add(b'"').add(b'[').add(b']').add(b'^').add(b'`').add(b'|');
    let is_plain = text.starts_with("https://") && utf8_percent_encode(text, ODD).eq([text]);
    match Url::parse(text) {
        Ok(url) if !is_plain => {
            let (authority, rest) = url.as_str().split_at(url[..url::Position::BeforePath].len());
            format!("{authority}{}", utf8_percent_encode(rest, ODD))
        }
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::{as_uri, cut, slug};

    #[test]
    fn a_slug_is_readable_where_it_can_be_and_differs_where_the_names_do() {
        assert_eq!(slug(" Clause  Reviewer (EU)"), "clause-reviewer-eu");
        assert_eq!(slug("Café Résumé"), slug("Cafe\u{301} Re\u{301}sume\u{301}"));
        assert_eq!(slug("Café Résumé"), "cafe-resume");
        let long = "a".repeat(300);
        for [a, b] in [["合同 AI", "翻訳 AI"], ["📄", "📬"], [&long, &long[1..]]] {
            assert_ne!(slug(a), slug(b));
            assert!(slug(a).is_ascii() && slug(a).len() < 80, "{}", slug(a));
        }
    }

    #[test]
    fn a_cut_counts_characters_and_keeps_whole_words() {
        assert_eq!(cut("één twee", 8), "één twee");
        assert_eq!(cut("one two, three", 12), "one two…");
        assert_eq!(cut("one two three", 8), "one two…");
        assert_eq!(cut("a 契約書を確認します", 8), "a 契約書を確…");
    }

    #[test]
    fn a_url_is_respelt_only_where_it_must_be() {
        assert_eq!(as_uri("https://mail.example"), "https://mail.example");
        assert_eq!(as_uri("HTTPS://bücher.example/ü|"), "https://xn--bcher-kva.example/%C3%BC%7C");
        assert_eq!(as_uri("http://[::1]:8/a[0]"), "http://[::1]:8/a%5B0%5D");
    }
}
