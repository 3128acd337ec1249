//! Brings an adopted agent's files up to date with its source, and keeps what a person wrote in them.

pub(crate) mod changes;
mod layout;
mod merge;

use agent_descriptor_checker::{
    Conforming, Finding, Options, Report,
    json::{Node, Object},
    refusal::FILE_INVALID,
};
use agent_descriptor_diagnostics::Document;
use merge::{Fate, Merge, Sides};

use crate::{adopt::Adoption, deployment::Deployment};

const BASE_FORMAT: &str = "agent-sync-base-v1";

/// An agent's files as they are now.
#[derive(Clone, Copy, Debug)]
pub struct SyncFiles<'a> {
    /// The draft.
    pub descriptor: &'a Document<'a>,
    /// The deployment file, if there is one.
    pub deployment: Option<&'a Document<'a>>,
    /// What [`Adoption::base`] or the last sync gave. Without it, each value that differs is a conflict.
    pub base: Option<&'a Document<'a>>,
}

/// How a sync is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Settle each conflict for the value in the file.
    pub keep_mine: bool,
    /// Report each change that the files lack as an error.
    pub check: bool,
}

/// The files after a sync. One with no change has the same bytes as before.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Synced {
    /// The draft.
    pub descriptor: Conforming,
    /// The deployment file, if there was one.
    pub deployment: Option<Deployment>,
    /// The base for the next sync.
    pub base: Vec<u8>,
    /// Each change and each conflict, placed in the files as they were.
    pub findings: Vec<Finding>,
    /// The id of each offering that the source added, changed or removed.
    pub changed_offerings: Vec<String>,
    /// How many conflicts are left.
    pub conflicts: usize,
}

impl Adoption {
    /// What the source says, to be kept beside the two files. [`Self::sync`] needs it to tell a person's
    /// edits from the source's changes.
    pub fn base(&self) -> Vec<u8> {
        let deployment = Document::reparse(None, self.deployment.bytes());
        self.base_file(Some(self.draft.document().root().clone()), Some(deployment.root().clone()))
    }

    /// Merges this adoption into the files of an earlier one. What the source changed is taken, what a person
    /// wrote is kept, and a conflict is reported and left alone.
    ///
    /// It is refused if a merged file would not conform.
    pub fn sync(
        &self,
        files: SyncFiles<'_>,
        how: SyncOptions,
        options: &Options,
    ) -> Result<Synced, Report> {
        let base = files.base.map(checked_base).transpose()?;
        let (draft, facts) =
            (self.draft.document(), Document::reparse(None, self.deployment.bytes()));
        let unshown =
            changes::unshown(base.and_then(|base| base.get("unshown")), self.unshown.as_ref());
        let merge = |member, file, theirs| {
            merge_file(base.and_then(|base| base.get(member)), file, theirs, &unshown, how)
        };
        let descriptor = merge("descriptor", files.descriptor, draft.root());
        let deployment = files.deployment.map(|file| merge("deployment", file, facts.root()));

        let not_written = |file: &str, mut report: Report| {
            report.findings.retain(Finding::is_decisive);
            report.with_path(&format!("the merged {file}"))
        };
        let checked = Conforming::check(&*descriptor.text, options)
            .map_err(|report| not_written("Descriptor", report))?;
        let parse =
            |merged: &MergedFile<'_>| Deployment::parse(None, merged.text.as_bytes(), options);
        let parsed = deployment
            .as_ref()
            .map(parse)
            .transpose()
            .map_err(|report| not_written("deployment file", report))?;
        let (deployment_base, more_findings, more_conflicts) = match deployment {
            Some(merged) => (merged.base, merged.findings, merged.conflicts),
            None => (Some(facts.root().clone()), Vec::new(), 0),
        };
        Ok(Synced {
            descriptor: checked,
            deployment: parsed,
            base: self.base_file(descriptor.base, deployment_base),
            findings: [descriptor.findings, more_findings].concat(),
            changed_offerings: descriptor.offerings,
            conflicts: descriptor.conflicts + more_conflicts,
        })
    }

    fn base_file<'n>(&self, descriptor: Option<Node<'n>>, deployment: Option<Node<'n>>) -> Vec<u8> {
        let members = [
            ("format", Some(BASE_FORMAT.into())),
            ("descriptor", descriptor),
            ("deployment", deployment),
            ("unshown", self.unshown.clone()),
        ];
        let stated = members.into_iter().filter_map(|(name, value)| Some((name, value?)));
        Node::from(stated.collect::<Object<'_>>()).to_pretty().into_bytes()
    }
}

impl Synced {
    /// Sets the draft's `agent_version`, and changes no other byte.
    pub fn set_version(&mut self, version: &str, options: &Options) -> Result<(), Report> {
        let document = self.descriptor.document();
        let old = document.root();
        let new = old.as_object().cloned().unwrap_or_default().with("agent_version", version);
        let text = layout::rewritten(&String::from_utf8_lossy(document.bytes()), old, &new.into());
        self.descriptor = Conforming::check(text, options)?;
        Ok(())
    }
}

struct MergedFile<'n> {
    text: String,
    base: Option<Node<'n>>,
    findings: Vec<Finding>,
    offerings: Vec<String>,
    conflicts: usize,
}

fn merge_file<'n>(
    base: Option<&'n Node<'n>>,
    file: &'n Document<'n>,
    theirs: &'n Node<'n>,
    unshown: &changes::Unshown<'_>,
    how: SyncOptions,
) -> MergedFile<'n> {
    let mine = file.root();
    let (merged, changes) =
        Merge::of(Sides { base, mine: Some(mine), theirs: Some(theirs) }, how.keep_mine);
    let mut offerings: Vec<_> =
        changes.iter().filter_map(changes::offering).map(str::to_owned).collect();
    offerings.dedup();
    MergedFile {
        text: layout::rewritten(
            &String::from_utf8_lossy(file.bytes()),
            mine,
            merged.file.as_ref().unwrap_or(mine),
        ),
        base: merged.base,
        findings: changes::findings(file, &changes, unshown, how.check),
        offerings,
        conflicts: changes.iter().filter(|change| change.fate == Fate::Conflict).count(),
    }
}

fn checked_base<'n>(base: &'n Document<'n>) -> Result<&'n Node<'n>, Report> {
    let root = base.root();
    if root.text("format") == Some(BASE_FORMAT)
        && root.get("descriptor").and_then(Node::as_object).is_some()
    {
        return Ok(root);
    }
    let finding =
        Finding::new(&FILE_INVALID, base.place(""), "this is not the base that a sync wrote");
    Err(vec![finding.with_help("restore it from version control, or delete it")].into())
}
