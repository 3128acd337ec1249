//! Collects what a new version breaks and weakens.

use std::fmt::Display;

use agent_descriptor_checker::json::Pointer;
use agent_descriptor_diagnostics::{Document, Finding, Findings, Severity, declare_rules, quoted};

use super::{pairing::At, unknown::Unjudged};

declare_rules! {
    /// A request that fitted the old version may fail against the new, or get something else back.
    ///
    /// An offering, input, output or setting is gone, an input became required, an input's kind narrowed,
    /// an output's kind widened, or a limit, a setting, a workspace, an authority or a trial narrowed.
    /// It is an error under `--deny-breaking`.
    ///
    /// Example: an output whose kind went from `text/csv` to `application/json`.
    ///
    /// Use instead: a new output beside the old one, until callers have moved.
    pub BREAKING("breaking-change", "6.5", Warning, Decides::Never)
        => "keep the old behaviour beside the new, or tell callers before publishing";

    /// The new version promises less, or reaches further.
    ///
    /// A promise or claim is dropped, retention is longer, or there is a new processor, jurisdiction, region,
    /// system, access level, credential need, authority or trigger, a more open scope, a higher ceiling or more
    /// memory. A buyer's requirements may no longer be met. To state a member for the first time weakens
    /// nothing, apart from an open `scope`, `leaves`, `destructive`, and a need for a credential or for write access.
    ///
    /// Example: a retention that went from 30 days to 90.
    ///
    /// Use instead: the same change, announced to buyers.
    WEAKENED("declaration-weakened", "6.9", Warning, Decides::Never)
        => "check it against what buyers rely on";

    /// A member changed that is unknown, or whose value cannot be read.
    ///
    /// A later edition may give it a meaning, so the change may break callers or weaken a declaration.
    ///
    /// Example: a new top-level member `delegates_to`.
    ///
    /// Use instead: the same change, judged by a person.
    pub UNJUDGED("change-unjudged", "6.2", Note, Decides::Never)
        => "judge it yourself before relying on the new version";

    /// A `json_schema` changed, and it could not be worked out whether that breaks callers.
    ///
    /// That happens with two patterns, with a stricter `format`, and with very large unions. It is an error
    /// under `--deny-breaking`.
    ///
    /// Example: an input that gains `"format": "uuid"`.
    ///
    /// Use instead: the same change, judged by a person.
    pub SCHEMA_UNDECIDED("schema-change-undecided", "agent-descriptor", Warning, Decides::Never)
        => "compare the two schemas yourself; if the change is safe, waive this finding";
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
    /// The known members whose change only a person can judge.
    to_review: Vec<Pointer>,
    /// The schemas that could not be compared.
    undecided: Vec<Pointer>,
}

impl<'d> Notices<'d> {
    pub(super) fn new(
        before: &'d Document<'d>,
        after: &'d Document<'d>,
        deny_breaking: bool,
    ) -> Self {
        Self {
            before,
            findings: Findings::new(after),
            deny_breaking,
            counts: [0; 2],
            to_review: Vec::new(),
            undecided: Vec::new(),
        }
    }

    /// Reports on `member` of the thing at `at`.
    pub(super) fn add(&mut self, effect: Effect, at: &At, member: &str, message: impl Display) {
        let (rule, severity) = match effect {
            Effect::Breaks if self.deny_breaking => (&BREAKING, Severity::Error),
            Effect::Breaks => (&BREAKING, Severity::Warning),
            Effect::Weakens => (&WEAKENED, Severity::Warning),
        };
        let At { old, new } = at.member(member);
        let reported = self.findings.report_as(severity, rule, &new, message);
        if reported.is_listed() {
            reported.related(self.before.place(&old));
        }
        self.counts[effect as usize] += 1;
    }

    pub(super) fn ask_for_review(&mut self, at: &At, is_in_the_new_version: bool) {
        self.to_review.extend(if is_in_the_new_version { &at.new } else { &at.old }.parse());
    }

    pub(super) fn cannot_judge(&mut self, change: &Unjudged) {
        let (span, what) = match change.span {
            Some(span) => (span, "is new or changed"),
            None => (self.findings.root().span(), "is gone"),
        };
        let message = format!("{} {what}, and is not understood", quoted(change.pointer.as_str()));
        self.findings.report(&UNJUDGED, span, message);
    }

    /// Reports that the schema of `subject` changed in a way that may or may not break callers.
    pub(super) fn cannot_tell(&mut self, at: &At, subject: &str) {
        let severity = if self.deny_breaking { Severity::Error } else { Severity::Warning };
        let message = format!(
            "the schema of {subject} changed, and a person must look: it may break callers"
        );
        let reported = self.findings.report_as(severity, &SCHEMA_UNDECIDED, &at.new, message);
        if reported.is_listed() {
            reported.related(self.before.place(&at.old));
        }
        self.undecided.extend(at.new.parse());
    }

    pub(super) fn undecided(&self) -> &[Pointer] {
        &self.undecided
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

    /// The findings, and the pointers to what a person should review.
    pub(super) fn finish(self) -> (Vec<Finding>, Vec<Pointer>) {
        (self.findings.finish(), self.to_review)
    }
}
