//! A site's catalog, in which one agent's entries are replaced and all else is kept.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::{
    Options, Report,
    json::{Digest, Node, Object},
};
use agent_descriptor_diagnostics::Document;

pub use super::entry::MOST_NESTED_CATALOGS;
use super::{
    entry::{ROLES, parts},
    rules::entries_of,
};
use crate::discovery::leads::Target;

/// The members that a new version of an entry may lack, and that must then go from the old one.
const DERIVED: [&str; 5] = ["data", "version", "capabilities", "tags", "representativeQueries"];

/// A catalog that anyone may have written.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The members at the top. Its `entries` only keeps their place.
    top: Object<'static>,
    entries: Vec<Node<'static>>,
}

/// Says whether a digest is that of some version of the agent's Descriptor.
type IsAVersion<'a> = &'a dyn Fn(Digest) -> bool;

impl Catalog {
    /// Reads any file that has a list of entries. Findings refer to it by `name`.
    pub fn parse(name: &str, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let document = Document::parse(Some(name), bytes, options.max_bytes)?;
        let entries = entries_of(&document)?.iter().cloned().map(Node::into_owned).collect();
        let top = document.root().clone().into_owned().as_object().cloned().unwrap_or_default();
        Ok(Self { top, entries })
    }

    /// Whether it lists nothing.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// It as indented JSON.
    pub fn to_json(&self) -> String {
        Node::from(self.top.clone().with("entries", self.entries.clone())).to_pretty()
    }

    /// The identifier and the URL of the first Descriptor that it lists.
    pub fn descriptor(&self) -> Option<(&str, &str)> {
        let entry = self.entries.iter().find(|entry| is_a_descriptor(entry))?;
        entry.text("identifier").zip(entry.text("url"))
    }

    /// Adds the entries of `other` whose identifiers are new here, and its members that are. A further version
    /// is added only if `other` has all those that are here, so that an edited version is not brought back.
    pub fn complete_from(&mut self, other: &Self) {
        let (here, there) = (self.versions(), other.versions());
        let new = other.entries.iter().filter(|entry| {
            let (identifier, version) = key(entry);
            here.get(&identifier)
                .zip(there.get(&identifier))
                .is_none_or(|(here, there)| !here.contains(&version) && here.is_subset(there))
        });
        self.entries.extend(new.cloned());
        for member in other.top.members() {
            if self.top.get(member.name()).is_none() {
                self.top.insert(member.name().to_owned(), member.value().clone());
            }
        }
    }

    /// The versions that each identifier is listed with.
    fn versions(&self) -> HashMap<String, HashSet<Option<String>>> {
        let mut versions = HashMap::<_, HashSet<_>>::new();
        for (identifier, version) in self.entries.iter().map(key) {
            versions.entry(identifier).or_default().insert(version);
        }
        versions
    }

    /// Takes out the entries that were derived for one agent. Returns whether there were any.
    pub fn withdraw(&mut self, is_a_version: IsAVersion<'_>) -> bool {
        let (is_derived, before) = (self.derived_for(None, is_a_version), self.entries.len());
        self.entries.retain(|entry| !is_derived(entry));
        self.entries.len() < before
    }

    /// The same catalog with only the entries that were derived for one agent.
    #[must_use]
    pub fn of_agent(&self, is_a_version: IsAVersion<'_>) -> Self {
        let is_derived = self.derived_for(None, is_a_version);
        let entries = self.entries.iter().filter(|entry| is_derived(entry)).cloned().collect();
        Self { top: self.top.clone(), entries }
    }

    /// Puts the entries of `fresh` in the place of those that were derived for the same agent, even under an
    /// earlier name. A member that a person added to one of them stays.
    pub fn update(&mut self, fresh: &Self, is_a_version: IsAVersion<'_>) {
        let is_derived = self.derived_for(fresh.descriptor().map(|(_, url)| url), is_a_version);
        for role in ROLES {
            let has_the_role = |entry: &Node<'_>| parts(entry).is_some_and(|(_, its)| its == role);
            let mut new = fresh.entries.iter().find(|entry| has_the_role(entry));
            let rival = new;
            self.entries.retain_mut(|old| {
                let is_replaced = has_the_role(old) && is_derived(old)
                    || rival.is_some_and(|new| clash(old, new));
                !is_replaced || new.take().map(|new| renew(old, new)).is_some()
            });
            self.entries.extend(new.cloned());
        }
        // The host of a catalog that lists more is not one agent's to rename.
        let name = fresh.top.get("host").and_then(|host| host.get("displayName"));
        if let Some(name) = name.filter(|_| self.entries.len() == fresh.entries.len())
            && let Some(host) = self.top.get_mut("host").and_then(Node::as_object_mut)
        {
            host.insert("displayName", name.clone());
        }
        self.complete_from(&Self { top: fresh.top.clone(), entries: Vec::new() });
    }

    /// The test for an entry that was derived together with an entry for the agent's Descriptor.
    fn derived_for(
        &self,
        url: Option<&str>,
        is_a_version: IsAVersion<'_>,
    ) -> impl Fn(&Node<'_>) -> bool + use<> {
        let release = |entry: &Node<'_>| {
            let (stem, _) = parts(entry).filter(|_| entry.get("digest").is_some())?;
            Some((stem.to_owned(), entry.text("version").map(str::to_owned)))
        };
        let is_the_agents = |entry: &&Node<'_>| {
            let (at, digest) =
                (entry.text("url"), entry.text("digest").and_then(|it| it.parse().ok()));
            // A person may list an earlier version at its lasting address.
            let is_lasting = |digest: &Digest| at.is_some_and(|at| at.ends_with(&digest.to_hex()));
            is_a_descriptor(entry)
                && (url.is_some() && at == url
                    || digest.filter(|it| !is_lasting(it)).is_some_and(is_a_version))
        };
        let releases: HashSet<_> =
            self.entries.iter().filter(is_the_agents).filter_map(release).collect();
        move |entry| release(entry).is_some_and(|release| releases.contains(&release))
    }
}

fn key(entry: &Node<'_>) -> (String, Option<String>) {
    let identifier = entry.get("identifier").unwrap_or(entry).to_canonical();
    (identifier, entry.text("version").map(str::to_owned))
}

fn is_a_descriptor(entry: &Node<'_>) -> bool {
    parts(entry).is_some_and(|(_, role)| role.kind == Target::Descriptor)
}

/// Whether two entries stand for one document, and not for two versions of it.
fn clash(old: &Node<'_>, new: &Node<'_>) -> bool {
    let is_same = |member| old.get(member) == new.get(member);
    is_same("identifier") && (is_same("url") || is_same("version") || old.get("version").is_none())
}

fn renew(old: &mut Node<'static>, new: &Node<'static>) {
    let (Some(old), Some(new)) = (old.as_object_mut(), new.as_object()) else { return };
    for name in DERIVED.into_iter().filter(|name| new.get(name).is_none()) {
        old.remove(name);
    }
    for member in new.members() {
        old.insert(member.name().to_owned(), member.value().clone());
    }
}
