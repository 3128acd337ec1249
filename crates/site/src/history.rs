//! Every version that a site has published.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Bound, Conforming, Finding, Latest, Pins, Report, Succession, Wanted, compare_versions,
    json::Digest,
};

use crate::{
    error::Error,
    layout, list,
    note::Note,
    source::{Reader, Site},
};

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
    /// Reads a site whose every version must be there, intact, and as `wanted`.
    pub(crate) fn of_previous(
        site: &Site,
        wanted: &Wanted,
        reader: &Reader<'_>,
    ) -> Result<Self, Error> {
        Self::read(site, &Self::default(), wanted, reader, |_, bytes, digest| {
            let file = site.name(&layout::version(digest));
            let Some(bytes) = bytes else {
                return Err(Error::VersionMissing { file, list: site.name(layout::VERSIONS) });
            };
            Err(Report::from(Pins::new(Some(digest), None).check(bytes)).with_path(&file).into())
        })
    }

    /// Reads the folder that is being built, and adds `previous`, which also mends what the folder has lost.
    pub(crate) fn of_output(
        site: &Site,
        previous: &Self,
        reader: &Reader<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        // The folder is the operator's own. Succession refuses another key, and names both.
        let wanted = Wanted::default().allow_unsigned(true);
        Self::read(site, previous, &wanted, reader, |is_listed, bytes, digest| {
            let (file, is_altered) = (site.name(&layout::version(digest)), bytes.is_some());
            if is_listed {
                return Err(Error::VersionLost {
                    file,
                    list: site.name(layout::VERSIONS),
                    is_altered,
                });
            }
            notes.push(Note::NotHistory { file, is_altered });
            Ok(())
        })
    }

    /// `lost` decides about a version that is missing or altered. It is told whether the site lists it.
    fn read(
        site: &Site,
        known: &Self,
        wanted: &Wanted,
        reader: &Reader<'_>,
        mut lost: impl FnMut(bool, Option<&[u8]>, Digest) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let open = |path: &str, bytes: &[u8]| reader.open(&site.name(path), bytes, wanted);
        // A build writes the current version last, so whatever is read after it is at least as new.
        let current = reader.read(site, layout::DESCRIPTOR)?;
        let current = current.map(|bytes| open(layout::DESCRIPTOR, &bytes)).transpose()?;
        let listed = reader.read(site, layout::VERSIONS)?.map(|bytes| list::read(&bytes));
        let listed = listed
            .transpose()
            .map_err(|reason| Error::ListInvalid { list: site.name(layout::VERSIONS), reason })?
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
            match reader.read(site, &path)? {
                Some(bytes) if Digest::of(&bytes) == digest => found.push(open(&path, &bytes)?),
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

    /// The refusal of `new`, if it is earlier than the current version.
    pub(crate) fn rollback_by(&self, new: &Conforming) -> Vec<Finding> {
        let Some(current) = &self.current else { return Vec::new() };
        let mut latest = Latest::new(current, self.versions.iter().map(Conforming::digest));
        latest.advance(new).err().map(|report| report.findings).unwrap_or_default()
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
        // Another agent's files stay where they are, but the next build would refuse a list that has them.
        let is_ours = |old: &&Conforming| {
            old.descriptor().subject.get().is_some_and(|subject| subject.id == *id)
        };
        let is_known = self.versions.iter().any(|old| old.digest() == new.digest());
        let all = self.versions.iter().filter(is_ours).chain((!is_known).then_some(&**new));
        let files = all.clone().map(|one| (layout::version(one.digest()), one.bytes().into()));
        (files.collect(), list::write(id, all))
    }
}
