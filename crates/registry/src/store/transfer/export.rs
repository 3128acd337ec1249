//! Writes an export. However the store is damaged, the file is one that can be imported.

use std::{collections::HashMap, io::Write};

use agent_descriptor_checker::signing::PublicKey;
use serde::Serialize;

use super::{BATCH, Damage, DamagedLine, FORMAT, Header, Line};
use crate::store::{
    Entry, Store, StoreError,
    reads::{event_row, unless_damaged},
};

/// Each lost event gets a line, so that the others keep their numbers. A number that would take more
/// such lines than this is itself what is damaged.
const MAX_LOST: u64 = 1000;

/// Which events an export has.
struct Extent {
    /// Those up to this one keep their numbers.
    last_in_order: u64,
    /// So many more have a number that is far too high.
    strays: u64,
}

struct Exporter<'a, W> {
    store: &'a Store,
    out: W,
    damage: Damage,
    /// The last sequence that was written for each subject.
    sequences: HashMap<PublicKey, u64>,
    /// How many lines so far lack their entry or its bytes.
    lost: u64,
}

impl Store {
    /// Writes everything that was stored when it began, and returns the number of entries. The
    /// registry may keep running.
    ///
    /// A damaged entry gets a line that says so. The rest are written all the same, and the result is
    /// [`StoreError::Incomplete`].
    pub async fn export(&self, out: impl Write) -> Result<u64, StoreError> {
        let mut damage = Damage::default();
        let Extent { last_in_order, strays } = self.extent(&mut damage).await?;
        let entries = last_in_order + strays;
        let mut exporter =
            Exporter { store: self, out, damage, sequences: HashMap::new(), lost: 0 };
        exporter.write(&Header { format: FORMAT.into(), entries })?;
        exporter.events_up_to(last_in_order).await?;
        exporter.strays(last_in_order, strays).await?;
        exporter.out.flush()?;
        exporter.damage.or(entries)
    }

    async fn extent(&self, damage: &mut Damage) -> Result<Extent, StoreError> {
        let counted = match self.totals().await {
            Err(StoreError::DamagedRow(name)) => {
                damage.add(name);
                0
            }
            totals => totals?.events,
        };
        // Read second, so it is behind only if rows are gone.
        let (rows, last) = match self.count_events(u64::MAX).await {
            Err(StoreError::DamagedRow(_)) => (counted, counted),
            found => found?,
        };
        let believable = rows.saturating_add(MAX_LOST);
        let (rows_in_order, last_in_order) =
            if last <= believable { (rows, last) } else { self.count_events(believable).await? };
        if counted > believable {
            damage.add("the row of registry_totals".into());
        }
        let last_lost = if counted <= believable { counted } else { 0 };
        let strays = rows.saturating_sub(rows_in_order);
        Ok(Extent { last_in_order: last_in_order.max(last_lost), strays })
    }
}

impl<W: Write> Exporter<'_, W> {
    async fn events_up_to(&mut self, last: u64) -> Result<(), StoreError> {
        for after in (0..last).step_by(BATCH) {
            let mut batch = unless_damaged(self.store.events(after, BATCH as u64).await)?;
            for event in (after + 1..=last).take(BATCH) {
                // One damaged page fails a whole batch, though most of its rows may be sound.
                if batch.last().is_none_or(|last| last.event < event) {
                    batch = unless_damaged(self.store.events(event - 1, 1).await)?;
                }
                let logged = batch.iter().find(|logged| logged.event == event);
                self.entry(event, logged.and_then(|logged| logged.entry.clone()), true).await?;
            }
        }
        Ok(())
    }

    /// They come last, so one that has been replaced is left out: it would become current again.
    async fn strays(&mut self, mut after: u64, count: u64) -> Result<(), StoreError> {
        for _ in 0..count {
            let logged = unless_damaged(self.store.events(after, 1).await)?.pop();
            after = logged.as_ref().map_or(after, |logged| logged.event);
            let entry = logged.and_then(|logged| logged.entry);
            let entry = entry.filter(|entry| entry.sequence >= self.next_sequence(entry));
            self.entry(after, entry, false).await?;
        }
        Ok(())
    }

    fn next_sequence(&self, entry: &Entry) -> u64 {
        self.sequences.get(&entry.subject).map_or(1, |last| last + 1)
    }

    /// An entry whose only fault is a number is written whole, under the number that it should have.
    async fn entry(
        &mut self,
        event: u64,
        entry: Option<Entry>,
        is_in_order: bool,
    ) -> Result<(), StoreError> {
        let Some(mut entry) = entry else {
            self.lost += 1;
            return self.damaged(event_row(event), None);
        };
        let next = self.next_sequence(&entry);
        let follows = (next..=next + self.lost).contains(&entry.sequence);
        if !follows {
            entry.sequence = next;
        }
        self.sequences.insert(entry.subject, entry.sequence);

        let bytes = unless_damaged(self.store.bytes(entry.digest).await)?;
        let line = Line::new(&entry, bytes.as_deref());
        if bytes.is_none() {
            self.lost += 1;
            let Entry { subject, sequence, digest, .. } = entry;
            let name = format!(
                "version {} in registry_descriptors (event {event}, entry {sequence} of {subject})",
                digest.to_hex()
            );
            self.damaged(name, Some(line))
        } else if follows && is_in_order {
            self.write(&line)
        } else {
            self.damaged(event_row(event), Some(line))
        }
    }

    fn damaged(&mut self, name: String, line: Option<Line>) -> Result<(), StoreError> {
        self.damage.add(name.clone());
        self.write(&DamagedLine { damaged: name, line })
    }

    fn write(&mut self, value: &impl Serialize) -> Result<(), StoreError> {
        serde_json::to_writer(&mut self.out, value).map_err(std::io::Error::from)?;
        Ok(self.out.write_all(b"\n")?)
    }
}
