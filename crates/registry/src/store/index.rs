//! Keeps the directory's index: one row for each subject, with the terms of its current version.
//!
//! All of it is derived from the log. Its rows change only in a transaction that also moves its progress
//! on from where the writer found it, so any number of replicas may feed it.

use std::collections::BTreeSet;

use agent_descriptor_caller::index::{VERSION, abridged, handle_term};
use agent_descriptor_checker::{json::Digest, signing::PublicKey};

use super::{
    entry::{Logged, mark},
    error::StoreError,
    open::Store,
    sieve,
    statement::{Cell, Statement, Unmet},
};

/// The only term of a version whose bytes are damaged. Every search looks at it, so it is named, and is
/// found again once it is mended.
pub(super) const UNREADABLE: &str = "unreadable";

/// How many rows one transaction removes.
const CLEARED_AT_ONCE: u64 = 2000;

/// A term as the databases see it. No word of a query or a Descriptor ever reaches them.
pub(super) fn token(term: &str) -> String {
    format!("t{}", &Digest::of(term.as_bytes()).to_hex()[..12])
}

macro_rules! keep {
    ($terms:literal) => {
        concat!(
            "INSERT INTO registry_index (place, subject, digest, handle, sieve, terms) VALUES ($1, $2, $3, $4, $5, ",
            $terms,
            ") ON CONFLICT (subject) DO UPDATE
             SET digest = excluded.digest, handle = excluded.handle, sieve = excluded.sieve, terms = excluded.terms"
        )
    };
}

/// Has the index go over the log again, since bytes that it could not read have been mended.
pub(super) fn revisit() -> Statement {
    Statement::new("UPDATE registry_index_progress SET event = 0, mark = ''", Vec::new())
}

/// What the index lacks.
pub(crate) enum Backlog {
    /// It has all up to `after`. These events come next, and there may be more.
    Events { after: u64, events: Vec<Logged> },
    /// It is new, was made by another release, or is of a log that has since been rewound.
    Everything(Stale),
}

/// The progress of an index that has to be built again.
pub(crate) struct Stale {
    mark: String,
    /// Another release made it, from this very log. Its rows are then overwritten, and none need go.
    has_the_right_subjects: bool,
}

/// One subject's row.
pub(crate) struct Indexed(Vec<Cell>);

impl Indexed {
    /// `terms` is `None` if the version is damaged.
    pub(crate) fn new(
        (place, subject, digest): (u64, PublicKey, Option<Digest>),
        handle: Option<&str>,
        terms: Option<&BTreeSet<String>>,
    ) -> Self {
        let indexed = terms.map(abridged);
        let sieve = terms.filter(|terms| indexed.as_ref() != Some(terms)).map(sieve::of);
        let tokens = indexed.map(|terms| terms.iter().map(|term| token(term)).collect::<Vec<_>>());
        Self(vec![
            place.into(),
            subject.to_string().into(),
            digest.map(|digest| digest.to_hex()).unwrap_or_default().into(),
            // In full, since nothing checks a match of two handles again.
            handle
                .map(handle_term)
                .map_or(Cell::Other, |term| Digest::of(term.as_bytes()).to_hex().into()),
            Cell::Bytes(sieve.unwrap_or_default().into()),
            tokens.map_or(UNREADABLE.into(), |tokens| tokens.join(" ")).into(),
        ])
    }
}

impl Store {
    pub(crate) async fn backlog(&self, most: u64) -> Result<Backlog, StoreError> {
        let sql = "SELECT version, event, mark FROM registry_index_progress";
        let mut row = (self.database.look_up(sql, Vec::new()).await?.pop())
            .ok_or_else(|| StoreError::DamagedRow("the row of registry_index_progress".into()))?;
        let (version, after) = (row.number(), row.number());
        let stale = Stale { mark: row.text().unwrap_or_default(), has_the_right_subjects: false };
        let Some(after) = after.filter(|_| version > Some(0)) else {
            return Ok(Backlog::Everything(stale));
        };
        let mut events = self.events(after.saturating_sub(1), most + 1).await?;
        if after > 0 {
            let is_the_last_indexed =
                |first: &Logged| first.event == after && mark(first.entry.as_ref()) == stale.mark;
            if !events.first().is_some_and(is_the_last_indexed) {
                return Ok(Backlog::Everything(stale));
            }
            events.remove(0);
        }
        if version != Some(VERSION) {
            return Ok(Backlog::Everything(Stale { has_the_right_subjects: true, ..stale }));
        }
        Ok(Backlog::Events { after, events })
    }

