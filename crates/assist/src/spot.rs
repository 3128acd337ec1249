//! What belongs at the cursor.

use crate::{
    guide::Guide,
    sketch::{Sketch, Value},
    tokens::Word,
};

/// A place for a name or a value, and the word that is being typed there.
pub(crate) enum Spot<'s> {
    /// The name of a member of this slot. The second is the member, if it is begun.
    Name(usize, Option<usize>),
    /// The value of this slot.
    Value(usize, Option<&'s Word>),
    /// An entry of this list, of which nothing is typed yet.
    Entry(usize),
}

impl Sketch<'_> {
    /// `None` outside the root.
    pub(crate) fn spot(&self, offset: usize) -> Option<Spot<'_>> {
        let mut outer = None;
        for (index, slot) in self.slots.iter().enumerate() {
            if slot.name.as_ref().is_some_and(|name| name.holds(offset)) {
                return Some(Spot::Name(slot.parent?, Some(index)));
            }
            match slot.value.as_ref().filter(|value| value.extent().holds(offset)) {
                Some(Value::Word(word)) => return Some(Spot::Value(index, Some(word))),
                Some(_) => outer = Some(index),
                None => {}
            }
        }
        let outer = outer?;
        if !self.slots[outer].is_an_object() {
            return Some(Spot::Entry(outer));
        }
        let before =
            self.inside(outer).take_while(|index| self.slots[*index].span().start < offset);
        let Some((index, last)) = before.last().map(|index| (index, &self.slots[index])) else {
            return Some(Spot::Name(outer, None));
        };
        let since = |start| self.text.get(start..offset);
        match (last.colon, &last.value) {
            _ if since(last.span().end).is_some_and(|gap| gap.contains(&b',')) => {
                Some(Spot::Name(outer, None))
            }
            (Some(colon), None) if colon < offset => Some(Spot::Value(index, None)),
            _ => None,
        }
    }

    /// What the format says about the value of a slot. `root` is its guide to the whole document.
    pub(crate) fn guide<'g>(&self, index: usize, root: Guide<'g>) -> Option<Guide<'g>> {
        let outward = std::iter::successors(Some(index), |index| self.slots[*index].parent);
        let outward: Vec<_> = outward.collect();
        outward.iter().rev().skip(1).try_fold(root, |guide, index| match self.name(*index) {
            Some(name) => guide.member(&name),
            None if self.slots[self.slots[*index].parent?].is_an_object() => None,
            None => guide.entry(),
        })
    }
}
