//! What could be typed at the cursor.

use std::ops::Range;

use agent_descriptor_checker::Edition;
use agent_descriptor_projections::DocumentKind;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    guide::{Format, Guide},
    sketch::Sketch,
    spot::Spot,
    tokens::{Token, Word, tokens},
};

/// What could be typed at one place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Completions {
    /// The offset of the first byte that each item replaces.
    pub start: usize,
    /// The offset after the last.
    pub end: usize,
    /// The choices. Required members come first.
    pub items: Vec<Completion>,
}

/// One member or value that could be typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Completion {
    /// The name or the value, without quotes.
    pub label: String,
    /// Which of the two it is.
    pub role: Role,
    /// What it means, in Markdown.
    pub about: String,
    /// The text to put in the document.
    pub text: String,
    /// The offset in that text at which the author goes on typing.
    pub cursor: usize,
}

/// What a completion writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "CompletionRole")]
pub enum Role {
    /// A member's name, and the start of its value.
    Member,
    /// A value.
    Value,
}

impl Completion {
    fn new(label: &str, role: Role, about: Option<&str>, text: String) -> Self {
        let holes = ["\"\"", "[]", "{}", " ,", " }"].into_iter().filter_map(|hole| text.find(hole));
        let cursor = holes.min().map_or(text.len(), |start| start + 1);
        Self { label: label.into(), role, about: about.unwrap_or_default().into(), text, cursor }
    }
}

impl Sketch<'_> {
    /// The members or the values that `edition` has for the place at `offset`.
    pub fn complete(&self, offset: usize, kind: DocumentKind, edition: Edition) -> Completions {
        let (offset, format) = (offset.min(self.text.len()), Format::of(kind, edition));
        let guide = |index| self.guide(index, format.root());
        let (word, items) = match self.spot(offset) {
            Some(Spot::Name(object, begun)) => (
                begun.and_then(|index| self.slots[index].name.as_ref()),
                guide(object).map(|guide| self.members(guide, object, begun, offset)),
            ),
            Some(Spot::Value(slot, word)) => (word, guide(slot).map(|guide| values(guide, word))),
            Some(Spot::Entry(list)) => {
                (None, guide(list).and_then(Guide::entry).map(|guide| values(guide, None)))
            }
            None if self.text.trim_ascii().is_empty() => (None, Some(values(format.root(), None))),
            None => (None, None),
        };
        let Range { start, end } = self.replaced(word, offset);
        Completions { start, end, items: items.unwrap_or_default() }
    }

    /// A quote that is not closed takes in the text after it, which must stay.
    fn replaced(&self, word: Option<&Word>, offset: usize) -> Range<usize> {
        let Some(Word { span, is_closed }) = word else { return offset..offset };
        let is_of_a_word = |byte: &u8| !b"{}[]:,".contains(byte) && !byte.is_ascii_whitespace();
        let is_one_word = if *is_closed {
            // Text right after a quote shows that it opens the next string.
            !self.text.get(span.end).is_some_and(is_of_a_word)
        } else {
            self.text[offset..span.end].iter().all(is_of_a_word)
        };
        span.start..if is_one_word { span.end } else { offset }
    }

    fn members(
        &self,
        guide: Guide<'_>,
        object: usize,
        begun: Option<usize>,
        offset: usize,
    ) -> Vec<Completion> {
        let others = self.inside(object).filter(|index| Some(*index) != begun);
        let taken: Vec<_> = others.filter_map(|index| self.name(index)).collect();
        let end =
            self.replaced(begun.and_then(|index| self.slots[index].name.as_ref()), offset).end;
        let next = tokens(&self.text[end..]).next();
        let (mut members, required) = (guide.members(), guide.required());
        members.retain(|(name, spellings, _)| {
            !taken.iter().any(|taken| taken == name || spellings.contains(&&**taken))
        });
        members.sort_by_key(|(name, ..)| !required.contains(name));
        let completion = |(name, _, member): (&str, _, Guide<'_>)| {
            let text = match next {
                Some(Token::Mark(b':', _)) => format!("\"{name}\""),
                _ => format!("\"{name}\": {}", member.blank()),
            };
            let mut completion = Completion::new(name, Role::Member, member.description(), text);
            if matches!(next, Some(Token::Word(_))) {
                completion.text.push(',');
            }
            completion
        };
        members.into_iter().map(completion).collect()
    }
}

fn values(guide: Guide<'_>, begun: Option<&Word>) -> Vec<Completion> {
    let choices = guide.choices().into_iter().map(|choice| {
        let text = choice.value.to_string();
        let label = choice.value.as_str().unwrap_or(&text).to_owned();
        Completion::new(&label, Role::Value, choice.about, text)
    });
    let has_parts = matches!(guide.json_type(), Some("object" | "array"));
    let whole = (has_parts && begun.is_none()).then(|| guide.blank());
    let whole =
        whole.map(|text| Completion::new(&text.clone(), Role::Value, guide.description(), text));
    choices.chain(whole).collect()
}
