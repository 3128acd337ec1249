//! Checks a server card on its own.

use agent_descriptor_diagnostics::{Edit, Findings, Fix};

use super::{legacy, wire::SCHEMA};
use crate::{
    discovery::{
        server::check::{ICON, INVALID, REMOTE, SERVER, finish},
        shape::{
            ANY_OBJECT, Field,
            Shape::{List, Object, Text},
            Survey, TEXTS, optional,
        },
    },
    scrutiny::Scrutiny,
};

const CARD: &[Field] = &[
    optional(
        "icons",
        List(&Object(&[ICON, &[optional("mimeType", Text), optional("sizes", TEXTS)]])),
    ),
    optional("remotes", List(&Object(&[REMOTE, &[optional("supportedProtocolVersions", TEXTS)]]))),
    optional("_meta", ANY_OBJECT),
];

pub(super) fn check(scrutiny: &Scrutiny, findings: &mut Findings<'_>) {
    let root = findings.root();
    let mut survey = Survey::of(root, "the server card", Object(&[SERVER, CARD]));
    let is_only_old = legacy::explain(&mut survey, scrutiny, findings);
    if !is_only_old && root.as_object().is_some() && root.text("$schema") != Some(SCHEMA) {
        let text = format!("\"{SCHEMA}\"");
        findings
            .report(&INVALID, "/$schema", format_args!("a server card's `$schema` must be {text}"))
            .fix(|document| {
                let edit = match root.get("$schema") {
                    Some(stated) => Edit::replace(stated.span(), text),
                    None => document.insertion(root, &format!("\"$schema\": {text}"))?,
                };
                // With another `$schema`, it may be another kind of document.
                Some(Fix::new("name the schema", [edit]).unsafe_if(root.get("$schema").is_some()))
            });
    }
    finish(survey, scrutiny, findings);
}
