//! Rewords a source's prose so that a Descriptor may hold it, and it still reads as a sentence.

use agent_descriptor_diagnostics::render::is_hidden;
use agent_descriptor_scan::{Class, Hit, find, without_addresses};
use url::Url;

use crate::address::is_private_host;

/// The text with no address, no credential and no invisible character. A Markdown link keeps its words.
pub(super) fn reworded(text: &str) -> String {
    let text = without_link_targets(&text.replace(is_hidden, ""));
    let (mut out, mut copied) = (String::new(), 0);
    for hit in find(&text) {
        out += &text[copied..hit.range.start];
        out += &in_place_of(&hit, &text[hit.range.clone()]);
        copied = hit.range.end;
    }
    // One word can hold several addresses, and the scan finds the first.
    without_addresses(&(out + &text[copied..]))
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
            ("Sorts.\u{E0041}\u{202E}", "Sorts."),
        ] {
            assert_eq!(super::reworded(text), reworded);
        }
    }
}
