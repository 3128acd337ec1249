//! Writes an export. However the store is damaged, the file is one that can be imported.

use std::{collections::HashMap, io::Write};

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use serde::Serialize;

use super::lines::{
    BATCH, Damage, DamagedLine, FORMAT, FORMAT_WITH_NOTICES, Header, Line, agent_version,
};
use crate::store::{
    entry::{Entry, Kind},
    error::StoreError,
    open::Store,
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
    /// The last sequence and digest that were written for each subject.
    written: HashMap<PublicKey, (u64, Digest)>,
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
        let mut exporter = Exporter { store: self, out, damage, written: HashMap::new(), lost: 0 };
        let format =
            if unless_damaged(self.has_any_notice().await)? { FORMAT_WITH_NOTICES } else { FORMAT };
        exporter.write(&Header { format: format.into(), entries })?;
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

    async fn strays(&mut self, mut after: u64, count: u64) -> Result<(), StoreError> {
        for _ in 0..count {
            let logged = unless_damaged(self.store.events(after, 1).await)?.pop();
            after = logged.as_ref().map_or(after, |logged| logged.event);
            self.entry(after, logged.and_then(|logged| logged.entry), false).await?;
        }
        Ok(())
    }

    /// An entry whose only fault is a number is written whole, under the number that it should have.
    async fn entry(
        &mut self,
        event: u64,
        entry: Option<Entry>,
        is_in_order: bool,
    ) -> Result<(), StoreError> {
        let Some(mut entry) = entry else { return self.lose(event, None) };
        let bytes = unless_damaged(self.store.bytes_of(&entry).await)?;
        if entry.kind != Kind::Version {
            let line = Line::new(&entry, bytes.as_deref());
            if bytes.is_some() && is_in_order {
                return self.write(&line);
            }
            let damaged = format!("event {event} in registry_notices");
            return self.mark(&DamagedLine { damaged, line: Some(line), misplaced: None });
        }
        let subject = entry.subject.to_string();
        if bytes.as_ref().is_some_and(|bytes| agent_version(bytes, &subject).is_none()) {
            return self.lose(event, None);
        }
        let last = self.written.get(&entry.subject).copied();
        let next = last.map_or(1, |(sequence, _)| sequence + 1);
        if entry.sequence < next {
            // After the current version, an earlier one would become current again.
            let current = self.store.head(entry.subject).await?.and_then(|head| head.digest);
            if last.is_some_and(|(_, digest)| Some(digest) == current) {
                return self.lose(event, Some(Line::new(&entry, bytes.as_deref())));
            }
        }
        let follows = (next..=next + self.lost).contains(&entry.sequence);
        if !follows {
            entry.sequence = next;
        }
        self.written.insert(entry.subject, (entry.sequence, entry.digest));

        let line = Line::new(&entry, bytes.as_deref());
        let damaged = match bytes {
            Some(_) if follows && is_in_order => return self.write(&line),
            Some(_) => event_row(event),
            None => {
                self.lost += 1;
                let (hex, sequence) = (entry.digest.to_hex(), entry.sequence);
                format!(
                    "version {hex} in registry_descriptors (event {event}, entry {sequence} of {subject})"
                )
            }
        };
        self.mark(&DamagedLine { damaged, line: Some(line), misplaced: None })
    }

    fn lose(&mut self, event: u64, misplaced: Option<Line>) -> Result<(), StoreError> {
        self.lost += 1;
        self.mark(&DamagedLine { damaged: event_row(event), line: None, misplaced })
    }

    fn mark(&mut self, line: &DamagedLine) -> Result<(), StoreError> {
        self.damage.add(line.damaged.clone());
        self.write(line)
    }

    fn write(&mut self, value: &impl Serialize) -> Result<(), StoreError> {
        serde_json::to_writer(&mut self.out, value).map_err(std::io::Error::from)?;
        Ok(self.out.write_all(b"\n")?)
    }
}
