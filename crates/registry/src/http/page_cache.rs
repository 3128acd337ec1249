//! The AgentDocs that are kept in memory, each for a minute.

use std::{io, time::Duration};

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use axum::body::Bytes;
use quick_cache::{
    DefaultHashBuilder, OptionsBuilder, Weighter,
    sync::{Cache, DefaultLifecycle},
};
use tokio::time::Instant;

use super::problem::Problem;

/// A page says when it was assembled, and what had expired by then.
const FRESH_FOR: Duration = Duration::from_mins(1);

const EXPECTED_PAGES: usize = 1024;

/// What a refusal is taken to weigh in the cache. Its findings come to no more.
const REFUSAL_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Format {
    Json,
    Html {
        sharing: Sharing,
        /// The digest of the listing that is shown, and whether its agent has retired.
        listing: Option<(Digest, bool)>,
    },
}

/// Whether another subject claims an agent's handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sharing {
    Alone,
    With(PublicKey),
    /// The index cannot tell yet.
    Unknown,
}

#[derive(Clone)]
struct Rendered {
    /// A refusal is kept too, since it took as much work.
    page: Result<Bytes, Problem>,
    at: Instant,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<(Digest, Format), Rendered> for ByLength {
    fn weight(&self, _: &(Digest, Format), rendered: &Rendered) -> u64 {
        rendered.page.as_ref().map_or(REFUSAL_BYTES, Bytes::len) as u64
    }
}

pub(super) struct Pages(Cache<(Digest, Format), Rendered, ByLength>);

impl Pages {
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        // One shard, since a page must fit in its shard.
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(EXPECTED_PAGES)
            .weight_capacity(bytes as u64)
            .build()
            .map_err(io::Error::other)?;
        let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
        Ok(Self(Cache::with_options(options, ByLength, hasher, lifecycle)))
    }

    /// While one reader has the page rendered, the others wait. If that one leaves or is shed, the next takes
    /// over. `render` gives the page or its refusal, and fails if it could not do the work.
    pub(super) async fn get_or_render(
        &self,
        key: (Digest, Format),
        render: impl Future<Output = Result<Result<Bytes, Problem>, Problem>>,
    ) -> Result<Bytes, Problem> {
        self.0.remove_if(&key, |rendered| rendered.at.elapsed() > FRESH_FOR);
        let render = async { render.await.map(|page| Rendered { page, at: Instant::now() }) };
        self.0.get_or_insert_async(&key, render).await?.page
    }
}
