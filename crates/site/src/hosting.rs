//! The files that tell a static host how to serve the site. A person's own are never replaced.

use std::path::Path;

use agent_descriptor_checker::json::Digest;
use agent_descriptor_projections::DocumentKind;

use crate::{error::Error, files::read_if_there, layout, note::Note};

const ANY_ORIGIN: &str = "Access-Control-Allow-Origin";
const JEKYLL_CONFIGURATIONS: [&str; 3] = ["_config.yml", "_config.yaml", "_config.toml"];

/// The path and text of each one to write into `out`, for a site that has the `derived` files.
pub(crate) fn files<'a>(
    out: &Path,
    derived: impl Iterator<Item = &'a str>,
    notes: &mut Vec<Note>,
) -> Result<Vec<(&'static str, Option<String>)>, Error> {
    let has = |name: &str| out.join(name).symlink_metadata().is_ok();
    let mut files = Vec::new();
    if !has(layout::NO_JEKYLL) {
        // The file would turn off the generator of the person's other pages.
        if JEKYLL_CONFIGURATIONS.into_iter().any(has) {
            notes.push(Note::JekyllSite);
        } else {
            files.push((layout::NO_JEKYLL, Some(String::new())));
        }
    }
    let present = read_if_there(&out.join(layout::HEADERS))?.unwrap_or_default();
    let present = String::from_utf8_lossy(&present);
    if !has(layout::HEADERS) || is_unedited(&present) {
        files.push((layout::HEADERS, Some(with_heading(&rules(derived)))));
    } else if !present.to_lowercase().contains(&ANY_ORIGIN.to_lowercase()) {
        notes.push(Note::OwnHeaders);
    }
    Ok(files)
}

/// One rule for each file, since Cloudflare joins the values of rules that overlap.
fn rules<'a>(derived: impl Iterator<Item = &'a str>) -> String {
    let rule = |path: &str| {
        // A build that got a cached list would drop the latest version.
        let is_read_by_builds =
            [layout::DESCRIPTOR, layout::VERSIONS, layout::LISTING].contains(&path);
        let cache = if is_read_by_builds { "  Cache-Control: no-cache\n" } else { "" };
        let kind = DocumentKind::projections().find(|kind| layout::path_of(*kind) == Some(path));
        let media_type = kind.unwrap_or(DocumentKind::Descriptor).media_type();
        format!("\n/{path}\n  Content-Type: {media_type}\n  {ANY_ORIGIN}: *\n{cache}")
    };
    let mut rules = rule(layout::DESCRIPTOR);
    rules.extend(derived.filter(|path| *path != layout::PAGE).map(rule));
    rules + &rule(&format!("{}/*", layout::HISTORY))
}

/// The heading has the digest of the rest, by which a later build knows that nobody has edited it.
fn with_heading(rules: &str) -> String {
    let digest = Digest::of(rules.as_bytes()).to_hex();
    format!(
        "# Written by agent-descriptor ({digest:.16}). Once you edit it, builds leave it alone.\n{rules}"
    )
}

fn is_unedited(text: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    text.split_once('\n').is_some_and(|(_, rules)| with_heading(rules) == text)
}
