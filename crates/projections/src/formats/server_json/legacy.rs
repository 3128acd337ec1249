//! The registry's earlier schemas.

use std::collections::BTreeSet;

use agent_descriptor_checker::{Severity, json::Node};
use agent_descriptor_diagnostics::{Edit, Findings, Fix, listed};

use super::wire::SCHEMA;
use crate::{
    discovery::{
        LEGACY,
        shape::{Survey, renaming},
    },
    format::has_any,
};

const CURRENT: &str = "2025-12-11";

/// The date in the file's `$schema`, if that is earlier than today's.
fn earlier_schema<'n>(root: &'n Node<'_>) -> Option<&'n str> {
    let is_a_date = |part: &&str| {
        part.len() == CURRENT.len() && part.bytes().all(|it| it.is_ascii_digit() || it == b'-')
    };
    root.text("$schema")?.split('/').find(is_a_date).filter(|date| *date < CURRENT)
}

/// Names an older layout once, in place of each fault that follows from it.
pub(super) fn explain(survey: &mut Survey<'_>, findings: &mut Findings<'_>) {
    let root = findings.root();
    let is_in_snake_case = has_any(root, &["version_detail"])
        || root.items("packages").iter().any(|it| has_any(it, &["registry_type", "registry_name"]));
    let layout = match earlier_schema(root) {
        Some(date) => format!("this file is written for the schema of {date}"),
        None if is_in_snake_case => "this file has the older layout, in snake case".into(),
        None => return,
    };
    let is_explained = |name: &str, owner: &Node<'_>| match name {
        "registryType" | "identifier" | "transport" => true,
        "version" => has_any(owner, &["version_detail"]),
        "type" => has_any(owner, &["transport_type"]),
        _ => false,
    };
    let explained = survey.missing.extract_if(.., |(name, owner, _)| is_explained(name, owner));
    let needed: BTreeSet<_> = explained.map(|(name, ..)| name).collect();
    let renamed = std::mem::take(&mut survey.misspelt);
    let names: BTreeSet<_> = renamed.iter().map(|(_, name)| *name).collect();

    let mut steps = vec![format!("set `$schema` to \"{SCHEMA}\"")];
    if !names.is_empty() {
        steps.push(format!("write {} in camel case", listed(&names)));
    }
    if !needed.is_subset(&names) {
        steps.push(format!("add {} where it is missing", listed(needed.difference(&names))));
    }
    let (severity, message) = if needed.is_empty() {
        (Severity::Warning, layout)
    } else {
        (Severity::Error, format!("{layout}, and that of {CURRENT} needs {}", listed(&needed)))
    };
    findings.report_as(severity, &LEGACY, "/$schema", message).help(steps.join("; ")).fix(|_| {
        let schema =
            root.get("$schema").map(|it| Edit::replace(it.span(), format!("\"{SCHEMA}\"")));
        let edits = renamed.iter().map(|(member, name)| renaming(member, name)).chain(schema);
        needed
            .is_subset(&names)
            .then(|| Fix::new(format!("move it to the schema of {CURRENT}"), edits))
    });
}
