//! Characters that a model reads and a person cannot see.

use agent_descriptor_diagnostics::{Findings, Words, declare_rules, render::is_hidden};
use agent_descriptor_json::Span;
use agent_descriptor_scan::is_printable_ascii;

declare_rules! {
    /// Text holds a control, direction-override, zero-width or Unicode tag character.
    ///
    /// Descriptors are read by models choosing whom to hire. Such characters can carry instructions
    /// that a person reviewing the document never sees. Tabs, line breaks, and the joiners and tags that
    /// emoji and scripts need are fine.
    ///
    /// Example: `"refusals": "Signs nothing.\u202e"`
    ///
    /// Use instead: `"refusals": "Signs nothing."`
    HIDDEN_CHARACTER("hidden-character", "6.10", Warning, Decides::Never)
        => "remove it";
}

fn is_tag(character: char) -> bool {
    ('\u{E0000}'..='\u{E007F}').contains(&character)
}

pub(crate) fn check(text: &str, span: Span, findings: &mut Findings<'_>) {
    if is_printable_ascii(text) {
        return;
    }
    if let Some((start, hidden)) = first_hidden(text) {
        let message = format!("the text holds the invisible character U+{:04X}", u32::from(hidden));
        let span = Words::new(findings.document().bytes(), span, text)
            .span(&(start..start + hidden.len_utf8()));
        findings.report(&HIDDEN_CHARACTER, span, message);
    }
}

fn first_hidden(text: &str) -> Option<(usize, char)> {
    let (mut rest, mut previous) = (text.chars(), ' ');
    while let Some(character) = rest.next() {
        let after = rest.as_str();
        let found = Some((text.len() - after.len() - character.len_utf8(), character));
        match character {
            '\r' if after.starts_with('\n') => {}
            '\u{1F3F4}' => rest = after_flag(after).chars(),
            // Emoji and several scripts need joiners. After a Latin letter, one only hides.
            '\u{200C}' | '\u{200D}' if previous.is_ascii() => return found,
            _ if is_hidden(character) => return found,
            _ => {}
        }
        previous = character;
    }
    None
}

/// Skips the tags that turn a black flag into a region's: at most six, then the cancel tag.
fn after_flag(text: &str) -> &str {
    const LONGEST_REGION: usize = 6;
    let cancel =
        text.char_indices().take(LONGEST_REGION + 1).take_while(|(_, tag)| is_tag(*tag)).last();
    cancel.and_then(|(index, _)| text[index..].strip_prefix('\u{E007F}')).unwrap_or(text)
}
