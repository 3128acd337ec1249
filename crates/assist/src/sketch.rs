//! The likely structure of text that is on its way to being JSON.

use std::{borrow::Cow, ops::Range};

use crate::tokens::{Token, Word, tokens};

/// What can be made out of a document. Any bytes have one.
#[derive(Debug)]
pub struct Sketch<'a> {
    pub(crate) text: &'a [u8],
    /// In the order of the text, so the first is the root.
    pub(crate) slots: Vec<Slot>,
}

/// The root, a member or an entry of a list. Any part of it may still be missing.
#[derive(Debug, Default)]
pub(crate) struct Slot {
    pub(crate) parent: Option<usize>,
    pub(crate) name: Option<Word>,
    pub(crate) colon: Option<usize>,
    pub(crate) value: Option<Value>,
    /// The index just after the slots that are inside it, if there can be any.
    after: Option<usize>,
}

#[derive(Debug)]
pub(crate) enum Value {
    Word(Word),
    Object(Word),
    List(Word),
}

impl Value {
    pub(crate) fn extent(&self) -> &Word {
        let (Self::Word(word) | Self::Object(word) | Self::List(word)) = self;
        word
    }
}

impl Slot {
    pub(crate) fn span(&self) -> Range<usize> {
        let parts = || self.name.iter().chain(self.value.as_ref().map(Value::extent));
        let start = parts().next().map_or(0, |word| word.span.start);
        start..parts().last().map_or(start, |word| word.span.end)
    }

    pub(crate) fn is_an_object(&self) -> bool {
        matches!(self.value, Some(Value::Object(_)))
    }
}

impl<'a> Sketch<'a> {
    /// Reads past a missing comma, quote or bracket.
    pub fn of(text: &'a [u8]) -> Self {
        let mut builder = Builder { end: text.len(), ..Builder::default() };
        let mut tokens = tokens(text).peekable();
        while let Some(token) = tokens.next() {
            match token {
                Token::Word(word) => {
                    builder.word(word, matches!(tokens.peek(), Some(Token::Mark(b':', _))));
                }
                Token::Mark(mark, at) => builder.mark(mark, at),
            }
        }
        Self { text, slots: builder.slots }
    }

    /// The indices of the members or entries of a slot.
    pub(crate) fn inside(&self, outer: usize) -> impl Iterator<Item = usize> {
        let next = |index: &usize| Some(self.slots.get(*index)?.after.unwrap_or(index + 1));
        std::iter::successors(Some(outer + 1), next).take_while(move |index| {
            self.slots.get(*index).is_some_and(|slot| slot.parent == Some(outer))
        })
    }

    /// A word without its quotes. No known name has an escape, so none is decoded.
    pub(crate) fn spelling(&self, word: &Word) -> Cow<'a, str> {
        let text = &self.text[word.span.start..word.span.end - usize::from(word.is_closed)];
        String::from_utf8_lossy(text.strip_prefix(b"\"").unwrap_or(text))
    }

    pub(crate) fn name(&self, index: usize) -> Option<Cow<'a, str>> {
        Some(self.spelling(self.slots[index].name.as_ref()?))
    }

    pub(crate) fn member(&self, outer: usize, name: &str) -> Option<usize> {
        self.inside(outer).find(|index| self.name(*index).is_some_and(|own| own == name))
    }

    /// The value of a slot, if that is a whole string.
    pub(crate) fn string(&self, index: usize) -> Option<String> {
        let Some(Value::Word(word)) = &self.slots[index].value else { return None };
        serde_json::from_slice(&self.text[word.span.clone()]).ok()
    }
}

#[derive(Default)]
struct Builder {
    slots: Vec<Slot>,
    /// The objects and lists that are not closed yet.
    open: Vec<usize>,
    /// Whether the last slot is a member that may still get its value.
    awaits_a_value: bool,
    end: usize,
}

impl Builder {
    fn is_in_an_object(&self) -> bool {
        self.open.last().is_some_and(|index| self.slots[*index].is_an_object())
    }

    fn push(&mut self, slot: Slot) {
        self.slots.push(Slot { parent: self.open.last().copied(), ..slot });
    }

    fn word(&mut self, word: Word, is_before_a_colon: bool) {
        let has_a_colon = self.slots.last().is_some_and(|slot| slot.colon.is_some());
        let is_a_value = self.awaits_a_value && has_a_colon && !is_before_a_colon;
        if self.is_in_an_object() && !is_a_value {
            self.push(Slot { name: Some(word), ..Slot::default() });
            self.awaits_a_value = true;
        } else if !self.open.is_empty() {
            self.value(Value::Word(word));
        }
    }

    fn value(&mut self, value: Value) {
        match self.slots.last_mut() {
            Some(member) if self.awaits_a_value => member.value = Some(value),
            _ => self.push(Slot { value: Some(value), ..Slot::default() }),
        }
        self.awaits_a_value = false;
    }

    fn mark(&mut self, mark: u8, at: usize) {
        match mark {
            b'{' | b'[' => {
                let rest = Word { span: at..self.end, is_closed: false };
                self.value(if mark == b'{' { Value::Object(rest) } else { Value::List(rest) });
                self.open.push(self.slots.len() - 1);
            }
            b':' => {
                if let Some(member) = self.slots.last_mut().filter(|_| self.awaits_a_value) {
                    member.colon = Some(at);
                }
            }
            b',' => self.awaits_a_value = false,
            _ => {
                // A bracket of the other sort also ends the one that the author has yet to close.
                if self.is_in_an_object() != (mark == b'}') && self.open.len() > 1 {
                    self.close(at, false);
                }
                self.close(at + 1, true);
            }
        }
    }

    fn close(&mut self, end: usize, is_closed: bool) {
        self.awaits_a_value = false;
        let after = self.slots.len();
        let Some(slot) = self.open.pop().map(|index| &mut self.slots[index]) else { return };
        slot.after = Some(after);
        if let Some(Value::Object(word) | Value::List(word)) = &mut slot.value {
            *word = Word { span: word.span.start..end, is_closed };
        }
    }
}
