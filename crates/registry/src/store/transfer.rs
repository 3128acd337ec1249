//! A whole store as JSON Lines: a header that counts the entries, then each entry in event order.

use std::io::{BufRead, Read, Write};

use agent_descriptor_checker::json::{self, Digest};
use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use super::{Addition, Entry, Store, StoreError};

const FORMAT: &str = "agent-descriptor-export-v1";

/// A file that is no export may have no line end at all.
const MAX_HEADER_BYTES: u64 = 4096;

/// How many entries are read or written at a time.
const BATCH: usize = 64;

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
    /// The exact bytes, in base64.
    descriptor: String,
}

impl Line {
    /// The rules are not applied again: what an earlier release stored must open whole.
    fn addition(self) -> Option<Addition> {
        let bytes = BASE64
            .decode(self.descriptor.as_bytes())
            .ok()
            .filter(|bytes| Digest::of(bytes) == self.digest)?;
        let root = json::parse_with_limit(&bytes, usize::MAX).ok()?;
        root.get("subject")?.text("id").filter(|id| *id == self.subject)?;
        let agent_version = root.text("agent_version")?.to_owned();
        let entry = Entry {
            subject: self.subject.parse().ok()?,
            sequence: self.sequence,
            digest: self.digest,
            stored_at: self.stored_at.parse().ok()?,
        };
        Some(Addition { entry, agent_version, bytes })
    }
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

impl Store {
    /// Writes everything that was stored when it began, and returns the number of entries. The
    /// registry may keep running.
    pub async fn export(&self, mut out: impl Write) -> Result<u64, StoreError> {
        let entries = self.totals().await?.events;
        write_line(&mut out, &Header { format: FORMAT.into(), entries })?;
        for after in (0..entries).step_by(BATCH) {
            for (_, Entry { subject, sequence, digest, stored_at }) in
                self.events(after, (entries - after).min(BATCH as u64)).await?
            {
                let descriptor =
                    BASE64.encode(&self.bytes(digest).await?.ok_or(StoreError::Damaged)?);
                write_line(
                    &mut out,
                    &Line {
                        subject: subject.to_string(),
                        sequence,
                        digest,
                        stored_at: stored_at.to_string(),
                        descriptor,
                    },
                )?;
            }
        }
        out.flush()?;
        Ok(entries)
    }

    /// Reads an export, and returns the number of entries that were new.
    ///
    /// The store must be empty, or hold the start of the same export. So an import that was cut short
    /// can be run again, a later export brings a copy up to date, and events keep their ids.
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

        let mut batch = Vec::new();
        for event in 1..=entries {
            let line = lines
                .next()
                .transpose()?
                .ok_or(refuse(event, "the export is cut short; import the whole file to finish"))?;
            let addition = serde_json::from_slice::<Line>(&line)
                .ok()
                .and_then(Line::addition)
                .ok_or(refuse(event, "the entry is damaged"))?;
            if event <= held {
                if self.events(event - 1, 1).await? != [(event, addition.entry)] {
                    return Err(refuse(
                        event,
                        "the store already holds another history; import into an empty one",
                    ));
                }
                continue;
            }
            batch.push(addition);
            if (batch.len() == BATCH || event == entries)
                && self.append(std::mem::take(&mut batch), u64::MAX).await?.is_err()
            {
                return Err(refuse(
                    event,
                    "an entry here or just above is not the next of its subject's history",
                ));
            }
        }
        if lines.any(|line| !line.is_ok_and(|line| line.trim_ascii().is_empty())) {
            return Err(refuse(entries + 1, "more follows the last entry, and was not imported"));
        }
        Ok(entries.saturating_sub(held))
    }
}
