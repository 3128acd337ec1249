//! Makes a capability manifest's version and time follow its content.

use agent_descriptor_checker::{
    Finding, Place, compare_versions,
    json::{self, Node},
};
use agent_descriptor_diagnostics::{declare_rules, quoted};
use agent_descriptor_projections::DocumentKind;

use crate::layout;

declare_rules! {
    /// The capability manifest has changed, and its `manifestVersion` has not risen.
    ///
    /// A peer that compares versions keeps its old copy. `build` counts the version up by itself, unless the
    /// deployment file states one.
    ///
    /// Example: a new endpoint in a deployment file that keeps its `manifest.version`.
    ///
    /// Use instead: a higher `manifest.version`, or none.
    VERSION_STALE("manifest-version-stale", "agent-descriptor", Warning, Decides::Never)
        => "state a higher `manifest.version` in the deployment file, or none";
}

const VERSION: &str = "manifestVersion";
const UPDATED: &str = "updatedAt";

/// The text to publish for the manifest `new`, after the `earlier` ones. Of those, the last with the highest
/// version counts. A version that the deployment file states is never changed.
pub(crate) fn follow(new: &str, earlier: &[Vec<u8>], is_stated: bool) -> (String, Option<Finding>) {
    let read = |bytes| json::parse_with_limit(bytes, usize::MAX).ok();
    let earlier = earlier
        .iter()
        .filter_map(|bytes| read(bytes).filter(|root| !version(root).is_empty()))
        .max_by(|a, b| compare_versions(version(a), version(b)));
    let (Some(old), Some(mut root)) = (earlier, read(new.as_bytes())) else {
        return (new.into(), None);
    };
    let (was, is_changed) = (version(&old), content(&old) != content(&root));
    let is = match (is_stated, is_changed) {
        (true, _) => version(&root).to_owned(),
        (false, true) => next(was).unwrap_or_else(|| was.to_owned()),
        (false, false) => was.to_owned(),
    };
    let warning = (is_changed && compare_versions(&is, was).is_le()).then(|| {
        let (is, was) = (quoted(&is), quoted(was));
        let message = format!("the manifest has changed, and its version {is} is not above {was}");
        Finding::new(&VERSION_STALE, Place::whole(layout::path_of(DocumentKind::Manifest)), message)
    });
    if let Some(object) = root.as_object_mut() {
        if let Some(time) = old.text(UPDATED).filter(|_| !is_changed && is == was) {
            object.insert(UPDATED, time.to_owned());
        }
        object.insert(VERSION, is);
    }
    (root.to_pretty(), warning)
}

fn version<'a>(manifest: &'a Node<'_>) -> &'a str {
    manifest.text(VERSION).unwrap_or_default()
}

fn content(manifest: &Node<'_>) -> String {
    let mut manifest = manifest.clone();
    if let Some(object) = manifest.as_object_mut() {
        object.remove(VERSION);
        object.remove(UPDATED);
    }
    manifest.to_canonical()
}

/// The version with one added to the number that it ends in.
fn next(version: &str) -> Option<String> {
    let stem = version.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number: u64 = version.strip_prefix(stem)?.parse().ok()?;
    Some(format!("{stem}{}", number.checked_add(1)?))
}
