use agent_descriptor_json::DEFAULT_MAX_BYTES;
use agent_descriptor_model::Edition;
use jiff::Timestamp;

/// How a document is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The edition that decides conformance.
    pub edition: Edition,
    /// What is required on top of that edition.
    pub profile: Profile,
    /// The largest document that is read.
    pub max_bytes: usize,
    /// The time against which dates are checked. Without it, none is.
    pub now: Option<Timestamp>,
    /// Whether each finding of [`check`](crate::check) carries its fix. A safe one is tried first, which
    /// takes one more check or several.
    pub offers_fixes: bool,
    /// Whether every member that a reader will ignore gets a finding.
    pub lists_unknown_members: bool,
}

/// What is required of a Descriptor on top of its [`Edition`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Nothing more.
    #[default]
    Chapter,
    /// The floor that edition 0.28 set: a signature, `acts_for`, complete offerings and no `shape`.
    Floor,
}

impl Options {
    /// The default edition, for documents of up to 1 MiB, with no clock.
    pub fn new() -> Self {
        Self {
            edition: Edition::default(),
            profile: Profile::Chapter,
            max_bytes: DEFAULT_MAX_BYTES,
            now: None,
            offers_fixes: false,
            lists_unknown_members: false,
        }
    }

    /// The same options under another edition.
    #[must_use]
    pub fn with_edition(self, edition: Edition) -> Self {
        Self { edition, ..self }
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

    /// The same options, with fixes.
    #[must_use]
    pub fn with_fixes(self) -> Self {
        Self { offers_fixes: true, ..self }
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
