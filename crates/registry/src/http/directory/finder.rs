//! One page of a search's results.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use agent_descriptor_caller::{
    Search,
    index::{Entry, Plan},
};
use agent_descriptor_checker::{Conforming, json::Digest};
use axum::http::StatusCode;
use jiff::Timestamp;
use tokio::time::Instant;

use super::{
    hit::Hit,
    position::{Basis, Position, rank},
    query::Query,
    stored::conforming,
    view::{INDEX_WAIT, View},
};
use crate::{
    http::{
        problem::Problem,
        queue::{LIGHT_BYTES, Turn},
        state::Registry,
    },
    index::{Offered, Progress, Question, Ranking, Row, Weights},
    store::{Found, StoreError, unless_damaged},
};

/// A page ends early, with a `next`, once it has read so many Descriptors, read for so long, or holds so
/// much text.
const MAX_READ: usize = 2000;
const MAX_TIME: Duration = Duration::from_secs(2);
const MAX_TEXT_BYTES: usize = 512 << 10;

/// A page that has a result ends before it has read more than this of large Descriptors.
const MAX_LARGE_BYTES: usize = 512 << 10;

/// A later page is refused if more of its results than this have been replaced since the first.
const MAX_REPLACED: usize = 1000;

/// How many results are taken from the index at a time.
const BATCH: usize = 100;

const MOST_TYPED: usize = 64;

/// How many damaged subjects an answer names.
const MOST_DAMAGED: usize = 100;

#[derive(Default)]
pub(in crate::http) struct Results {
    pub(in crate::http) hits: Vec<Hit>,
    /// How many there are on all pages, if that is known, and the most that there can be.
    pub(in crate::http) total: Option<usize>,
    pub(in crate::http) at_most: usize,
    /// How many of those come before this page.
    pub(in crate::http) earlier: usize,
    pub(in crate::http) previous: Option<Position>,
    pub(in crate::http) next: Option<Position>,
    /// How many agents have an open-ended offering that was left out.
    pub(in crate::http) hidden: usize,
    /// How many acknowledged writes the index lacks.
    pub(in crate::http) indexing: u64,
    /// The subjects that could not be searched.
    pub(in crate::http) damaged: Vec<String>,
}

/// One request's turn at searching. Its bounds hold over all the searches that it makes.
pub(in crate::http) struct Finder<'a> {
    registry: &'a Registry,
    view: View,
    /// It is given up while a large Descriptor is read, so that other searches do not wait for that.
    turn: Option<Turn>,
    now: Timestamp,
    started: Instant,
    read: usize,
    large_bytes: usize,
}

/// Keeps the first `most` in the page's direction, in that order.
fn keep_first(rows: &mut Vec<Row>, most: usize, is_backwards: bool) {
    let order = |one: &Row, other: &Row| {
        let order = rank(one).cmp(&rank(other));
        if is_backwards { order.reverse() } else { order }
    };
    if rows.len() > most {
        rows.select_nth_unstable_by(most, order);
        rows.truncate(most);
        rows.shrink_to_fit();
    }
    rows.sort_unstable_by(order);
}

/// What the later pages must know of the first.
fn first_basis(progress: &Progress, ranking: &Ranking, rows: &[Row]) -> Basis {
    let next = progress.large.iter().take(Basis::MOST_WAITING);
    let mut waiting: BTreeMap<_, _> = next.map(|(_, place)| (*place, 0)).collect();
    for row in rows {
        if let Some(event) = waiting.get_mut(&row.place) {
            *event = ranking.since(row);
        }
    }
    Basis { event: progress.event, weights: ranking.question.weights.clone(), waiting }
}

impl<'a> Finder<'a> {
    pub(in crate::http) async fn start(registry: &'a Registry) -> Result<Self, Problem> {
        let view = View::take(registry, [INDEX_WAIT, registry.config.limits.queue_timeout]).await?;
        let (now, started) = (Timestamp::now(), Instant::now());
        Ok(Self { registry, view, turn: None, now, started, read: 0, large_bytes: 0 })
    }

    async fn turn(&mut self) -> Result<&mut Turn, Problem> {
        let turn = match self.turn.take() {
            Some(turn) => turn,
            None => self.registry.queues.searches.turn(Instant::now()).await?,
        };
        Ok(self.turn.insert(turn))
    }

