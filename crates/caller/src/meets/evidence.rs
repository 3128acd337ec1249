//! What a declaration says to one requirement.

use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::{List, Stated};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Verdict;

/// One requirement, and how it came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Requirement {
    /// The member of the requirements file, with the entry where it is a list: `promises.no_training`.
    pub requirement: String,
    /// How it came out.
    pub result: Verdict,
    /// What the agent declares, in words, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared: Option<String>,
    #[serde(skip)]
    pub(super) pointer: &'static str,
}

/// Whether a declaration passes, and the declaration in words. `None` is silence.
pub(super) type Evidence = Option<(bool, String)>;

#[derive(Default)]
pub(super) struct Results(pub(super) Vec<Requirement>);

impl Results {
    pub(super) fn add(
        &mut self,
        requirement: impl Into<String>,
        pointer: &'static str,
        evidence: Evidence,
    ) {
        let result = verdict(&evidence);
        self.0.push(Requirement {
            requirement: requirement.into(),
            result,
            declared: evidence.map(|(_, declared)| declared),
            pointer,
        });
    }
}

pub(super) fn verdict(evidence: &Evidence) -> Verdict {
    match evidence {
        Some((true, _)) => Verdict::Met,
        Some((false, _)) => Verdict::NotMet,
        None => Verdict::NotStated,
    }
}

pub(super) fn one<T: AsRef<str>>(
    declared: Option<&T>,
    passes: impl FnOnce(&T) -> bool,
) -> Evidence {
    declared.map(|declared| (passes(declared), listed([declared])))
}

/// Every entry must pass. A lost entry might not, so it counts as silence.
pub(super) fn every<T>(
    list: &Stated<List<T>>,
    name: impl Fn(&T) -> String,
    passes: impl Fn(&T) -> Option<bool>,
) -> Evidence {
    let failing: Vec<_> =
        list.readable().filter(|entry| passes(entry) == Some(false)).map(&name).collect();
    if !failing.is_empty() {
        return Some((false, listed(failing)));
    }
    list.complete()
        .filter(|list| list.readable().all(|entry| passes(entry).is_some()))
        .map(|list| (true, listed(list.readable().map(name))))
}

/// What a list says when no entry is the one that is wanted. A lost entry might be, so it counts as silence.
pub(super) fn lacking<T>(list: &Stated<List<T>>, name: impl Fn(&T) -> &str) -> Evidence {
    list.complete().map(|list| (false, listed(list.readable().map(name))))
}
