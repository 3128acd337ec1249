//! A whole store as JSON Lines: a header that counts the entries, then each entry in event order.

use std::io::{BufRead, Read, Write};

use agent_descriptor_checker::json::{self, Digest};
use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use super::{
    Store,
    entry::Entry,
    error::StoreError,
    reads::{event_row, unless_damaged},
    writes::{Addition, Quota, skip_event},
};

const FORMAT: &str = "agent-descriptor-export-v1";

/// A file that is no export may have no line end at all.
const MAX_HEADER_BYTES: u64 = 4096;

/// How many entries are read or written at a time.
const BATCH: usize = 64;

/// How many damaged rows an error names.
const MAX_NAMED: usize = 100;

const UNLIMITED: Quota = Quota { store: u64::MAX, subject: u64::MAX };

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    entries: u64,
}

#[derive(Serialize, Deserialize)]
struct Line {
    subject: String,
    sequence: u64,
    digest: Digest,
    stored_at: String,
    /// The exact bytes, in base64. Only a line that is marked as damaged lacks them.
    #[serde(skip_serializing_if = "Option::is_none")]
    descriptor: Option<String>,
}

/// The line of an event whose row is damaged, with as much as could be read.
#[derive(Serialize, Deserialize)]
struct DamagedLine {
    damaged: String,
    #[serde(flatten)]
    line: Option<Line>,
}

impl Line {
    fn new(entry: &Entry, bytes: Option<&[u8]>) -> Self {
        Self {
            subject: entry.subject.to_string(),
            sequence: entry.sequence,
            digest: entry.digest,
            stored_at: entry.stored_at.to_string(),
            descriptor: bytes.map(|bytes| BASE64.encode(bytes)),
        }
    }

    fn entry(&self) -> Option<Entry> {
        Some(Entry {
            subject: self.subject.parse().ok()?,
            sequence: self.sequence,
            digest: self.digest,
            stored_at: self.stored_at.parse().ok()?,
        })
    }

    /// The rules are not applied again: what an earlier release stored must open whole.
    fn addition(self) -> Option<Addition> {
        let bytes = BASE64
            .decode(self.descriptor.as_ref()?.as_bytes())
            .ok()
            .filter(|bytes| Digest::of(bytes) == self.digest)?;
        let root = json::parse_with_limit(&bytes, usize::MAX).ok()?;
        root.get("subject")?.text("id").filter(|id| *id == self.subject)?;
        let agent_version = root.text("agent_version")?.to_owned();
        Some(Addition { entry: self.entry()?, agent_version, bytes: bytes.into() })
    }
}

impl DamagedLine {
    /// The entry keeps its place in the history, and publishing its bytes again mends it.
    fn addition(self) -> Option<Addition> {
        Some(Addition {
            entry: self.line?.entry()?,
            agent_version: String::new(),
            bytes: Vec::new().into(),
        })
    }
}

/// What could not be copied.
#[derive(Default)]
struct Damage {
    count: u64,
    named: Vec<String>,
}

impl Damage {
    fn add(&mut self, name: String) {
        self.count += 1;
        if self.named.len() < MAX_NAMED {
            self.named.push(name);
        }
    }

    fn or<T>(self, whole: T) -> Result<T, StoreError> {
        let Self { count, named } = self;
        if count == 0 { Ok(whole) } else { Err(StoreError::Incomplete { count, named }) }
    }
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

impl Store {
    /// Writes everything that was stored when it began, and returns the number of entries. The
    /// registry may keep running.
    ///
    /// A damaged entry gets a line that says so. The rest are written all the same, and the result is
    /// [`StoreError::Incomplete`].
    pub async fn export(&self, mut out: impl Write) -> Result<u64, StoreError> {
        let mut damage = Damage::default();
        let entries = self.count_events(&mut damage).await?;
        write_line(&mut out, &Header { format: FORMAT.into(), entries })?;
        for after in (0..entries).step_by(BATCH) {
            let mut batch = unless_damaged(self.events(after, BATCH as u64).await)?;
            for event in (after + 1..=entries).take(BATCH) {
                // One damaged page fails a whole batch, though most of its rows may be sound.
                if batch.last().is_none_or(|last| last.event < event) {
                    batch = unless_damaged(self.events(event - 1, 1).await)?;
                }
                let logged = batch.iter().find(|logged| logged.event == event);
                match self.line(event, logged.and_then(|logged| logged.entry.as_ref())).await? {
                    Ok(line) => write_line(&mut out, &line)?,
                    Err(line) => {
                        write_line(&mut out, &line)?;
                        damage.add(line.damaged);
                    }
                }
            }
        }
        out.flush()?;
        damage.or(entries)
    }

