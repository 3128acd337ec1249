//! Takes out of a new file whatever its own check refuses, so that adoption repeats none of those rules.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Conforming, Options, Report,
    json::{self, Node, Object, Span, Value},
};
use agent_descriptor_model::Descriptor;

use super::importer::{IMPORT_GUESS, Importer};
use crate::{
    deployment::{Deployment, Facts},
    projector::tree,
};

/// Taking a member out can spoil its owner, which then goes in the next round.
const MOST_ROUNDS: usize = 8;

pub(crate) fn draft(
    importer: &mut Importer<'_>,
    draft: &Descriptor,
    options: &Options,
) -> Result<Conforming, Report> {
    until_accepted(importer, "the draft", &tree(draft), |text| Conforming::check(text, options))
}

pub(crate) fn deployment(
    importer: &mut Importer<'_>,
    facts: &Facts,
    options: &Options,
) -> Result<Deployment, Report> {
    let check = |text: &str| Deployment::parse(None, text.as_bytes(), options);
    until_accepted(importer, "the deployment file", &tree(facts), check)
}

fn until_accepted<T>(
    importer: &mut Importer<'_>,
    file: &str,
    whole: &Node<'_>,
    check: impl Fn(&str) -> Result<T, Report>,
) -> Result<T, Report> {
    let mut text = whole.to_pretty();
    for _ in 0..MOST_ROUNDS {
        let refusal = match check(&text) {
            Ok(accepted) => return Ok(accepted),
            Err(refusal) => refusal,
        };
        let faults = || refusal.findings.iter().filter(|finding| finding.is_decisive());
        let spans = faults().map(|fault| fault.place.span).collect();
        let root = json::parse_with_limit(text.as_bytes(), usize::MAX).ok();
        let rest = root.and_then(|root| without(&root, &spans)).map(|rest| rest.to_pretty());
        let Some(rest) = rest.filter(|rest| *rest != text) else { break };
        for fault in faults() {
            let (pointer, why) = (&fault.place.pointer, &fault.message);
            let message = format!("`{pointer}` was left out of {file}: {why}");
            importer.findings.report(&IMPORT_GUESS, "", message);
        }
        text = rest;
    }
    check(&text).map_err(|refusal| importer.nonconforming(file, &refusal))
}

/// A list that loses every entry goes too, since an empty one is a statement.
fn without<'a>(node: &Node<'a>, spans: &HashSet<Span>) -> Option<Node<'a>> {
    match node.value() {
        _ if spans.contains(&node.span()) => None,
        Value::Array(entries) if !entries.is_empty() => {
            let kept: Vec<_> = entries.iter().filter_map(|entry| without(entry, spans)).collect();
            (!kept.is_empty()).then(|| kept.into())
        }
        Value::Object(object) => {
            let named =
                object.members().iter().filter(|member| !spans.contains(&member.name_span()));
            let kept = named.filter_map(|member| {
                Some((member.name().to_owned(), without(member.value(), spans)?))
            });
            Some(kept.collect::<Object<'_>>().into())
        }
        _ => Some(node.clone()),
    }
}
