//! The suite as plain files, which can be used with no runner.

use std::collections::BTreeMap;

use agent_descriptor_checker::json::Digest;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{Operation, Tag, case::Expectation, cases, schema_of};

/// The index of the conformance suite.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Agent Descriptor conformance index")]
struct Index<'c> {
    /// The version of this file's layout and of the harness protocol. Adding a case does not change it.
    #[schemars(extend("const" = 1))]
    version: u64,
    /// Every case.
    cases: Vec<Entry<'c>>,
}

/// One case.
#[derive(Serialize, JsonSchema)]
struct Entry<'c> {
    /// `operation/name`, which never changes.
    id: String,
    /// What to do.
    operation: Operation,
    /// The section of the specification, or the other source, that the case holds.
    section: &'static str,
    /// The name of the clause in the coverage table.
    clause: &'static str,
    /// The earliest edition whose members and rules an implementation must know.
    edition: &'static str,
    /// Why an implementation might rightly leave the case out.
    tags: &'c [Tag],
    /// The operation's documents by role, each a path from the folder of this index.
    documents: BTreeMap<&'static str, String>,
    /// The operation's other inputs.
    arguments: &'c Map<String, Value>,
    /// What the result must hold.
    expect: &'c Expectation,
}

/// The JSON Schema (2020-12) of `index.json`, as indented JSON.
pub fn index_schema() -> String {
    schema_of::<Index<'_>>()
}

/// Each file's content by its path in the vectors' folder, `index.json` included.
pub fn vector_files() -> BTreeMap<String, Vec<u8>> {
    let cases = cases();
    let mut uses = BTreeMap::<_, usize>::new();
    for bytes in cases.iter().flat_map(|case| case.documents.values()) {
        *uses.entry(bytes).or_default() += 1;
    }
    let mut files = BTreeMap::new();
    let mut entries = Vec::new();
    for case in &cases {
        let mut documents = BTreeMap::new();
        for (role, bytes) in &case.documents {
            let path = match (uses[bytes], case.documents.len()) {
                (1, 1) => format!("{}.json", case.id()),
                (1, _) => format!("{}.{role}.json", case.id()),
                _ => format!("fixtures/{}.json", &Digest::of(bytes).to_hex()[..12]),
            };
            files.insert(path.clone(), bytes.clone());
            documents.insert(*role, path);
        }
        entries.push(Entry {
            id: case.id(),
            operation: case.operation,
            section: case.clause.section,
            clause: case.clause.name,
            edition: case.edition.as_str(),
            tags: &case.tags,
            documents,
            arguments: &case.arguments,
            expect: &case.expect,
        });
    }
    files.insert(
        "index.json".into(),
        format!("{:#}\n", json!(Index { version: 1, cases: entries })).into_bytes(),
    );
    files
}
