//! The file in which a site lists its versions, since a static host cannot list a folder.

use agent_descriptor_checker::{
    Conforming,
    json::{self, Digest, Node, Object},
};

const FORMAT: &str = "agent-descriptor-versions-v1";

pub(crate) fn write<'a>(subject: &str, versions: impl Iterator<Item = &'a Conforming>) -> String {
    let entry = |version: &'a Conforming| {
        let digest = version.digest().to_string();
        Node::from(
            Object::new().with("digest", digest).with("agent_version", version.agent_version()),
        )
    };
    let list = Object::new()
        .with("format", FORMAT)
        .with("subject", subject)
        .with("versions", versions.map(entry).collect::<Vec<_>>());
    Node::from(list).to_pretty()
}

/// Only the digests are read. The list is not signed, so all else is taken from the versions themselves.
pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Digest>, String> {
    let root = json::parse_with_limit(bytes, usize::MAX).map_err(|error| error.to_string())?;
    if root.text("format") != Some(FORMAT) {
        return Err(format!("its `format` is not `{FORMAT}`"));
    }
    let versions = root.get("versions").and_then(Node::as_array).ok_or("it has no `versions`")?;
    let digest = |(index, entry): (usize, &Node<'_>)| {
        let digest = entry.text("digest").and_then(|digest| digest.parse().ok());
        digest.ok_or_else(|| format!("/versions/{index} has no valid `digest`"))
    };
    versions.iter().enumerate().map(digest).collect()
}
