//! Turns byte offsets into the editor's lines and characters, and back.

use std::{cell::OnceCell, iter::successors, ops};

use serde::{Deserialize, Serialize};

/// About how far apart the remembered positions are, so that none costs a long walk, even on one long line.
const MARK_DISTANCE: usize = 256;

/// What the editor counts along a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Position {
    line: usize,
    character: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Range {
    start: Position,
    end: Position,
}

/// One text, as one editor counts it. A byte order mark that the editor sends is a character like any other.
pub(super) struct Positions<'t> {
    text: &'t str,
    encoding: Encoding,
    marks: OnceCell<Vec<(usize, Position)>>,
}

impl<'t> Positions<'t> {
    pub(super) fn new(text: &'t str, encoding: Encoding) -> Self {
        Self { text, encoding, marks: OnceCell::new() }
    }

    /// Each place from `start` on at which a cursor can be. There is none inside a CRLF.
    fn walk(&self, start: (usize, Position)) -> impl Iterator<Item = (usize, Position)> {
        successors(Some(start), |&(offset, Position { line, character })| {
            let rest = &self.text[offset..];
            let next = rest.chars().next()?;
            if matches!(next, '\n' | '\r') {
                let length = if rest.starts_with("\r\n") { 2 } else { 1 };
                return Some((offset + length, Position { line: line + 1, character: 0 }));
            }
            let width = match self.encoding {
                Encoding::Utf8 => next.len_utf8(),
                Encoding::Utf16 => next.len_utf16(),
                Encoding::Utf32 => 1,
            };
            Some((offset + next.len_utf8(), Position { line, character: character + width }))
        })
    }

    /// The start of the next line if it is near, and otherwise a place further along.
    fn leap(&self, start @ (offset, position): (usize, Position)) -> Option<(usize, Position)> {
        let mut near = self.text[offset..].bytes().take(MARK_DISTANCE);
        match near.position(|byte| matches!(byte, b'\n' | b'\r')) {
            Some(length) => self.walk((offset + length, position)).nth(1),
            None => self.walk(start).nth(MARK_DISTANCE),
        }
    }

    fn marks(&self) -> Vec<(usize, Position)> {
        let next = |mark: &(usize, Position)| {
            successors(Some(*mark), |place| self.leap(*place))
                .find(|(offset, _)| offset - mark.0 >= MARK_DISTANCE)
        };
        successors(Some(Default::default()), next).collect()
    }

    /// The last place for which `is_reached` holds.
    fn last(&self, is_reached: impl Fn(&(usize, Position)) -> bool) -> (usize, Position) {
        let marks = self.marks.get_or_init(|| self.marks());
        let mark = marks[marks.partition_point(&is_reached).saturating_sub(1)];
        self.walk(mark).take_while(is_reached).last().unwrap_or(mark)
    }

    /// A character past the end of its line means that end.
    pub(super) fn offset(&self, position: Position) -> usize {
        self.last(|(_, reached)| *reached <= position).0
    }

    pub(super) fn bytes(&self, range: Range) -> ops::Range<usize> {
        self.offset(range.start.min(range.end))..self.offset(range.end.max(range.start))
    }

    pub(super) fn range(&self, bytes: ops::Range<usize>) -> Range {
        let position = |offset| self.last(|(reached, _)| *reached <= offset).1;
        Range { start: position(bytes.start), end: position(bytes.end) }
    }

    /// The part of `bytes` on its first line, since a finding about a whole object would underline all of it.
    pub(super) fn first_line(&self, bytes: ops::Range<usize>) -> ops::Range<usize> {
        let line_end = self.text.get(bytes.clone()).and_then(|text| text.find(['\r', '\n']));
        bytes.start..line_end.map_or(bytes.end, |length| bytes.start + length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_agree_with_a_walk_over_every_character() {
        let ends = ["\n", "\r\n", "\r"].into_iter().cycle();
        let lengths = [0, 3, 63, 64, 255, 256, 257, 700, 0, 0, 1];
        for letter in ["a", "é", "😀"] {
            let lines = lengths
                .into_iter()
                .zip(ends.clone())
                .map(|(length, end)| letter.repeat(length) + end);
            let text: String = lines.chain([letter.repeat(300)]).collect();
            let positions = Positions::new(&text, Encoding::Utf16);
            for (offset, position) in positions.walk(Default::default()) {
                assert_eq!(positions.range(offset..offset).start, position);
                assert_eq!(positions.offset(position), offset);
            }
        }
    }
}
