//! What an operation is.

use agent_descriptor_checker::{Options, model::Timestamp};

use crate::error::Error;

/// A request, which gives one type of answer.
pub trait Operation {
    /// What it answers with.
    type Answer;

    /// The members of [`Options`] that a binding may set for it.
    #[doc(hidden)]
    const SETTINGS: &'static [&'static str] = &["edition", "max_bytes", "now"];

    /// Answers the request. A judgement against a document is an answer, and not an error.
    fn perform(self, options: &Options) -> Result<Self::Answer, Error>;
}

/// The time, for an operation that cannot do without.
pub(crate) fn now(options: &Options) -> Result<Timestamp, Error> {
    options.now.ok_or_else(|| Error::missing("now"))
}
