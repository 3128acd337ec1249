//! Where a discovery file says that an agent is. Nothing here is fetched or run.

use agent_descriptor_model::__private::vocabulary;
use url::Url;

/// What a file offers in place of the agent's own description.
#[derive(Clone, Debug)]
pub enum Leads {
    /// The entries of a catalog that are of a kind which we read.
    Entries(Vec<Entry>),
    /// An MCP endpoint.
    Endpoint {
        /// Its address.
        url: Url,
        /// Whether it is said to speak only the older transport, `sse`.
        is_sse: bool,
    },
    /// An MCP server that must be installed.
    Package(Package),
}

vocabulary! {
    /// The kinds of document that an entry may lead to, among those that we read.
    pub enum Target {
        /// An Agent Descriptor.
        Descriptor = "descriptor",
        /// An A2A card.
        Card = "card",
        /// An MCP Server Card, or a `server.json` in its place.
        ServerCard = "server-card",
        /// Another catalog.
        Catalog = "catalog",
    }
}

/// One entry of a catalog.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its `identifier`, or else its place in the list.
    pub identifier: String,
    /// Its `displayName`.
    pub name: Option<String>,
    /// Its `version`.
    pub version: Option<String>,
    /// What its `type` says that it is.
    pub kind: Target,
    /// The document, or its address.
    pub content: Content,
    /// Its `digest`, as it is written.
    pub digest: Option<String>,
}

/// How an entry gives its document.
#[derive(Clone, Debug)]
pub enum Content {
    /// By `url`, as it is written.
    At(String),
    /// As `data`.
    Inline(Vec<u8>),
}

/// A package of a `server.json`. Every word in it is a stranger's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// The package's name in its registry.
    pub identifier: String,
    /// The command that would start it, if its registry has a usual one. A word in `<>` is yet to be filled in.
    pub command: Option<Vec<String>>,
    /// Whether it speaks over stdio. Otherwise it serves HTTP once it runs.
    pub is_stdio: bool,
    /// The environment variables that it requires.
    pub variables: Vec<String>,
}
