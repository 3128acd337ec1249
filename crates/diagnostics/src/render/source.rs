use std::cell::OnceCell;

use agent_descriptor_json::Span;
use agent_descriptor_scan::redact;

use super::escape::printable;
use crate::{Place, Report};

/// A document that findings point into.
#[derive(Debug)]
pub struct Source<'a> {
    pub(super) file: &'a str,
    /// The document's line, if the file is a stream of them.
    pub(super) line: Option<usize>,
    pub(super) bytes: &'a [u8],
    /// The text and the parts of it that must not be shown, found when a snippet first needs them.
    pub(super) masked: OnceCell<Option<(&'a str, Vec<Span>)>>,
}

impl<'a> Source<'a> {
    /// The bytes that were read from `file`.
    pub fn new(file: &'a str, bytes: &'a [u8]) -> Self {
        Self { file, line: None, bytes, masked: OnceCell::new() }
    }

    /// The file's name.
    pub fn file(&self) -> &'a str {
        self.file
    }

    /// The same document, as one line of a file that holds a document on each.
    #[must_use]
    pub fn on_line(self, line: Option<usize>) -> Self {
        Self { line, ..self }
    }

    /// Whether it is one line of a file that holds a document on each.
    pub fn is_a_line(&self) -> bool {
        self.line.is_some()
    }

    /// The line and the column of the file at which a place in the document ends.
    pub fn end_of(&self, place: &Place) -> (usize, usize) {
        match self.line {
            // A lone carriage return ends a line of the document, and none of the stream.
            Some(line) => (line, place.end_column.max(place.column)),
            None => (place.end_line, place.end_column),
        }
    }

    /// The line of the file on which a place in the document falls.
    pub fn line_of(&self, place: &Place) -> usize {
        self.line.unwrap_or(place.line)
    }
}

/// `file:line:column: ` for a place, and its source. A place with no document is in the report's own.
pub(super) fn locate<'s, 'a>(
    place: &Place,
    report: &Report,
    sources: &'s [Source<'a>],
) -> (String, Option<&'s Source<'a>>) {
    let Some(name) = place.document.as_deref().or(report.path.as_deref()) else {
        return (String::new(), None);
    };
    let source =
        sources.iter().rev().find(|source| source.line.is_some() || redact(source.file) == name);
    let (file, line) =
        source.map_or((name, place.line), |source| (source.file, source.line_of(place)));
    (format!("{}:{line}:{}: ", printable(&redact(file)), place.column), source)
}
