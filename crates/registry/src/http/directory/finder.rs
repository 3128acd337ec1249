//! One page of a search's results.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use agent_descriptor_caller::{Search, index};
use agent_descriptor_checker::{
    Conforming, SignatureState,
    json::Digest,
    model::{Offering, Scope},
    signing::PublicKey,
};
use agent_descriptor_projections::Reach;
use jiff::Timestamp;
use serde::Serialize;
use tokio::time::Instant;

use super::{
    indexer::{INDEX_WAIT, caught_up},
    stored::{Stored, examine},
};
use crate::{
    http::{
        bars::refuse_if_barred,
        problem::Problem,
        queue::{LIGHT_BYTES, Turn},
        state::Registry,
        statements::current_listing,
    },
    store::Conditions,
};

/// A page ends early, with a `next`, once it has looked at so many subjects, worked for so long, or
/// holds so much text.
const MAX_CANDIDATES: usize = 2000;
const MAX_TIME: Duration = Duration::from_secs(2);
const MAX_TEXT_BYTES: usize = 512 << 10;

/// How many candidates are read at a time.
const BATCH: u64 = 64;

/// What a result says. All but its first two members and its signature is the operator's own word.
#[derive(Serialize)]
pub(in crate::http) struct Hit {
    pub(in crate::http) subject: PublicKey,
    digest: String,
    pub(in crate::http) name: Option<String>,
    pub(in crate::http) handle: Option<String>,
    /// `None` while the index is behind.
    pub(in crate::http) handle_shared: Option<bool>,
    pub(in crate::http) does: String,
    pub(in crate::http) agent_version: String,
    pub(in crate::http) signature: SignatureState,
    pub(in crate::http) offerings: Vec<String>,
    /// Those of the offerings that are not task-specific.
    pub(in crate::http) scopes: BTreeMap<String, Scope>,
    #[serde(flatten)]
    pub(in crate::http) reach: Reach,
}

impl Hit {
    fn new(subject: PublicKey, conforming: &Conforming, offerings: &[&Offering]) -> Self {
        let descriptor = conforming.descriptor();
        let scopes = offerings.iter().map(|offering| (&offering.id, offering.effective_scope()));
        let open = scopes.filter(|(_, scope)| *scope != Scope::TaskSpecific);
        Self {
            subject,
            digest: conforming.digest().to_hex(),
            name: descriptor.name.get().cloned(),
            handle: index::handle(descriptor).map(String::from),
            handle_shared: None,
            does: conforming.does().into(),
            agent_version: conforming.agent_version().into(),
            signature: conforming.signature(),
            offerings: offerings.iter().map(|offering| offering.id.clone()).collect(),
            scopes: open.map(|(id, scope)| (id.clone(), scope)).collect(),
            reach: Reach::default(),
        }
    }

    fn text_bytes(&self) -> usize {
        let own = self.name.iter().chain(&self.handle).chain([&self.does, &self.agent_version]);
        own.chain(&self.offerings).chain(self.scopes.keys()).map(String::len).sum::<usize>()
            + serde_json::to_vec(&self.reach).map_or(0, |json| json.len())
    }
}

#[derive(Default)]
pub(in crate::http) struct Results {
    pub(in crate::http) hits: Vec<Hit>,
    /// The place to go on from, unless every subject has been looked at.
    pub(in crate::http) next: Option<u64>,
    /// The subjects that could not be searched.
    pub(in crate::http) damaged: Vec<String>,
}

/// One request's turn at searching. Its bounds hold over all the searches that it makes.
pub(in crate::http) struct Finder<'a> {
    registry: &'a Registry,
    turn: Turn,
    /// How far the index had got, unless it was behind.
    indexed: Option<u64>,
    now: Timestamp,
    started: Instant,
    examined: usize,
}

