use std::ops::Range;

use memchr::{memchr_iter, memrchr2};

/// The UTF-8 byte-order mark. The parser skips one, and spans still count it.
#[doc(hidden)]
pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// A range of bytes in the source. A value that was built in code has an empty span at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`. The parser takes no source beyond `u32::MAX` bytes.
    #[doc(hidden)]
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end) }
    }

    /// The offset of the first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset just past the last byte.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The span as an index into the source.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// A place as an editor shows it. Both numbers start at 1, and a column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line. LF, CRLF and a lone CR each end one.
    pub line: usize,
    /// The column. A byte-order mark takes none.
    pub column: usize,
}

impl Position {
    /// The position of the first byte.
    pub const START: Self = Self { line: 1, column: 1 };

    /// The position of the byte at `offset`, or of the end if the source is shorter.
    pub fn of(source: &[u8], offset: usize) -> Self {
        Self::START.advanced(source, 0..offset)
    }

    /// The position at the end of `range`, given that this is the position at its start.
    #[must_use]
    #[doc(hidden)]
    pub fn advanced(mut self, source: &[u8], range: Range<usize>) -> Self {
        let end = range.end.min(source.len());
        let after_mark =
            if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut passed = source.get(range.start.max(after_mark)..end).unwrap_or_default();
        // Of CRLF, only the LF counts.
        if source.get(end) == Some(&b'\n') {
            passed = passed.strip_suffix(b"\r").unwrap_or(passed);
        }
        if let Some(last_break) = memrchr2(b'\n', b'\r', passed) {
            let is_alone = |index: &usize| passed.get(index + 1) != Some(&b'\n');
            self.line += memchr_iter(b'\n', passed).count();
            self.line += memchr_iter(b'\r', passed).filter(is_alone).count();
            self.column = 1;
            passed = &passed[last_break + 1..];
        }
        let starts_a_character = |byte: &&u8| !matches!(byte, 0x80..=0xBF);
        self.column += passed.iter().filter(starts_a_character).count();
        self
    }
}
