//! What an audit keeps of each comparison.

use agent_descriptor_model::__private::vocabulary;
use serde::Serialize;

vocabulary! {
    /// How one check ended.
    pub enum CheckOutcome {
        /// What came back agrees with the claim.
        Passed = "passed",
        /// What came back contradicts it. An audit with such a check is never ok.
        Failed = "failed",
        /// What came back, if anything, settles nothing.
        Inconclusive = "inconclusive",
        /// Nothing was asked.
        NotChecked = "not_checked",
    }
}

/// One comparison of a claim with the live agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What was compared, such as `a2a.authentication`.
    pub check: &'static str,
    /// How it ended.
    pub outcome: CheckOutcome,
    /// Why, in words.
    pub detail: String,
    /// The requests that it rests on.
    pub exchanges: Vec<Exchange>,
}

/// One request and its answer, in short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exchange {
    /// What was sent.
    pub sent: String,
    /// What came back.
    pub received: String,
}
