//! Whether a file is of the type that an input asks for.

use agent_descriptor_checker::kinds::{Kind, MediaType};
use agent_descriptor_model::Input;

use crate::formats::DocumentModes;

/// The types of file that an input takes, beyond what its kind says.
pub(crate) enum DocumentTypes<'d> {
    /// Nothing narrows its kind.
    Any,
    /// It is a `document`, and takes the offering's own modes.
    Modes,
    /// It is a `document`, and takes those of its `accepts` that the offering's own modes allow.
    Accepted(Vec<&'d MediaType>),
}

impl<'d> DocumentTypes<'d> {
    pub(crate) fn of(input: &'d Input, modes: &DocumentModes<'_>) -> Self {
        if !input.accepts.is_absent() {
            Self::Accepted(input.accepts.readable().filter(|one| modes.allow(one)).collect())
        } else if input.kind == Kind::Document && modes.narrows {
            Self::Modes
        } else {
            Self::Any
        }
    }
}

/// A text file can supply a text. A `.json` file may be of any `+json` type, which its name cannot say.
pub(crate) fn takes_file(kind: &Kind, file: &MediaType) -> bool {
    match kind {
        Kind::Text => file.essence().starts_with("text/"),
        Kind::File(wanted) => is_of_type(file, wanted),
        _ => kind.accepts_file(file),
    }
}

pub(crate) fn is_of_type(file: &MediaType, wanted: &MediaType) -> bool {
    file.is_covered_by(wanted)
        || wanted.essence().ends_with("+json") && file.essence() == "application/json"
}
