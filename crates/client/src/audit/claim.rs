//! The protocols that a manifest claims.

use agent_descriptor_checker::json::Node;
use agent_descriptor_projections::__private::{Manifest, Protocol};

/// The most protocols, interfaces and evidence pointers that are followed, each. With the time limit on
/// a request, it bounds an audit.
pub(super) const MOST: usize = 8;

/// One entry of the manifest's `protocols`.
pub(super) struct Claim<'m> {
    /// Its pointer.
    pub(super) at: String,
    pub(super) protocol: &'m Protocol,
    pub(super) node: &'m Node<'m>,
}

impl<'m> Claim<'m> {
    /// The first entries for one protocol.
    pub(super) fn all(manifest: &'m Manifest, root: &'m Node<'m>, name: &str) -> Vec<Self> {
        let named = manifest.protocols.indexed();
        let named = named.filter(|(_, protocol)| protocol.name.eq_ignore_ascii_case(name));
        let claim = |(index, protocol)| {
            let node = root.items("protocols").get(index)?;
            Some(Self { at: format!("/protocols/{index}"), protocol, node })
        };
        named.take(MOST).filter_map(claim).collect()
    }

    /// Whether `none` is among its schemes. The typed view leaves that out.
    pub(super) fn names_none(&self) -> bool {
        let name =
            |entry: &'m Node<'m>| entry.as_str().or(entry.text("scheme")).or(entry.text("type"));
        self.node.items("authentication").iter().any(|entry| name(entry) == Some("none"))
    }
}
