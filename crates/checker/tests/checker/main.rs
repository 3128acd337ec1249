//! The checker, through its public API.
#![cfg(test)]

mod binding;
mod fixes;
mod levels;
mod properties;
mod rules;
mod scan;
mod succession;

use agent_descriptor_checker::{Options, Report, check, signing::SecretKey};
use serde_json::{Value, json};

fn key() -> SecretKey {
    SecretKey::from_bytes(&[1; 32])
}

/// The smallest draft, with more members.
fn draft(members: &Value) -> String {
    let mut draft =
        json!({"format": "agent-descriptor-v1", "agent_version": "1.0.0", "does": "Sorts mail."});
    draft.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    draft.to_string()
}

fn checked(text: &str) -> Report {
    check(text.as_bytes(), &Options::new().with_now("2030-01-01T00:00:00Z".parse().unwrap()))
}

/// Each finding as `rule pointer`.
fn places(report: &Report) -> Vec<String> {
    report
        .findings
        .iter()
        .map(|finding| format!("{} {}", finding.rule.name, finding.place.pointer))
        .collect()
}
