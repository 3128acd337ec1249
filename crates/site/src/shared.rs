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
    discovery::{catalog_paths, merged, without_agent},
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
///
/// An agent that its own folder no longer lists, such as a retired or revoked one, leaves the shared catalog too.
pub fn share_catalogs(
    outs: &[&Path],
    project: &Path,
    policy: &Policy,
    observer: &dyn Observer,
) -> Result<Vec<Note>, Error> {
    let (reader, mut notes) = (Reader::new(policy, observer), Vec::new());
    let listed: Vec<_> = outs.iter().filter_map(|out| Member::read(out, &reader)).collect();
    let is_gone = |out: &&Path| {
        listed.iter().all(|member| member.out != *out)
            && catalog_paths().all(|path| reader.catalog(&Site::Folder(out.into()), path).is_ok())
    };
    let gone: Vec<_> = outs.iter().copied().filter(is_gone).collect();
    // Two folders may have one Descriptor, and only one of them a catalog.
    let has_left = |digest| {
        gone.iter().any(|out| has_version(out, digest))
            && !listed.iter().any(|member| has_version(member.out, digest))
    };
    let above = gone.iter().flat_map(|out| out.ancestors()).filter(|it| is_inside(it, project));
    for folder in outs.iter().copied().chain(above) {
        let changed = || without_agent(&Site::Folder(folder.into()), &has_left, &reader);
        if gone.is_empty() || changed().is_empty() {
            continue;
        }
        let lock = Lock::take(folder, policy.timeout, observer, &mut notes)?;
        let mut changes = Changes::under(&lock);
        for (path, bytes) in changed() {
            changes.set(path, Some(bytes));
        }
        changes.commit()?;
        notes.push(Note::Withdrawn { folder: folder.into() });
    }

    let mut sites = BTreeMap::<_, Vec<_>>::new();
    for member in listed {
        sites.entry(member.descriptor_url.origin().ascii_serialization()).or_default().push(member);
    }
    for mut members in sites.into_values() {
        // Folders for one address are alternatives, and never served together.
        let mut urls = HashSet::new();
        members.retain(|member| urls.insert(member.descriptor_url.clone()));
        let place = match &members[..] {
            [last] => last.listed_above(project, &reader),
            _ => Some(home(&members, project)),
        };
        let Some((folder, path)) = place else { continue };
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

fn real(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).canonicalize().ok()
}

fn is_inside(folder: &Path, project: &Path) -> bool {
    real(folder).zip(real(project)).is_some_and(|(folder, project)| folder.starts_with(project))
}

pub(crate) fn has_version(out: &Path, digest: Digest) -> bool {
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

    /// The folder above its own whose catalog lists it. That one must be kept true after the others have left.
    fn listed_above(&self, project: &Path, reader: &Reader<'_>) -> Option<(PathBuf, &str)> {
        self.folders(project).into_iter().skip(1).rev().find(|(folder, _)| {
            let read = |path| reader.catalog(&Site::Folder(folder.clone()), path).ok()?;
            let is_a_version = |digest| has_version(self.out, digest);
            catalog_paths().filter_map(read).any(|it| !it.of_agent(&is_a_version).is_empty())
        })
    }

    /// Its folder with the path at which that is served, then each folder above for as long as the two agree.
    fn folders(&self, project: &Path) -> Vec<(PathBuf, &str)> {
        let whole = self.descriptor_url.path();
        let path =
            whole.rsplit_once("/.well-known/").or(whole.rsplit_once('/')).unwrap_or_default().0;
        let is_the_project = |folder: &Path| real(folder) == real(project);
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
