//! Follows a catalog to the documents that it lists. Every address in one is a stranger's choice.

use std::collections::{HashMap, HashSet, VecDeque};

use agent_descriptor_checker::{Finding, Place, compare_versions, json::Digest};
use agent_descriptor_diagnostics::{declare_rules, quoted};
use agent_descriptor_projections::__private::{
    Content, Entry, Leads, MOST_NESTED_CATALOGS, Target,
};
use url::Url;

use crate::{
    Error, Policy,
    discovery::Search,
    error::{POINTER_UNUSABLE, public_part},
    http::Chosen,
    reply::Transport,
    web_url,
};

/// The most nested catalogs that are read in all. With the time limit on a request, it bounds the search.
const MOST_CATALOGS: usize = 32;

declare_rules! {
    /// The document that a catalog's entry leads to does not have the entry's `digest`.
    ///
    /// One of the two was changed without the other, by its operator or by someone else.
    ///
    /// Example: a card that was edited after `build` wrote the catalog.
    ///
    /// Use instead: a site that is built again, and published whole.
    pub DIGEST_WRONG("catalog-digest", "AI Catalog", Error, Decides::Always)
        => "its operator should publish the catalog and the document together";

    /// A nested catalog was not read, so its entries are unknown.
    ///
    /// A search stops at a cycle, below four levels, after 32 nested catalogs, and at one that cannot be read.
    ///
    /// Example: two catalogs that list each other.
    ///
    /// Use instead: a catalog that lists its agents itself.
    pub(crate) NOT_FOLLOWED("catalog-not-followed", "AI Catalog", Note, Decides::Never)
        => "if the agent is listed there, start from that catalog";
}

/// A document in hand.
#[derive(Clone)]
pub(crate) struct Held {
    /// What findings call it.
    pub(crate) name: String,
    pub(crate) url: Option<Url>,
    pub(crate) bytes: Vec<u8>,
}

impl Held {
    pub(crate) fn at(url: Url, bytes: Vec<u8>) -> Self {
        Self { name: public_part(&url), url: Some(url), bytes }
    }

    pub(crate) fn leads(&self, policy: &Policy) -> Result<Option<Leads>, Error> {
        Ok(Leads::of(&self.name, &self.bytes, &policy.options)
            .map_err(|report| report.with_path(&self.name))?)
    }
}

/// An entry, and the catalog that has it.
pub(crate) struct Listed {
    pub(crate) entry: Entry,
    catalog: String,
    base: Option<Url>,
}

impl Listed {
    pub(crate) fn is_an_agent(&self) -> bool {
        matches!(self.entry.kind, Target::Card | Target::ServerCard)
    }

    pub(crate) fn url(&self) -> Option<Url> {
        let Content::At(text) = &self.entry.content else { return None };
        web_url(text).ok().or_else(|| self.base.as_ref()?.join(text).ok())
    }
}

/// What a catalog lists, with what its nested catalogs do.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) entries: Vec<Listed>,
    /// Why each nested catalog that was not read was left out.
    pub(crate) gaps: Vec<Error>,
}

impl Contents {
    pub(crate) fn notes(&self) -> impl Iterator<Item = Finding> {
        let note = |gap| format!("a nested catalog was not read: {gap}");
        self.gaps.iter().map(move |gap| Finding::new(&NOT_FOLLOWED, Place::whole(None), note(gap)))
    }
}

pub(crate) struct Trail<'a> {
    pub(crate) policy: &'a Policy,
    /// The address that the user named. Only its origin gets their headers.
    pub(crate) named: Option<&'a Url>,
}

