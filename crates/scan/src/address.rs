//! Addresses that cannot be mistaken for prose.

use std::{
    cell::LazyCell,
    net::{Ipv4Addr, Ipv6Addr},
    ops::Range,
};

use crate::{
    Class, Hit,
    hit::Form,
    host,
    tables::words,
    word::{Word, rest_of, runs},
};

const AWS_ACCOUNT_DIGITS: usize = 12;

/// A matcher gives the place of its first find within the word.
type Matcher = fn(Word<'_>) -> Option<Range<usize>>;

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    // Each matcher runs only on a word that has its marks.
    let matchers: [(bool, Matcher, Form, &str); 10] = [
        (word.has(b':'), url, Form::Other, "a URL"),
        (
            word.as_str().bytes().take(4).any(|byte| byte == b'\\'),
            network_share,
            Form::Other,
            "a network share",
        ),
        (
            word.has_a_digit() && word.as_str().len() >= AWS_ACCOUNT_DIGITS,
            account_number,
            Form::Other,
            "an account identifier",
        ),
        (word.has_two(b':'), resource_name, Form::Other, "a cloud resource name"),
        (word.has_two(b'/'), resource_path, Form::Other, "a cloud resource name"),
        (word.has(b'='), connection_string, Form::Other, "a connection string"),
        (word.has(b'@'), email, Form::Email, "an e-mail address"),
        (word.has(b':'), host_and_port, Form::Other, "a host and port"),
        (word.has_two(b'.'), ipv4, Form::Ipv4, "an IP address"),
        (word.has_two(b':'), ipv6, Form::Other, "an IPv6 address"),
    ];
    matchers.iter().filter(|(has_marks, ..)| *has_marks).find_map(|&(_, matcher, form, what)| {
        Some(Hit { form, ..word.hit(matcher(word)?, Class::Address, what) })
    })
}

fn url(word: Word<'_>) -> Option<Range<usize>> {
    let text = word.as_str();
    runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'+').find_map(|(start, scheme)| {
        let rest = text[start + scheme.len()..].strip_prefix(':')?;
        let is_url = match rest.strip_prefix("//") {
            // A scheme alone, as in "an https:// link", names no place.
            Some(place) => {
                place.starts_with(|first: char| first.is_alphanumeric() || "/[_".contains(first))
                    || place.starts_with(['{', '<', '*', '$'])
                        && place.trim_end_matches('.').contains('.')
            }
            None if ["mailto", "jdbc"].iter().any(|name| scheme.eq_ignore_ascii_case(name)) => {
                rest.starts_with(char::is_alphanumeric)
            }
            None => {
                scheme == "tel" && rest.starts_with('+')
                    || scheme == "unix" && rest.starts_with('/')
            }
        };
        is_url.then(|| rest_of(text, start))
    })
}

/// `\\files\letters`.
fn network_share(word: Word<'_>) -> Option<Range<usize>> {
    let text = word.as_str();
    let path = text.trim_start_matches(['(', '"', '\'', '`']);
    let (server, share) = path.strip_prefix(r"\\")?.split_once('\\')?;
    (server.len() > 2
        && server.bytes().all(host::is_host_byte)
        && share.starts_with(char::is_alphanumeric))
    .then(|| rest_of(text, text.len() - path.len()))
}

/// "Account 123456789012", "tenant id 00000000-0000-…".
fn account_number(word: Word<'_>) -> Option<Range<usize>> {
    const UUID_LENGTH: usize = 36;
    let text = word.as_str();
    let length = text.bytes().take_while(|byte| byte.is_ascii_hexdigit() || *byte == b'-').count();
    let is_id = length == UUID_LENGTH
        || length == AWS_ACCOUNT_DIGITS
            && text.bytes().take(length).all(|byte| byte.is_ascii_digit());
    if !is_id {
        return None;
    }
    let mut earlier = word.earlier().take(2).map(|word| word.trim_matches(['(', ':']));
    let noun = earlier.find(|word| !host::is_among(word, &["id", "number"]))?;
    host::is_among(noun, &["account", "subscription", "tenant"]).then_some(0..length)
}

fn resource_name(word: Word<'_>) -> Option<Range<usize>> {
    let text = word.as_str();
    text.find("arn:aws")
        .filter(|&start| text[start..].matches(':').count() >= 5)
        .map(|start| rest_of(text, start))
}

fn resource_path(word: Word<'_>) -> Option<Range<usize>> {
    let text = word.as_str();
    let google = text.find("projects/").filter(|&start| {
        let mut parts = text[start..].split('/').skip(2);
        parts.next().is_some_and(|collection| words::GOOGLE_COLLECTIONS.contains(&collection))
            && parts.next().is_some()
    });
    let azure = || {
        text.find("/subscriptions/").filter(|&start| {
            let id = text[start..].split('/').nth(2).unwrap_or_default();
            id.bytes().take_while(|byte| byte.is_ascii_hexdigit() || *byte == b'-').count() == 36
        })
    };
    google.or_else(azure).map(|start| rest_of(text, start))
}

/// `Server=db;Database=mail` and `host=db dbname=mail`: a place, and one more setting beside it.
fn connection_string(word: Word<'_>) -> Option<Range<usize>> {
    const NEAR: usize = 120;
    let text = word.as_str();
    let (start, _) = runs(text, |byte| byte.is_ascii_alphabetic()).find(|(start, key)| {
        text[start + key.len()..].starts_with('=')
            && words::CONNECTION_PLACES.iter().any(|place| key.eq_ignore_ascii_case(place))
    })?;
    let at = word.start + start;
    let around = word.text[word.text.floor_char_boundary(at.saturating_sub(NEAR))
        ..word.text.floor_char_boundary(at + NEAR)]
        .to_ascii_lowercase();
    words::CONNECTION_SETTINGS
        .iter()
        .any(|companion| around.contains(companion))
        .then(|| rest_of(text, start))
}

