//! The document as bytes and as JSON.

use agent_descriptor_diagnostics::{Edit, Findings, Fix, Severity, declare_rules};
use agent_descriptor_json::{BYTE_ORDER_MARK, Node, Number, Span};

/// The largest Descriptor that the reference registry stores.
const REGISTRY_MAX_BYTES: usize = 65_536;

declare_rules! {
    /// The file starts with a byte-order mark.
    ///
    /// Many parsers refuse one, and it is part of the bytes that the digest covers.
    ///
    /// Example: a file saved as "UTF-8 with BOM".
    ///
    /// Use instead: plain UTF-8. `sign` drops the mark.
    ///
    /// Fix: removes it.
    BYTE_ORDER("byte-order-mark", "6.5", Warning, Decides::Never)
        => "save the file as UTF-8 without a byte-order mark";

    /// The document is over 65,536 bytes.
    ///
    /// The reference registry refuses a larger one.
    ///
    /// Example: samples pasted into the Descriptor.
    ///
    /// Use instead: a `samples_ref` that points at them.
    DOCUMENT_LARGE("document-large", "6.7", Warning, Decides::Never)
        => "shorten the prose, and point at samples with `samples_ref`";

    /// An integer has more digits than the canonical form keeps.
    ///
    /// A signature would cover the rounded number and so hold for its neighbours too. That makes it an
    /// error in a signed document, and `sign` refuses it.
    ///
    /// Example: `"serial": 9007199254740993`
    ///
    /// Use instead: `"serial": "9007199254740993"`
    pub(crate) INTEGER_ROUNDED("integer-rounded", "6.6", Warning, Decides::ByCase)
        => "write it as a string";
}

pub(crate) fn check(findings: &mut Findings<'_>) {
    let bytes = findings.document().bytes();
    if bytes.starts_with(BYTE_ORDER_MARK) {
        findings
            .report(&BYTE_ORDER, Span::default(), "the file starts with a UTF-8 byte-order mark")
            .fix(|_| {
                Some(Fix::of_layout(
                    "remove it",
                    [Edit::replace(Span::new(0, BYTE_ORDER_MARK.len()), "")],
                ))
            });
    }
    if bytes.len() > REGISTRY_MAX_BYTES {
        let message = format!(
            "the document has {} bytes, and the reference registry takes {REGISTRY_MAX_BYTES}",
            bytes.len()
        );
        findings.report(&DOCUMENT_LARGE, Span::default(), message);
    }
}

pub(crate) fn check_number(
    node: &Node<'_>,
    number: &Number<'_>,
    is_signed: bool,
    findings: &mut Findings<'_>,
) {
    if number.is_rounded() {
        let severity = if is_signed { Severity::Error } else { Severity::Warning };
        let message =
            "the canonical form rounds this integer, so a signature cannot cover it exactly";
        findings.report_as(severity, &INTEGER_ROUNDED, node, message);
    }
}
