//! Builds one agent's site.

use std::{collections::HashSet, path::Path};

use agent_descriptor_caller as caller;
use agent_descriptor_checker::{
    self as checker, Bound, Conforming, Finding, Place, Verified, diagnostics::Document,
    signing::SecretKey,
};
use agent_descriptor_projections::Deployment;

use super::{
    derived::{Derived, Inputs},
    options::ReleaseArgs,
    previous::Previous,
};
use crate::{
    commands::project::as_sources,
    context::{Context, Input},
    identity::Identity,
    outcome::Outcome,
    output,
    render::answers,
    site::{Changes, History, Lock, Site, layout},
};

pub(super) struct Release<'a> {
    pub(super) input: &'a Input,
    pub(super) deployment: &'a Path,
    pub(super) out: &'a Path,
    pub(super) identity: &'a Identity<'a>,
    pub(super) key: Option<&'a SecretKey>,
    pub(super) arguments: &'a ReleaseArgs,
}

impl Release<'_> {
    /// Returns the Descriptor that the site now has.
    pub(super) fn build(&self, context: &Context) -> Outcome<Bound> {
        let Self { arguments, key, .. } = *self;
        if let Some(key) = key {
            self.identity.admit_key(key.public_key(), &self.input.name)?;
        }
        let sources = arguments.sources.read(context)?;
        let deployment = context.parse(self.deployment, Deployment::parse)?;
        let previous = Previous::read(&arguments.previous, &deployment, context)?;

        // The lock comes before the folder is read, so that a build which waited follows the one it waited for.
        let lock = Lock::take(self.out, context.timeout)?;
        let out = Site::Folder(self.out.into());
        let history = History::of_output(&out, &previous.history, context)?;
        let replaced = previous.history.latest().or(history.current.as_ref());
        let descriptor = self.bind(replaced, context)?;
        self.identity.admit_subject(&descriptor)?;
        previous.history.verify(&descriptor, arguments.previous.allow_unsigned)?;

        let mut report = descriptor.report().clone();
        report.findings.extend(self.check_succession(&descriptor, replaced, &history));
        let mut differences = String::new();
        let is_another = |old: &&Conforming| old.digest() != descriptor.digest();
        // The folder may be ahead of the previous site, and then both versions have callers.
        let mut earlier: Vec<_> =
            replaced.into_iter().chain(&history.current).filter(is_another).collect();
        earlier.dedup_by_key(|old| old.digest());
        let may_follow = report.conforms();
        for old in earlier.into_iter().filter(|_| may_follow) {
            let (findings, summary) = self.compare(old, &descriptor);
            report.findings.extend(findings);
            differences.push_str(&summary);
        }

        let inputs = Inputs {
            descriptor: &descriptor,
            deployment: &deployment,
            key,
            card_version: arguments.a2a_version.map(Into::into),
            sources: as_sources(&sources),
            out: &out,
            previous: previous.site.as_ref(),
        };
        let Derived { mut files, warnings, remarks } = Derived::of(&inputs, context)?;
        let (versions, list) = history.files_with(&descriptor);
        files.insert(0, (layout::VERSIONS, Some(list)));
        report.findings.extend(warnings);
        for (path, text) in files.iter().filter(|(path, _)| *path != layout::PAGE) {
            report.findings.extend(text.iter().flat_map(|text| unreadable(path, text, context)));
        }
        keep_first_of_each(&mut report.findings);
        context.admit_made_from(Path::new(&self.input.name), &report)?;

        // History goes first and the current Descriptor last, so that no reader finds a digest too early.
        let mut changes = Changes::under(&lock);
        for (path, bytes) in versions {
            changes.set(&path, Some(bytes));
        }
        for (path, text) in files {
            changes.set(path, text.map(String::into_bytes));
        }
        changes.set(layout::DESCRIPTOR, Some(descriptor.bytes().into()));
        changes.commit()?;
        drop(lock);

        output::aside(&differences);
        for line in previous.remark().iter().chain(&remarks) {
            output::remark(line);
        }
        Ok(descriptor)
    }

    /// The findings against `new` following what is published, and what the folder has if that differs.
    fn check_succession(
        &self,
        new: &Bound,
        replaced: Option<&Conforming>,
        history: &History,
    ) -> Vec<Finding> {
        let succession = self.arguments.changes.diff_options().succession;
        let same_version = history.first_of_version(new);
        let earlier = replaced.or(same_version).into_iter().chain(&history.current);
        earlier.flat_map(|old| succession.check_with_history(old, same_version, new)).collect()
    }

    /// The findings and the summary of `diff`.
    fn compare(&self, old: &Conforming, new: &Bound) -> (Vec<Finding>, String) {
        let options = self.arguments.changes.diff_options();
        let (mut report, summary) = answers::diff(caller::diff(old, new, options));
        // `diff` judges succession by two versions, and the whole history has already judged it better.
        let judged = options.succession.check(old, new);
        report.findings.retain(|finding| judged.iter().all(|other| other.rule != finding.rule));
        (report.findings, summary)
    }

    /// The Descriptor to publish. One that is already signed keeps its exact bytes.
    fn bind(&self, published: Option<&Conforming>, context: &Context) -> Outcome<Bound> {
        let (input, mut binding) = (self.input, self.identity.binding);
        let Some(key) = self.key else {
            let descriptor =
                Bound::try_from(context.conforming(input)?).map_err(|mut report| {
                    for finding in report.findings.iter_mut().filter(|finding| finding.is_error()) {
                        finding.help = "pass `--key FILE`, and `build` binds and signs it".into();
                    }
                    report
                })?;
            if let Some(member) = binding.differs_from(&descriptor) {
                let message = format!("{} is already bound, and not to that {member}", input.name);
                return Err(anyhow::anyhow!(message).into());
            }
            return Ok(descriptor);
        };
        let is_draft =
            checker::check(&input.bytes, &context.options).state == Some(checker::State::Draft);
        let inherited = published
            .filter(|_| is_draft)
            .and_then(|published| published.descriptor().subject.get()?.handle.text());
        binding.handle = binding.handle.or(inherited);
        let signed = binding
            .sign(&input.bytes, key, &context.options)
            .map_err(|report| report.with_path(&input.name))?;
        let as_given = Verified::check(&*input.bytes, &context.options);
        if as_given.is_ok_and(|given| binding.differs_from(&given).is_none()) {
            return Ok(context.conforming(input)?.try_into()?);
        }
        let signed = context.remember(format!("{} (as signed)", input.name), signed.bytes());
        Ok(context.conforming(&signed)?.try_into()?)
    }
}

/// Why the other commands could not read a file that is about to be written, under the same limits.
fn unreadable(path: &str, text: &str, context: &Context) -> Vec<Finding> {
    let refusal = Document::parse(None, text.as_bytes(), context.options.max_bytes).err();
    let restate = |finding: Finding| {
        let message = format!("{path} could not be read once written: {}", finding.message);
        Finding::new(finding.rule, Place::whole(None), message).with_help(
            "make the Descriptor or its sources smaller; `--max-bytes` raises the size limit, \
            which every reader must then raise too",
        )
    };
    refusal.into_iter().flat_map(|report| report.findings).map(restate).collect()
}

/// Several projections warn of the same missing fact.
fn keep_first_of_each(findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    findings.retain(|finding| {
        seen.insert((finding.place.document.clone(), finding.place.span, finding.message.clone()))
    });
}
