//! Runs every rule over one document.

use agent_descriptor_diagnostics::{Document, Finding, Findings, Report, State};
use agent_descriptor_json::Digest;
use agent_descriptor_model::{Descriptor, Stated};

use crate::{
    Options,
    rules::{
        access, bytes, declarations, floor, leaks, materials, members, offerings, prose,
        run_config, scope, signature, work,
    },
};

/// Checks one Descriptor, given as the exact bytes that are served.
pub fn check(bytes: &[u8], options: &Options) -> Report {
    read(bytes, options).0
}

/// Checks one Descriptor, and also returns what a consumer must take it to say, errors or not.
///
/// There is a view whenever the bytes are a JSON object. To act on a document, prefer
/// [`Conforming`](crate::Conforming).
pub fn read(bytes: &[u8], options: &Options) -> (Report, Option<Descriptor>) {
    let (mut report, descriptor) = match Document::parse(None, bytes, options.max_bytes) {
        Ok(document) => check_document(&document, options),
        Err(report) => (report, None),
    };
    report.digest = (bytes.len() <= options.max_bytes).then(|| Digest::of(bytes));
    (report, descriptor)
}

fn check_document(document: &Document<'_>, options: &Options) -> (Report, Option<Descriptor>) {
    let mut findings = Findings::under(options.edition, document);
    bytes::check(&mut findings);
    let Some(mut descriptor) = members::read(&mut findings) else {
        leaks::check_credentials(&mut findings);
        return (findings.finish().into(), None);
    };
    let root = document.root();
    let signature = signature::check(&mut findings);
    offerings::check(&mut findings);
    run_config::check(&descriptor, &mut findings);
    prose::check_agent(&mut findings);
    scope::check(&descriptor, &mut findings);
    work::check(&descriptor, &mut findings);
    materials::check(&descriptor, &mut findings);
    declarations::check(&descriptor, options.now, &mut findings);
    leaks::check_descriptor(signature::is_claimed(root), &mut findings);
    if let Some(access) = root.get("access") {
        access::check_access(access, &mut findings);
    }
    floor::check(&descriptor, options.profile, signature, &mut findings);

    let mut report = Report::from(findings.finish());
    report.state = Some(if descriptor.subject.is_absent() { State::Draft } else { State::Bound });
    report.signature = Some(signature);
    // 6.9: an access block that carries a binding is dropped whole.
    let in_access = |finding: &Finding| {
        finding.place.pointer.steps().next().is_some_and(|step| step == "access")
    };
    if report.findings.iter().any(|finding| finding.is_decisive() && in_access(finding)) {
        descriptor.access = Stated::Unreadable;
    }
    (report, Some(descriptor))
}
