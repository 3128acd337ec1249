//! The lines of an export.

use std::io::{self, BufRead, Read};

use agent_descriptor_checker::json::{self, Digest};
use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use crate::store::{entry::Entry, error::StoreError, writes::Addition};

pub(super) const FORMAT: &str = "agent-descriptor-export-v1";

/// How many entries are read or written at a time.
pub(super) const BATCH: usize = 64;

/// A file that is no export may have no line end at all.
const MAX_HEADER_BYTES: u64 = 4096;

/// How many damaged rows an error names.
const MAX_NAMED: usize = 100;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) format: String,
    pub(super) entries: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Line {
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
pub(super) struct DamagedLine {
    pub(super) damaged: String,
    #[serde(flatten)]
    pub(super) line: Option<Line>,
    /// An earlier version that has lost its place. It is kept for a person, and never imported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) misplaced: Option<Line>,
}

/// The `agent_version` of a Descriptor, if it is this subject's.
pub(super) fn agent_version(bytes: &[u8], subject: &str) -> Option<String> {
    let root = json::parse_with_limit(bytes, usize::MAX).ok()?;
    root.get("subject")?.text("id").filter(|id| *id == subject)?;
    Some(root.text("agent_version")?.to_owned())
}

impl Header {
    /// `None` unless the first line is the header of an export that this release knows.
    pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut line = Vec::new();
        input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)?;
        let line = line.strip_prefix(json::BYTE_ORDER_MARK).unwrap_or(&line);
        Ok(serde_json::from_slice::<Self>(line).ok().filter(|header| header.format == FORMAT))
    }
}

impl Line {
    /// Whether it is the same entry, and has its bytes if `other` does.
    pub(super) fn holds_all_of(&self, other: &Self) -> bool {
        self.entry().is_some_and(|entry| Some(entry) == other.entry())
            && (self.descriptor.is_some() || other.descriptor.is_none())
    }

    pub(super) fn new(entry: &Entry, bytes: Option<&[u8]>) -> Self {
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
    pub(super) fn addition(self) -> Option<Addition> {
        let bytes = BASE64
            .decode(self.descriptor.as_ref()?.as_bytes())
            .ok()
            .filter(|bytes| Digest::of(bytes) == self.digest)?;
        let agent_version = agent_version(&bytes, &self.subject)?;
        Some(Addition { entry: self.entry()?, agent_version, bytes: bytes.into() })
    }
}

impl DamagedLine {
    /// The entry keeps its place in the history, and publishing its bytes again mends it.
    pub(super) fn addition(self) -> Option<Addition> {
        Some(Addition {
            entry: self.line?.entry()?,
            agent_version: String::new(),
            bytes: Vec::new().into(),
        })
    }
}

/// What could not be copied.
#[derive(Default)]
pub(super) struct Damage {
    pub(super) count: u64,
    named: Vec<String>,
}

impl Damage {
    pub(super) fn add(&mut self, name: String) {
        self.count += 1;
        if self.named.len() < MAX_NAMED {
            self.named.push(name);
        }
    }

    pub(super) fn or<T>(self, whole: T) -> Result<T, StoreError> {
        let Self { count, named } = self;
        if count == 0 { Ok(whole) } else { Err(StoreError::Incomplete { count, named }) }
    }
}
