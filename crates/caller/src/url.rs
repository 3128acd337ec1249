//! Whether a caller's value is a URL. A full parser would bring two dozen packages for this one test.
//!
//! It follows the WHATWG standard, except for that standard's tables of international names: a host may
//! have letters and digits of any script, and an `xn--` label is not decoded.

use std::net::Ipv6Addr;

/// The schemes for which browsers mend the slashes, and read a backslash as one.
const WEB_SCHEMES: [&str; 5] = ["http", "https", "ws", "wss", "ftp"];

/// Whether `text` has a scheme and a host, and no white space.
pub(crate) fn is_absolute_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    if scheme.eq_ignore_ascii_case("file") {
        return !text.contains(char::is_whitespace) && names_a_file_server(rest);
    }
    let is_web = WEB_SCHEMES.iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let place =
        if is_web { Some(rest.trim_start_matches(['/', '\\'])) } else { rest.strip_prefix("//") };
    let ends_the_authority = |mark: char| "/?#".contains(mark) || is_web && mark == '\\';
    let authority = place.and_then(|place| place.split(ends_the_authority).next());
    is_scheme
        && !text.contains(char::is_whitespace)
        && authority.is_some_and(|authority| has_host(authority, is_web))
}

/// A `file:` URL has no user and no port, and neither `localhost` nor a drive is a host.
fn names_a_file_server(rest: &str) -> bool {
    let slashes = ['/', '\\'];
    let place = rest.strip_prefix(slashes).and_then(|rest| rest.strip_prefix(slashes));
    let host = place.and_then(|place| place.split(['/', '\\', '?', '#']).next());
    host.is_some_and(|host| !host.eq_ignore_ascii_case("localhost") && is_host(host, true))
}

fn has_host(authority: &str, is_web: bool) -> bool {
    let place = authority.rsplit_once('@').map_or(authority, |(_, place)| place);
    let (host, port) = match place.rsplit_once(':') {
        Some((host, port)) if !place.ends_with(']') => (host, port),
        _ => (place, ""),
    };
    let is_port = port.is_empty() || !port.starts_with('+') && port.parse::<u16>().is_ok();
    is_port && is_host(host, is_web)
}

fn is_host(host: &str, is_web: bool) -> bool {
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return address.parse::<Ipv6Addr>().is_ok();
    }
    let is_forbidden = |mark: char| mark.is_control() || " #/:<>?@[\\]^|".contains(mark);
    if !is_web {
        return !host.is_empty() && !host.contains(is_forbidden);
    }
    let Some(host) = percent_decoded(host) else { return false };
    let is_no_letter = |mark: char| mark == '%' || !mark.is_ascii() && !mark.is_alphanumeric();
    let labels: Vec<_> = host.strip_suffix('.').unwrap_or(&host).split('.').collect();
    let is_digits =
        |label: &str| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit());
    if labels.last().is_some_and(|last| is_digits(last) || number(last).is_some()) {
        return is_ipv4(&labels);
    }
    !host.is_empty() && !host.contains(is_forbidden) && !host.contains(is_no_letter)
}

fn percent_decoded(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (hex, rest) = part.split_at_checked(2).filter(|(hex, _)| !hex.starts_with('+'))?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend_from_slice(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}

/// A part of an IPv4 address: decimal, octal after `0`, or hexadecimal after `0x`.
fn number(label: &str) -> Option<u64> {
    let (radix, digits) = match label.as_bytes() {
        [] => return None,
        [b'0', b'x' | b'X', ..] => (16, &label[2..]),
        [b'0', ..] => (8, label),
        _ => (10, label),
    };
    let append = |sum: u64, digit: char| {
        Some(sum.saturating_mul(radix.into()).saturating_add(digit.to_digit(radix)?.into()))
    };
    digits.chars().try_fold(0, append)
}

/// The last part fills the bytes that the others leave, so `127.1` is an address.
fn is_ipv4(labels: &[&str]) -> bool {
    let Some((last, leading @ ([] | [_] | [_, _] | [_, _, _]))) = labels.split_last() else {
        return false;
    };
    let fits =
        |label: &str, bytes: usize| number(label).is_some_and(|number| number >> (8 * bytes) == 0);
    leading.iter().all(|label| fits(label, 1)) && fits(last, 4 - leading.len())
}

#[cfg(test)]
mod tests {
    use super::is_absolute_url;

    #[test]
    fn it_agrees_with_a_full_parser() {
        let schemes = ["https:", "HTTP:", "file:", "s3:", "git+ssh:", "mailto:", "1a:", ":", ""];
        let slashes = ["//", "/", "", "///"];
        let users = ["", "me@", "me:secret@"];
        let hosts = [
            "a.example",
            "bücher.example",
            "localhost",
            "10.0.0.7",
            "10.0.0.777",
            "[::1]",
            "[::g]",
            "",
            "a|b",
            "a<b",
            "{host}",
            "a.example.",
            "b%C3%BCcher.example",
            "a%2Fb.example",
            "a%zz.example",
            "a.example\u{FF0F}x",
            "a\u{200D}.example",
            "\u{AD}",
            "127.1",
            "2130706433",
            "0x7f.0.0.07",
            "10.0.0.09",
            "a.0x1",
            "a.99999999999999999999999",
            "C:",
        ];
        let ports = ["", ":", ":8080", ":99999", ":x", ":+1"];
        let tails = ["", "/a?b#c", "?q=a:b", "\\a", "/a|b"];
        let join = |starts: Vec<String>, ends: &[&str]| {
            starts
                .iter()
                .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
                .collect()
        };
        let parts = [&schemes[..], &slashes, &users, &hosts, &ports, &tails];
        for text in parts.into_iter().fold(vec![String::new()], join) {
            let expected = url::Url::parse(&text).is_ok_and(|url| url.has_host());
            assert_eq!(is_absolute_url(&text), expected, "{text}");
        }
        assert!(!is_absolute_url("https://a.example/a b"));
    }
}
