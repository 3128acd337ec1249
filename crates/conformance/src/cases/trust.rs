//! Which Descriptor a decision may rest on. Each decision is asked about the same documents.

use serde_json::{Value, json};

use super::fixtures::{Edit, NOW, OTHER_KEY, SUBJECT_KEY, bound, draft, offering, signed};
use crate::{Case, Operation, clauses::SIGNED};

pub(super) fn cases() -> Vec<Case> {
    [Operation::Meets, Operation::Preflight, Operation::Config, Operation::Quote].map(of).concat()
}

#[rustfmt::skip]
fn of(operation: Operation) -> Vec<Case> {
    let members = || offering(json!({"revisions": {"included": {"count": 1, "window_days": 7}}}));
    let case = |name, descriptor: Value| {
        let case = Case::new(operation, name, &SIGNED).with("descriptor", descriptor).argument("now", NOW).extension();
        match operation {
            Operation::Meets => case.with("requirements", json!({"accepts": ["application/pdf"]})),
            Operation::Preflight => case.argument("offering", "sort"),
            Operation::Quote => case.argument("offering", "sort").argument("delivered", NOW).argument("used", 0),
            _ => case,
        }
    };
    vec![
        case("signed-by-the-pinned-key", signed(members())).argument("subject", SUBJECT_KEY.public).ok(),
        case("signed-by-another-key", signed(members())).argument("subject", OTHER_KEY.public).error("subject-mismatch", "/subject/id"),
        case("signature-removed", bound(members())).error("signature-required", ""),
        case("signatures-emptied", bound(members()).set("/signatures", json!([]))).error("signature-required", "/signatures"),
        case("signature-removed-and-allowed", bound(members())).argument("allow_unsigned", true).warning("unsigned", "/subject"),
        case("edited-although-unsigned-is-allowed", signed(members()).set("/does", "Reads mail.")).argument("allow_unsigned", true).error("signature-invalid", "/signatures/0"),
        case("draft-for-a-pinned-key", draft(members())).argument("subject", SUBJECT_KEY.public).error("subject-mismatch", ""),
    ]
}
