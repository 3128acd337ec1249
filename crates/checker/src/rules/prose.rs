//! The sentences that are written for people (6.2, and edition 0.42, 6.13).

use std::mem;

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::Node;
use agent_descriptor_model::Edition;

const LONGEST_SUMMARY: usize = 200;

declare_rules! {
    /// `does` runs to more than one sentence.
    ///
    /// Cards and directories show it as a one-line description.
    ///
    /// Example: `"does": "Sorts the mail. Then sends it on."`
    ///
    /// Use instead: `"does": "Sorts the mail and sends it on."`
    DOES_LONG("does-long", "6.2", Note, Decides::Never)
        => "keep one sentence here, and move the rest into the offerings";

    /// `summary` or an example's `good_result` is more than one sentence, or `summary` is over 200 characters.
    ///
    /// A page gives each of them one line.
    ///
    /// Example: `"summary": "Sorts your mail. Then sends it on."`
    ///
    /// Use instead: `"summary": "Sorts your mail and sends it on."`
    SENTENCE_LONG("sentence-long", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "shorten it to one sentence";

    /// An `about` runs to more than one sentence.
    ///
    /// A page shows it beside a field, where there is room for one.
    ///
    /// Example: `"run_config": {"settings": [{"name": "n", "kind": "rule", "default": 9,
    /// "about": "How many pages. More take longer."}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "n", "kind": "rule", "default": 9,
    /// "about": "How many pages."}]}`
    ABOUT_LONG("about-long", "6.13 of 0.42", Note, Decides::Never)
        => "shorten it to one sentence";

    /// A `does`, `summary` or `about` speaks of an earlier version.
    ///
    /// A Descriptor describes the agent as it stands. The rule knows a few English phrases, and looks at
    /// `does` only under edition 0.42.
    ///
    /// Example: `"summary": "Sorts mail, and since version 2 parcels too."`
    ///
    /// Use instead: `"summary": "Sorts mail and parcels."`
    HISTORY_IN_PROSE("history-in-prose", "6.13 of 0.42", Warning, Decides::Never)
        => "say what it does now, and keep the history in a changelog";

    /// A sentence is still the starter's, or a note to write one.
    ///
    /// It would be signed and published as the operator's own word.
    ///
    /// Example: `"refusals": "Say what the agent will not do."`
    ///
    /// Use instead: `"refusals": "Opens no parcel."`
    PLACEHOLDER_TEXT("placeholder-text", "6.2", Warning, Decides::Never)
        => "write your own words";
}

pub(crate) fn check_agent(findings: &mut Findings<'_>) {
    let root = findings.root();
    if let Some(does) = root.get("does").filter(|does| has_several_sentences(does)) {
        findings.report(&DOES_LONG, does, "`does` is more than one sentence");
    }
    check_does(root, findings);
    for member in ["summary", "refusals"] {
        root.get(member).into_iter().for_each(|text| check_placeholder(text, findings));
    }
    let Some(summary) = root.get("summary") else { return };
    let length = summary.as_str().map_or(0, |text| text.chars().count());
    if length > LONGEST_SUMMARY {
        let message = format!("`summary` has {length} characters, and may have {LONGEST_SUMMARY}");
        findings.report(&SENTENCE_LONG, summary, message);
    } else {
        check_one_sentence("summary", summary, findings);
    }
    check_history(summary, findings);
}

/// `owner` is the Descriptor or an offering.
pub(crate) fn check_does(owner: &Node<'_>, findings: &mut Findings<'_>) {
    let Some(does) = owner.get("does") else { return };
    check_placeholder(does, findings);
    if findings.edition().at_least(Edition::V0_42) {
        check_history(does, findings);
    }
}

fn check_placeholder(node: &Node<'_>, findings: &mut Findings<'_>) {
    const OPENINGS: [&str; 8] = [
        "Say in one sentence what the agent does",
        "Say in one sentence what this offering does",
        "Say what the agent will not do",
        "TODO:",
        "FIXME",
        "Lorem ipsum",
        "REPLACE ME",
        "CHANGEME",
    ];
    let text = node.as_str().unwrap_or_default().trim();
    if ["TODO", "TBD"].contains(&text) || OPENINGS.iter().any(|opening| text.starts_with(opening)) {
        findings.report(&PLACEHOLDER_TEXT, node, "this is a placeholder");
    }
}

/// `owner` is an input, an output or a setting.
pub(crate) fn check_about(owner: &Node<'_>, findings: &mut Findings<'_>) {
    let Some(about) = owner.get("about") else { return };
    if has_several_sentences(about) {
        findings.report(&ABOUT_LONG, about, "`about` is more than one sentence");
    }
    check_history(about, findings);
}

pub(crate) fn check_one_sentence(name: &str, node: &Node<'_>, findings: &mut Findings<'_>) {
    if has_several_sentences(node) {
        findings.report(&SENTENCE_LONG, node, format_args!("`{name}` is more than one sentence"));
    }
}

fn check_history(node: &Node<'_>, findings: &mut Findings<'_>) {
    if let Some(phrase) = node.as_str().and_then(history) {
        let message = format!("{} reads as the agent's history", quoted(&phrase));
        findings.report(&HISTORY_IN_PROSE, node, message);
    }
}

/// Words that date a change: `since version 2`, `as of v1.4`, `since 0.6.0`, `new in 2.1.0`.
///
/// `version 2` alone does not, and nor does `an earlier version`: an agent may work on versions.
fn history(text: &str) -> Option<String> {
    const OPENINGS: [&str; 7] =
        ["since ", "as of ", "new in ", "added in ", "changed in ", "fixed in ", "removed in "];
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let text = text.to_lowercase();
    OPENINGS.iter().flat_map(|opening| text.match_indices(opening)).find_map(|(start, opening)| {
        let rest = &text[start + opening.len()..];
        let labelled = rest.strip_prefix("version ").or_else(|| rest.strip_prefix('v'));
        let digits = labelled.unwrap_or(rest);
        let after = digits.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
        let number = digits[..digits.len() - after.len()].trim_end_matches('.');
        let is_a_version =
            !number.is_empty() && (labelled.is_some() || number.matches('.').count() == 2);
        is_a_version.then(|| text[start..text.len() - digits.len() + number.len()].to_owned())
    })
}

fn has_several_sentences(node: &Node<'_>) -> bool {
    let text = node.as_str().unwrap_or_default();
    first_sentence(text).len() < text.len()
}

/// The text up to the end of its first sentence. A full stop counts after a whole lower-case word and
/// before a capital, which spares `e.g. PDF` and `Dr. Smith`. One inside a quoted example does not count.
pub fn first_sentence(text: &str) -> &str {
    let ends_a_sentence = |stop: usize| {
        let word = text[..stop].chars().rev().take_while(|letter| letter.is_lowercase()).count();
        let after = &text[stop + 1..];
        word > 3
            && !["approx", "incl", "excl", "resp", "dept"]
                .iter()
                .any(|short| text[..stop].ends_with(short))
            && after.starts_with(char::is_whitespace)
            && after.trim_start().starts_with(char::is_uppercase)
    };
    let (mut quotation, mut read) = (Quotation::default(), 0);
    let stops = memchr::memchr3_iter(b'.', b'!', b'?', text.as_bytes());
    let mut stops = stops.filter(|stop| ends_a_sentence(*stop));
    let end =
        stops.find(|stop| !quotation.is_open_after(&text[mem::replace(&mut read, *stop)..*stop]));
    end.map_or(text, |stop| &text[..=stop])
}

/// Follows the quotation marks and brackets of a text that is read piece by piece.
#[derive(Default)]
struct Quotation {
    closer: Option<char>,
}

impl Quotation {
    fn is_open_after(&mut self, piece: &str) -> bool {
        // An apostrophe or an inch sign follows a word, and opens nothing.
        let mut follows_a_word = false;
        for letter in piece.chars() {
            self.closer = match (self.closer, letter) {
                (Some(closer), _) => Some(closer).filter(|closer| *closer != letter),
                (None, '"' | '\'' | '`') if !follows_a_word => Some(letter),
                (None, '“') => Some('”'),
                (None, '(') => Some(')'),
                (None, _) => None,
            };
            follows_a_word = letter.is_alphanumeric();
        }
        self.closer.is_some()
    }
}
