//! The offerings of a document, with their inputs and outputs.

use std::ops::Range;

use agent_descriptor_checker::redact;

use crate::sketch::Sketch;

/// One line of an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// What it is called. It is never blank.
    pub name: String,
    /// An offering's id, or what an input or output is.
    pub detail: String,
    /// Its bytes.
    pub span: Range<usize>,
    /// An offering's inputs and outputs.
    pub children: Vec<Self>,
}

impl Sketch<'_> {
    /// The offerings, or the skills of a card.
    pub fn outline(&self) -> Vec<Symbol> {
        let offering = |index| {
            let id = self.label(index, "id");
            let parts = [("inputs", "input"), ("outputs", "output")].into_iter();
            let parts = parts.flat_map(|(list, noun)| {
                self.objects(index, list).map(move |index| self.part(index, noun))
            });
            Symbol {
                name: self.label(index, "name").or(id.clone()).unwrap_or("(unnamed)".into()),
                detail: id.unwrap_or_default(),
                span: self.slots[index].span(),
                children: parts.collect(),
            }
        };
        self.objects(0, "offerings").chain(self.objects(0, "skills")).map(offering).collect()
    }

    fn part(&self, index: usize, noun: &str) -> Symbol {
        Symbol {
            name: self.label(index, "name").unwrap_or("(unnamed)".into()),
            detail: self.label(index, "kind").map_or(noun.into(), |kind| format!("{noun}: {kind}")),
            span: self.slots[index].span(),
            children: Vec::new(),
        }
    }

    fn objects(&self, outer: usize, list: &str) -> impl Iterator<Item = usize> {
        let entries = self.member(outer, list).into_iter().flat_map(|list| self.inside(list));
        entries.filter(|index| self.slots[*index].is_an_object())
    }

    fn label(&self, outer: usize, name: &str) -> Option<String> {
        let text = self.string(self.member(outer, name)?)?;
        let line = redact(&text).replace(char::is_control, " ");
        Some(line).filter(|line| !line.trim().is_empty())
    }
}
