//! The lines of an export.

use std::io::{self, BufRead, Read};

use agent_descriptor_checker::{
    json::{self, Digest},
    signing,
};
use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use crate::store::{
    entry::{Entry, Kind},
    error::StoreError,
    notices::Order,
    writes::Addition,
};

/// The format of an export that has only versions.
pub(super) const FORMAT: &str = "agent-descriptor-export-v1";

/// The format of one that has notices too, which a release that knows none must not take for damage.
pub(super) const FORMAT_WITH_NOTICES: &str = "agent-descriptor-export-v2";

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
    /// A version has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    subject: String,
    sequence: u64,
    digest: Digest,
    stored_at: String,
    /// The exact bytes, in base64. Only a line that is marked as damaged lacks them.
    #[serde(skip_serializing_if = "Option::is_none")]
    descriptor: Option<String>,
    /// The same, for a notice.
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<String>,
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

/// Whether the bytes are what a notice's entry says they are. A listing or a revocation must be signed.
fn is_the_notice(bytes: &[u8], entry: &Entry) -> bool {
    let tag = match entry.kind {
        Kind::Listing => "agent-listing-v1",
        Kind::Revocation => "agent-revocation-v1",
        _ => return serde_json::from_slice::<Order>(bytes).is_ok(),
    };
    let root = json::parse(bytes).ok();
    let members = root.as_ref().and_then(json::Node::as_object);
    members.is_some_and(|members| signing::verify(members, tag, &entry.subject).is_ok())
}

impl Header {
    /// `None` unless the first line is the header of an export that this release knows.
    pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut line = Vec::new();
        input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)?;
        let line = line.strip_prefix(json::BYTE_ORDER_MARK).unwrap_or(&line);
        let is_known = |header: &Self| [FORMAT, FORMAT_WITH_NOTICES].contains(&&*header.format);
        Ok(serde_json::from_slice(line).ok().filter(is_known))
    }
}

impl Line {
    /// Whether it is the same entry, and has its bytes if `other` does.
    pub(super) fn holds_all_of(&self, other: &Self) -> bool {
        self.entry().is_some_and(|entry| Some(entry) == other.entry())
            && (self.base64().is_some() || other.base64().is_none())
    }

    fn base64(&self) -> Option<&String> {
        self.descriptor.as_ref().or(self.notice.as_ref())
    }

    pub(super) fn new(entry: &Entry, bytes: Option<&[u8]>) -> Self {
        let kind = Some(entry.kind).filter(|kind| *kind != Kind::Version);
        let base64 = |is_wanted| bytes.filter(|_| is_wanted).map(|bytes| BASE64.encode(bytes));
        Self {
            kind,
            subject: entry.subject.to_string(),
            sequence: entry.sequence,
            digest: entry.digest,
            stored_at: entry.stored_at.to_string(),
            descriptor: base64(kind.is_none()),
            notice: base64(kind.is_some()),
        }
    }

    fn entry(&self) -> Option<Entry> {
        Some(Entry {
            kind: self.kind.unwrap_or_default(),
            subject: self.subject.parse().ok()?,
            sequence: self.sequence,
            digest: self.digest,
            stored_at: self.stored_at.parse().ok()?,
        })
    }

    /// The rules are not applied again: what an earlier release stored must open whole.
    pub(super) fn addition(self) -> Option<Addition> {
        let bytes = BASE64
            .decode(self.base64()?.as_bytes())
            .ok()
            .filter(|bytes| Digest::of(bytes) == self.digest)?;
        let entry = self.entry()?;
        let agent_version = match entry.kind {
            Kind::Version => agent_version(&bytes, &self.subject)?,
            _ => is_the_notice(&bytes, &entry).then(String::new)?,
        };
        Some(Addition { entry, agent_version, bytes: bytes.into(), bars: None })
    }
}

impl DamagedLine {
    /// The entry keeps its place in the history, and publishing its bytes again mends it.
    pub(super) fn addition(self) -> Option<Addition> {
        Some(Addition {
            entry: self.line?.entry()?,
            agent_version: String::new(),
            bytes: Vec::new().into(),
            bars: None,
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
