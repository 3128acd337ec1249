//! What the store is asked. A damaged row spoils no other.

use agent_descriptor_checker::{json::Digest, signing::PublicKey};

use super::{
    entry::{Entry, Head, Logged, version_hash},
    error::StoreError,
    open::Store,
    statement::{Cell, Row},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Totals {
    /// The number of the latest entry over all histories.
    pub(crate) events: u64,
    /// Each version counts once.
    pub(crate) bytes: u64,
}

pub(crate) enum Found {
    Nothing,
    Bytes(Vec<u8>),
    TooLarge,
}

/// The sound rows of one page.
pub(crate) struct Page<T, Key> {
    pub(crate) rows: Vec<T>,
    /// The names of the others.
    pub(crate) damaged: Vec<String>,
    /// The last key on the page that can be read.
    pub(crate) last: Option<Key>,
}

impl<T, Key> Page<T, Key> {
    fn new() -> Self {
        Self { rows: Vec::new(), damaged: Vec::new(), last: None }
    }
}

/// A query for some rows of the log: of its versions alone, and of its notices too.
macro_rules! log {
    ($rows:literal, $order:literal) => {
        [
            log!("'version' AS kind", "registry_history", $rows, $order),
            concat!(
                "SELECT * FROM (",
                log!("'version' AS kind", "registry_history", $rows, $order),
                ") AS versions UNION ALL SELECT * FROM (",
                log!("kind", "registry_notices", $rows, $order),
                ") AS notices ORDER BY ",
                $order
            ),
        ]
    };
    ($kind:literal, $table:literal, $rows:literal, $order:literal) => {
        concat!(
            "SELECT event, ",
            $kind,
            ", subject, sequence, digest, stored_at FROM ",
            $table,
            " WHERE ",
            $rows,
            " ORDER BY ",
            $order
        )
    };
}

impl Store {
    pub(crate) async fn bytes(&self, digest: Digest) -> Result<Option<Vec<u8>>, StoreError> {
        let sql = "SELECT bytes FROM registry_descriptors WHERE digest = $1";
        let rows = self.database.query(sql, vec![digest.to_hex().into()]).await;
        version_row(rows, digest)?.map(|mut row| sound_bytes(&mut row, digest)).transpose()
    }

    /// As [`Self::bytes`], but quick, since it leaves a version of more than `most` bytes unread.
    pub(crate) async fn bytes_up_to(
        &self,
        most: usize,
        digest: Digest,
    ) -> Result<Found, StoreError> {
        let sql = "SELECT CAST(length(bytes) AS BIGINT), CASE WHEN length(bytes) <= $2 THEN bytes END \
                   FROM registry_descriptors WHERE digest = $1";
        let rows =
            self.database.look_up(sql, vec![digest.to_hex().into(), (most as u64).into()]).await;
        let Some(mut row) = version_row(rows, digest)? else { return Ok(Found::Nothing) };
        if row.number().is_some_and(|length| length > most as u64) {
            return Ok(Found::TooLarge);
        }
        sound_bytes(&mut row, digest).map(Found::Bytes)
    }

    /// The length of a version, or 0 if it is not there.
    pub(crate) async fn size(&self, digest: Digest) -> Result<usize, StoreError> {
        let sql =
            "SELECT CAST(length(bytes) AS BIGINT) FROM registry_descriptors WHERE digest = $1";
        let row =
            unless_damaged(self.database.look_up(sql, vec![digest.to_hex().into()]).await)?.pop();
        Ok(row.and_then(|mut row| row.number()?.try_into().ok()).unwrap_or(0))
    }

    /// Two tables record it, so either makes up for damage to the other.
    pub(crate) async fn head(&self, subject: PublicKey) -> Result<Option<Head>, StoreError> {
        let sql = "SELECT sequence, digest, CAST(0 AS BIGINT) FROM registry_subjects WHERE subject = $1
                   UNION ALL SELECT * FROM (
                       SELECT sequence, digest, CAST(1 AS BIGINT) FROM registry_history
                       WHERE subject = $1 AND sequence <= 9223372036854775807 ORDER BY sequence DESC LIMIT 1
                   ) AS latest";
        let rows = self.database.look_up(sql, vec![subject.to_string().into()]).await?;
        let (mut recorded, mut logged) = (None, None);
        for mut row in rows {
            let head = Head::read(subject, &mut row);
            *if row.number() == Some(1) { &mut logged } else { &mut recorded } = head;
        }
        Ok(match (recorded, logged) {
            (Some(recorded), Some(logged)) => Some(Head::reconciled(recorded, logged)),
            (recorded, logged) => recorded.or(logged),
        })
    }

    pub(crate) async fn heads(
        &self,
        after: Option<PublicKey>,
        limit: u64,
    ) -> Result<Page<Head, PublicKey>, StoreError> {
        let sql = "SELECT subject, sequence, digest FROM registry_subjects \
                   WHERE subject > $1 ORDER BY subject LIMIT $2";
        let after = after.map(|key| key.to_string()).unwrap_or_default();
        let mut page = Page::new();
        for mut row in self.database.query(sql, vec![after.into(), limit.into()]).await? {
            let Some(subject) = row.text() else {
                page.damaged.push("a row of registry_subjects that names no key".into());
                continue;
            };
            page.last = Some(subject);
            match Head::read(subject, &mut row).filter(|head| head.digest.is_some()) {
                Some(head) => page.rows.push(head),
                None => page.damaged.push(format!("the row of {subject} in registry_subjects")),
            }
        }
        Ok(page)
    }

    pub(crate) async fn history(
        &self,
        subject: PublicKey,
        after: u64,
        limit: u64,
    ) -> Result<Page<Entry, u64>, StoreError> {
        let sql =
            "SELECT sequence, event, 'version', subject, sequence, digest, stored_at FROM registry_history
                   WHERE subject = $1 AND sequence > $2 ORDER BY sequence LIMIT $3";
        let parameters = vec![subject.to_string().into(), after.into(), limit.into()];
        let mut page = Page::new();
        for mut row in self.database.query(sql, parameters).await? {
            page.last = row.number().or(page.last);
            match Logged::read(row) {
                Some(Logged { entry: Some(entry), .. }) => page.rows.push(entry),
                Some(Logged { event, .. }) => page.damaged.push(event_row(event)),
                None => page.damaged.push("a row of registry_history that has no number".into()),
            }
        }
        Ok(page)
    }

    /// The entries of the whole log, in the order in which they were added.
    pub(crate) async fn events(&self, after: u64, limit: u64) -> Result<Vec<Logged>, StoreError> {
        let sql = self.over(log!("event > $1", "event LIMIT $2"));
        self.logged(sql, vec![after.into(), limit.into()]).await
    }

    pub(crate) async fn last_event(&self) -> Result<Option<Logged>, StoreError> {
        // SQLite sorts text after every number.
        let sql = self.over(log!("event <= $1", "event DESC LIMIT 1"));
        Ok(self.logged(sql, vec![u64::MAX.into()]).await?.pop())
    }

    /// Of a query for the versions alone and one for the notices too, the one that this store can answer.
    fn over(&self, [versions, all]: [&'static str; 2]) -> &'static str {
        if self.has_notices { all } else { versions }
    }

    /// How many events there are up to this number, and the last of them.
    pub(super) async fn count_events(&self, most: u64) -> Result<(u64, u64), StoreError> {
        let sql = self.over([
            "SELECT count(*), coalesce(max(event), 0) FROM registry_history WHERE event BETWEEN 1 AND $1",
            "SELECT count(*), coalesce(max(event), 0) FROM (
                 SELECT event FROM registry_history UNION ALL SELECT event FROM registry_notices
             ) AS log WHERE event BETWEEN 1 AND $1",
        ]);
        let row = self.database.query(sql, vec![most.into()]).await?.pop();
        row.and_then(|mut row| row.number().zip(row.number())).ok_or(StoreError::Damaged)
    }

    /// How many entries a subject's history has, whatever their sequences say.
    pub(crate) async fn count_versions(&self, subject: PublicKey) -> Result<u64, StoreError> {
        let sql = "SELECT count(*) FROM registry_history WHERE subject = $1";
        let row = self.database.query(sql, vec![subject.to_string().into()]).await?.pop();
        row.and_then(|mut row| row.number()).ok_or(StoreError::Damaged)
    }

    /// Whether this version is in the subject's history.
    pub(crate) async fn holds(
        &self,
        subject: PublicKey,
        digest: Digest,
    ) -> Result<bool, StoreError> {
        let sql =
            "SELECT sequence FROM registry_history WHERE subject = $1 AND digest = $2 LIMIT 1";
        let parameters = vec![subject.to_string().into(), digest.to_hex().into()];
        Ok(!self.database.query(sql, parameters).await?.is_empty())
    }

    pub(super) async fn logged(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<Vec<Logged>, StoreError> {
        let rows = self.database.query(sql, parameters).await?;
        Ok(rows.into_iter().filter_map(Logged::read).collect())
    }

    pub(crate) async fn first_of_version(
        &self,
        subject: PublicKey,
        agent_version: &str,
    ) -> Result<Option<Digest>, StoreError> {
        let sql = "SELECT digest FROM registry_history \
                   WHERE subject = $1 AND version_hash = $2 ORDER BY sequence LIMIT 1";
        let parameters = vec![subject.to_string().into(), version_hash(agent_version).into()];
        Ok(self.database.query(sql, parameters).await?.pop().and_then(|mut row| row.text()))
    }

    pub(crate) async fn totals(&self) -> Result<Totals, StoreError> {
        let sql = "SELECT events, bytes FROM registry_totals";
        let row = self.database.query(sql, Vec::new()).await?.pop();
        row.and_then(|mut row| Some(Totals { events: row.number()?, bytes: row.number()? }))
            .ok_or_else(|| StoreError::DamagedRow("the row of registry_totals".into()))
    }
}

fn version_row(
    rows: Result<Vec<Row>, StoreError>,
    digest: Digest,
) -> Result<Option<Row>, StoreError> {
    match rows {
        Err(StoreError::DamagedRow(_)) => Err(StoreError::damaged_version(digest)),
        rows => Ok(rows?.pop()),
    }
}

pub(super) fn sound_bytes(row: &mut Row, digest: Digest) -> Result<Vec<u8>, StoreError> {
    let bytes = row.bytes().filter(|bytes| Digest::of(bytes) == digest);
    bytes.ok_or_else(|| StoreError::damaged_version(digest))
}

pub(super) fn event_row(event: u64) -> String {
    format!("event {event} in registry_history")
}

/// Takes what is damaged for absent.
pub(crate) fn unless_damaged<T: Default>(read: Result<T, StoreError>) -> Result<T, StoreError> {
    match read {
        Err(StoreError::DamagedRow(_)) => Ok(T::default()),
        read => read,
    }
}
