//! Signed Descriptors to measure with. Each has a key of its own, so nothing can be cached.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use agent_descriptor_checker::{
    json::{self, Digest, Node},
    signing::{self, DESCRIPTOR_STATEMENT, PublicKey, SecretKey},
};
use anyhow::Context;
use data_encoding::BASE64;
use serde_json::{Value, json};

const EXAMPLE: &str = include_str!("../../../docs/examples/clause-reviewer.json");

/// Real Descriptors of this size are mostly prose, with a file name or a number here and there.
const PROSE: &str = "Reads the contract as it was sent, clause by clause, and compares each with the wording that buyers \
    usually accept. A clause that differs goes into clauses.json with its page, its heading and the reason; one that cannot be \
    read is listed too, so nothing is silently skipped. It gives up after 200 pages, and says where it stopped.";

fn example() -> anyhow::Result<serde_json::Map<String, Value>> {
    Ok(serde_json::from_str(EXAMPLE)?)
}

/// About 2 KB once it is signed and indented.
pub(super) fn small() -> anyhow::Result<Value> {
    let mut draft = example()?;
    draft.retain(|name, _| {
        [
            "format",
            "agent_version",
            "does",
            "offerings",
            "interaction",
            "refusals",
            "hosted_in",
            "systems",
        ]
        .contains(&&**name)
    });
    draft["offerings"].as_array_mut().context("the example has no offerings")?.truncate(1);
    let offering = draft["offerings"][0].as_object_mut().context("the example has no offering")?;
    offering.retain(|name, _| ["id", "name", "does", "inputs", "outputs"].contains(&&**name));
    Ok(draft.into())
}

/// About 25 KB once it is signed and indented.
pub(super) fn large() -> anyhow::Result<Value> {
    let mut draft = example()?;
    let offering = |number| {
        let mut offering = draft["offerings"][0].clone();
        offering["id"] = format!("review-{number}").into();
        for pointer in ["/steps/0", "/steps/1", "/inputs/0", "/inputs/3"] {
            offering.pointer_mut(pointer)?["does"] = PROSE.into();
        }
        Some(offering)
    };
    draft["offerings"] =
        (0..5).map(offering).collect::<Option<_>>().context("the example has changed")?;
    draft["refusals"] = [PROSE; 12].join("\n").into();
    Ok(draft.into())
}

pub(super) fn key(number: usize) -> anyhow::Result<SecretKey> {
    let hex = Digest::of(&number.to_le_bytes()).to_hex();
    Ok(SecretKey::from_bytes(hex.as_bytes()[..32].try_into()?))
}

pub(super) fn signed(draft: &Value, key: &SecretKey) -> anyhow::Result<Node<'static>> {
    let mut draft = draft.clone();
    draft["subject"] =
        json!({"id": key.public_key().to_string(), "handle": "reviewer@clauses.example"});
    let mut document = json::to_node(&draft)?;
    signing::sign(
        document.as_object_mut().context("the draft is not an object")?,
        DESCRIPTOR_STATEMENT,
        key,
    )?;
    Ok(document)
}

/// Writes an export of these entries, each a subject's key, a sequence and a Descriptor.
pub(super) fn write_export(
    file: &Path,
    entries: impl ExactSizeIterator<Item = anyhow::Result<(PublicKey, usize, String)>>,
) -> anyhow::Result<()> {
    let mut export = BufWriter::new(File::create(file)?);
    let header = json!({"format": "agent-descriptor-export-v1", "entries": entries.len()});
    writeln!(export, "{header}")?;
    for entry in entries {
        let (subject, sequence, text) = entry?;
        let line = json!({
            "subject": subject, "sequence": sequence, "digest": Digest::of(text.as_bytes()),
            "stored_at": "2030-01-01T00:00:00Z", "descriptor": BASE64.encode(text.as_bytes()),
        });
        writeln!(export, "{line}")?;
    }
    Ok(export.flush()?)
}
