//! The unit that the matchers examine.

use std::ops::Range;

use crate::{Class, Hit};

pub(crate) const QUOTES: [char; 4] = ['"', '\'', '`', '\\'];

/// A run of text between white space, with its surroundings.
#[derive(Clone, Copy)]
pub(crate) struct Word<'t> {
    pub(crate) text: &'t str,
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// The punctuation that it has at least once, and at least twice. Most matchers need look no further.
    marks: [u64; 2],
}

impl<'t> Word<'t> {
    pub(crate) fn new(text: &'t str, start: usize, end: usize) -> Self {
        let bits = text.as_bytes()[start..end].iter().map(|byte| BITS[usize::from(*byte)]);
        let marks = bits.fold([0; 2], |[once, twice], bit| [once | bit, twice | once & bit]);
        Self { text, start, end, marks }
    }

    pub(crate) fn has(self, mark: u8) -> bool {
        self.marks[0] & BITS[usize::from(mark)] != 0
    }

    pub(crate) fn has_two(self, mark: u8) -> bool {
        self.marks[1] & BITS[usize::from(mark)] != 0
    }

    pub(crate) fn has_a_digit(self) -> bool {
        const DIGITS: u64 = 0x3FF << (b'0' - 1);
        self.marks[0] & DIGITS != 0
    }

    /// Whether it is at least this long, with a digit or with more capitals than a name has.
    pub(crate) fn may_be_generated(self, shortest: usize) -> bool {
        let capitals = || self.as_str().bytes().filter(u8::is_ascii_uppercase).count();
        self.end - self.start >= shortest && (self.has_a_digit() || capitals() >= 4)
    }

    pub(crate) fn as_str(self) -> &'t str {
        &self.text[self.start..self.end]
    }

    /// The words before this one, nearest first.
    pub(crate) fn earlier(self) -> impl Iterator<Item = &'t str> {
        self.text[..self.start].split_ascii_whitespace().rev()
    }

    /// A hit at `range` within the word.
    pub(crate) fn hit(self, range: Range<usize>, class: Class, what: &'static str) -> Hit {
        Hit::new(self.start + range.start..self.start + range.end, class, what)
    }
}

/// Each byte's place in a set of marks. Only those up to `@` have one.
const BITS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte <= b'@' as usize {
        table[byte] = 1 << (byte - 1);
        byte += 1;
    }
    table
};

/// The maximal runs of `text` whose bytes are all `inside`, which must hold only for ASCII.
pub(crate) fn runs(text: &str, inside: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text.as_bytes()[from..].iter().position(|&byte| inside(byte))?;
        from = start + text.as_bytes()[start..].iter().take_while(|&&byte| inside(byte)).count();
        Some((start, &text[start..from]))
    })
}

/// From `start` to the end of the word, less the punctuation of the sentence around it.
pub(crate) fn rest_of(text: &str, start: usize) -> Range<usize> {
    start..start + text[start..].trim_end_matches(['.', ',', ';', ')', '"', '\'', '`', '>']).len()
}
