//! What the directory's index is fed from.

use agent_descriptor_checker::{json::Digest, signing::PublicKey};

use super::{
    entry::mark,
    error::StoreError,
    notices::StoredListing,
    open::Store,
    reads::{Found, sound_bytes},
};

/// A subject as it is now.
pub(crate) struct Present {
    pub(crate) subject: PublicKey,
    /// The numbers of the events of its first and of its current version.
    pub(crate) place: u64,
    pub(crate) since: u64,
    /// The current version, or nothing if that is damaged.
    pub(crate) bytes: Found,
    pub(crate) listing: Option<StoredListing>,
}

/// Two tables record the current digest, so either makes up for damage to the other.
const PRESENT: &str = "
    SELECT
        (SELECT count(*) FROM (SELECT 1 FROM registry_notices WHERE subject = $1 LIMIT 1) AS any_notice),
        (SELECT event FROM registry_history WHERE subject = $1 ORDER BY sequence LIMIT 1),
        (SELECT event FROM registry_history WHERE subject = $1 ORDER BY sequence DESC LIMIT 1),
        head.digest,
        CAST(length(bytes) AS BIGINT),
        CASE WHEN length(bytes) <= $2 THEN bytes END
    FROM (
        SELECT coalesce(
            (SELECT digest FROM registry_subjects JOIN registry_descriptors USING (digest) WHERE subject = $1),
            (SELECT digest FROM registry_history WHERE subject = $1 ORDER BY sequence DESC LIMIT 1)
        ) AS digest
    ) AS head LEFT JOIN registry_descriptors USING (digest)";

impl Store {
    /// The subjects of the events after `after` and up to `last`.
    pub(crate) async fn touched(
        &self,
        after: u64,
        last: u64,
    ) -> Result<Vec<PublicKey>, StoreError> {
        let sql = "SELECT subject FROM (
                       SELECT subject, event FROM registry_history WHERE event > $1 AND event <= $2
                       UNION ALL
                       SELECT subject, event FROM registry_notices WHERE event > $1 AND event <= $2
                   ) AS log GROUP BY subject ORDER BY min(event)";
        let rows = self.database.query(sql, vec![after.into(), last.into()]).await?;
        Ok(rows.into_iter().filter_map(|mut row| row.text()).collect())
    }

    /// `None` if the subject has no version, is revoked, or is taken down, as its current version may be.
    /// A version of more than `most_bytes` is left unread.
    pub(crate) async fn present(
        &self,
        subject: PublicKey,
        most_bytes: usize,
    ) -> Result<Option<Present>, StoreError> {
        match self.read_present(subject, most_bytes as u64).await {
            Err(StoreError::DamagedRow(_)) => Ok(Some(Present {
                subject,
                place: 0,
                since: 0,
                bytes: Found::Nothing,
                listing: None,
            })),
            present => present,
        }
    }

    async fn read_present(
        &self,
        subject: PublicKey,
        most_bytes: u64,
    ) -> Result<Option<Present>, StoreError> {
        let parameters = vec![subject.to_string().into(), most_bytes.into()];
        let mut row =
            self.database.look_up(PRESENT, parameters).await?.pop().ok_or(StoreError::Damaged)?;
        let (has_notices, place, since, digest) =
            (row.number() != Some(0), row.number(), row.number(), row.text());
        let Some(place) = place else { return Ok(None) };
        let mut listing = None;
        if has_notices {
            let bars = self.bars(subject).await?;
            if bars.is_revoked || bars.takedown(digest).is_some() {
                return Ok(None);
            }
            listing = self.listing(subject, u64::MAX).await?;
        }
        let bytes = match (digest, row.number()) {
            (Some(_), Some(length)) if length > most_bytes => Found::TooLarge,
            (Some(digest), _) => sound_bytes(&mut row, digest).map_or(Found::Nothing, Found::Bytes),
            (None, _) => Found::Nothing,
        };
        Ok(Some(Present { subject, place, since: since.unwrap_or(place), bytes, listing }))
    }

    /// The version that was current just after `event`, of the subject whose first event is `place`.
    pub(crate) async fn version_at(
        &self,
        place: u64,
        event: u64,
    ) -> Result<Option<Digest>, StoreError> {
        let sql = "SELECT digest FROM registry_history
                   WHERE subject = (SELECT subject FROM registry_history WHERE event = $1) AND event <= $2
                   ORDER BY sequence DESC LIMIT 1";
        let rows = self.database.query(sql, vec![place.into(), event.into()]).await?;
        Ok(rows.into_iter().find_map(|mut row| row.text()))
    }

    /// Whether the log has the entry with this number and mark. After a restore it may have another.
    pub(crate) async fn has_event(&self, event: u64, marked: &str) -> Result<bool, StoreError> {
        let Some(before) = event.checked_sub(1) else { return Ok(true) };
        let found = self.events(before, 1).await?.pop();
        Ok(found.is_some_and(|found| found.event == event && mark(found.entry.as_ref()) == marked))
    }
}
