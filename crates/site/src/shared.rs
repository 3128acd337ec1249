//! One catalog for the agents that share a site.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use agent_descriptor_checker::json::Digest;
use agent_descriptor_client::{Policy, Url};
use agent_descriptor_projections::__private::Catalog;

use crate::{
    changes::Changes,
    discovery::{catalog_paths, merged},
    error::Error,
    layout,
    lock::Lock,
    note::Note,
    release::Observer,
    source::{Reader, Site},
};

/// An agent whose folder has been built.
struct Member<'a> {
    out: &'a Path,
    /// Its own entries.
    catalog: Catalog,
    identifier: String,
    descriptor_url: Url,
}

/// Lists all the agents that share an origin in one catalog, in the folder that is served nearest to its root.
///
/// `outs` are the agents' built folders. The catalog goes into one of them, or into the folder that holds them as
/// their URLs do: `site`, for `site/a` at `/a/` and `site/b` at `/b/`. That folder is never above `project`.
pub fn share_catalogs(
    outs: &[&Path],
    project: &Path,
    policy: &Policy,
    observer: &dyn Observer,
) -> Result<Vec<Note>, Error> {
    let (reader, mut notes) = (Reader::new(policy, observer), Vec::new());
    let mut sites = BTreeMap::<_, Vec<_>>::new();
    for member in outs.iter().filter_map(|out| Member::read(out, &reader)) {
        sites.entry(member.descriptor_url.origin().ascii_serialization()).or_default().push(member);
    }
    for mut members in sites.into_values() {
        // Folders for one address are alternatives, and never served together.
        let mut urls = HashSet::new();
        members.retain(|member| urls.insert(member.descriptor_url.clone()));
        if members.len() < 2 {
            continue;
        }
        let (folder, path) = home(&members, project);
        let is_at_the_root = path.is_empty();
        members.sort_by_key(|member| member.out != folder);
        let mut identifiers = HashSet::new();
        for twin in members.extract_if(.., |member| !identifiers.insert(member.identifier.clone()))
        {
            notes.push(Note::NameTaken { folder: twin.out.into(), identifier: twin.identifier });
        }

        let lock = Lock::take(&folder, policy.timeout, observer, &mut notes)?;
        let site = Site::Folder(folder.clone());
        let earlier: Vec<_> =
            catalog_paths().map(|path| reader.catalog(&site, path)).collect::<Result<_, _>>()?;
        let update = |catalog: &mut Catalog| {
            for member in &members {
                catalog.update(&member.catalog, &|digest| has_version(member.out, digest));
            }
        };
        let mut changes = Changes::under(&lock);
        for (path, catalog) in merged(&earlier, update) {
            changes.set(path, Some(catalog.to_json().into_bytes()));
        }
        changes.commit()?;
        notes.push(Note::SharedCatalog { agents: members.len(), folder, is_at_the_root });
    }
    Ok(notes)
}

fn has_version(out: &Path, digest: Digest) -> bool {
    out.join(layout::version(digest)).is_file()
}

impl<'a> Member<'a> {
    /// `None` for a folder with no entries of its own. Its own build has said what is wrong with it.
    fn read(out: &'a Path, reader: &Reader<'_>) -> Option<Self> {
        let all = reader.catalog(&Site::Folder(out.into()), catalog_paths().next()?).ok()??;
        let catalog = all.of_agent(&|digest| has_version(out, digest));
        let (identifier, url) = catalog.descriptor()?;
        let (identifier, descriptor_url) = (identifier.to_owned(), url.parse().ok()?);
        Some(Self { out, catalog, identifier, descriptor_url })
    }

    /// Its folder with the path at which that is served, then each folder above for as long as the two agree.
    fn folders(&self, project: &Path) -> Vec<(PathBuf, &str)> {
        let whole = self.descriptor_url.path();
        let path =
            whole.rsplit_once("/.well-known/").or(whole.rsplit_once('/')).unwrap_or_default().0;
        let is_the_project = |folder: &Path| {
            let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
            real(folder) == real(project)
        };
        let up = |(folder, path): &(PathBuf, &'_ str)| {
            let (above, name) = path.rsplit_once('/')?;
            let agrees = folder.file_name()? == name && !is_the_project(folder);
            Some((folder.parent().filter(|_| agrees)?.to_owned(), &whole[..above.len()]))
        };
        std::iter::successors(Some((self.out.to_owned(), path)), up).collect()
    }
}

/// A folder that is no agent's own counts only if it is above them all.
fn home<'m>(members: &'m [Member<'_>], project: &Path) -> (PathBuf, &'m str) {
    let each: Vec<_> = members.iter().map(|member| member.folders(project)).collect();
    let is_common = |place: &&(PathBuf, &str)| each.iter().all(|folders| folders.contains(place));
    let own = each.iter().filter_map(|folders| folders.first());
    let places = own.chain(each.iter().take(1).flatten().filter(is_common));
    places.min_by_key(|(_, path)| path.matches('/').count()).cloned().unwrap_or_default()
}
