//! One released vector: its request, what it expected, and what the release answered.

use std::{collections::BTreeMap, fs, io::Read};

use data_encoding::BASE64;
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::compare::{Comparison, Differences, findings_of, identity};
use crate::support::folder_of;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Vector {
    pub(super) id: String,
    operation: String,
    arguments: Value,
    documents: BTreeMap<String, Document>,
    expect: Expectation,
    result: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Document {
    Text(String),
    /// For bytes that are not UTF-8.
    Base64(String),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expectation {
    values: Map<String, Value>,
    /// Pointers at which there is nothing, or `null`.
    absent: Vec<String>,
    findings: Vec<Value>,
    /// Rules that have no finding.
    keeps: Vec<String>,
}

impl Vector {
    pub(super) fn all_of(release: &str) -> Vec<Self> {
        let folder = folder_of(release).join("vectors");
        let mut lines = fs::read_to_string(folder.join("small.jsonl")).unwrap();
        let large = fs::File::open(folder.join("large.jsonl.gz")).unwrap();
        GzDecoder::new(large).read_to_string(&mut lines).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(super) fn request(&self) -> String {
        let encode = |document: &Document| match document {
            Document::Text(text) => BASE64.encode(text.as_bytes()),
            Document::Base64(encoded) => encoded.clone(),
        };
        let documents: BTreeMap<_, _> =
            self.documents.iter().map(|(role, document)| (role, encode(document))).collect();
        let (operation, arguments) = (&self.operation, &self.arguments);
        json!({"id": 0, "operation": operation, "documents": documents, "arguments": arguments})
            .to_string()
    }

    /// Where today's result falls short of the released one, or of what the vector expected.
    pub(super) fn differences(&self, today: &Value) -> Differences {
        let mut comparison = Comparison::new(&self.operation);
        comparison.hold("", &self.result, Some(today));
        for (pointer, value) in &self.expect.values {
            comparison.hold(pointer, value, today.pointer(pointer));
        }
        for pointer in &self.expect.absent {
            if let Some(value) = today.pointer(pointer).filter(|value| !value.is_null()) {
                comparison.report(pointer, format!("was absent, and is {value}"));
            }
        }
        // Each expected finding is one of the released ones, and those are held above.
        for expected in &self.expect.findings {
            let mut released = findings_of(&self.result).iter();
            assert!(released.any(|one| identity(one) == identity(expected)), "{}", self.id);
        }
        for finding in findings_of(today) {
            if self.expect.keeps.iter().any(|rule| finding["rule"] == *rule) {
                comparison.report_gained(finding);
            }
        }
        comparison.finish()
    }
}
