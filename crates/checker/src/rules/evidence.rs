//! Evidence stays outside a Descriptor (6.4 rule 4).

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::{Member, Node};
use agent_descriptor_signing::DESCRIPTOR_STATEMENT;

declare_rules! {
    /// A third party's signed record is embedded in the Descriptor.
    ///
    /// A Descriptor states, and records check it from outside. An operator who carries the records
    /// also chooses which ones a reader sees.
    ///
    /// Example: `"proof": {"passed": true, "signatures": [{"tag": "agent-eval-record-v1", "sig": "…"}]}`
    ///
    /// Use instead: a record that its evaluator publishes.
    EVIDENCE_EMBEDDED("evidence-embedded", "6.4", Error, Decides::Always)
        => "remove it; the record's issuer publishes it";

    /// A member is named like a verdict: `reputation`, `reviews`, `rating` and the like.
    ///
    /// Such things are issued by others after the fact. `records`, what the agent itself leaves behind,
    /// is not evidence.
    ///
    /// Example: `"rating": 4.9`
    ///
    /// Use instead: nothing; directories and AgentDocs gather verdicts.
    VERDICT_MEMBER("verdict-member", "6.4", Warning, Decides::Never)
        => "remove it, unless it is the operator's own statement under an unlucky name";
}

/// `object` is any object but the root and the entries of the root's `signatures`.
pub(crate) fn check_object(object: &Node<'_>, findings: &mut Findings<'_>) {
    if object.get("sig").is_some()
        && let Some(tag) = object.text("tag").filter(|tag| *tag != DESCRIPTOR_STATEMENT)
    {
        findings.report(
            &EVIDENCE_EMBEDDED,
            object,
            format_args!("a record signed under {} is embedded here", quoted(tag)),
        );
    }
}

pub(crate) fn report_verdict(member: &Member<'_>, findings: &mut Findings<'_>) {
    findings.report(
        &VERDICT_MEMBER,
        member,
        format_args!("{} reads as a third party's verdict", quoted(member.name())),
    );
}
