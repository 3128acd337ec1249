//! What one entry of a catalog is.

use agent_descriptor_checker::{json::Node, kinds::MediaType};
use agent_descriptor_diagnostics::Document;

use crate::{
    discovery::leads::{Content, Entry, Target},
    formats::server_card,
};

pub(super) const CATALOG_TYPE: &str = "application/ai-catalog+json";
pub(super) const PREFIX: &str = "urn:air:";

/// How many levels of catalogs are followed below the first.
pub const MOST_NESTED_CATALOGS: usize = 4;

/// One of the documents that we list for an agent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Role {
    pub(super) kind: Target,
    /// The last part of its identifier.
    pub(super) ending: &'static str,
    pub(super) media_type: &'static str,
}

pub(super) const ROLES: [Role; 3] = [
    Role { kind: Target::Descriptor, ending: "descriptor", media_type: "application/json" },
    Role { kind: Target::Card, ending: "a2a", media_type: "application/a2a-agent-card+json" },
    Role { kind: Target::ServerCard, ending: "mcp", media_type: server_card::MEDIA_TYPE },
];

/// The start of an identifier in our form, which an agent's entries share, and the role that it ends in.
pub(super) fn parts<'n>(entry: &'n Node<'_>) -> Option<(&'n str, Role)> {
    let (stem, ending) = entry.text("identifier")?.rsplit_once(':')?;
    let role = ROLES.into_iter().find(|role| role.ending == ending)?;
    (stem.strip_prefix(PREFIX)?.split(':').count() == 2).then_some((stem, role))
}

/// The kind of document that the entry says it leads to.
pub(super) fn kind_of(entry: &Node<'_>) -> Option<Target> {
    let stated = entry.text("type").or(entry.text("mediaType"))?.parse::<MediaType>().ok()?;
    match stated.essence() {
        CATALOG_TYPE => Some(Target::Catalog),
        // The type of a server card before it had its name.
        "application/mcp-server+json" => Some(Target::ServerCard),
        // Plain JSON may be anything.
        "application/json" => {
            parts(entry).map(|(_, role)| role.kind).filter(|kind| *kind == Target::Descriptor)
        }
        other => ROLES.iter().find(|role| role.media_type == other).map(|role| role.kind),
    }
}

pub(super) fn lead(index: usize, entry: &Node<'_>, document: &Document<'_>) -> Option<Entry> {
    let inline = || {
        let data = entry.get("data").or(entry.get("inline"))?;
        Some(Content::Inline(document.source(data.span()).into()))
    };
    let text = |name| entry.text(name).map(str::to_owned);
    Some(Entry {
        identifier: text("identifier").unwrap_or_else(|| format!("/entries/{index}")),
        name: text("displayName"),
        version: text("version"),
        kind: kind_of(entry)?,
        content: text("url").map(Content::At).or_else(inline)?,
        digest: text("digest"),
    })
}