    pub(super) async fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.turn().await?.run(work).await
    }

    /// The filters that a person typed, each in the spelling that they most likely mean.
    pub(in crate::http) fn as_meant(&self, typed: Vec<(String, String)>) -> Vec<(String, String)> {
        let is_stated = |fact: &String| self.view.snapshot.has_fact(fact).unwrap_or(false);
        let meant = |(name, value): (String, String)| {
            let spellings = Search::spellings(&name, &value);
            let is_in_use = |value: &&String| {
                let plan = Search::default().with(&name, value).map(|search| Plan::of(&search));
                plan.is_ok_and(|plan| plan.conditions.iter().flatten().any(is_stated))
            };
            let in_use = spellings.iter().filter(|_| spellings.len() > 1).find(is_in_use);
            let value = in_use.or(spellings.first()).cloned().unwrap_or(value);
            (name, value)
        };
        // A search takes fewer than these, and refuses the rest.
        typed.into_iter().take(MOST_TYPED).map(meant).collect()
    }

    pub(in crate::http) async fn find(
        &mut self,
        query: Query,
        limit: u64,
    ) -> Result<Results, Problem> {
        let limit = usize::try_from(limit).unwrap_or(usize::MAX);
        let (ranking, mut rows, basis) = self.rank(&query).await?;
        let (from, is_backwards) =
            (query.position.as_ref().map(Position::rank), query.is_backwards);
        let select = move || {
            let (all, is_sure) = (rows.len(), rows.iter().all(|row| row.is_sure));
            if let Some(from) = from {
                rows.retain(|row| (rank(row) <= from) == is_backwards);
            }
            let behind = all - rows.len();
            keep_first(&mut rows, limit + 1 + if is_sure { 0 } else { MAX_READ }, is_backwards);
            (rows, all, behind, is_sure)
        };
        let (rows, all, behind, is_sure) = self.run(select).await?;

        let damaged = self.view.snapshot.progress.damaged.iter().take(MOST_DAMAGED);
        let mut results = Results {
            at_most: all,
            hidden: ranking.hidden,
            indexing: self.view.lacking,
            damaged: damaged.map(|subject| format!("the current version of {subject}")).collect(),
            ..Results::default()
        };
        let taken = self.fill(&mut results, (&ranking, query.search), &rows, limit).await?;
        let (ahead, basis) = (all - behind - taken, basis.as_ref());
        let last = rows[..taken].last().filter(|_| ahead > 0).map(rank);
        let back = query.position.filter(|_| behind > 0);
        if is_backwards {
            results.hits.reverse();
            (results.previous, results.next) = (last.map(|it| Position::before(it, basis)), back);
        } else {
            (results.previous, results.next) = (back, last.map(|it| Position::after(it, basis)));
        }
        results.earlier = if is_backwards { ahead } else { behind };
        results.total =
            if is_sure { Some(all) } else { (taken == all).then_some(results.hits.len()) };
        Ok(results)
    }

    /// Every row, with the score that it had when the first page was made.
    async fn rank(
        &mut self,
        query: &Query,
    ) -> Result<(Arc<Ranking>, Vec<Row>, Option<Basis>), Problem> {
        let mut plan = Plan::of(&query.search);
        plan.conditions.extend(query.conditions.iter().cloned());
        let given =
            query.position.as_ref().map(|position| position.ranked.as_ref().map(|(_, it)| it));
        let fits = |basis: Option<&Basis>| match basis {
            Some(basis) => !plan.text.is_empty() && basis.weights.fit(&plan),
            None => plan.text.is_empty(),
        };
        if !given.is_none_or(fits) {
            return Err(Problem::bad_request("that page is of a search for other words"));
        }
        let (given, snapshot) = (given.flatten().cloned(), self.view.snapshot.clone());
        let (model, now) = (self.registry.config.model.clone(), self.now);
        let rank = move || {
            let weights = match &given {
                Some(basis) => basis.weights.clone(),
                None => Weights::of(&plan, &snapshot)?,
            };
            let question = Question::new(plan, weights, model.as_ref());
            let (ranking, mut rows) = Ranking::of(&snapshot, question, now)?;
            let first = || first_basis(&snapshot.progress, &ranking, &rows);
            let basis = ranking.question.has_text().then(|| given.unwrap_or_else(first));
            let mut replaced = Vec::new();
            for (at, row) in rows.iter_mut().enumerate() {
                let Some(event) = basis.as_ref().map(|it| it.event_for(row.place)) else { break };
                // One that was not there for the first page comes after all that were.
                if row.place > event {
                    row.score = 0;
                } else if ranking.since(row) > event {
                    replaced.push((at, event));
                }
            }
            Ok::<_, Problem>((Arc::new(ranking), rows, basis, replaced))
        };
        let (ranking, mut rows, basis, replaced) = self.run(rank).await??;
        if replaced.len() > MAX_REPLACED {
            let error = "too many results have changed since the first page; search again";
            return Err(Problem::new(StatusCode::CONFLICT, error));
        }
        for (at, event) in replaced {
            let (row, ranking) = (&mut rows[at], ranking.clone());
            let found = *row;
            let score = move |then: &Conforming| {
                let name = ranking.show(&found).ok().and_then(|shown| shown.card.name);
                ranking.question.score_of(&Entry::of(then, name.as_deref()))
            };
            row.score = match self.registry.store.version_at(row.place, event).await? {
                Some(digest) => unless_damaged(self.examine(digest, score).await?)?.unwrap_or(0),
                None => 0,
            };
        }
        Ok((ranking, rows, basis))
    }

    /// Adds the results among the first rows, and returns how many rows that took. It looks for one result
    /// more than `limit`, so that the last page is known to be the last.
    async fn fill(
        &mut self,
        results: &mut Results,
        (ranking, search): (&Arc<Ranking>, Search),
        rows: &[Row],
        limit: usize,
    ) -> Result<usize, Problem> {
        let (mut taken, mut text_bytes) = (0, 0);
        while taken < rows.len() {
            let batch = &rows[taken..rows.len().min(taken + BATCH.min(limit) + 1)];
            for (row, mut hit) in batch.iter().zip(self.show(ranking, batch).await?) {
                if !row.is_sure {
                    if taken > 0 && self.is_spent(&hit, !results.hits.is_empty()) {
                        return Ok(taken);
                    }
                    let judged = self.judge(&mut hit, &search).await?;
                    if judged.is_err() {
                        results
                            .damaged
                            .push(format!("the current version of {}", hit.card.subject));
                    }
                    if !judged.unwrap_or(false) {
                        taken += 1;
                        continue;
                    }
                }
                if results.hits.len() == limit || text_bytes > MAX_TEXT_BYTES {
                    return Ok(taken);
                }
                (taken, text_bytes) = (taken + 1, text_bytes + hit.text_bytes);
                results.hits.push(hit);
            }
        }
        Ok(taken)
    }

    /// The first of these rows as results: at least one, and no more than fill a page with text.
    async fn show(&mut self, ranking: &Arc<Ranking>, rows: &[Row]) -> Result<Vec<Hit>, Problem> {
        let (ranking, rows, is_whole) = (ranking.clone(), rows.to_vec(), self.view.lacking == 0);
        let show = move || {
            let (mut hits, mut text_bytes) = (Vec::new(), 0);
            for row in rows {
                let score = ranking.question.has_text().then_some(row.score);
                let hit = Hit::new(ranking.show(&row)?, score, is_whole);
                text_bytes += hit.text_bytes;
                hits.push(hit);
                if text_bytes > MAX_TEXT_BYTES {
                    break;
                }
            }
            Ok(hits)
        };
        self.run(show).await?
    }

    /// Whether the page has to end before this Descriptor is read.
    fn is_spent(&self, hit: &Hit, has_a_result: bool) -> bool {
        let bytes = hit.card.bytes;
        let is_too_large = bytes > LIGHT_BYTES && self.large_bytes + bytes > MAX_LARGE_BYTES;
        self.read >= MAX_READ || self.started.elapsed() > MAX_TIME || (has_a_result && is_too_large)
    }

    /// Whether the agent's Descriptor matches. The result then has the offerings and words that do.
    async fn judge(
        &mut self,
        hit: &mut Hit,
        search: &Search,
    ) -> Result<Result<bool, StoreError>, Problem> {
        let Ok(digest) = hit.card.digest.parse() else { return Ok(Ok(false)) };
        let (search, now) = (search.for_one_listed_as(hit.card.name.as_deref()), self.now);
        let judge = if hit.by_meaning { Search::admits } else { Search::matches };
        let matching = move |conforming: &Conforming| {
            let offerings = judge(&search, conforming, now)?;
            let words = search.words_in(conforming.descriptor(), &offerings);
            let offerings = offerings.into_iter().filter_map(Offered::of).take(Offered::MOST);
            Some((offerings.collect(), words.into_iter().map(String::from).collect()))
        };
        let matching = self.examine(digest, matching).await?.map(Option::flatten);
        Ok(matching.map(|found| found.map(|found| (hit.offerings, hit.matched) = found).is_some()))
    }

    /// Runs `work` on a stored version, unless today's rules refuse it. The inner error says that it is
    /// damaged.
    async fn examine<T: Send + 'static>(
        &mut self,
        digest: Digest,
        work: impl FnOnce(&Conforming) -> T + Send + 'static,
    ) -> Result<Result<Option<T>, StoreError>, Problem> {
        let (store, queues) = (&self.registry.store, &self.registry.queues);
        let check = |bytes: Vec<u8>| move || conforming(&bytes).as_ref().map(work);
        self.read += 1;
        self.turn().await?;
        match store.bytes_up_to(LIGHT_BYTES, digest).await {
            Ok(Found::Bytes(bytes)) => return self.run(check(bytes)).await.map(Ok),
            Ok(Found::TooLarge) => {
                self.turn = None;
                let mut heavy = queues.heavy.turn(Instant::now()).await?;
                if let Some(bytes) = unless_damaged(store.bytes(digest).await)? {
                    self.large_bytes += bytes.len();
                    return heavy.run(check(bytes)).await.map(Ok);
                }
            }
            Ok(Found::Nothing) | Err(StoreError::DamagedRow(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(Err(StoreError::damaged_version(digest)))
    }
}
