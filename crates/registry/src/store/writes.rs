//! The store's transactions.

use std::sync::atomic::Ordering::Relaxed;

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use axum::body::Bytes;
use jiff::Timestamp;

use super::{
    entry::{Entry, Kind, version_hash},
    error::StoreError,
    open::Store,
    statement::{Cell, Statement, Unmet},
};

/// About what a write needs beside its Descriptor: a page or two of each table and index.
const WRITE_OVERHEAD: usize = 64 << 10;

/// Bytes that differ from those under the same digest are sound, and mend a damaged row.
const KEEP_BYTES: &str = "
    INSERT INTO registry_descriptors (digest, bytes) VALUES ($1, $2)
    ON CONFLICT (digest) DO UPDATE SET bytes = excluded.bytes
    WHERE registry_descriptors.bytes <> excluded.bytes AND length(excluded.bytes) > 0";

/// Takes the lock on which writers queue. A new event comes after all others, even if a number is damaged.
const NEXT_EVENT: &str = "
    UPDATE registry_totals SET events = 1 + (
        SELECT CASE WHEN events BETWEEN last AND 9223372036854775807 THEN events ELSE last END
        FROM (
            SELECT coalesce(max(event), 0) AS last FROM (
                SELECT max(event) AS event FROM registry_history WHERE event <= 9223372036854775807
                UNION ALL
                SELECT max(event) FROM registry_notices WHERE event <= 9223372036854775807
            ) AS tables
        ) AS logged
    )";

/// A write stands only if no bar has come since its writer counted `$5` of them.
macro_rules! unbarred {
    () => {
        "(SELECT count(*) FROM registry_notices
          WHERE subject = $1 AND kind IN ('revocation', 'takedown', 'lift')) <= $5"
    };
}

/// The history's length must lie between `$4` and one less than the new sequence.
const MOVE_HEAD: &str = concat!("
    INSERT INTO registry_subjects (subject, sequence, digest) SELECT $1, $2, $3
    WHERE (
        SELECT coalesce(max(sequence), 0) FROM (
            SELECT sequence FROM registry_subjects WHERE subject = $1 AND sequence <= 9223372036854775807
            UNION ALL
            SELECT max(sequence) FROM registry_history WHERE subject = $1 AND sequence <= 9223372036854775807
        ) AS recorded
    ) BETWEEN $4 AND $2 - 1 AND ", unbarred!(), "
    ON CONFLICT (subject) DO UPDATE SET sequence = excluded.sequence, digest = excluded.digest");

/// A listing's sequence must be the highest.
const LOG_NOTICE: &str = concat!(
    "
    INSERT INTO registry_notices (event, subject, sequence, digest, kind, stored_at, bytes)
    SELECT events, $1, $2, $3, $4, $6, $7 FROM registry_totals
    WHERE ",
    unbarred!(),
    " AND ($4 <> 'listing' OR NOT EXISTS (
        SELECT 1 FROM registry_notices
        WHERE subject = $1 AND kind = 'listing' AND sequence BETWEEN $2 AND 9223372036854775807
    ))"
);

const CHARGE_THE_STORE: &str =
    "UPDATE registry_totals SET bytes = bytes + $1 WHERE bytes <= $2 - $1";
const CHARGE_THE_SUBJECT: &str =
    "UPDATE registry_subjects SET bytes = bytes + $1 WHERE bytes <= $2 - $1 AND subject = $3";

/// Adds `$4` bytes to a table's count, up to `$5`. A version that the history holds costs nothing.
macro_rules! charge {
    ($table:literal, $row:literal) => {
        concat!(
            "WITH cost AS (SELECT CASE WHEN EXISTS (
                 SELECT 1 FROM registry_history WHERE subject = $1 AND version_hash = $2 AND digest = $3
             ) THEN 0 ELSE $4 END AS added)
             UPDATE ", $table, " SET bytes = bytes + (SELECT added FROM cost)
             WHERE ", $row, " AND (SELECT added = 0 OR bytes <= $5 - added FROM cost)"
        )
    };
}

const LOG_ENTRY: &str = "
    INSERT INTO registry_history (event, subject, sequence, digest, version_hash, stored_at)
    VALUES ((SELECT events FROM registry_totals), $1, $2, $3, $4, $5)";

