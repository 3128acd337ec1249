//! Gives a draft its subject and its signature. Both edit the tree, so unknown members and member
//! order survive.

use agent_descriptor_diagnostics::{
    Document, Finding, Findings, Report, SignatureState, declare_rules, quoted,
};
use agent_descriptor_json::{Node, Object};
use agent_descriptor_model::ActsFor;
use agent_descriptor_signing::{self as signing, DESCRIPTOR_STATEMENT, PublicKey, SecretKey};

use crate::{
    Bound, Conforming, Options, Profile, Verified, read,
    rules::{
        bytes,
        floor::{FLOOR_ACTS_FOR, ORGANIZATION_MISPLACED},
        members::SUBJECT_INVALID,
        signature,
    },
};

declare_rules! {
    /// The document is already bound to another key or handle.
    ///
    /// A subject never changes. A new agent gets a new Descriptor.
    ///
    /// Example: `sign` with a key that is not `subject.id`.
    ///
    /// Use instead: the subject's own key, or a copy without `subject` and `signatures`.
    pub ALREADY_BOUND("already-bound", "6.2", Error, Decides::Always)
        => "use the subject's own key and handle; for a new agent, remove `subject` and \
            `signatures` first";

    /// Signing keeps other parties' signatures, but they cover content that has changed.
    ///
    /// Every signature covers the whole document except `signatures`, so binding or editing breaks it.
    ///
    /// Example: `sign` on a draft that a reviewer has signed under another tag.
    ///
    /// Use instead: other signatures made after the document is bound.
    pub OTHER_SIGNATURES_STALE("other-signatures-stale", "6.6", Warning, Decides::Never)
        => "ask their signers to sign the new document";
}

/// What binding adds to a draft, apart from the key. Nothing in it is ever guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding<'a> {
    /// The name that the agent goes by. Without it, a bound document keeps its own.
    pub handle: Option<&'a str>,
    /// Whom the agent works for. It replaces the document's own, and that one's organization.
    pub acts_for: Option<ActsFor>,
    /// The organization that it works for. It replaces the document's own.
    pub organization_name: Option<&'a str>,
}

impl<'a> Binding<'a> {
    /// A binding that adds only the handle, if there is one.
    pub fn new(handle: Option<&'a str>) -> Self {
        Self { handle, ..Self::default() }
    }

    /// Binds a draft to `key` without signing it. Any earlier statement is removed.
    ///
    /// It refuses a document that has errors, or that is bound to another key or handle. Under edition
    /// 0.42 it refuses every one, since a bound Descriptor must then be signed.
    pub fn bind(self, bytes: &[u8], key: &PublicKey, options: &Options) -> Result<Bound, Report> {
        rewrite(bytes, key, self, None, options)
    }

    /// Binds a draft and signs it. The result is indented JSON with no byte-order mark.
    pub fn sign(
        self,
        bytes: &[u8],
        key: &SecretKey,
        options: &Options,
    ) -> Result<Verified, Report> {
        rewrite(bytes, &key.public_key(), self, Some(key), options)?.try_into()
    }

    /// The first member that this binding gives, and that `bound` has otherwise.
    pub fn differs_from(self, bound: &Bound) -> Option<&'static str> {
        let descriptor = bound.descriptor();
        let members = [
            ("handle", self.handle, bound.subject().handle.text()),
            ("acts_for", self.acts_for.map(ActsFor::as_str), descriptor.acts_for.text()),
            ("organization_name", self.organization_name, descriptor.organization_name.text()),
        ];
        members
            .into_iter()
            .find(|(_, given, had)| given.is_some() && given != had)
            .map(|(name, ..)| name)
    }

    /// Whether the finding is about a member that this binding replaces.
    fn mends(self, finding: &Finding) -> bool {
        let member = finding.place.pointer.steps().next();
        let is_replaced = match member.as_deref() {
            Some("acts_for") => self.acts_for.is_some(),
            Some("organization_name") => {
                self.acts_for.is_some() || self.organization_name.is_some()
            }
            _ => false,
        };
        is_replaced || (finding.rule == &FLOOR_ACTS_FOR && self.acts_for.is_some())
    }

    fn add_whom_it_acts_for(self, object: &mut Object<'_>) {
        if let Some(acts_for) = self.acts_for {
            let was = object.get("acts_for").and_then(Node::as_str);
            if was == Some(ActsFor::Organization.as_str()) && acts_for != ActsFor::Organization {
                object.remove("organization_name");
            }
            object.insert("acts_for", acts_for.as_str());
        }
        if let Some(name) = self.organization_name {
            object.insert("organization_name", name.to_owned());
        }
    }
}

