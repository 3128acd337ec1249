//! Where some words of a string stand in the source, whose escapes make it longer.

use std::ops::Range;

use agent_descriptor_json::Span;

/// Walks one string's source. Ask for ranges in order, and the whole walk costs one pass.
#[derive(Debug)]
pub struct Words<'d> {
    source: &'d [u8],
    string: Span,
    length: usize,
    /// An offset in the text, and the same place in the source.
    cursor: (usize, usize),
}

impl<'d> Words<'d> {
    /// `string` is where `text` is written in `source`, with its quotes.
    pub fn new(source: &'d [u8], string: Span, text: &str) -> Self {
        Self { source, string, length: text.len(), cursor: (0, string.start() + 1) }
    }

    /// The source of a range of the text. For all of it, that is the string with its quotes.
    pub fn span(&mut self, range: &Range<usize>) -> Span {
        if range.len() == self.length {
            return self.string;
        }
        let start = self.advance_to(range.start);
        let at_the_start = self.cursor;
        let end = self.advance_to(range.end);
        self.cursor = at_the_start;
        Span::new(start, end)
    }

    fn advance_to(&mut self, offset: usize) -> usize {
        if offset < self.cursor.0 {
            self.cursor = (0, self.string.start() + 1);
        }
        while self.cursor.0 < offset {
            let (in_text, in_source) = match self.source.get(self.cursor.1..self.string.end()) {
                Some([b'\\', b'u', digits @ ..]) => escape_lengths(digits),
                Some([b'\\', ..]) => (1, 2),
                _ => (1, 1),
            };
            self.cursor = (self.cursor.0 + in_text, self.cursor.1 + in_source);
        }
        self.cursor.1.min(self.string.end())
    }
}

/// How many bytes a `\u` escape stands for, and how many it takes. Half a surrogate pair brings the other.
fn escape_lengths(digits: &[u8]) -> (usize, usize) {
    let unit =
        digits.get(..4).and_then(|hex| u32::from_str_radix(str::from_utf8(hex).ok()?, 16).ok());
    unit.and_then(char::from_u32).map_or((4, 12), |character| (character.len_utf8(), 6))
}
