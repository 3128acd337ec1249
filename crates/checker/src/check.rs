//! Runs every rule over one document.

use std::cell::LazyCell;

use agent_descriptor_diagnostics::{
    Examination, Finding, Findings, JSON_ENCODING, Report, SignatureState, State, vet,
};
use agent_descriptor_json::{Digest, Node, Value, to_node};
use agent_descriptor_model::{Descriptor, Edition, Stated};

use crate::{
    Options,
    rules::{
        access, bytes, declarations, floor, leaks, materials, members, offerings, prose, retired,
        run_config, scope, signature, tools, work,
    },
};

/// Checks one Descriptor, given as the exact bytes that are served.
pub fn check(bytes: &[u8], options: &Options) -> Report {
    let (mut report, before) = examine(bytes, options, options.offers_fixes);
    let is_a_descriptor = |findings: &[Finding]| {
        // The one fix for bytes in another encoding holds their text.
        let converted = || {
            let encoding = findings.iter().find(|finding| *finding.rule == JSON_ENCODING)?;
            examine(encoding.fix.as_ref()?.edits.first()?.text.as_bytes(), options, false).1
        };
        before.clone().or_else(converted).is_some_and(|view| is_meant_as_a_descriptor(&view))
    };
    let stated = LazyCell::new(|| to_node(&before).ok());
    vet(&mut report.findings, bytes, is_a_descriptor, |fixed| {
        let (report, after) = examine(fixed, options, false);
        still_states(stated.as_ref()?, &to_node(&after).ok()?).then_some(report.findings)
    });
    report
}

/// Checks one Descriptor, and also returns what a consumer must take it to say, errors or not.
///
/// There is a view whenever the bytes are a JSON object. To act on a document, prefer
/// [`Conforming`](crate::Conforming).
pub fn read(bytes: &[u8], options: &Options) -> (Report, Option<Descriptor>) {
    let (report, descriptor) = examine(bytes, options, false);
    let is_an_object = report.state.is_some();
    (report, descriptor.filter(|_| is_an_object))
}

/// A folder also holds cards, manifests and other programs' files, which no fix may touch.
fn is_meant_as_a_descriptor(view: &Descriptor) -> bool {
    !view.format.is_silent() || !view.does.is_silent() && !view.agent_version.is_absent()
}

/// Whether everything that could be read `before` is the same `after`. A digest is derived, and no statement.
fn still_states(before: &Node<'_>, after: &Node<'_>) -> bool {
    match (before.value(), after.value()) {
        (Value::Null, _) => true,
        (Value::Array(before), Value::Array(after)) => {
            before.len() == after.len()
                && before.iter().zip(after).all(|(before, after)| still_states(before, after))
        }
        (Value::Object(before), _) => before.members().iter().all(|member| {
            member.name() == "digest"
                || after.get(member.name()).is_some_and(|after| still_states(member.value(), after))
        }),
        _ => before == after,
    }
}

/// It gives a view of bytes that are a slip away from JSON too, and then no state and no signature.
fn examine(bytes: &[u8], options: &Options, offers_fixes: bool) -> (Report, Option<Descriptor>) {
    let examination =
        Examination { edition: options.edition, max_bytes: options.max_bytes, offers_fixes };
    let examined = examination.run(bytes, |findings| apply_rules(options, findings));
    let mut report = Report::from(examined.findings);
    report.digest = (bytes.len() <= options.max_bytes).then(|| Digest::of(bytes));
    let Some((mut descriptor, signature)) = examined.value.flatten() else { return (report, None) };
    if examined.is_json {
        report.state =
            Some(if descriptor.subject.is_absent() { State::Draft } else { State::Bound });
        report.signature = Some(signature);
    }
    // 6.9: an access block that carries a binding is dropped whole.
    let in_access = |finding: &Finding| {
        finding.place.pointer.steps().next().is_some_and(|step| step == "access")
    };
    if report.findings.iter().any(|finding| finding.is_decisive() && in_access(finding)) {
        descriptor.access = Stated::Unreadable;
    }
    (report, Some(descriptor))
}

fn apply_rules(
    options: &Options,
    findings: &mut Findings<'_>,
) -> Option<(Descriptor, SignatureState)> {
    bytes::check(findings);
    let Some(descriptor) = members::read(options.lists_unknown_members, findings) else {
        leaks::check_credentials(findings);
        return None;
    };
    let root = findings.root();
    let signature = signature::check(findings);
    offerings::check(findings);
    run_config::check(&descriptor, findings);
    prose::check_agent(findings);
    scope::check(&descriptor, findings);
    work::check(&descriptor, findings);
    tools::check(&descriptor, findings);
    materials::check(&descriptor, findings);
    declarations::check(&descriptor, options.now, findings);
    leaks::check_descriptor(signature::is_claimed(root), findings);
    if let Some(access) = root.get("access") {
        access::check_access(access, findings);
    }
    floor::check(&descriptor, options.profile, signature, findings);
    if options.edition.at_least(Edition::V0_42) {
        retired::check(findings);
    }
    Some((descriptor, signature))
}
