//! Collects what a new version breaks and weakens.

use std::fmt::Display;

use agent_descriptor_diagnostics::{Document, Finding, Findings, Severity, declare_rules};

use super::pairing::At;

declare_rules! {
    /// A request that fitted the old version may fail against the new, or get something else back.
    ///
    /// An offering, input, output or setting is gone, an input became required, a kind changed, or a limit or a
    /// setting narrowed. It is an error under `--deny-breaking`.
    ///
    /// Example: an output whose kind went from `text/csv` to `application/json`.
    ///
    /// Use instead: a new output beside the old one, until callers have moved.
    pub BREAKING("breaking-change", "6.5", Warning, Decides::Never)
        => "keep the old behaviour beside the new, or tell callers before publishing";

    /// The new version promises less, or reaches further.
    ///
    /// A promise or claim is dropped, retention is longer, or there is a new processor, jurisdiction, region,
    /// system, access level or credential need. A buyer's requirements may no longer be met.
    ///
    /// Example: a retention that went from 30 days to 90.
    ///
    /// Use instead: the same change, announced to buyers.
    WEAKENED("declaration-weakened", "6.9", Warning, Decides::Never)
        => "check it against what buyers rely on";
}

/// What a change does to a caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Breaks,
    Weakens,
}

/// The findings, each placed in the new version and related to a place in the old.
pub(super) struct Notices<'d> {
    before: &'d Document<'d>,
    findings: Findings<'d>,
    deny_breaking: bool,
    /// How many there are of each effect, listed or not.
    counts: [usize; 2],
}

impl<'d> Notices<'d> {
    pub(super) fn new(
        before: &'d Document<'d>,
        after: &'d Document<'d>,
        deny_breaking: bool,
    ) -> Self {
        Self { before, findings: Findings::new(after), deny_breaking, counts: [0; 2] }
    }

    /// Reports on `member` of the thing at `at`.
    pub(super) fn add(&mut self, effect: Effect, at: &At, member: &str, message: impl Display) {
        let (rule, severity) = match effect {
            Effect::Breaks if self.deny_breaking => (&BREAKING, Severity::Error),
            Effect::Breaks => (&BREAKING, Severity::Warning),
            Effect::Weakens => (&WEAKENED, Severity::Warning),
        };
        let At { old, new } = at.member(member);
        self.findings.report_as(severity, rule, &new, message).related(self.before.place(&old));
        self.counts[effect as usize] += 1;
    }

    pub(super) fn breaks(&mut self, at: &At, member: &str, message: impl Display) {
        self.add(Effect::Breaks, at, member, message);
    }

    pub(super) fn weakens(&mut self, at: &At, member: &str, message: impl Display) {
        self.add(Effect::Weakens, at, member, message);
    }

    pub(super) fn count(&self, effect: Effect) -> usize {
        self.counts[effect as usize]
    }

    pub(super) fn finish(self) -> Vec<Finding> {
        self.findings.finish()
    }
}
