//! The rules on an AgentDoc's `not_stated`.

use agent_descriptor_checker::json::Node;
use agent_descriptor_diagnostics::{Findings, quoted};
use agent_descriptor_model::JobMemory;

use super::rules::{NO_DEFAULT, NOT_STATED_COMPLETE};
use crate::placement::{
    Section,
    paths::{NotStated, with_a_value},
};

/// The members that are stated or named, wherever their section is there.
const MEMBERS: [(&str, &str); 8] = [
    ("identity", "acts_for"),
    ("shape", "visibility"),
    ("access", "schemes"),
    ("access", "admission"),
    ("triggers", "events"),
    ("triggers", "schedules"),
    ("triggers", "sets_own"),
    ("triggers", "contacts"),
];

/// What only a running agent has, so that a package's AgentDoc always names it.
const NOT_OF_A_PACKAGE: [&str; 6] =
    ["subject", "shape.visibility", "sells.offerings.price", "access", "handling", "standing"];

pub(super) fn check(findings: &mut Findings<'_>) {
    let root = findings.root();
    let not_stated = NotStated::of(root);
    for path in silences(root).iter().filter(|path| !not_stated.names(path)) {
        let message = format!("{} is absent, and is not named as not stated", quoted(path));
        findings.report(&NOT_STATED_COMPLETE, "/not_stated", message);
    }

    let entries = root.items("not_stated");
    let roots: Vec<_> = root.get("sections").into_iter().chain([root]).collect();
    let stated = with_a_value(entries.iter().filter_map(Node::as_str), &roots);
    for entry in entries {
        if let Some(path) = entry.as_str().filter(|path| stated.contains(path)) {
            let message = format!("{} is named as not stated, and has a value", quoted(path));
            findings.report(&NO_DEFAULT, entry, message);
        }
    }
}

/// Each path that must be named.
fn silences(root: &Node<'_>) -> Vec<String> {
    let section = |name| root.get("sections").and_then(|sections| sections.get(name));
    let lacks = |name, member| section(name).is_some_and(|section| section.get(member).is_none());

    let absent = Section::ALL.map(Section::name).into_iter().filter(|name| section(name).is_none());
    let mut paths: Vec<_> = absent.map(str::to_owned).collect();
    let members = MEMBERS.iter().filter(|(name, member)| lacks(name, member));
    paths.extend(members.map(|(name, member)| format!("{name}.{member}")));

    let memory = section("handling").and_then(|handling| handling.text("memory"));
    if memory == Some(JobMemory::RemembersAcrossJobs.as_str()) && lacks("handling", "learns_from") {
        paths.push("handling.learns_from".into());
    }
    let interfaces = section("asked").map(|asked| asked.items("interfaces")).unwrap_or_default();
    let unresolved = interfaces.iter().filter(|interface| interface.items("exchanges").is_empty());
    let names = unresolved.filter_map(|interface| interface.text("name"));
    paths.extend(names.filter(|name| !name.is_empty()).map(|name| format!("asked.{name}")));

    if root.get("package").is_some() {
        paths.retain(|path| !NOT_OF_A_PACKAGE.contains(&path.as_str()));
        paths.extend(NOT_OF_A_PACKAGE.map(str::to_owned));
    }
    paths
}
