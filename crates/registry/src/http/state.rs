//! What every request shares.

use std::io;

use agent_descriptor_checker::json::Digest;
use axum::body::Bytes;
use tokio::time::Instant;

use super::{
    bars::TakenDown,
    client::Rates,
    feed::Feed,
    health::Health,
    index_state::IndexState,
    limit,
    memory::Budget,
    metrics::Metrics,
    page_cache::Pages,
    problem::Problem,
    queue::{LIGHT_BYTES, Queues},
    shares::Shares,
    uploads::Uploads,
    versions::Versions,
};
use crate::{
    config::Config,
    store::{Found, Store},
};

pub(super) struct Registry {
    pub(super) store: Store,
    pub(super) config: Config,
    /// The origin that a write's proof must name.
    pub(super) origin: String,
    pub(super) versions: Versions,
    pub(super) taken_down: TakenDown,
    pub(super) pages: Pages,
    pub(super) queues: Queues,
    pub(super) uploads: Uploads,
    pub(super) answers: Budget,
    /// What each client has not yet received of its answers.
    pub(super) unsent: Shares,
    pub(super) rates: Rates,
    pub(super) feed: Feed,
    pub(super) index: IndexState,
    pub(super) health: Health,
    pub(super) metrics: Metrics,
}

impl Registry {
    pub(super) fn new(mut store: Store, config: Config, origin: String) -> io::Result<Self> {
        let limits = &config.limits;
        store.set_timeout(limits.store_timeout);
        // The two caches may fill half of the memory for answers.
        let cache_bytes = limits.max_answer_bytes / 4;
        Ok(Self {
            store,
            origin,
            versions: Versions::new(cache_bytes),
            taken_down: TakenDown::default(),
            pages: Pages::new(cache_bytes)?,
            queues: Queues::start(limits)?,
            uploads: Uploads::new(limits.max_upload_bytes),
            answers: Budget::new(limit::ANSWER_BYTES, limits.max_answer_bytes),
            unsent: Shares::of(limits.max_answer_bytes),
            rates: Rates::default(),
            feed: Feed::new(limits.max_subscribers),
            index: IndexState::default(),
            health: Health::default(),
            metrics: Metrics::default(),
            config,
        })
    }

    /// Where clients reach the registry, with no slash at its end.
    pub(super) fn base_url(&self) -> &str {
        let public_url = self.config.public_url.as_ref();
        public_url.map_or(&self.origin, |url| url.as_str().trim_end_matches('/'))
    }

    /// The bytes of a version, from memory or else from the store.
    pub(super) async fn version(&self, digest: Digest) -> Result<Option<Bytes>, Problem> {
        self.taken_down.refuse(digest)?;
        if let Some(bytes) = self.versions.get(digest) {
            return Ok(Some(bytes));
        }
        match self.store.bytes_up_to(LIGHT_BYTES, digest).await? {
            Found::Nothing => Ok(None),
            Found::Bytes(bytes) => self.remember(digest, bytes).map(Some),
            // Boxed, so that the many small reads do not carry its state.
            Found::TooLarge => Box::pin(self.large_version(digest)).await,
        }
    }

    async fn large_version(&self, digest: Digest) -> Result<Option<Bytes>, Problem> {
        let _turn = self.queues.large_reads.turn(Instant::now()).await?;
        // Another reader may have loaded it meanwhile.
        if let Some(bytes) = self.versions.get(digest) {
            return Ok(Some(bytes));
        }
        self.store.bytes(digest).await?.map(|bytes| self.remember(digest, bytes)).transpose()
    }

    fn remember(&self, digest: Digest, bytes: Vec<u8>) -> Result<Bytes, Problem> {
        let bytes = self.answers.keep(bytes)?;
        self.versions.insert(digest, bytes.clone());
        Ok(bytes)
    }
}
