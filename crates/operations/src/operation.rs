//! What an operation is.

use agent_descriptor_checker::{Options, model::Timestamp};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{Error, answer::Answer};

/// A request. Its doc comment and those of its members are their descriptions in the schema.
pub(crate) trait Operation: DeserializeOwned + JsonSchema {
    type Answer: Answer;

    fn perform(self) -> Result<Self::Answer, Error>;
}

/// Declares a request that checks a document. It gains the members that say how, and `options()`.
///
/// serde's `flatten` would do, but it hides the names of the members from `Arguments`.
macro_rules! checking_request {
    ($(#[$meta:meta])* struct $name:ident { $($members:tt)* }) => {
        $(#[$meta])*
        #[derive(::serde::Deserialize, ::schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $($members)*
            /// The edition of the standard that decides conformance. The default is 0.26.
            edition: Option<$crate::values::Spelled<::agent_descriptor_checker::Edition>>,
            /// The size of the largest document that is read. The default is 1 MiB.
            max_bytes: Option<u64>,
            /// The time in RFC 3339, in place of the clock's.
            now: Option<$crate::values::Spelled<::agent_descriptor_checker::model::Timestamp>>,
        }

        impl $name {
            fn options(&self) -> ::agent_descriptor_checker::Options {
                let mut options = $crate::operation::options_up_to(self.max_bytes);
                options.edition = self.edition.map(|edition| edition.0).unwrap_or_default();
                options.now = self.now.map(|now| now.0);
                options
            }
        }
    };
}
pub(crate) use checking_request;

/// The default options, with another size limit if one is given.
pub(crate) fn options_up_to(max_bytes: Option<u64>) -> Options {
    let mut options = Options::new();
    if let Some(max_bytes) = max_bytes {
        options.max_bytes = max_bytes.try_into().unwrap_or(usize::MAX);
    }
    options
}

/// The time, for an operation that cannot do without.
pub(crate) fn now(options: &Options) -> Result<Timestamp, Error> {
    options.now.ok_or_else(|| Error::missing("now"))
}
