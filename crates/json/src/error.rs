use crate::{Pointer, Span};

/// Bytes that are not strict JSON: why, and where.
///
/// Its message never quotes the source, which may hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ParseError {
    pub(crate) cause: Cause,
    pub(crate) span: Span,
    /// The way to the fault, innermost step first.
    pub(crate) steps: Vec<String>,
}

impl ParseError {
    pub(crate) fn new(cause: Cause, span: Span) -> Self {
        Self { cause, span, steps: Vec::new() }
    }

    pub(crate) fn at(cause: Cause, offset: usize) -> Self {
        Self::new(cause, Span::new(offset, offset))
    }

    pub(crate) fn inside(mut self, step: String) -> Self {
        self.steps.push(step);
        self
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// Where it is. A fault of the whole file stands at its start.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The value that was being read.
    pub fn pointer(&self) -> Pointer {
        self.steps.iter().rev().fold(Pointer::root(), Pointer::child)
    }
}

/// The reasons that bytes are refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Cause {
    #[error("the document is empty")]
    Empty,
    #[error("the document is larger than the limit of {limit} bytes")]
    TooLarge { limit: usize },
    #[error("values are nested deeper than {limit} levels")]
    TooDeep { limit: usize },
    #[error("the text is encoded as UTF-16, not UTF-8")]
    Utf16,
    #[error("the text is encoded as UTF-32, not UTF-8")]
    Utf32,
    #[error("this byte is not UTF-8; the file may be Latin-1 or Windows-1252, or not text at all")]
    NotUtf8,
    #[error("JSON does not allow a comment")]
    Comment,
    #[error("JSON does not allow a trailing comma")]
    TrailingComma,
    #[error("JSON does not allow curly quotes around a string")]
    CurlyQuote,
    #[error("JSON does not allow single quotes around a string")]
    SingleQuote,
    #[error("the JSON is wrapped in a Markdown code fence")]
    CodeFence,
    #[error("this is HTML or XML, not JSON")]
    Markup,
    #[error("this is a merge conflict marker")]
    MergeConflict,
    #[error("the invisible character U+{:04X} is not white space in JSON", u32::from(*.0))]
    InvisibleCharacter(char),
    #[error("a string holds a raw line break or control character")]
    ControlCharacter,
    #[error("a backslash starts an escape that JSON does not have")]
    InvalidEscape,
    #[error("the number is malformed")]
    InvalidNumber,
    #[error("the document ends before its last string, list or object is closed")]
    UnexpectedEnd,
    #[error("more follows the end of the document")]
    TrailingContent,
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("duplicate key: this object already has a member of that name")]
    DuplicateKey { first: Span },
    #[error("an escape is a lone surrogate, which is half of a character")]
    LoneSurrogate,
    #[error("the number is out of the range of a double")]
    NumberOutOfRange,
}
