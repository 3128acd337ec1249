//! The output formats, one to a file.

pub(crate) mod answers;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod sarif;
mod snippet;
pub(crate) mod text;

use std::{borrow::Cow, cell::OnceCell};

use agent_descriptor_checker::{
    __private::{escape, is_hidden},
    Place,
    json::Span,
};

/// The formats of every command that judges something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people, with source snippets
    #[default]
    Text,
    /// One JSON object a line, one line a document
    Json,
}

#[derive(Debug, clap::Args)]
pub(crate) struct FormatArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
}

/// A document that findings point into.
#[derive(Debug)]
pub(crate) struct Source<'a> {
    file: &'a str,
    /// The document's line, if the file is a stream of them.
    line: Option<usize>,
    bytes: &'a [u8],
    /// The text and the parts of it that must not be shown, found when a snippet first needs them.
    masked: OnceCell<Option<(&'a str, Vec<Span>)>>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(file: &'a str, bytes: &'a [u8]) -> Self {
        Self { file, line: None, bytes, masked: OnceCell::new() }
    }

    pub(crate) fn on_line(self, line: Option<usize>) -> Self {
        Self { line, ..self }
    }

    /// The line of the file on which a place in the document falls.
    fn line_of(&self, place: &Place) -> usize {
        self.line.unwrap_or(place.line)
    }
}

/// Text that stays on one line and cannot steer a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |character| is_hidden(character) || character == '\n')
}

/// Text that cannot steer a terminal, with its own line breaks kept.
pub(crate) fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, is_hidden)
}

/// "1 error", "2 errors".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
