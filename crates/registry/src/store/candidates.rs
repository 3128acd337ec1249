//! Subjects with their current versions, in the order of their first entries.

use std::collections::BTreeSet;

use agent_descriptor_checker::{json::Digest, signing::PublicKey};

use super::{
    error::StoreError,
    index::{UNREADABLE, token},
    open::Store,
    reads::{Found, sound_bytes},
    sieve,
    statement::{Cell, Dialect, Row},
};

/// Leaving a condition out only gives more candidates, so a query can be kept this small.
const MAX_CONDITIONS: usize = 64;
const MAX_ALTERNATIVES: usize = 72;

/// A subject that a search or the index has to look at.
pub(crate) struct Candidate {
    /// The number of its first event.
    pub(crate) place: u64,
    /// `None` if it is damaged, like the next.
    pub(crate) subject: Option<PublicKey>,
    pub(crate) digest: Option<Digest>,
    /// Whether another subject claims its handle. Only the index knows.
    pub(crate) shares_handle: Option<bool>,
    pub(crate) bytes: Found,
}

impl Candidate {
    fn read(mut row: Row, most_bytes: u64) -> Option<Self> {
        let (place, subject, digest) = (row.number()?, row.text(), row.text());
        let shares_handle = row.number().map(|others| others > 0);
        let bytes = match (row.number(), digest) {
            (Some(length), Some(_)) if length > most_bytes => Found::TooLarge,
            (_, Some(digest)) => sound_bytes(&mut row, digest).map_or(Found::Nothing, Found::Bytes),
            (_, None) => Found::Nothing,
        };
        Some(Self { place, subject, digest, shares_handle, bytes })
    }
}

/// A candidate has one term of each condition.
pub(crate) struct Conditions(Vec<BTreeSet<String>>);

impl Conditions {
    pub(crate) fn new(mut conditions: Vec<BTreeSet<String>>) -> Self {
        conditions.retain(|terms| terms.len() <= MAX_ALTERNATIVES);
        conditions.truncate(MAX_CONDITIONS);
        for impossible in conditions.iter_mut().filter(|terms| terms.is_empty()) {
            // No row has the empty term.
            impossible.insert(String::new());
        }
        Self(conditions)
    }

    fn expression(&self, dialect: Dialect) -> String {
        let (and, or) = dialect.either((" AND ", " OR "), (" & ", " | "));
        let any = |terms: &BTreeSet<String>| {
            format!("({})", terms.iter().map(|term| token(term)).collect::<Vec<_>>().join(or))
        };
        let each: Vec<_> = self.0.iter().map(any).collect();
        format!("({}){or}{UNREADABLE}", each.join(and))
    }
}

/// The columns of a [`Candidate`], for the rows that a query names. Bytes come only up to `$1`.
macro_rules! candidates {
    ($digest:expr, $shares_handle:expr, $($rows:expr),+) => {
        concat!(
            "SELECT place, subject, digest, shares_handle,
                 (SELECT CAST(length(bytes) AS BIGINT) FROM registry_descriptors WHERE digest = listed.digest),
                 (SELECT bytes FROM registry_descriptors WHERE digest = listed.digest AND length(bytes) <= $1)
             FROM (
                 SELECT place, subject, ", $digest, " AS digest, ", $shares_handle, " AS shares_handle
                 FROM (", $($rows),+, ") AS found
             ) AS listed ORDER BY place"
        )
    };
}

macro_rules! from_the_index {
    ($condition:literal) => {
        candidates!(
            "digest",
            "(SELECT count(*) FROM (
                 SELECT 1 FROM registry_index WHERE handle = found.handle AND place <> found.place LIMIT 1
             ) AS others)",
            "SELECT place, subject, digest, handle FROM registry_index WHERE ",
            $condition
        )
    };
}

/// Two tables record the current digest, so either makes up for damage to the other.
macro_rules! from_the_log {
    ($rows:literal) => {
        candidates!(
            "coalesce(
                 (SELECT digest FROM registry_subjects JOIN registry_descriptors USING (digest)
                  WHERE subject = found.subject),
                 (SELECT digest FROM registry_history WHERE subject = found.subject ORDER BY sequence DESC LIMIT 1)
             )",
            "CAST(NULL AS BIGINT)",
            $rows
        )
    };
}

