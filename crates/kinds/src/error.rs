/// Text that is not a kind, with the kind its author probably meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct KindError {
    pub(crate) fault: KindFault,
    pub(crate) suggestion: Option<String>,
}

/// Why text is not a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KindFault {
    /// A word with no slash that is not a value kind.
    #[error("it is neither a media type nor one of `text`, `identifier`, `url` and `document`")]
    Unknown,
    /// A range such as `image/*`, which names no one type.
    #[error("a wildcard is not a media type")]
    Wildcard,
    /// Not `type/subtype` with optional `; name=value` parameters.
    #[error("a media type is `type/subtype`, with optional `; name=value` parameters")]
    Malformed,
}

impl KindError {
    /// What is wrong with the text.
    pub fn fault(&self) -> KindFault {
        self.fault
    }

    /// A valid spelling of what was probably meant, such as `application/pdf` for `pdf`.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}
