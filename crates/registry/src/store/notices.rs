//! What the store knows of a subject beside its versions: its listings, and what bars it.

use std::collections::HashMap;

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use serde::{Deserialize, Serialize};

use super::{
    entry::{Entry, Kind},
    error::StoreError,
    open::Store,
    statement::Row,
    writes::Addition,
};

/// The bytes of a takedown or of its lifting.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Order {
    /// Without it, the order is about the whole subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) version: Option<Digest>,
    pub(super) reason: String,
}

/// What stops a subject, or some of its versions, from being served.
#[derive(Debug, Default)]
pub(crate) struct Bars {
    /// How many notices say so. A write names this number.
    pub(crate) count: u64,
    pub(crate) is_revoked: bool,
    /// The statement, unless there is none or it is damaged.
    pub(crate) revocation: Option<Vec<u8>>,
    /// The host's reason, by version. `None` stands for the whole subject.
    pub(super) takedowns: HashMap<Option<Digest>, String>,
}

impl Bars {
    /// Why the subject is taken down, or else this version of it.
    pub(crate) fn takedown(&self, version: Option<Digest>) -> Option<&str> {
        self.takedowns.get(&None).or(self.takedowns.get(&version)).map(String::as_str)
    }

    /// Adds the next notice. A damaged one goes on barring, and a damaged lifting lifts nothing.
    pub(super) fn add(&mut self, row: &mut Row) {
        let (kind, bytes) = (row.text(), sound_bytes(row));
        let order = bytes.as_deref().and_then(|bytes| serde_json::from_slice::<Order>(bytes).ok());
        self.count += 1;
        match (kind, order) {
            (Some(Kind::Revocation), _) => {
                (self.is_revoked, self.revocation) = (true, bytes.or(self.revocation.take()));
            }
            (Some(Kind::Lift), Some(order)) => drop(self.takedowns.remove(&order.version)),
            (Some(Kind::Lift), None) => {}
            (_, order) => {
                let damaged = || Order { version: None, reason: "the reason is damaged".into() };
                let Order { version, reason } = order.unwrap_or_else(damaged);
                self.takedowns.insert(version, reason);
            }
        }
    }
}

/// One of a subject's listings.
pub(crate) struct StoredListing {
    pub(crate) sequence: u64,
    pub(crate) digest: Option<Digest>,
    /// `None` if they are damaged.
    pub(crate) bytes: Option<Vec<u8>>,
}

/// Reads a digest, and then the bytes that must have it.
fn sound_bytes(row: &mut Row) -> Option<Vec<u8>> {
    let (digest, bytes) = (row.text::<Digest>(), row.bytes());
    bytes.filter(|bytes| Some(Digest::of(bytes)) == digest)
}

impl Store {
    pub(crate) async fn bars(&self, subject: PublicKey) -> Result<Bars, StoreError> {
        let sql = "SELECT kind, digest, bytes FROM registry_notices
                   WHERE subject = $1 AND kind IN ('revocation', 'takedown', 'lift') ORDER BY event";
        let mut bars = Bars::default();
        for mut row in self.database.look_up(sql, vec![subject.to_string().into()]).await? {
            bars.add(&mut row);
        }
        Ok(bars)
    }

    /// The subject's latest listing whose sequence is at most `up_to`.
    pub(crate) async fn listing(
        &self,
        subject: PublicKey,
        up_to: u64,
    ) -> Result<Option<StoredListing>, StoreError> {
        let sql = "SELECT sequence, digest, digest, bytes FROM registry_notices
                   WHERE subject = $1 AND kind = 'listing' AND sequence <= $2 ORDER BY sequence DESC LIMIT 1";
        let rows =
            self.database.look_up(sql, vec![subject.to_string().into(), up_to.into()]).await?;
        Ok(rows.into_iter().next().map(|mut row| StoredListing {
            sequence: row.number().unwrap_or_default(),
            digest: row.text(),
            bytes: sound_bytes(&mut row),
        }))
    }

    pub(crate) async fn count_listings(&self, subject: PublicKey) -> Result<u64, StoreError> {
        let sql = "SELECT count(*) FROM registry_notices WHERE subject = $1 AND kind = 'listing'";
        let row = self.database.query(sql, vec![subject.to_string().into()]).await?.pop();
        row.and_then(|mut row| row.number()).ok_or(StoreError::Damaged)
    }

    /// The bytes that an entry of the log points at, unless they are damaged.
    pub(super) async fn bytes_of(&self, entry: &Entry) -> Result<Option<Vec<u8>>, StoreError> {
        if entry.kind == Kind::Version {
            return self.bytes(entry.digest).await;
        }
        let sql = "SELECT digest, bytes FROM registry_notices
                   WHERE subject = $1 AND kind = $2 AND sequence = $3 AND digest = $4";
        let Entry { kind, subject, sequence, digest, .. } = entry;
        let [subject, kind] = [subject.to_string(), kind.as_str().into()].map(Into::into);
        let key = vec![subject, kind, (*sequence).into(), digest.to_hex().into()];
        Ok(self.database.query(sql, key).await?.iter_mut().find_map(sound_bytes))
    }

    pub(super) async fn has_any_notice(&self) -> Result<bool, StoreError> {
        let sql = "SELECT event FROM registry_notices LIMIT 1";
        Ok(self.has_notices && !self.database.query(sql, Vec::new()).await?.is_empty())
    }

    /// Puts sound bytes in the place of a damaged notice's.
    pub(crate) async fn mend_notice(&self, notice: Addition) -> Result<(), StoreError> {
        self.database.transact(notice.mending()).await.map(drop)
    }
}