impl Trail<'_> {
    pub(crate) fn chosen(&self, url: &Url) -> Chosen {
        let is_named = self.named.is_some_and(|named| named.origin() == url.origin());
        if is_named { Chosen::ByTheUser } else { Chosen::ByAStranger }
    }

    /// The document of an entry, if it has the entry's digest.
    pub(crate) fn open(
        &self,
        listed: &Listed,
        transport: &mut impl Transport,
    ) -> Result<Held, Error> {
        let Listed { entry, catalog, base } = listed;
        let identifier = quoted(&entry.identifier);
        if let Content::Inline(bytes) = &entry.content {
            let name = format!("{identifier} in {catalog} (inline)");
            return Ok(Held { name, url: base.clone(), bytes: bytes.clone() });
        }
        let refused = |rule, message| Error::refused(rule, Some(catalog), message);
        let url = listed.url().ok_or_else(|| {
            refused(
                &POINTER_UNUSABLE,
                format!("the `url` of {identifier} is not an http or https URL"),
            )
        })?;
        let found =
            Search::new(transport, self.chosen(&url), &[entry.kind.into()]).exactly(&url)?;
        let max_bytes = self.policy.options.max_bytes;
        if found.bytes.len() > max_bytes {
            return Err(Error::too_large(&url, "the document", max_bytes));
        }
        let actual = Digest::of(&found.bytes);
        // A digest by another algorithm cannot be compared.
        let stated =
            entry.digest.as_ref().filter(|it| it.starts_with("sha256:") || !it.contains(':'));
        if let Some(stated) = stated.filter(|it| it.to_ascii_lowercase().parse() != Ok(actual)) {
            let (stated, url) = (quoted(stated), public_part(&url));
            let message = format!("{identifier} has the digest {stated}, and {url} has {actual}");
            return Err(refused(&DIGEST_WRONG, message));
        }
        Ok(Held::at(url, found.bytes))
    }

    /// Reads the nested catalogs level by level, until one has the `wanted` identifier.
    pub(crate) fn list(
        &self,
        (catalog, entries): (&Held, Vec<Entry>),
        wanted: Option<&str>,
        transport: &mut impl Transport,
    ) -> Contents {
        let mut contents = Contents::default();
        let mut waiting = VecDeque::from([(catalog.clone(), entries, 0)]);
        let (mut visited, mut known): (HashSet<_>, _) =
            (catalog.url.iter().cloned().collect(), HashSet::new());
        let mut room = MOST_CATALOGS;
        while let Some((Held { name, url, .. }, entries, level)) = waiting.pop_front() {
            let all = newest(entries).map(|entry| Listed {
                entry,
                catalog: name.clone(),
                base: url.clone(),
            });
            let (nested, own): (Vec<_>, Vec<_>) =
                all.partition(|it| it.entry.kind == Target::Catalog);
            // The nearest catalog has the say on an identifier.
            contents
                .entries
                .extend(own.into_iter().filter(|it| known.insert(it.entry.identifier.clone())));
            if wanted.is_some_and(|wanted| known.contains(wanted)) {
                break;
            }
            for listed in nested {
                let stop = |reason: &str| Error::Missed {
                    url: quoted(&listed.entry.identifier),
                    reason: reason.into(),
                };
                let read = if listed.url().is_some_and(|url| !visited.insert(url)) {
                    Err(stop("it was read already, so the catalogs form a cycle or list it twice"))
                } else if level == MOST_NESTED_CATALOGS {
                    Err(stop("it is nested more than four levels deep"))
                } else if room == 0 {
                    contents.gaps.push(stop(&format!(
                        "there are more than {MOST_CATALOGS} nested catalogs"
                    )));
                    break;
                } else {
                    room -= 1;
                    self.open(&listed, transport).and_then(|held| {
                        match held.leads(self.policy)? {
                            Some(Leads::Entries(entries)) => Ok((held, entries, level + 1)),
                            _ => Err(stop("it is not a catalog")),
                        }
                    })
                };
                match read {
                    Ok(next) => waiting.push_back(next),
                    Err(gap) => contents.gaps.push(gap),
                }
            }
        }
        contents
    }
}

/// Of the entries that share an identifier, only the one with the highest version.
fn newest(entries: Vec<Entry>) -> impl Iterator<Item = Entry> {
    let (mut kept, mut positions) = (Vec::<Entry>::new(), HashMap::new());
    for entry in entries {
        let position = *positions.entry(entry.identifier.clone()).or_insert(kept.len());
        match kept.get_mut(position) {
            None => kept.push(entry),
            Some(other) => {
                let [new, old] =
                    [&entry, &*other].map(|it| it.version.as_deref().unwrap_or_default());
                if compare_versions(new, old).is_gt() {
                    *other = entry;
                }
            }
        }
    }
    kept.into_iter()
}
