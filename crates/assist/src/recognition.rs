//! Tells our documents from other JSON, even while they are half typed.

use agent_descriptor_checker::json::{parse_with_limit, to_node};
use agent_descriptor_projections::DocumentKind;
use serde_json::{Map, Value as Json};

use crate::sketch::{Sketch, Value};

/// No format is known by anything deeper than the members of a list's entries.
const DEPTH: usize = 3;

impl Sketch<'_> {
    /// The kind that the document plainly is, by its members and its path. `None` for anyone else's JSON.
    pub fn kind(&self, path: &str) -> Option<DocumentKind> {
        let root = if self.slots.is_empty() { Map::new().into() } else { self.json(0, DEPTH) };
        DocumentKind::beyond_doubt(path, &to_node(&root).ok()?).or_else(|| {
            let is_a_broken_one = DocumentKind::states_the_format_of_a_descriptor(self.text)
                && parse_with_limit(self.text, usize::MAX).is_err();
            is_a_broken_one.then_some(DocumentKind::Descriptor)
        })
    }

    fn json(&self, index: usize, depth: usize) -> Json {
        let inside = self.inside(index).take_while(|_| depth > 0);
        match self.slots[index].value {
            Some(Value::Object(_)) => {
                let begun = inside.filter(|inner| self.slots[*inner].colon.is_some());
                begun
                    .filter_map(|inner| Some((self.name(inner)?, self.json(inner, depth - 1))))
                    .collect()
            }
            Some(Value::List(_)) => inside.map(|inner| self.json(inner, depth - 1)).collect(),
            _ => self.string(index).into(),
        }
    }
}
