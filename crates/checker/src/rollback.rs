//! Notices an earlier version that takes the place of a later one.

use std::collections::HashSet;

use agent_descriptor_diagnostics::{Finding, Report, declare_rules, quoted};
use agent_descriptor_json::Digest;

use crate::{proof::Conforming, succession::is_before};

declare_rules! {
    /// An earlier version would take the place of a later one.
    ///
    /// An old version keeps its valid signature, so anyone can serve it again. It is earlier if its
    /// `agent_version` is lower, or if these very bytes were already replaced and the number is no higher.
    ///
    /// Example: `publish` of 1.9 when the registry has 1.10.
    ///
    /// Use instead: a higher `agent_version`, or `--allow-rollback` if you mean to go back.
    pub ROLLBACK("rollback", "6.5", Error, Decides::Always)
        => "find out why the earlier version is back, and allow the rollback only if it is meant";
}

/// What is remembered of one agent's versions, in order to notice a rollback.
#[derive(Clone, Debug)]
pub struct Latest {
    agent_version: String,
    digest: Digest,
    replaced: HashSet<Digest>,
}

impl Latest {
    /// `current` is the latest version, and it came after those in `replaced`.
    pub fn new(current: &Conforming, replaced: impl IntoIterator<Item = Digest>) -> Self {
        Self {
            agent_version: current.agent_version().into(),
            digest: current.digest(),
            replaced: replaced.into_iter().collect(),
        }
    }

    /// Makes `new` the latest version, unless that is a rollback.
    pub fn advance(&mut self, new: &Conforming) -> Result<(), Report> {
        let [was, is] = [self.agent_version.as_str(), new.agent_version()];
        let is_back = new.digest() != self.digest && self.replaced.contains(&new.digest());
        let message = if is_before(is, was) {
            format!("this is a rollback: {} would replace the later {}", quoted(is), quoted(was))
        } else if is_back && !is_before(was, is) {
            format!("this is a rollback: these bytes of {} were already replaced", quoted(is))
        } else {
            self.replaced.insert(self.digest);
            (self.agent_version, self.digest) = (is.into(), new.digest());
            return Ok(());
        };
        let place = new.document().place("/agent_version");
        Err(new.report_with(vec![Finding::new(&ROLLBACK, place, message)]))
    }
}

impl Conforming {
    /// Refuses to take the place of `held` if those bytes are a later version of the same agent.
    pub fn refuse_to_roll_back(&self, held: &[u8]) -> Result<(), Report> {
        match Self::accepted_earlier(held) {
            Ok(held) if held.subject_key() == self.subject_key() => {
                Latest::new(&held, []).advance(self)
            }
            _ => Ok(()),
        }
    }
}
