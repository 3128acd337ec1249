//! Whether one Descriptor may replace another (6.2, 6.5).

mod order;
mod same_version;

use agent_descriptor_diagnostics::{Finding, Findings, declare_rules, quoted};
pub use order::compare_versions;
pub(crate) use order::is_before;
pub use same_version::VERSION_REUSED;

use crate::Conforming;

declare_rules! {
    /// The new Descriptor has another subject than the old, in its key or its handle.
    ///
    /// A subject never changes. Some platforms do rename handles, which `--allow-handle-change` permits.
    ///
    /// Example: the same draft, signed with a new key.
    ///
    /// Use instead: the old key and handle, or a separate history for the new agent.
    pub SUBJECT_CHANGED("subject-changed", "6.2", Error, Decides::Always)
        => "bind it to the same key and handle; a new agent gets a history of its own";

    /// The new document is a draft, and the old one is bound.
    ///
    /// The two can be compared, but the draft succeeds nothing until it is bound to the same subject. In
    /// `diff` this is only a note, so an unchanged draft passes `--deny-warnings`.
    ///
    /// Example: `diff published.json draft.json`.
    ///
    /// Use instead: the draft as signed with the same key and handle.
    pub SUCCESSOR_IS_DRAFT("successor-is-draft", "6.2", Warning, Decides::Never)
        => "bind it to the same key and handle before publishing it";

    /// `agent_version` is lower than before.
    ///
    /// Consumers order Descriptors by it, so this reads as a rollback.
    ///
    /// Example: `1.9` after `1.10`.
    ///
    /// Use instead: a higher version, unless it is a rollback.
    VERSION_LOWER("version-lower", "6.5", Warning, Decides::Never)
        => "use a higher version, unless this is a rollback";
}

/// The rules by which a Descriptor replaces another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Succession {
    allow_handle_change: bool,
}

impl Succession {
    /// The chapter's rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same rules, but a subject that keeps its key may be renamed.
    #[must_use]
    pub fn allow_handle_change(self, allow_handle_change: bool) -> Self {
        Self { allow_handle_change }
    }

    /// The findings, placed in `new`, against its replacing `old`. Unless one of them decides, it may.
    pub fn check(self, old: &Conforming, new: &Conforming) -> Vec<Finding> {
        self.check_with_history(old, Some(old), new)
    }

    /// As [`Self::check`], for whoever keeps a history. `same_version` is the first document in it that
    /// has `new`'s `agent_version`, so a version cannot be given a new meaning by way of another.
    pub fn check_with_history(
        self,
        current: &Conforming,
        same_version: Option<&Conforming>,
        new: &Conforming,
    ) -> Vec<Finding> {
        let (before, after) = (current.document(), new.document());
        let mut findings = Findings::under(new.edition(), &after);
        match (current.descriptor().subject.get(), new.descriptor().subject.get()) {
            (Some(was), Some(is)) if was.id != is.id => {
                let message = format!(
                    "the subject's key was {}, and is now {}",
                    quoted(&was.id),
                    quoted(&is.id)
                );
                findings
                    .report(&SUBJECT_CHANGED, "/subject/id", message)
                    .related(before.place("/subject/id"));
            }
            (Some(was), Some(is))
                if was.handle.get() != is.handle.get() && !self.allow_handle_change =>
            {
                let [was, is] = [was, is]
                    .map(|subject| subject.handle.text().map_or("not stated".into(), quoted));
                let message = format!("the subject's handle was {was}, and is now {is}");
                findings
                    .report(&SUBJECT_CHANGED, "/subject/handle", message)
                    .related(before.place("/subject/handle"));
            }
            (Some(_), None) => drop(findings.report(
                &SUCCESSOR_IS_DRAFT,
                "",
                "this is a draft, and the old Descriptor is bound",
            )),
            _ => {}
        }
        if is_before(new.agent_version(), current.agent_version()) {
            let message = format!(
                "{} comes before {}",
                quoted(new.agent_version()),
                quoted(current.agent_version())
            );
            findings
                .report(&VERSION_LOWER, "/agent_version", message)
                .related(before.place("/agent_version"));
        }
        if let Some(first) =
            same_version.filter(|first| first.agent_version() == new.agent_version())
        {
            same_version::check(first, new, &mut findings);
        }
        findings.finish()
    }
}