fn email(word: Word<'_>) -> Option<Range<usize>> {
    let text = word.as_str();
    text.match_indices('@').find_map(|(at, _)| {
        let start = text[..at]
            .trim_end_matches(|letter: char| letter.is_alphanumeric() || "._%+-".contains(letter))
            .len();
        let after = &text[at + 1..];
        let length = after
            .find(|letter: char| !letter.is_alphanumeric() && !".-".contains(letter))
            .unwrap_or(after.len());
        let domain = after[..length].trim_end_matches('.');
        (start < at && host::is_host(domain) && !host::is_picture(domain))
            .then(|| start..at + 1 + domain.len())
    })
}

fn host_and_port(word: Word<'_>) -> Option<Range<usize>> {
    let text = word.as_str();
    runs(text, host::is_host_byte).find_map(|(start, name)| {
        let after = text[start + name.len()..].strip_prefix(':')?;
        let digits = &after[..after.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        let port = digits.parse::<u16>().ok().filter(|_| digits.len() > 1)?;
        let is_service = words::SERVICE_PORTS.contains(&port)
            && name.starts_with(|first: char| first.is_ascii_lowercase());
        let is_place = host::is_host(name) && !host::is_source_file(name)
            || is_service && !text[..start].ends_with('_');
        is_place.then(|| start..start + name.len() + 1 + digits.len())
    })
}

fn ipv4(word: Word<'_>) -> Option<Range<usize>> {
    let (text, noun) = (word.as_str(), LazyCell::new(|| introduction(word)));
    runs(text, |byte| byte.is_ascii_digit() || byte == b'.').find_map(|(start, run)| {
        let number = run.trim_end_matches('.');
        let address = number.parse::<Ipv4Addr>().ok()?;
        let (before, after) = (&text[..start], &text[start + run.len()..]);
        if before.ends_with(|last: char| last.is_ascii_alphabetic())
            || after.starts_with(|next: char| next.is_ascii_alphabetic())
        {
            return None;
        }
        if address.is_unspecified() && after.starts_with("/0") {
            return None;
        }
        // `tool-1.2.3.4` and `Browser/120.0.0.0` are versions.
        let is_numbering = before.ends_with(['-', '/', '_', '§', '第'])
            || noun.is_some_and(|(noun, is_direct)| {
                is_numbered(noun)
                    || is_direct
                        && is_a_name(noun)
                        && counts_like_a_version(address)
                        && matches!(before, "" | "(")
                        && !after.starts_with([':', '/'])
            });
        (!is_numbering || address.octets()[0] == 192 || address.is_loopback())
            .then(|| start..start + number.len())
    })
}

/// Products and standards count in small numbers, as in "Oracle 11.2.0.4". Few addresses do, apart from
/// private ones and the famous.
fn counts_like_a_version(address: Ipv4Addr) -> bool {
    const SMALL: u8 = 24;
    match address.octets() {
        [0 | 10, ..] | [1, 0, 0, 1] | [1, 2, 3, 4] | [5, 6, 7, 8] | [8, 8, 4, 4] => false,
        [first, second, third, _] if first == second && second == third => false,
        parts => parts.iter().all(|part| *part <= SMALL),
    }
}

/// The word that introduces a number or its list, as in "requirements 8.3.10.1 and 12.10.4.1", and whether it
/// does so without a "to".
fn introduction(word: Word<'_>) -> Option<(&str, bool)> {
    const NEAR: usize = 6;
    let mut is_direct = true;
    for earlier in word.earlier().take(NEAR) {
        if !matches!(earlier, "and" | "or" | "to")
            && !earlier.starts_with(|first: char| first.is_ascii_digit())
        {
            return Some((earlier.trim_start_matches('('), is_direct));
        }
        is_direct = earlier != "to";
    }
    None
}

fn is_among_or_plural(noun: &str, list: &[&str]) -> bool {
    host::is_among(noun, list)
        || noun.strip_suffix(['s', 'S']).is_some_and(|singular| host::is_among(singular, list))
}

fn is_numbered(noun: &str) -> bool {
    is_among_or_plural(noun, words::NUMBERED_NOUNS)
}

/// A product's or a standard's name, and not a word for a place.
fn is_a_name(noun: &str) -> bool {
    noun.contains(char::is_uppercase)
        && noun.ends_with(char::is_alphanumeric)
        && !is_among_or_plural(noun, words::PLACE_WORDS)
}

fn ipv6(word: Word<'_>) -> Option<Range<usize>> {
    runs(word.as_str(), |byte| byte.is_ascii_alphanumeric() || byte == b':').find_map(
        |(start, run)| {
            let candidate = if run.ends_with("::") { run } else { run.trim_end_matches(':') };
            let address = candidate.parse::<Ipv6Addr>().ok()?;
            // Real prefixes have four digits. `a::b`, `1::2` and `face::cafe` are code.
            let has_prefix = candidate.find(':') == Some(4)
                && candidate.contains(|digit: char| digit.is_ascii_digit());
            (has_prefix || address.is_loopback()).then(|| start..start + candidate.len())
        },
    )
}
