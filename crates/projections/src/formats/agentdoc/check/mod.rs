//! Checks anyone's AgentDoc on its own (edition 0.42, 9.10).

pub(super) mod offerings;
mod rules;
mod silences;

use std::collections::HashSet;

use agent_descriptor_checker::json::{Member, Node, Object, Value};
use agent_descriptor_diagnostics::{Findings, quoted, shown};
use rules::{
    ASSEMBLED_AT, DECIDED_BY_RULE, FETCHED_AT, NO_SUMMARY_GRADE, SECTION_HAS_SOURCE, SOURCES_EXIST,
    VISIBILITY_SUPPORTS_CLAIM,
};

use crate::{
    drift::UNRECOGNISED,
    placement::value::{claims_enforcement, is_a_grade},
};

pub(crate) fn check(findings: &mut Findings<'_>) {
    let root = findings.root();
    if root.text("agentdoc") != Some("v1") {
        findings
            .report(&UNRECOGNISED, "/agentdoc", "this is not an AgentDoc of a known version")
            .help("give a document with `\"agentdoc\": \"v1\"`");
        return;
    }
    let sections = root.get("sections").and_then(Node::as_object);
    let sections = sections.map(Object::members).unwrap_or_default();
    citations(sections, findings);
    enforcement(sections, findings);
    each_object(root, &mut |object| {
        for member in object.members().iter().filter(|member| is_a_grade(member)) {
            let message = format!("{} reads as a grade of the agent", quoted(member.name()));
            findings.report(&NO_SUMMARY_GRADE, member, message);
        }
    });
    // A package's AgentDoc describes its bytes, and no moment.
    if root.get("package").is_none() {
        times(findings);
    }
    offerings::check(findings);
    silences::check(findings);
}

fn citations(sections: &[Member<'_>], findings: &mut Findings<'_>) {
    let sources = findings.root().items("sources");
    let listed: HashSet<_> = sources.iter().filter_map(|source| source.text("id")).collect();
    for section in sections {
        let (name, from) = (quoted(section.name()), section.value().items("from"));
        if from.is_empty() {
            let at = section.value().get("from").unwrap_or(section.value());
            findings.report(&SECTION_HAS_SOURCE, at, format_args!("{name} cites no source"));
        }
        // `name_from` cites the source of `name`.
        let members = section.value().as_object().map(Object::members).unwrap_or_default();
        let names: HashSet<_> = members.iter().map(Member::name).collect();
        let of_members = members.iter().filter(|member| {
            let cited = member.name().strip_suffix("_from");
            member.value().as_str().is_some() && cited.is_some_and(|cited| names.contains(cited))
        });
        for id in from.iter().chain(of_members.map(Member::value)) {
            if !id.as_str().is_some_and(|id| listed.contains(id)) {
                let message = format!("{name} cites {}, which is not in `sources`", shown("", id));
                findings.report(&SOURCES_EXIST, id, message);
            }
        }
    }
}

fn enforcement(sections: &[Member<'_>], findings: &mut Findings<'_>) {
    let shape = sections.iter().find(|section| section.name() == "shape");
    let visibility = shape.and_then(|shape| shape.value().text("visibility"));
    let in_words = |word: Option<&str>| word.map_or("not stated".into(), quoted);
    for section in sections {
        let can_be_seen = visibility == Some("verifiable")
            || visibility == Some("observed") && section.name() == "access";
        each_object(section.value(), &mut |object| {
            let Some(claim) = object.members().iter().find(|member| claims_enforcement(member))
            else {
                return;
            };
            if !can_be_seen {
                let message = format!(
                    "this is called enforced, and the visibility is {}",
                    in_words(visibility)
                );
                findings.report(&VISIBILITY_SUPPORTS_CLAIM, claim, message);
            }
            let decider = object.get("decided_by").and_then(Node::as_str);
            if decider != Some("rule") {
                let message =
                    format!("this is called enforced, and `decided_by` is {}", in_words(decider));
                findings.report(&DECIDED_BY_RULE, claim, message);
            }
        });
    }
}

fn times(findings: &mut Findings<'_>) {
    let has = |object: &Node<'_>, name| object.text(name).is_some_and(|time| !time.is_empty());
    let root = findings.root();
    if !has(root, "assembled_at") {
        findings.report(&ASSEMBLED_AT, "/assembled_at", "there is no time of assembly");
    }
    for source in root.items("sources") {
        let is_observed = source.text("kind") == Some("observation") && has(source, "at");
        if !is_observed && !has(source, "fetched_at") {
            findings.report(&FETCHED_AT, source, "this source has no time of fetching");
        }
    }
}

fn each_object(node: &Node<'_>, visit: &mut impl FnMut(&Object<'_>)) {
    match node.value() {
        Value::Array(entries) => entries.iter().for_each(|entry| each_object(entry, visit)),
        Value::Object(object) => {
            visit(object);
            object.members().iter().for_each(|member| each_object(member.value(), visit));
        }
        _ => {}
    }
}
