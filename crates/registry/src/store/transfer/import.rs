//! Reads an export into a store.

use std::{collections::HashMap, io::BufRead};

use super::lines::{BATCH, Damage, DamagedLine, Header, Line};
use crate::store::{
    entry::Kind,
    error::StoreError,
    open::Store,
    reads::unless_damaged,
    writes::{Addition, Quota, skip_event},
};

const OTHER_HISTORY: &str = "the store already holds another history; import into an empty one";
const OUT_OF_SEQUENCE: &str =
    "an entry here or just above is not the next of its subject's history";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Gaps {
    Kept,
    Closed,
}

impl Store {
    /// Reads an export, and returns the number of entries that were new.
    ///
    /// The store must be empty, or hold the start of the same export. So an import that was cut short
    /// can be run again, a later export brings a copy up to date, and events keep their ids. Bytes that
    /// are damaged in the store and sound in the export are mended.
    /// Lines that an export marked as damaged stop nothing, but end in [`StoreError::Incomplete`].
    pub async fn import(&self, input: impl BufRead) -> Result<u64, StoreError> {
        self.read_export(input, Gaps::Kept).await
    }

    /// As [`Self::import`], but leaves out what the export lost and numbers the rest afresh, so that the
    /// store is sound. A subject whose current version was lost goes back to the one before.
    pub async fn import_without_gaps(&self, input: impl BufRead) -> Result<u64, StoreError> {
        self.read_export(input, Gaps::Closed).await
    }

    async fn read_export(&self, mut input: impl BufRead, gaps: Gaps) -> Result<u64, StoreError> {
        let refuse = |entry: u64, reason| StoreError::Import { line: entry + 1, reason };
        let Header { entries, .. } = Header::read(&mut input)?
            .ok_or(refuse(0, "this is not an export that this release knows"))?;
        // An entry has no limit, since a registry may have been run with any.
        let mut lines = input.split(b'\n');
        let held = self.totals().await?.events;

        let (mut batch, mut damage) = (Vec::new(), Damage::default());
        let (mut event, mut lengths) = (0, HashMap::<_, u64>::new());
        for number in 1..=entries {
            let cut_short =
                refuse(number, "the export is cut short; import the whole file to finish");
            let line = lines.next().transpose()?.ok_or(cut_short)?;
            let mut addition = serde_json::from_slice::<Line>(&line).ok().and_then(Line::addition);
            if addition.is_none() {
                let marked = serde_json::from_slice::<DamagedLine>(&line);
                let marked = marked.map_err(|_| refuse(number, "the entry is damaged"))?;
                addition = marked.addition();
                // Leaving a damaged revocation or takedown out would bring its agent back.
                let is_a_bar =
                    |it: &Addition| matches!(it.entry.kind, Kind::Revocation | Kind::Takedown);
                if gaps == Gaps::Closed && !addition.as_ref().is_some_and(is_a_bar) {
                    continue;
                }
                damage.add(format!("line {}", number + 1));
            }
            if let (Gaps::Closed, Some(Addition { entry, .. })) = (gaps, &mut addition)
                && entry.kind == Kind::Version
            {
                let length = lengths.entry(entry.subject).or_default();
                *length += 1;
                entry.sequence = *length;
            }
            event += 1;
            if event <= held {
                let logged = self.events(event - 1, 1).await?.pop().filter(|it| it.event == event);
                let stored = logged.and_then(|logged| logged.entry);
                if stored.as_ref() != addition.as_ref().map(|it| &it.entry) {
                    return Err(refuse(number, OTHER_HISTORY));
                }
                if let Some(addition) = addition {
                    self.mend_from(addition).await?;
                }
                continue;
            }
            match addition {
                Some(addition) => batch.extend(addition.statements(Quota::UNLIMITED, damage.count)),
                None => batch.push(skip_event()),
            }
            if (event - held) % BATCH as u64 == 0 {
                let written = self.database.transact(std::mem::take(&mut batch)).await?;
                written.map_err(|_| refuse(number, OUT_OF_SEQUENCE))?;
            }
        }
        if !batch.is_empty() {
            self.database.transact(batch).await?.map_err(|_| refuse(entries, OUT_OF_SEQUENCE))?;
        }
        if lines.any(|line| !line.is_ok_and(|line| line.trim_ascii().is_empty())) {
            return Err(refuse(entries + 1, "more follows the last entry, and was not imported"));
        }
        damage.or(event.saturating_sub(held))
    }

    async fn mend_from(&self, held: Addition) -> Result<(), StoreError> {
        if !held.bytes.is_empty() && unless_damaged(self.bytes_of(&held.entry).await)?.is_none() {
            self.database.transact(held.mending()).await.map(drop)?;
        }
        Ok(())
    }
}
