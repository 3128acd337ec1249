//! Rewords a source's prose so that a Descriptor may hold it, and it still reads as a sentence.

use agent_descriptor_diagnostics::render::is_hidden;
use agent_descriptor_scan::{Class, Hit, find, without_addresses};
use url::Url;

use crate::address::is_private_host;

/// The text with no address, no credential and no invisible character. A Markdown link keeps its words.
pub(super) fn reworded(text: &str) -> String {
    let text = without_link_targets(&text.replace(is_hidden, ""));
    // One word can hold several addresses, and the scan finds the first.
    without_addresses(&with_hits_replaced(&text))
}

fn with_hits_replaced(text: &str) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for hit in find(text) {
        let (before, found) = (&text[..hit.range.start], &text[hit.range.clone()]);
        out += &before[copied..];
        // The scan takes a URL to the end of its word, which in compact JSON is far past the closing quote.
        let quote = before.chars().next_back().filter(|last| "'`".contains(*last)).unwrap_or('"');
        match found.split_once(quote).filter(|(url, _)| is_a_whole_url(&hit, url)) {
            Some((url, rest)) => {
                out += &in_place_of(&hit, url);
                for piece in rest.split(quote) {
                    out.push(quote);
                    out += &with_hits_replaced(piece);
                }
            }
            None => out += &in_place_of(&hit, found),
        }
        copied = hit.range.end;
    }
    out + &text[copied..]
}

/// After `=`, a quote opens a value that belongs to the URL.
fn is_a_whole_url(hit: &Hit, text: &str) -> bool {
    hit.class == Class::Address && text.contains("://") && !text.ends_with('=')
}

/// `[the guide](https://…)` becomes `the guide`.
fn without_link_targets(text: &str) -> String {
    let (mut out, mut pieces) = (String::new(), text.split("]("));
    let mut before = pieces.next().unwrap_or_default();
    for after in pieces {
        match before.rsplit_once('[').zip(after.split_once(')')) {
            Some(((start, words), (target, rest))) if target.contains("://") => {
                out.extend([start.strip_suffix('!').unwrap_or(start), words]);
                before = rest;
            }
            _ => {
                out.extend([before, "]("]);
                before = after;
            }
        }
    }
    out + before
}

fn in_place_of(hit: &Hit, found: &str) -> String {
    match hit.class {
        Class::Credential => "<secret>".into(),
        Class::Random => "<id>".into(),
        Class::Host => site(&format!("https://{found}")).unwrap_or_else(|| "a host".into()),
        _ if hit.is_email() => "an e-mail address".into(),
        _ => {
            site(found).map_or_else(|| "an address".into(), |site| format!("an address at {site}"))
        }
    }
}

/// The name of the public site that a web URL is on, which a Descriptor may hold: `example.com`.
fn site(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let mut labels = url.domain().filter(|_| !is_private_host(&url))?.rsplit('.');
    let (suffix, name) = (labels.next()?, labels.next()?);
    let is_a_countrys_suffix = suffix.len() == 2 && name.len() <= 3;
    Some(format!("{name}.{suffix}")).filter(|site| !is_a_countrys_suffix && find(site).is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn prose_loses_its_addresses_and_stays_a_sentence() {
        for (text, reworded) in [
            ("Takes [a block](https://docs.mail.example/block).", "Takes a block."),
            ("See https://docs.example.com/a?b=c.", "See an address at example.com."),
            ("Reads http://localhost:8080/x, or a[0](b).", "Reads an address, or a[0](b)."),
            ("Opens https://www.example.co.uk/a now.", "Opens an address now."),
            ("Writes to ito@mail.example.", "Writes to an e-mail address."),
            ("Asks api.example.com first.", "Asks example.com first."),
            (
                r#"Example: {"url":"https://a.example/c","limit":5} lists five."#,
                r#"Example: {"url":"an address at a.example","limit":5} lists five."#,
            ),
            (
                "Try ['https://example.com/c','https://example.org/d',5] now.",
                "Try ['an address at example.com','an address at example.org',5] now.",
            ),
            (r#"Get https://example.com/?q="mine" now."#, r#"Get an address at example.com" now."#),
            ("Sorts.\u{E0041}\u{202E}", "Sorts."),
        ] {
            assert_eq!(super::reworded(text), reworded);
        }
    }
}