/// With [`NEXT_EVENT`], these need every right and lock that a write needs.
const TRIAL: [&str; 4] = [
    "INSERT INTO registry_notices SELECT * FROM registry_notices WHERE 1 = 0",
    "INSERT INTO registry_descriptors SELECT * FROM registry_descriptors WHERE 1 = 0
     ON CONFLICT (digest) DO UPDATE SET bytes = excluded.bytes",
    "INSERT INTO registry_subjects SELECT * FROM registry_subjects WHERE 1 = 0
     ON CONFLICT (subject) DO UPDATE SET digest = excluded.digest",
    "INSERT INTO registry_history SELECT * FROM registry_history WHERE 1 = 0",
];

/// An entry to add, with what it points at.
#[derive(Clone)]
pub(crate) struct Addition {
    pub(crate) entry: Entry,
    /// A notice has none.
    pub(crate) agent_version: String,
    pub(crate) bytes: Bytes,
    /// How many bars its subject had when the write was judged. With `None`, none can stop it.
    pub(crate) bars: Option<u64>,
}

/// The most bytes that may be stored.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub(crate) store: u64,
    pub(crate) subject: u64,
}

impl Quota {
    pub(crate) const UNLIMITED: Self = Self { store: u64::MAX, subject: u64::MAX };
}

impl Addition {
    /// A notice that is stored now.
    pub(crate) fn notice(kind: Kind, subject: PublicKey, sequence: u64, bytes: Bytes) -> Self {
        let (digest, stored_at) = (Digest::of(&bytes), Timestamp::now());
        let entry = Entry { kind, subject, sequence, digest, stored_at };
        Self { entry, agent_version: String::new(), bytes, bars: None }
    }

    /// `lost` is how many entries of its subject's history may be missing just before it.
    pub(super) fn statements(self, quota: Quota, lost: u64) -> Vec<Statement> {
        match self.entry.kind {
            Kind::Version => self.of_a_version(quota, lost).into(),
            _ => self.of_a_notice(quota),
        }
    }

    fn of_a_notice(self, quota: Quota) -> Vec<Statement> {
        let Self {
            entry: Entry { kind, subject, sequence, digest, stored_at }, bytes, bars, ..
        } = self;
        let (subject, size) = (Cell::from(subject.to_string()), Cell::from(bytes.len() as u64));
        let row = vec![
            subject.clone(),
            sequence.into(),
            digest.to_hex().into(),
            kind.as_str().to_owned().into(),
            bars.unwrap_or(u64::MAX).into(),
            stored_at.to_string().into(),
            Cell::Bytes(bytes),
        ];
        let of_the_store = vec![size.clone(), quota.store.into()];
        let mut statements = vec![
            Statement::locking(NEXT_EVENT, Vec::new()),
            Statement::new(LOG_NOTICE, row).or(Unmet::Sequence),
            Statement::new(CHARGE_THE_STORE, of_the_store).or(Unmet::StoreFull),
        ];
        if kind == Kind::Listing {
            let charge =
                Statement::new(CHARGE_THE_SUBJECT, vec![size, quota.subject.into(), subject]);
            // An import may have lost every version of the subject, and so its row.
            let is_limited = quota.subject != u64::MAX;
            statements.push(if is_limited { charge.or(Unmet::SubjectFull) } else { charge });
        }
        statements
    }

    fn of_a_version(self, quota: Quota, lost: u64) -> [Statement; 6] {
        let Self { entry, agent_version, bytes, bars } = self;
        let (subject, digest) =
            (Cell::from(entry.subject.to_string()), Cell::from(entry.digest.to_hex()));
        let (version, size) = (Cell::from(version_hash(&agent_version)), bytes.len() as u64);
        let head = |more: &[Cell]| {
            [&[subject.clone(), entry.sequence.into(), digest.clone()], more].concat()
        };
        let cost = |most: u64| {
            vec![subject.clone(), version.clone(), digest.clone(), size.into(), most.into()]
        };
        let shortest_history = entry.sequence.saturating_sub(lost + 1);
        [
            // Before the lock: PostgreSQL cannot time out a client that stalls within a long message.
            keep_bytes(entry.digest, bytes),
            Statement::locking(NEXT_EVENT, Vec::new()),
            Statement::new(
                MOVE_HEAD,
                head(&[shortest_history.into(), bars.unwrap_or(u64::MAX).into()]),
            )
            .or(Unmet::Sequence),
            Statement::new(charge!("registry_totals", "1 = 1"), cost(quota.store))
                .or(Unmet::StoreFull),
            Statement::new(charge!("registry_subjects", "subject = $1"), cost(quota.subject))
                .or(Unmet::SubjectFull),
            Statement::new(LOG_ENTRY, head(&[version.clone(), entry.stored_at.to_string().into()])),
        ]
    }

