use crate::macros::vocabulary;

vocabulary! {
    /// An edition of the standard. They are ordered from the earliest.
    ///
    /// No member of a document names its edition. Reading knows every one, and judging takes one.
    #[derive(Default)]
    pub enum Edition {
        /// Section 6 of the Common Agent Specification 0.26.
        #[default]
        V0_26 = "0.26",
        /// The Common Agent Specification 0.42.
        V0_42 = "0.42",
    }
}

impl Edition {
    /// The latest edition that this release knows.
    pub const LATEST: Self = Self::V0_42;

    /// Whether this is `other`, or a later edition.
    pub const fn at_least(self, other: Self) -> bool {
        self as u8 >= other as u8
    }
}