    pub(crate) async fn has_indexed(&self, event: u64) -> Result<bool, StoreError> {
        let sql = "SELECT event FROM registry_index_progress WHERE version = $1 AND event >= $2";
        Ok(!self.database.look_up(sql, vec![VERSION.into(), event.into()]).await?.is_empty())
    }

    /// Adds the rows for the events after `after` and up to `last`, unless another replica already has.
    pub(crate) async fn index(
        &self,
        after: u64,
        last: &Logged,
        rows: Vec<Indexed>,
    ) -> Result<(), StoreError> {
        let advance = "UPDATE registry_index_progress SET event = $3, mark = $4 WHERE version = $1 AND event = $2";
        let progress =
            vec![VERSION.into(), after.into(), last.event.into(), mark(last.entry.as_ref()).into()];
        let keep = self.database.dialect().either(keep!("$6"), keep!("CAST($6 AS TSVECTOR)"));
        let mut statements = vec![Statement::new(advance, progress).or(Unmet::Sequence)];
        statements.extend(rows.into_iter().map(|row| Statement::new(keep, row.0)));
        self.database.transact(statements).await.map(drop)
    }

    /// Removes some rows of a stale index. Once none is left, it starts again from the first event.
    pub(crate) async fn clear_some(&self, stale: Stale) -> Result<(), StoreError> {
        if stale.has_the_right_subjects {
            // A role that may not delete can do this, so an upgrade needs no new right.
            let restart = "UPDATE registry_index_progress SET version = $1, event = 0, mark = '' \
                           WHERE version NOT IN (0, $1)";
            let restart = Statement::new(restart, vec![VERSION.into()]);
            return self.database.transact(vec![restart]).await.map(drop);
        }
        let disown = "UPDATE registry_index_progress SET version = 0 WHERE mark = $1";
        let remove =
            "DELETE FROM registry_index WHERE place IN (SELECT place FROM registry_index LIMIT $1)";
        let restart = "UPDATE registry_index_progress SET version = $1, event = 0, mark = '' \
                       WHERE NOT EXISTS (SELECT 1 FROM registry_index)";
        let statements = vec![
            Statement::new(disown, vec![stale.mark.into()]).or(Unmet::Sequence),
            Statement::new(remove, vec![CLEARED_AT_ONCE.into()]),
            Statement::new(restart, vec![VERSION.into()]),
        ];
        self.database.transact(statements).await.map(drop)
    }

    /// Gives up the directory's index, so that a running registry builds it again from the log.
    /// Searches give the same results meanwhile, more slowly.
    pub async fn discard_index(&self) -> Result<(), StoreError> {
        let steps = [
            "DELETE FROM registry_index_progress",
            "INSERT INTO registry_index_progress VALUES (0, 0, '')",
        ];
        // Rows cannot be removed from a full-text table that disagrees with them.
        let agree = "INSERT INTO registry_index_terms (registry_index_terms) VALUES ('rebuild')";
        let steps = steps.into_iter().chain(self.database.dialect().either(Some(agree), None));
        self.database
            .transact(steps.map(|sql| Statement::new(sql, Vec::new())).collect())
            .await
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use agent_descriptor_caller::index::{VERSION, handle, terms};
    use agent_descriptor_checker::{Conforming, Options, json::Digest};
    use serde_json::json;
    use testkit::{
        documents::{crowded, key, listed},
        members::original,
    };

    use super::Indexed;

    /// The digest of the samples' rows under each version of the index, from 1. Replace the last one only
    /// if a sample itself changed, as when `every_member.json` gains an offering.
    const ROWS: &[&str] = &["425110f27a2ac807", "0144f993d1dfe1b1"];

    fn samples() -> [Conforming; 3] {
        let does =
            "RÉSUMÉS Straße Łódź ΟΔΟΣ ＰＤＦ Acme™ e-mail trans\u{ad}lation 契約書 สัญญา 계약서";
        let spelt = listed(&key(1), Some("Zoë@Example.org"), &json!({"does": does}));
        let [spelt, crowded] = [spelt, crowded(&key(1), 1, 4100)]
            .map(|bytes| Conforming::check(bytes, &Options::new()).unwrap());
        [original(), spelt, crowded]
    }

    #[test]
    fn the_rows_change_only_with_the_version() {
        let rows = samples().map(|sample| {
            let place = (1, key(1).public_key(), None);
            Indexed::new(place, handle(sample.descriptor()), Some(&terms(&sample))).0
        });
        let digest = Digest::of(format!("{rows:?}").as_bytes()).to_hex();
        assert_eq!(
            (ROWS.len() as u64, ROWS.last().copied()),
            (VERSION, Some(&digest[..16])),
            "an index that exists would now miss agents: raise `VERSION`, and add this digest to `ROWS`"
        );
    }
}