impl<'a> Finder<'a> {
    pub(in crate::http) async fn start(registry: &'a Registry) -> Result<Self, Problem> {
        let indexed = caught_up(registry, INDEX_WAIT).await;
        let turn = registry.queues.searches.turn(Instant::now()).await?;
        let (now, started) = (Timestamp::now(), Instant::now());
        Ok(Self { registry, turn, indexed, now, started, examined: 0 })
    }

    pub(super) async fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.turn.run(work).await
    }

    /// It always looks at one subject, so that paging gets on.
    fn is_spent(&self) -> bool {
        self.examined >= MAX_CANDIDATES || (self.examined > 0 && self.started.elapsed() > MAX_TIME)
    }

    pub(in crate::http) async fn find(
        &mut self,
        search: Search,
        after: u64,
        limit: u64,
    ) -> Result<Results, Problem> {
        let search = Arc::new(search);
        let results = self.look(&search, after, limit).await?;
        match self.indexed {
            // It was discarded meanwhile, so it may have lacked rows.
            Some(event) if !self.registry.store.has_indexed(event).await? => {
                (self.indexed, self.examined) = (None, 0);
                self.look(&search, after, limit).await
            }
            _ => Ok(results),
        }
    }

    /// How an agent is reached, or `None` if it is left out: revoked, taken down, or retired and not asked for.
    async fn reach(
        &self,
        subject: PublicKey,
        current: Option<Digest>,
        search: &Search,
    ) -> Result<Option<Reach>, Problem> {
        if refuse_if_barred(&self.registry.store.bars(subject).await?, current).is_err() {
            return Ok(None);
        }
        let listing = current_listing(self.registry, subject).await?.zip(current);
        let reach = listing.map(|(listing, current)| listing.reach(current, self.now));
        Ok(Some(reach.unwrap_or_default())
            .filter(|it| search.includes_retired() || !it.is_retired()))
    }

    /// It looks for one result more than `limit`, so that the last page is known to be the last.
    async fn look(
        &mut self,
        search: &Arc<Search>,
        mut after: u64,
        limit: u64,
    ) -> Result<Results, Problem> {
        let conditions = self.indexed.map(|_| Conditions::new(index::conditions(search)));
        let (now, store) = (self.now, &self.registry.store);
        let (mut results, mut text_bytes) = (Results::default(), 0);
        let mut wanted = BATCH.min(limit + 1);
        loop {
            let batch = store.candidates(conditions.as_ref(), (after, wanted), LIGHT_BYTES).await?;
            let is_the_last_batch = (batch.len() as u64) < wanted;
            for candidate in batch {
                if self.is_spent() {
                    return Ok(Results { next: Some(after), ..results });
                }
                self.examined += 1;
                let before = std::mem::replace(&mut after, candidate.place);
                let Some(subject) = candidate.subject else { continue };
                if let Some(conditions) = &conditions
                    && !store.sift(&candidate, conditions).await?
                {
                    continue;
                }
                let Some(reach) = self.reach(subject, candidate.digest, search).await? else {
                    continue;
                };
                let (search, handle_shared) = (search.clone(), candidate.shares_handle);
                let hit = move |descriptor: &Conforming| {
                    let offerings = search.matches(descriptor, now)?;
                    Some(Hit { handle_shared, reach, ..Hit::new(subject, descriptor, &offerings) })
                };
                let is_full = results.hits.len() as u64 == limit || text_bytes > MAX_TEXT_BYTES;
                match examine(self.registry, &mut self.turn, candidate, hit).await? {
                    Stored::Read(Some(_)) if is_full => {
                        return Ok(Results { next: Some(before), ..results });
                    }
                    Stored::Read(Some(hit)) => {
                        text_bytes += hit.text_bytes();
                        results.hits.push(hit);
                    }
                    Stored::Read(None) | Stored::Refused { .. } => {}
                    Stored::Damaged => {
                        results.damaged.push(format!("the current version of {subject}"));
                    }
                }
            }
            if is_the_last_batch {
                return Ok(results);
            }
            wanted = BATCH;
        }
    }
}
