//! Every version that a site has published.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Bound, Conforming, Finding, Pins, Report, SignatureState, Succession, Verified,
    compare_versions, json::Digest, refusal::SUBJECT_MISMATCH,
};
use anyhow::{Context as _, anyhow};

use super::{layout, list, source::Site};
use crate::{context::Context, outcome::Outcome, output};

#[derive(Default)]
pub(crate) struct History {
    /// The version that the site serves now.
    pub(crate) current: Option<Conforming>,
    /// Each version once, the current one included, in the order of the site's list.
    versions: Vec<Conforming>,
    /// Whether the site has a list, and the list has the current version.
    is_listed: bool,
}

impl History {
    /// Reads a site whose every version must be there and intact.
    pub(crate) fn of_previous(site: &Site, context: &Context) -> Outcome<Self> {
        Self::read(site, &Self::default(), context, |_, bytes, digest| {
            let name = site.name(&layout::version(digest));
            let Some(bytes) = bytes else {
                let list = site.name(layout::VERSIONS);
                return Err(anyhow!("{name} is missing, and {list} lists it").into());
            };
            context.remember(name.clone(), bytes);
            let mismatch = Pins::new(Some(digest), None).check(bytes);
            Err(Report::from(mismatch).with_path(&name).into())
        })
    }

    /// Reads the folder that is being built, and adds `previous`, which also mends what the folder has lost.
    pub(crate) fn of_output(site: &Site, previous: &Self, context: &Context) -> Outcome<Self> {
        Self::read(site, previous, context, |is_listed, bytes, digest| {
            let name = site.name(&layout::version(digest));
            let fault = if bytes.is_some() { "does not have that digest" } else { "is missing" };
            if is_listed {
                return Err(anyhow!(
                    "{name} {fault}; restore it with `--previous`, or give that version up by \
                    removing its entry from {}",
                    site.name(layout::VERSIONS)
                )
                .into());
            }
            output::remark(&format!("warning: {name} {fault}, and is not part of the history"));
            Ok(())
        })
    }

    /// `lost` decides about a version that is missing or altered. It is told whether the site lists it.
    fn read(
        site: &Site,
        known: &Self,
        context: &Context,
        lost: impl Fn(bool, Option<&[u8]>, Digest) -> Outcome<()>,
    ) -> Outcome<Self> {
        // A build writes the current version last, so whatever is read after it is at least as new.
        let current = site.read(layout::DESCRIPTOR, context)?;
        let current = current.map(|bytes| open(site.name(layout::DESCRIPTOR), &bytes, context));
        let current = current.transpose()?;
        let listed = site.read(layout::VERSIONS, context)?.map(|bytes| list::read(&bytes));
        let listed = listed
            .transpose()
            .with_context(|| format!("{} is not a list of versions", site.name(layout::VERSIONS)))?
            .unwrap_or_default();

        let mut versions = known.versions.clone();
        let mut seen: HashSet<_> = versions.iter().map(Conforming::digest).collect();
        let mut unlisted = Vec::new();
        let others =
            site.digests_in_names()?.into_iter().chain(current.iter().map(Conforming::digest));
        let all =
            listed.iter().map(|digest| (*digest, true)).chain(others.map(|digest| (digest, false)));
        for (digest, is_listed) in all.filter(|(digest, _)| seen.insert(*digest)) {
            let found = if is_listed { &mut versions } else { &mut unlisted };
            if let Some(current) = current.as_ref().filter(|current| current.digest() == digest) {
                found.push(current.clone());
                continue;
            }
            let path = layout::version(digest);
            match site.read(&path, context)? {
                Some(bytes) if Digest::of(&bytes) == digest => {
                    found.push(open(site.name(&path), &bytes, context)?);
                }
                bytes => lost(is_listed, bytes.as_deref(), digest)?,
            }
        }
        unlisted.sort_by(|a, b| compare_versions(a.agent_version(), b.agent_version()));
        versions.extend(unlisted);
        let is_listed = current.as_ref().is_some_and(|current| listed.contains(&current.digest()));
        Ok(Self { current, versions, is_listed })
    }

    pub(crate) fn len(&self) -> usize {
        self.versions.len()
    }

    /// Whether the site's list vouches that nothing was overlooked.
    pub(crate) fn is_listed(&self) -> bool {
        self.is_listed
    }

    /// The current version, or else the last one that a killed build left.
    pub(crate) fn latest(&self) -> Option<&Conforming> {
        self.current.as_ref().or(self.versions.last())
    }

    /// Refuses unless every version has the subject of `new`, and that subject's signature.
    pub(crate) fn verify(&self, new: &Bound, allow_unsigned: bool) -> Outcome<()> {
        for version in &self.versions {
            let (version, id) = (Bound::try_from(version.clone())?, &new.subject().id);
            if version.subject().id != *id {
                let message = format!("this is the history of another agent than {id}");
                let finding = Finding::new(
                    &SUBJECT_MISMATCH,
                    version.document().place("/subject/id"),
                    message,
                );
                return Err(version.report_with(vec![finding]).into());
            }
            if !(allow_unsigned && version.signature() == SignatureState::Unsigned) {
                Verified::try_from(version).map_err(|mut report| {
                    report.findings.retain(Finding::is_decisive);
                    for finding in &mut report.findings {
                        finding.help =
                            "if you published it unsigned, pass `--allow-unsigned`".into();
                    }
                    report
                })?;
            }
        }
        Ok(())
    }

    /// A published Descriptor with the `agent_version` of `new`. Each was held to the first, and can only
    /// have lowered its ceilings, so one that `new` may follow stands for the first.
    pub(crate) fn first_of_version(&self, new: &Conforming) -> Option<&Conforming> {
        let same = self.versions.iter().filter(|old| old.agent_version() == new.agent_version());
        same.min_by_key(|old| Succession::new().check_with_history(new, Some(old), new).len())
    }

    /// The path and content of each version once `new` is added, and the text of their list.
    pub(crate) fn files_with(&self, new: &Bound) -> (Vec<(String, Vec<u8>)>, String) {
        let id = &new.subject().id;
        // Another agent's files stay where they are, but `--previous` would refuse a list that has them.
        let is_ours = |old: &&Conforming| {
            old.descriptor().subject.get().is_none_or(|subject| subject.id == *id)
        };
        let is_known = self.versions.iter().any(|old| old.digest() == new.digest());
        let all = self.versions.iter().filter(is_ours).chain((!is_known).then_some(&**new));
        let files = all.clone().map(|one| (layout::version(one.digest()), one.bytes().into()));
        (files.collect(), list::write(id, all))
    }
}

fn open(name: String, bytes: &[u8], context: &Context) -> Outcome<Conforming> {
    let input = context.remember(name, bytes);
    let checked = Conforming::accepted_earlier(bytes);
    Ok(checked.map_err(|report| report.with_path(&input.name))?.named(&input.name))
}
