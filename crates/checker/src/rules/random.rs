//! Text that may be a credential of a shape that the scan does not know (6.4).

use agent_descriptor_diagnostics::{Findings, declare_rules};
use agent_descriptor_json::Span;
use agent_descriptor_scan::Hit;

declare_rules! {
    /// The text holds a long run that looks random.
    ///
    /// Many providers' keys have no prefix to know them by. Digests, ids, public keys and signatures are
    /// passed over, where their form, their member or the words before them say what they are.
    ///
    /// Example: 32 random letters and digits in `does`.
    ///
    /// Use instead: no such run, or a word such as "id" or "digest" before it.
    RANDOM_TEXT("random-text", "6.4", Warning, Decides::Never)
        => "if it is a secret, remove and revoke it; if not, say before it that it is an id or a digest";
}

pub(super) fn report(hit: &Hit, span: Span, findings: &mut Findings<'_>) {
    let message =
        format_args!("{} characters here look random, as a credential does", hit.range.len());
    findings.report(&RANDOM_TEXT, span, message);
}