    /// Restores what an entry that is already held has lost.
    pub(super) fn mending(self) -> Vec<Statement> {
        let Entry { kind, subject, sequence, digest, .. } = self.entry;
        if kind != Kind::Version {
            let sql = "UPDATE registry_notices SET bytes = $3 WHERE subject = $1 AND digest = $2";
            let key = [subject.to_string(), digest.to_hex()].map(Cell::from);
            return vec![Statement::new(sql, [&key[..], &[Cell::Bytes(self.bytes)]].concat())];
        }
        let sql =
            "UPDATE registry_history SET version_hash = $3 WHERE subject = $1 AND sequence = $2";
        let version = version_hash(&self.agent_version);
        let parameters = vec![subject.to_string().into(), sequence.into(), version.into()];
        vec![keep_bytes(digest, self.bytes), Statement::new(sql, parameters)]
    }
}

fn keep_bytes(digest: Digest, bytes: Bytes) -> Statement {
    Statement::new(KEEP_BYTES, vec![digest.to_hex().into(), Cell::Bytes(bytes)])
}

/// Uses up an event's number, so that those after a lost entry keep theirs.
pub(super) fn skip_event() -> Statement {
    Statement::locking(NEXT_EVENT, Vec::new())
}

impl Store {
    /// Adds the entry if it is the next of its subject's history, or a later listing, and no bar has come
    /// meanwhile. So a writer that judged it against all those knows that the judgment still stands.
    pub(crate) async fn append(
        &self,
        addition: Addition,
        quota: Quota,
    ) -> Result<Result<(), Unmet>, StoreError> {
        let mut written = self.try_append(addition.clone(), quota).await?;
        if written == Err(Unmet::StoreFull) {
            self.recount_all().await?;
            // A row that is missing is damage, and no sign of a full store.
            self.totals().await?;
            written = self.try_append(addition.clone(), quota).await?;
        }
        if written == Err(Unmet::SubjectFull) {
            self.recount_subject(addition.entry.subject).await?;
            written = self.try_append(addition, quota).await?;
        }
        Ok(written)
    }

    async fn try_append(
        &self,
        addition: Addition,
        quota: Quota,
    ) -> Result<Result<(), Unmet>, StoreError> {
        let size = addition.bytes.len() + WRITE_OVERHEAD;
        let written = self.database.transact(addition.statements(quota, 0)).await;
        match written {
            Ok(Ok(())) => self.failed_bytes.store(0, Relaxed),
            Err(StoreError::Database(_) | StoreError::Uncertain(_)) => {
                self.failed_bytes.store(size, Relaxed);
            }
            _ => {}
        }
        written
    }

    /// Puts sound bytes in the place of damaged ones.
    pub(crate) async fn mend(&self, digest: Digest, bytes: Bytes) -> Result<(), StoreError> {
        self.database.transact(vec![keep_bytes(digest, bytes)]).await.map(drop)
    }

    /// Fails if a write would. It tries one and rolls it back, which cannot show a full disk. So after
    /// a write has failed, it also commits as many bytes, and removes them.
    pub(crate) async fn probe(&self) -> Result<(), StoreError> {
        if let Err(error) = self.totals().await {
            let StoreError::DamagedRow(_) = error else { return Err(error) };
            self.recount_all().await?;
            self.totals().await?;
        }
        let mut trial = Vec::from(TRIAL.map(|sql| Statement::new(sql, Vec::new())));
        let roll_back = "UPDATE registry_totals SET events = events WHERE 1 = 0";
        trial.push(Statement::locking(NEXT_EVENT, Vec::new()));
        trial.push(Statement::new(roll_back, Vec::new()).or(Unmet::Trial));
        let _rolled_back = self.database.transact(trial).await?;

        let failed_bytes = self.failed_bytes.load(Relaxed);
        if failed_bytes > 0 {
            for size in [failed_bytes, 0] {
                let filler = vec![Cell::Bytes(incompressible(size).into())];
                let fill = Statement::locking("UPDATE registry_totals SET probe = $1", filler);
                self.database.transact(vec![fill]).await.map(drop)?;
            }
            self.failed_bytes.store(0, Relaxed);
        }
        Ok(())
    }
}

/// Bytes that PostgreSQL must store at their full size.
fn incompressible(size: usize) -> Vec<u8> {
    let digests = (0_u64..).map(|number| Digest::of(&number.to_le_bytes()).to_hex());
    digests.flat_map(String::into_bytes).take(size).collect()
}
