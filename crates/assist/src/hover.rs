//! What the member under the pointer means.

use std::fmt::Write;

use agent_descriptor_checker::Edition;
use agent_descriptor_projections::DocumentKind;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    guide::{Format, Guide},
    sketch::Sketch,
    spot::Spot,
};

/// What a name or a value means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hover {
    /// The offset of the first byte of that name or value.
    pub start: usize,
    /// The offset after the last.
    pub end: usize,
    /// The explanation, in Markdown. It repeats nothing from the document.
    pub text: String,
}

impl Sketch<'_> {
    /// Explains the member whose name or plain value has the byte at `offset`.
    pub fn hover(&self, offset: usize, kind: DocumentKind, edition: Edition) -> Option<Hover> {
        // A cursor is inside a word only after its first byte, and before its closing quote.
        let (index, word) = [offset.saturating_add(1), offset].into_iter().find_map(|cursor| {
            match self.spot(cursor)? {
                Spot::Name(_, Some(index)) => Some((index, self.slots[index].name.as_ref()?)),
                Spot::Value(index, word) => Some((index, word?)),
                _ => None,
            }
        })?;
        let format = Format::of(kind, edition);
        let member =
            self.slots[index].parent.filter(|_| self.name(index).is_none()).unwrap_or(index);
        let (guide, name) = (self.guide(member, format.root())?, self.name(member)?);
        let outer = self.guide(self.slots[member].parent?, format.root())?;
        let mut text = heading(guide, outer.required().contains(&&*name));
        let _ = write!(text, "\n\n{}", guide.description()?);
        let choices = guide.entry().unwrap_or(guide).choices();
        let mut words =
            choices.iter().filter_map(|one| Some((one.value.as_str()?, one.about))).peekable();
        if words.peek().is_some() {
            text.push('\n');
        }
        for (word, about) in words {
            let _ = write!(
                text,
                "\n- `{word}`{}{}",
                about.map_or("", |_| ": "),
                about.unwrap_or_default()
            );
        }
        Some(Hover { start: word.span.start, end: word.span.end, text })
    }
}

fn heading(guide: Guide<'_>, is_required: bool) -> String {
    let shape = match guide.json_type() {
        Some("string") => "Text",
        Some("array") => "A list",
        Some("object") => "An object",
        Some("boolean") => "`true` or `false`",
        Some("integer") => "A whole number",
        Some("number") => "A number",
        _ => "A value",
    };
    let need = if is_required { "required" } else { "optional" };
    let since = guide.later_edition().map(|edition| format!(", from edition {edition}"));
    format!("{shape}, {need}{}.", since.unwrap_or_default())
}