/// [`Binding::sign`], with only a handle.
pub fn sign(
    bytes: &[u8],
    key: &SecretKey,
    handle: Option<&str>,
    options: &Options,
) -> Result<Verified, Report> {
    Binding::new(handle).sign(bytes, key, options)
}

fn rewrite(
    bytes: &[u8],
    id: &PublicKey,
    binding: Binding<'_>,
    signer: Option<&SecretKey>,
    options: &Options,
) -> Result<Bound, Report> {
    let handle = binding.handle;
    // A draft cannot meet the floor, so only the result is held to the caller's profile.
    let (mut report, _) = read(bytes, &options.clone().with_profile(Profile::Chapter));
    let Ok(document) = Document::parse(None, bytes, options.max_bytes) else { return Err(report) };
    let id = id.to_string();
    report
        .findings
        .retain(|finding| !signature::is_mended_by_signing(finding) && !binding.mends(finding));
    report.findings.extend(check_subject(&document, &id, handle));
    if signer.is_some() {
        report.findings = report.findings.into_iter().map(as_if_signed).collect();
    }
    let Some(mut object) = document.root().as_object().filter(|_| report.conforms()).cloned()
    else {
        return Err(report);
    };

    let unbound = object.clone();
    binding.add_whom_it_acts_for(&mut object);
    let is_changed = object != unbound;
    if binding.organization_name.is_some()
        && object.get("acts_for").and_then(Node::as_str) != Some(ActsFor::Organization.as_str())
    {
        let message =
            "an organization's name is given, and the agent does not act for an organization";
        let finding = Finding::new(&ORGANIZATION_MISPLACED, document.place("/acts_for"), message);
        return Err(vec![finding.into_refusal()].into());
    }
    let is_draft = object.get("subject").is_none();
    if is_draft {
        let mut subject = Object::new().with("id", id);
        if let Some(handle) = handle {
            subject.insert("handle", handle.to_owned());
        }
        object.insert("subject", subject);
    }
    let others = remove_statements(&mut object);
    if signer
        .is_some_and(|signer| signing::sign(&mut object, DESCRIPTOR_STATEMENT, signer).is_err())
    {
        return Err(report);
    }

    let mut result =
        Conforming::check(Node::from(object).to_pretty(), options).map_err(in_the_result)?;
    if others > 0 && (is_draft || is_changed || report.signature == Some(SignatureState::Failed)) {
        let message =
            format!("the content has changed, so {others} other signature(s) will no longer hold");
        let finding =
            Finding::new(&OTHER_SIGNATURES_STALE, result.document().place("/signatures"), message);
        result.report.findings.push(finding);
    }
    result.try_into()
}

/// What is only a warning in an unsigned document, and stands in the way of signing it, decides.
fn as_if_signed(finding: Finding) -> Finding {
    if [&bytes::INTEGER_ROUNDED, &signature::SIGNATURES_UNREADABLE].contains(&finding.rule) {
        finding.into_refusal()
    } else {
        finding
    }
}

fn check_subject(document: &Document<'_>, id: &str, handle: Option<&str>) -> Vec<Finding> {
    let mut findings = Findings::new(document);
    if handle.is_some_and(|handle| handle.trim().is_empty()) {
        findings
            .report(&SUBJECT_INVALID, "", "the handle is blank, and could never be changed")
            .help("give a handle, or none at all");
    }
    if let Some(subject) = document.root().get("subject") {
        for (member, wanted) in [("id", Some(id)), ("handle", handle)] {
            let Some(wanted) = wanted.filter(|wanted| subject.text(member) != Some(wanted)) else {
                continue;
            };
            let bound = subject
                .text(member)
                .map_or(format!("no {member}"), |text| format!("the {member} {}", quoted(text)));
            let message = format!("the document is bound with {bound}, not {}", quoted(wanted));
            findings.report(&ALREADY_BOUND, &format!("/subject/{member}"), message);
        }
    }
    findings.finish()
}

/// Returns how many entries under other tags remain.
fn remove_statements(object: &mut Object<'_>) -> usize {
    let Some(entries) = object.get("signatures").and_then(Node::as_array) else { return 0 };
    let others: Vec<_> = entries
        .iter()
        .filter(|entry| entry.text("tag") != Some(DESCRIPTOR_STATEMENT))
        .cloned()
        .collect();
    let count = others.len();
    object.remove("signatures");
    if count > 0 {
        object.insert("signatures", others);
    }
    count
}

/// Places in a result that was refused are in no file, and must not be taken for places in the input.
fn in_the_result(mut report: Report) -> Report {
    report.findings.retain(Finding::is_decisive);
    for finding in &mut report.findings {
        finding.place.document = Some("the bound document".into());
    }
    report.findings.into()
}
