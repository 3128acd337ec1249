use agent_descriptor_json::DEFAULT_MAX_BYTES;
use jiff::Timestamp;

/// How a document is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The edition to hold the document to.
    pub profile: Profile,
    /// The largest document that is read.
    pub max_bytes: usize,
    /// The time against which dates are checked. Without it, none is.
    pub now: Option<Timestamp>,
}

/// An edition of the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Section 6 of the specification.
    #[default]
    Chapter,
    /// The chapter, and the floor that later drafts raised under the same `format`.
    Floor,
}

impl Options {
    /// The chapter's rules, for documents of up to 1 MiB, with no clock.
    pub fn new() -> Self {
        Self { profile: Profile::Chapter, max_bytes: DEFAULT_MAX_BYTES, now: None }
    }

    /// The same options under another profile.
    #[must_use]
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// The same options with another size limit.
    #[must_use]
    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// The same options at a given time.
    #[must_use]
    pub fn with_now(self, now: Timestamp) -> Self {
        Self { now: Some(now), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
