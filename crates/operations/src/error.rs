//! Why a call has no answer.

use std::fmt;

use agent_descriptor_checker::{Finding, Place, Report, json::Pointer, refusal::FILE_INVALID};
use agent_descriptor_diagnostics::quoted;

/// Why a call has no answer. No text in it repeats a credential.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A document was refused, so nothing was produced or the question could not be put.
    #[error("{0}")]
    Refused(Box<Report>),
    /// No operation has this name.
    #[error("there is no operation {}", quoted(.0))]
    UnknownOperation(String),
    /// [`Call::judge`](crate::Call::judge) was asked to check another kind of document.
    #[error("this module checks only Descriptors; for `as` and `jwk`, use the whole package")]
    OnlyDescriptors,
    /// The operation takes no argument or document of this name.
    #[error("the operation takes no {}", quoted(.0))]
    Unknown(String),
    /// The operation needs this argument or document.
    #[error("the operation needs `{0}`")]
    Missing(String),
    /// A pin is `null`, which would accept any key or any bytes.
    #[error("`{0}` has no value; give the pin, or leave the argument out to accept any")]
    EmptyPin(String),
    /// An argument has a value that cannot be used. [`Call::perform`](crate::Call::perform) turns this
    /// into a report.
    #[error("`{name}` is not valid: {reason}")]
    Invalid {
        /// The argument.
        name: String,
        /// What is wrong, without the value.
        reason: String,
    },
}

impl Error {
    pub(crate) fn missing(name: &str) -> Self {
        Self::Missing(name.into())
    }

    pub(crate) fn invalid(name: &str, reason: impl fmt::Display) -> Self {
        Self::Invalid { name: name.into(), reason: reason.to_string() }
    }

    /// A bad value is bad input like any other, and is refused with a report.
    pub(crate) fn with_invalid_as_refusal(self) -> Self {
        let Self::Invalid { name, .. } = &self else { return self };
        let mut place = Place::whole(Some(ARGUMENTS));
        if name != ARGUMENTS {
            place.pointer = Pointer::root().child(name);
        }
        let finding = Finding::new(&FILE_INVALID, place, &self).with_help("correct the argument");
        Report::from(vec![finding]).into()
    }
}

/// The name by which findings refer to the arguments as a whole.
pub(crate) const ARGUMENTS: &str = "arguments";

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Refused(Box::new(report))
    }
}