const ALL_INDEXED: &str = from_the_index!("place > $2 ORDER BY place LIMIT $3");

const MATCHING_SQLITE: &str = from_the_index!(
    "place IN (
         SELECT rowid FROM registry_index_terms
         WHERE registry_index_terms MATCH $4 AND rowid > $2 ORDER BY rowid LIMIT $3
     )"
);

/// `+ 0` keeps the planner from walking every row in order, in the hope that a rare term is common.
const MATCHING_POSTGRES: &str =
    from_the_index!("terms @@ CAST($4 AS TSQUERY) AND place + 0 > $2 ORDER BY place + 0 LIMIT $3");

const ALL_LOGGED: &str = from_the_log!(
    "SELECT event AS place, subject FROM registry_history AS entry
     WHERE event > $2 AND sequence = (SELECT min(sequence) FROM registry_history WHERE subject = entry.subject)
     ORDER BY event LIMIT $3"
);

const CHANGED: &str = from_the_log!(
    "SELECT (SELECT event FROM registry_history WHERE subject = entry.subject ORDER BY sequence LIMIT 1) AS place,
         subject
     FROM registry_history AS entry WHERE event > $2 AND event <= $3 GROUP BY subject"
);

/// Each leaves a version of more than `most_bytes` unread.
impl Store {
    /// The next subjects after a place. Without conditions they come from the log, and need no index.
    pub(crate) async fn candidates(
        &self,
        conditions: Option<&Conditions>,
        (after, limit): (u64, u64),
        most_bytes: usize,
    ) -> Result<Vec<Candidate>, StoreError> {
        let (dialect, mut parameters) = (self.database.dialect(), vec![after.into(), limit.into()]);
        let sql = match conditions {
            None => ALL_LOGGED,
            Some(conditions) if conditions.0.is_empty() => ALL_INDEXED,
            Some(conditions) => {
                parameters.push(conditions.expression(dialect).into());
                dialect.either(MATCHING_SQLITE, MATCHING_POSTGRES)
            }
        };
        self.read_candidates(sql, most_bytes, parameters).await
    }

    /// The subjects of the events after `after` and up to `last`.
    pub(crate) async fn changed(
        &self,
        (after, last): (u64, u64),
        most_bytes: usize,
    ) -> Result<Vec<Candidate>, StoreError> {
        self.read_candidates(CHANGED, most_bytes, vec![after.into(), last.into()]).await
    }

    async fn read_candidates(
        &self,
        sql: &'static str,
        most_bytes: usize,
        mut parameters: Vec<Cell>,
    ) -> Result<Vec<Candidate>, StoreError> {
        parameters.insert(0, (most_bytes as u64).into());
        let rows = self.database.query(sql, parameters).await?;
        Ok(rows.into_iter().filter_map(|row| Candidate::read(row, most_bytes as u64)).collect())
    }

    /// Whether a candidate is worth reading. Only one that is too large to have been read yet may not be.
    pub(crate) async fn sift(
        &self,
        candidate: &Candidate,
        conditions: &Conditions,
    ) -> Result<bool, StoreError> {
        let (Found::TooLarge, Some(digest)) = (&candidate.bytes, candidate.digest) else {
            return Ok(true);
        };
        let sql = "SELECT sieve FROM registry_index WHERE place = $1 AND digest = $2";
        let row = self
            .database
            .query(sql, vec![candidate.place.into(), digest.to_hex().into()])
            .await?
            .pop();
        Ok(sieve::admits(&row.and_then(|mut row| row.bytes()).unwrap_or_default(), &conditions.0))
    }

    /// Whether another subject claims this one's handle, as far as the index has got.
    pub(crate) async fn shares_handle(&self, subject: PublicKey) -> Result<bool, StoreError> {
        let sql = "SELECT other.place FROM registry_index AS own JOIN registry_index AS other USING (handle) \
                   WHERE own.subject = $1 AND other.place <> own.place LIMIT 1";
        Ok(!self.database.look_up(sql, vec![subject.to_string().into()]).await?.is_empty())
    }
}
