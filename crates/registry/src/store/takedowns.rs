//! A host's orders to stop serving something. Nothing is deleted, so each can be lifted.

use std::{collections::HashMap, sync::Arc};

use agent_descriptor_checker::{json::Digest, redact, signing::PublicKey};

use super::{
    entry::{Kind, Logged},
    error::StoreError,
    notices::{Bars, Order},
    open::Store,
    statement::Row,
    writes::{Addition, Quota},
};

const MAX_REASON_BYTES: usize = 1000;

/// What a host takes down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An agent, with all its versions.
    Subject(PublicKey),
    /// One version.
    Version(Digest),
}

/// Why a takedown, or its lifting, was not recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum TakedownError {
    #[error("the store holds no such agent or version")]
    Unknown,
    #[error("the reason must have between 1 and {MAX_REASON_BYTES} bytes")]
    Reason,
    #[error("there is no such takedown to lift")]
    NotTakenDown,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Store {
    /// Has every replica answer 410 for `target`, with this reason, which is public.
    pub async fn take_down(&self, target: Target, reason: &str) -> Result<(), TakedownError> {
        let reason = redact(reason.trim()).into_owned();
        if !(1..=MAX_REASON_BYTES).contains(&reason.len()) {
            return Err(TakedownError::Reason);
        }
        let (subject, version) = self.find(target).await?;
        self.record(Kind::Takedown, subject, &Order { version, reason }).await
    }

    /// Ends the takedown of `target`. A version that was taken down by its own digest has its own takedown.
    pub async fn lift(&self, target: Target) -> Result<(), TakedownError> {
        let (subject, version) = self.find(target).await?;
        if !self.bars(subject).await?.takedowns.contains_key(&version) {
            return Err(TakedownError::NotTakenDown);
        }
        self.record(Kind::Lift, subject, &Order { version, ..Order::default() }).await
    }

    async fn find(&self, target: Target) -> Result<(PublicKey, Option<Digest>), TakedownError> {
        let found = match target {
            Target::Subject(subject) => self.head(subject).await?.map(|_| (subject, None)),
            Target::Version(digest) => {
                let sql = "SELECT subject FROM registry_history WHERE digest = $1 LIMIT 1";
                let row = self.database.query(sql, vec![digest.to_hex().into()]).await?.pop();
                row.and_then(|mut row| Some((row.text()?, Some(digest))))
            }
        };
        found.ok_or(TakedownError::Unknown)
    }

    async fn record(
        &self,
        kind: Kind,
        subject: PublicKey,
        order: &Order,
    ) -> Result<(), TakedownError> {
        let bytes = serde_json::to_vec(order).map_err(StoreError::database)?;
        let notice = Addition::notice(kind, subject, 0, bytes.into());
        Ok(self.append(notice, Quota::UNLIMITED).await?.map_err(|_| StoreError::Damaged)?)
    }

    /// The latest takedown and the latest lifting. While they stay the same, so does [`Self::taken_down`].
    pub(crate) async fn last_orders(&self) -> Result<Vec<Logged>, StoreError> {
        let sql = "SELECT event, kind, subject, sequence, digest, stored_at FROM registry_notices WHERE event IN (
                       SELECT max(event) FROM registry_notices WHERE kind = 'takedown'
                       UNION ALL SELECT max(event) FROM registry_notices WHERE kind = 'lift'
                   ) ORDER BY event";
        self.logged(sql, Vec::new()).await
    }

    /// Every version that is taken down, alone or with its subject, and the reason.
    pub(crate) async fn taken_down(&self) -> Result<HashMap<Digest, Arc<str>>, StoreError> {
        let orders = "SELECT subject, kind, digest, bytes FROM registry_notices
                      WHERE kind IN ('takedown', 'lift') ORDER BY event";
        let mut by_subject = HashMap::<PublicKey, Bars>::new();
        for mut row in self.database.query(orders, Vec::new()).await? {
            if let Some(subject) = row.text() {
                by_subject.entry(subject).or_default().add(&mut row);
            }
        }
        let versions = "SELECT subject, digest FROM registry_history
                        WHERE subject IN (SELECT subject FROM registry_notices WHERE kind = 'takedown')";
        let with_its_reason = |mut row: Row| {
            let (subject, digest) = (row.text()?, row.text()?);
            Some((digest, by_subject.get::<PublicKey>(&subject)?.takedown(Some(digest))?.into()))
        };
        Ok(self
            .database
            .query(versions, Vec::new())
            .await?
            .into_iter()
            .filter_map(with_its_reason)
            .collect())
    }
}
