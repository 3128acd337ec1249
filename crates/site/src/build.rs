//! The steps of a build, in order.

use std::collections::HashSet;

use agent_descriptor_caller::{self as caller, Decision, Diff};
use agent_descriptor_checker::{
    self as checker, Bound, Conforming, Finding, Origin, Place, Report, Severity, Verified, Wanted,
};
use agent_descriptor_diagnostics::Document;
use agent_descriptor_operations::Input;

use crate::{
    changes::Changes,
    derived::{Derived, Inputs},
    error::Error,
    history::History,
    hosting, layout,
    lock::Lock,
    note::Note,
    previous::Published,
    release::{Observer, Release},
    revocation::refuse_if_revoked,
    seeds,
    source::{Reader, Site},
};

/// What a build wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The Descriptor that the site now serves.
    pub descriptor: Bound,
    /// The warnings about it and about the derived files.
    pub report: Report,
    /// How it differs from the previous site's version and from the folder's, where those are others.
    pub differences: Vec<Decision<Diff>>,
    /// What else the operator should know.
    pub notes: Vec<Note>,
}

impl Release<'_> {
    /// Writes the site, or changes nothing.
    pub fn build(&self, observer: &dyn Observer) -> Result<Built, Error> {
        let options = &self.policy.options;
        for Input { name, bytes, .. } in self.sources {
            Document::parse(None, bytes, options.max_bytes)
                .map_err(|report| report.with_path(name))?;
        }
        seeds::refuse_any_below(self.out)?;
        let (reader, mut notes) = (Reader::new(&self.policy, observer), Vec::new());
        // Binding comes twice, so that a faulty draft or a wrong key is refused before any request.
        let subject = self.bind(None, observer)?.subject_key();
        let previous = Published::read(self, subject, &reader, &mut notes)?;

        // The lock comes before the folder is read, so that a build which waited follows the one it waited for.
        let lock = Lock::take(self.out, self.policy.timeout, observer, &mut notes)?;
        let out = Site::Folder(self.out.into());
        let sites: Vec<_> = [Some(&out), previous.site.as_ref()].into_iter().flatten().collect();
        let mut passed_over = Vec::new();
        for site in &sites {
            passed_over.extend(refuse_if_revoked(site, subject, &reader, &self.policy)?);
        }
        let history = History::of_output(&out, &previous.history, &reader, &mut notes)?;
        let replaced = previous.history.latest().or(history.current.as_ref());
        let descriptor = self.bind(replaced, observer)?;
        if replaced.is_none() && descriptor.subject().handle.is_absent() {
            notes.push(Note::NoHandle);
        }

        let mut report = descriptor.report().clone();
        report.findings.extend(passed_over);
        report.findings.extend(self.check_succession(&descriptor, replaced, &history));
        if !self.policy.allow_rollback {
            report.findings.extend(previous.history.rollback_by(&descriptor));
        }
        // The folder may be ahead of the previous site, and then both versions have callers.
        let mut earlier: Vec<_> = replaced.into_iter().chain(&history.current).collect();
        earlier.retain(|old| report.conforms() && old.digest() != descriptor.digest());
        earlier.dedup_by_key(|old| old.digest());
        let mut differences: Vec<_> =
            earlier.iter().map(|old| caller::diff(old, &descriptor, self.changes)).collect();
        for (old, difference) in earlier.iter().zip(&differences) {
            report.findings.extend(self.apart_from_succession(old, &descriptor, difference));
        }

        let inputs = Inputs { release: self, descriptor: &descriptor, replaced, sites, reader };
        let Derived { mut files, findings, breaks } =
            Derived::of(&inputs, &mut notes)?.with_discovery(&inputs, &mut notes)?;
        for difference in differences.iter_mut().filter(|_| breaks) {
            difference.answer.iter_mut().for_each(|diff| diff.breaking = true);
            difference.report = difference.report.clone().with_details(&difference.answer);
        }
        let (versions, list) = history.files_with(&descriptor);
        files.insert(0, (layout::VERSIONS, Some(list)));
        report.findings.extend(findings);
        for (path, text) in files.iter().filter(|(path, _)| *path != layout::PAGE) {
            report.findings.extend(text.iter().flat_map(|text| self.unreadable(path, text)));
        }
        let report = self.admit(report, observer)?;

        let present = files.iter().filter(|(_, text)| text.is_some()).map(|(path, _)| *path);
        let for_hosts = hosting::files(self.out, present, &mut notes)?;
        // History goes first and the current Descriptor last, so that no reader finds a digest too early.
        let mut changes = Changes::under(&lock);
        for (path, bytes) in versions {
            changes.set(&path, Some(bytes));
        }
        for (path, text) in files.into_iter().chain(for_hosts) {
            changes.set(path, text.map(String::into_bytes));
        }
        changes.set(layout::DESCRIPTOR, Some(descriptor.bytes().into()));
        changes.commit()?;
        Ok(Built { descriptor, report, differences, notes })
    }

    /// The Descriptor to publish. A draft takes the handle of the version that it replaces.
    fn bind(&self, replaced: Option<&Conforming>, observer: &dyn Observer) -> Result<Bound, Error> {
        let (Input { name, bytes, .. }, mut binding) = (self.descriptor, self.binding);
        let options = &self.policy.options;
        let open = |name: &str, bytes: &[u8]| {
            let wanted = Wanted::of(self.subject).allow_unsigned(true);
            Bound::try_from(Conforming::from(wanted.open(
                Some(name),
                bytes,
                Origin::Local,
                options,
            )?))
        };
        let Some(key) = self.key else {
            let descriptor = open(name, bytes)?;
            return match binding.differs_from(&descriptor) {
                Some(member) => Err(Error::AlreadyBound { document: name.into(), member }),
                None => Ok(descriptor),
            };
        };
        let is_draft = checker::check(bytes, options).state == Some(checker::State::Draft);
        let inherited = replaced
            .filter(|_| is_draft)
            .and_then(|replaced| replaced.descriptor().subject.get()?.handle.text());
        binding.handle = binding.handle.or(inherited);
        let signed = binding.sign(bytes, key, options).map_err(|report| report.with_path(name))?;
        if Verified::check(&**bytes, options)
            .is_ok_and(|given| binding.differs_from(&given).is_none())
        {
            return Ok(open(name, bytes)?);
        }
        let name = format!("{name} (as signed)");
        observer.opened(&name, signed.bytes());
        Ok(open(&name, signed.bytes())?)
    }

    /// The findings against `new` following what is published, and what the folder has if that differs.
    fn check_succession(
        &self,
        new: &Bound,
        replaced: Option<&Conforming>,
        history: &History,
    ) -> Vec<Finding> {
        let (succession, same_version) = (self.changes.succession, history.first_of_version(new));
        let earlier = replaced.or(same_version).into_iter().chain(&history.current);
        earlier.flat_map(|old| succession.check_with_history(old, same_version, new)).collect()
    }

    /// `diff` judges succession by two versions, and the whole history has already judged it better. A lost
    /// signature is judged with those of the other files.
    fn apart_from_succession(
        &self,
        old: &Conforming,
        new: &Bound,
        difference: &Decision<Diff>,
    ) -> Vec<Finding> {
        let judged = self.changes.succession.check(old, new);
        let is_new = |finding: &&Finding| {
            *finding.rule != caller::refusal::SIGNATURE_LOST
                && judged.iter().all(|other| other.rule != finding.rule)
        };
        difference.report.findings.iter().filter(is_new).cloned().collect()
    }

    /// Why a reader could not read a file that is about to be written, under the same limits.
    fn unreadable(&self, path: &str, text: &str) -> Vec<Finding> {
        let refusal = Document::parse(None, text.as_bytes(), self.policy.options.max_bytes).err();
        let restate = |finding: Finding| {
            let message = format!("{path} could not be read once written: {}", finding.message);
            Finding::new(finding.rule, Place::whole(None), message).with_help(
                "make the Descriptor or its sources smaller, or raise the size limit for this \
                build and for every reader",
            )
        };
        refusal.into_iter().flat_map(|report| report.findings).map(restate).collect()
    }

    /// The findings to show, unless they stop the build. No level or waiver lifts one that decides.
    fn admit(&self, mut report: Report, observer: &dyn Observer) -> Result<Report, Report> {
        // Several projections warn of the same missing fact.
        let mut seen = HashSet::new();
        report.findings.retain(|Finding { place, message, .. }| {
            seen.insert((place.document.clone(), place.span, message.clone()))
        });
        let conforms = report.conforms();
        observer.select(&mut report);
        let is_denied = self.deny_warnings && report.count(Severity::Warning) > 0;
        if conforms && report.ok() && !is_denied { Ok(report) } else { Err(report) }
    }
}
