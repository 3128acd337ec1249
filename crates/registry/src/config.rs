use std::{
    collections::{HashMap, HashSet},
    fmt,
    path::PathBuf,
    time::Duration,
};

use agent_descriptor_checker::{
    Edition,
    json::{DEFAULT_MAX_BYTES, Digest},
    signing::PublicKey,
};
use ipnet::IpNet;
use subtle::ConstantTimeEq;
use url::Url;

use crate::index::Model;

/// How a registry is run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// Where clients reach the registry. Each write's proof names this URL's origin. Without it, the
    /// listen address is used; it is never taken from a request.
    pub public_url: Option<Url>,
    /// The only subjects that may write. `None` allows any.
    pub allowed_subjects: Option<HashSet<PublicKey>>,
    /// The platforms that may write for the agents that they host.
    pub tokens: Vec<PlatformToken>,
    /// The subject whose Descriptor each host name, in lower case, serves at the well-known path.
    pub hosts: HashMap<String, PublicKey>,
    /// The edition that a new version must conform to, and succeed the old one by.
    pub edition: Edition,
    /// Whether a subject that keeps its key may change its handle.
    pub allow_handle_change: bool,
    /// The header to which each proxy adds the address that it saw, such as `X-Forwarded-For`.
    pub client_header: Option<String>,
    /// The proxies whose entries in that header are believed. The client is the last entry that is none
    /// of these. If there are none, one proxy is believed: the peer, if its address is private.
    pub trusted_proxies: Vec<IpNet>,
    /// The folder for the directory's index. Without it, that is beside an SQLite store, and otherwise in
    /// memory, where it is built again at each start.
    pub index: Option<PathBuf>,
    /// Whether to build the index again, even if the folder has a sound one.
    pub reindex: bool,
    /// Whether to keep no index in a folder, and to index only when a search asks. That search waits.
    pub no_index: bool,
    /// The model by which a search also goes by meaning. All replicas need the same.
    pub model: Option<Model>,
    /// The limits.
    pub limits: Limits,
}

/// What keeps one client from taking the registry from the others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The largest Descriptor.
    pub max_bytes: usize,
    /// How long a request's headers may take to arrive.
    pub header_timeout: Duration,
    /// How long the rest of a request may take, up to the start of its answer.
    pub request_timeout: Duration,
    /// The most requests a second from one address, or one IPv6 /64.
    pub rate: u32,
    /// Whether the rate and a client's shares apply on loopback too, where a proxy speaks for many clients.
    pub limit_loopback: bool,
    /// The longest history of one subject.
    pub max_versions: u64,
    /// The most bytes of Descriptors over all histories. Each version counts once.
    pub max_store_bytes: u64,
    /// The most open event streams.
    pub max_subscribers: usize,
    /// The most bytes of Descriptors in one subject's history. Each version counts once.
    pub max_subject_bytes: u64,
    /// The largest AgentDoc, as JSON or as a page.
    pub max_page_bytes: usize,
    /// How many large documents are checked or rendered at once. Small ones have four times as many.
    pub workers: usize,
    /// How many large documents may wait for a worker. Small ones have four times as many places.
    pub max_queue: usize,
    /// How long work may wait for a worker.
    pub queue_timeout: Duration,
    /// The most bytes of requests' bodies in memory.
    pub max_upload_bytes: usize,
    /// The most bytes of answers in memory, whether they are cached or being sent.
    pub max_answer_bytes: usize,
    /// The most open connections. The process's limit on open files may lower it.
    pub max_connections: usize,
    /// How long a client may take to receive an answer, once it has fallen behind.
    pub send_timeout: Duration,
    /// How long to wait for a connection to the store, or for a lock there. Its other time limits are in
    /// proportion.
    pub store_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_bytes: DEFAULT_MAX_BYTES,
            header_timeout: Duration::from_secs(10),
            request_timeout: Duration::from_secs(30),
            rate: 100,
            limit_loopback: false,
            max_versions: 10_000,
            max_store_bytes: 10 << 30,
            max_subscribers: 256,
            max_subject_bytes: 100 << 20,
            max_page_bytes: 4 << 20,
            workers: 1,
            max_queue: 64,
            queue_timeout: Duration::from_secs(5),
            max_upload_bytes: 32 << 20,
            max_answer_bytes: 64 << 20,
            max_connections: 4096,
            send_timeout: Duration::from_secs(30),
            store_timeout: crate::store::DEFAULT_TIMEOUT,
        }
    }
}

/// A hosting platform's bearer token, and the subjects that it may write for. Only its hash is kept.
#[derive(Clone)]
pub struct PlatformToken {
    hash: String,
    subjects: HashSet<PublicKey>,
}

impl PlatformToken {
    /// A token that writes for these subjects alone.
    pub fn new(token: &str, subjects: impl IntoIterator<Item = PublicKey>) -> Self {
        Self {
            hash: Digest::of(token.as_bytes()).to_hex(),
            subjects: subjects.into_iter().collect(),
        }
    }

    pub(crate) fn writes_for(&self, token: &str, subject: &PublicKey) -> bool {
        let matches = Digest::of(token.as_bytes()).to_hex().as_bytes().ct_eq(self.hash.as_bytes());
        bool::from(matches) & self.subjects.contains(subject)
    }
}

impl fmt::Debug for PlatformToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlatformToken").field("subjects", &self.subjects).finish_non_exhaustive()
    }
}
