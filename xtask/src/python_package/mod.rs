//! Generates the Python package's types and functions from the schema of the operations.

mod functions;
mod notation;
mod types;

use std::{collections::BTreeSet, fmt::Write, path::PathBuf};

use notation::Module;
use serde_json::Value;

const FOLDER: &str = "crates/python/python/agent_descriptor";

/// The first line of each file.
const NOTICE: &str =
    "# `cargo xtask codegen` writes this file from schemas/operations.schema.json.\n";

const PACKAGE_DOCSTRING: &str = r#""""Check, sign, verify and project Agent Descriptors.

A function that judges returns a report, bad input included, and a report is true when it is `ok`.
One that produces a document raises `RefusedError`, which carries the report. Documents are `bytes`
or `str`, never a `dict`, because a digest names exact bytes.
"""
"#;

/// The public names of the modules that are written by hand.
const BY_HAND: [(&str, &[&str]); 9] = [
    ("_call", &["Document", "JsonFile"]),
    ("_counters", &["Counter", "MemoryCounter", "RedisCounter"]),
    (
        "_errors",
        &[
            "AddressPolicyError",
            "Error",
            "NetworkError",
            "RefusedError",
            "ReviewNeededError",
            "SiteError",
            "StatusError",
        ],
    ),
    ("_guard", &["guard"]),
    ("_hits", &["Hit", "Hits"]),
    ("_keys", &["keygen"]),
    ("_network", &["fetch", "fetch_card", "fetch_listing", "search"]),
    ("_pins", &["Agent", "pin", "pin_async", "resolve", "resolve_async"]),
    ("_site", &["Built", "build"]),
];

/// The answers of which a function returns only one member.
const NEVER_RETURNED: [&str; 6] =
    ["DigestAnswer", "Explanation", "Reading", "Recognition", "SignatureAnswer", "Validity"];

/// Each generated file's path in the workspace, and its content.
pub(crate) fn files() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let schema: Value =
        serde_json::from_str(&agent_descriptor_operations::schema()).unwrap_or_default();
    let types = types::module(&schema);
    let functions = functions::module(&schema, &types.names);
    let package = package(&[("_operations", &functions), ("_types", &types)]);
    [("__init__.py", package), ("_operations.py", functions.source), ("_types.py", types.source)]
        .into_iter()
        .map(|(name, source)| (PathBuf::from(FOLDER).join(name), [NOTICE, &source].concat().into()))
}

/// `__init__.py`, which names all that is public.
fn package(generated: &[(&'static str, &Module)]) -> String {
    let mut modules: Vec<_> = BY_HAND.iter().map(|(name, names)| (*name, names.to_vec())).collect();
    for (name, module) in generated {
        let names = module.names.iter().map(String::as_str);
        modules.push((name, names.filter(|name| !NEVER_RETURNED.contains(name)).collect()));
    }
    modules.sort();
    let mut source = format!("{PACKAGE_DOCSTRING}\nfrom . import _native\n");
    for (module, names) in &modules {
        source += &notation::import(module, names.iter().copied());
    }
    source += "\n__version__: str = _native.VERSION\n\n__all__ = [\n";
    for name in modules.iter().flat_map(|(_, names)| names).collect::<BTreeSet<_>>() {
        let _ = writeln!(source, "    \"{name}\",");
    }
    source + "]\n"
}
