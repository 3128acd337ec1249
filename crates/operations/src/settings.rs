//! The arguments that become a call's [`Options`].

use agent_descriptor_checker::{Edition, Options, model::Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::values::{SchemaOf, spelled};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Settings {
    /// The edition of the standard that decides conformance. The default is 0.26.
    #[serde(default, deserialize_with = "spelled")]
    #[schemars(with = "SchemaOf<Edition>")]
    edition: Option<Edition>,
    /// The size of the largest document that is read. The default is 1 MiB.
    max_bytes: Option<u64>,
    /// The time in RFC 3339, in place of the clock's.
    #[serde(default, deserialize_with = "spelled")]
    #[schemars(with = "String")]
    now: Option<Timestamp>,
}

impl Settings {
    pub(crate) fn into_options(self, clock: Option<Timestamp>) -> Options {
        let mut options = Options::new().with_edition(self.edition.unwrap_or_default());
        if let Some(max_bytes) = self.max_bytes {
            options.max_bytes = max_bytes.try_into().unwrap_or(usize::MAX);
        }
        options.now = self.now.or(clock);
        options
    }
}