    /// The number of the last event, which the totals and the log must agree on.
    async fn count_events(&self, damage: &mut Damage) -> Result<u64, StoreError> {
        let counted = match self.totals().await {
            Err(StoreError::DamagedRow(name)) => {
                damage.add(name);
                0
            }
            totals => totals?.events,
        };
        // Read second, so it is behind only if rows are gone.
        let last = match self.last_event().await {
            Err(StoreError::DamagedRow(_)) => counted,
            last => last?.map_or(0, |logged| logged.event),
        };
        if last < counted {
            damage.add(format!("events {} to {counted} in registry_history", last + 1));
        }
        Ok(last)
    }

    async fn line(
        &self,
        event: u64,
        entry: Option<&Entry>,
    ) -> Result<Result<Line, DamagedLine>, StoreError> {
        let Some(entry) = entry else {
            return Ok(Err(DamagedLine { damaged: event_row(event), line: None }));
        };
        match self.bytes(entry.digest).await {
            Ok(Some(bytes)) => Ok(Ok(Line::new(entry, Some(&bytes)))),
            Ok(None) | Err(StoreError::DamagedRow(_)) => {
                let Entry { subject, sequence, digest, .. } = entry;
                let damaged = format!(
                    "version {} in registry_descriptors (event {event}, entry {sequence} of {subject})",
                    digest.to_hex()
                );
                Ok(Err(DamagedLine { damaged, line: Some(Line::new(entry, None)) }))
            }
            Err(error) => Err(error),
        }
    }

    /// Reads an export, and returns the number of entries that were new.
    ///
    /// The store must be empty, or hold the start of the same export. So an import that was cut short
    /// can be run again, a later export brings a copy up to date, and events keep their ids.
    /// Lines that an export marked as damaged stop nothing, but end in [`StoreError::Incomplete`].
    pub async fn import(&self, mut input: impl BufRead) -> Result<u64, StoreError> {
        let refuse = |event: u64, reason| StoreError::Import { line: event + 1, reason };
        let mut line = Vec::new();
        input.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)?;
        let header = serde_json::from_slice::<Header>(
            line.strip_prefix(json::BYTE_ORDER_MARK).unwrap_or(&line),
        )
        .ok();
        // An entry has no limit, since a registry may have been run with any.
        let mut lines = input.split(b'\n');
        let entries = header
            .filter(|header| header.format == FORMAT)
            .ok_or(refuse(0, "this is not an export that this release knows"))?
            .entries;
        let held = self.totals().await?.events;

        let (mut batch, mut damage) = (Vec::new(), Damage::default());
        for event in 1..=entries {
            let line = lines
                .next()
                .transpose()?
                .ok_or(refuse(event, "the export is cut short; import the whole file to finish"))?;
            let mut addition = serde_json::from_slice::<Line>(&line).ok().and_then(Line::addition);
            if addition.is_none() {
                let marked = serde_json::from_slice::<DamagedLine>(&line);
                addition = marked.map_err(|_| refuse(event, "the entry is damaged"))?.addition();
                damage.add(format!("line {}", event + 1));
            }
            if event <= held {
                let logged = self.events(event - 1, 1).await?.pop().filter(|it| it.event == event);
                if logged.and_then(|logged| logged.entry) != addition.map(|it| it.entry) {
                    return Err(refuse(
                        event,
                        "the store already holds another history; import into an empty one",
                    ));
                }
                continue;
            }
            match addition {
                Some(addition) => batch.extend(addition.statements(UNLIMITED, damage.count)),
                None => batch.push(skip_event()),
            }
            let ends_batch = (event - held) % BATCH as u64 == 0 || event == entries;
            if ends_batch && self.database.transact(std::mem::take(&mut batch)).await?.is_err() {
                return Err(refuse(
                    event,
                    "an entry here or just above is not the next of its subject's history",
                ));
            }
        }
        if lines.any(|line| !line.is_ok_and(|line| line.trim_ascii().is_empty())) {
            return Err(refuse(entries + 1, "more follows the last entry, and was not imported"));
        }
        damage.or(entries.saturating_sub(held))
    }
}
