//! What a server says of itself when a session opens.

use agent_descriptor_checker::json::{Member, Node, Object};

use crate::reply::Reply;

/// The result of `server/discover` or of `initialize`.
#[derive(Debug)]
pub(crate) struct Server {
    result: Node<'static>,
    /// Whether it came from `server/discover`.
    pub(crate) is_stateless: bool,
}

impl Server {
    /// `None` unless the reply is a result that states a revision.
    pub(super) fn of(reply: &Reply, is_stateless: bool) -> Option<Self> {
        let result = reply.json().get("result")?.clone().into_owned();
        Some(Self { result, is_stateless }).filter(|server| !server.revisions().is_empty())
    }

    /// All that discovery lists, or the one that the handshake settled on.
    pub(crate) fn revisions(&self) -> Vec<&str> {
        if self.is_stateless {
            self.result.items("supportedVersions").iter().filter_map(Node::as_str).collect()
        } else {
            self.result.text("protocolVersion").into_iter().collect()
        }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.identity("name")
    }

    /// The version of the server's software.
    pub(crate) fn version(&self) -> Option<&str> {
        self.identity("version")
    }

    fn identity(&self, member: &str) -> Option<&str> {
        self.info()?.text(member).filter(|text| !text.is_empty())
    }

    /// Its name, its version and whatever else it says of itself.
    pub(crate) fn info(&self) -> Option<&Node<'static>> {
        let meta = self.result.get("_meta");
        let stamped = meta.and_then(|meta| meta.get("io.modelcontextprotocol/serverInfo"));
        stamped.or(self.result.get("serverInfo"))
    }

    /// One member of the result, such as `instructions`.
    pub(crate) fn member(&self, name: &str) -> Option<&Node<'static>> {
        self.result.get(name)
    }

    pub(crate) fn capability(&self, name: &str) -> Option<&Node<'static>> {
        self.result.get("capabilities")?.get(name)
    }

    pub(crate) fn extensions(&self) -> Vec<&str> {
        let extensions = self.capability("extensions").and_then(Node::as_object);
        extensions.into_iter().flat_map(Object::members).map(Member::name).collect()
    }
}
