//! Finds the Descriptors among the other files of a repository.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::json::{self, Node};
use agent_descriptor_projections::DocumentKind;
use anyhow::anyhow;

use super::folder::has_extension;
use crate::{git, input::read_limited};

/// Folders that hold nothing of the author's to mend. The last is a built site's history.
const SKIPPED: [&str; 3] = [".git", "node_modules", "v1/descriptors"];

/// Every Descriptor below `folder` that git would not ignore, and each place that could not be searched.
pub(crate) fn descriptors(folder: &Path, max_bytes: usize) -> Vec<anyhow::Result<PathBuf>> {
    // Inside a repository, a `.gitignore` above its root does not count.
    let is_in_a_repository =
        fs::canonicalize(folder).is_ok_and(|real| git::root_of(&real).is_some());
    let entries = ignore::WalkBuilder::new(folder)
        .hidden(false)
        .require_git(is_in_a_repository)
        .filter_entry(|entry| !SKIPPED.iter().any(|skipped| entry.path().ends_with(skipped)))
        .sort_by_file_name(Ord::cmp)
        .build();
    let found = entries.filter_map(|entry| {
        let path = match entry {
            Ok(entry) => entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned(),
            Err(error) => return Some(Err(anyhow!("cannot read {error}"))),
        };
        if !has_extension(&path, "json") || !path.is_file() {
            return None;
        }
        let bytes = read_limited(&path, max_bytes);
        bytes.map(|bytes| is_a_descriptor(&path, &bytes, max_bytes).then_some(path)).transpose()
    });
    found.collect()
}

fn is_a_descriptor(path: &Path, bytes: &[u8], max_bytes: usize) -> bool {
    match json::parse_with_limit(bytes, max_bytes) {
        Ok(root)
            if root.text("format").is_some_and(DocumentKind::is_the_format_of_a_descriptor) =>
        {
            true
        }
        Ok(root) => has_our_name(path) && !is_another_document(&root),
        Err(_) => has_our_name(path) || DocumentKind::states_the_format_of_a_descriptor(bytes),
    }
}

fn has_our_name(path: &Path) -> bool {
    DocumentKind::is_the_name_of_a_descriptor(&path.to_string_lossy())
}

/// Cards and other tools' files have our names too. A Descriptor with a wrong `format` still has
/// some member that only a Descriptor would.
fn is_another_document(root: &Node<'_>) -> bool {
    let is_like_ours =
        ["agent_version", "does", "offerings"].iter().any(|name| root.get(name).is_some())
            || root.text("format").is_some_and(|format| format.contains("descriptor"));
    let is_empty = root.as_object().is_some_and(|object| object.members().is_empty());
    DocumentKind::of(root).is_some_and(DocumentKind::is_projection) || !(is_like_ours || is_empty)
}
