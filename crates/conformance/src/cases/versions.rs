//! One version after another.

use serde_json::{Value, json};

use super::fixtures::{
    ENCRYPTION_KEY, Edit, OTHER_KEY, bound, draft, input, offering, signed, sorted,
};
use crate::{
    Case, Operation,
    clauses::{COMPATIBILITY, NEW_VERSION, SUBJECT_FIXED},
};

pub(super) fn cases() -> Vec<Case> {
    [succession(), breaking(), weakening()].concat()
}

fn setting(members: Value) -> Value {
    json!({"run_config": {"settings": [json!({"name": "pages", "kind": "rule", "default": 10, "job_may_set": true}).and(members)]}})
}

#[rustfmt::skip]
fn succession() -> Vec<Case> {
    let case = |name, clause, old: Value, new: Value| Case::new(Operation::Succession, name, clause).with("old", old).with("new", new);
    let plain = || bound(json!({}));
    let reused = |name, old, new| case(name, &NEW_VERSION, bound(old), bound(new)).error("version-reused", "/agent_version");
    let versions = |name, old: &str, new: &str| case(name, &NEW_VERSION, plain().set("/agent_version", old), plain().set("/agent_version", new)).interpretation();
    let system = |access: &str, needs: &str| json!({"systems": [{"name": "archive", "access": access, "needs": needs}]});
    let two = |first: &str, second: &str| offering(json!({"inputs": [{"name": first, "kind": "text"}, {"name": second, "kind": "text"}]}));
    vec![
        case("changed-agent-with-a-new-version", &NEW_VERSION, plain(), bound(offering(json!({}))).set("/agent_version", "1.1.0")).keeps(&["subject-changed", "successor-is-draft", "version-reused"]),
        case("another-key", &SUBJECT_FIXED, plain(), plain().set("/subject/id", OTHER_KEY.public)).argument("allow_handle_change", true).error("subject-changed", "/subject/id"),
        case("another-handle", &SUBJECT_FIXED, plain(), plain().set("/subject/handle", "sender")).error("subject-changed", "/subject/handle"),
        case("another-handle-allowed", &SUBJECT_FIXED, plain(), plain().set("/subject/handle", "sender")).argument("allow_handle_change", true).ok().extension(),
        case("draft-after-bound", &SUBJECT_FIXED, plain(), draft(json!({}))).warning("successor-is-draft", "").interpretation(),
        case("bound-after-draft", &SUBJECT_FIXED, draft(json!({})), plain()).ok(),
        reused("offering-gone", offering(json!({})), json!({})),
        reused("another-input-limit", input(json!({"max_bytes": 1})), input(json!({"max_bytes": 2}))).interpretation(),
        reused("another-output", offering(json!({})), offering(json!({"outputs": [{"name": "desk", "kind": "url"}]}))),
        reused("another-system-access", system("read", "to look"), system("write", "to look")).interpretation(),
        reused("another-default", setting(json!({})), setting(json!({"default": 9}))).interpretation(),
        case("other-prose-is-a-second-spelling", &NEW_VERSION, bound(system("read", "to look")), bound(system("read", "to see")).and(json!({"does": "Sorts post.", "hosted_in": ["de"]}))).ok().interpretation(),
        case("another-order-is-a-second-spelling", &NEW_VERSION, bound(two("a", "b")), bound(two("b", "a"))).ok().interpretation(),
        versions("digits-compare-as-numbers", "1.9", "1.10").keeps(&["version-lower"]),
        versions("rollback", "1.10", "1.9").argument("deny_rollback", true).error("rollback", "/agent_version").extension(),
        versions("no-rollback", "1.9", "1.10").argument("deny_rollback", true).keeps(&["rollback"]).extension(),
        versions("leading-zeros-do-not-count", "r10", "r009").warning("version-lower", "/agent_version"),
        versions("pre-release-comes-first", "1.0.0", "1.0.0-rc.1").warning("version-lower", "/agent_version"),
    ]
}

fn diff(name: &str, old: Value, new: Value) -> Case {
    Case::new(Operation::Diff, name, &COMPATIBILITY)
        .with("old", draft(old))
        .with("new", draft(new).set("/agent_version", "2.0.0"))
        .extension()
}

#[rustfmt::skip]
fn breaking() -> Vec<Case> {
    let breaks = |name, old, new, pointer| diff(name, old, new).warning("breaking-change", pointer).gives("/breaking", true);
    let safe = |name, old, new| diff(name, old, new).ok().gives("/breaking", false);
    let plain = || offering(json!({}));
    let group = |names: &[&str]| offering(json!({"inputs": names.iter().map(|name| json!({"name": name, "kind": "text", "one_of": "g"})).collect::<Vec<_>>()}));
    let takes = |kind: &str| input(json!({"kind": kind}));
    let accepts = |types: Value| input(json!({"kind": "document", "accepts": types}));
    let returns = |kind: &str| plain().set("/offerings/0/outputs/0/kind", kind);
    let modes = |side: &str, mode: &str| json!({format!("default_{side}_modes"): [mode]});
    let after_signed = |name, new: Value| Case::new(Operation::Diff, name, &COMPATIBILITY).with("old", signed(json!({}))).with("new", new).extension();
    let words = |allowed: Value| setting(json!({"default": "a", "allowed": allowed}));
    vec![
        Case::new(Operation::Diff, "reformatted", &COMPATIBILITY).with("old", draft(plain())).with("new", sorted(&draft(plain())))
            .gives("/changes", json!([])).keeps(&["breaking-change", "declaration-weakened"]).extension(),
        breaks("offering-gone", plain(), json!({"offerings": []}), "/offerings"),
        breaks("output-gone", plain(), offering(json!({"outputs": []})), "/offerings/0/outputs"),
        breaks("output-kind", plain(), plain().set("/offerings/0/outputs/0/kind", "url"), "/offerings/0/outputs/0/kind")
            .gives("/changes/1", json!({"path": "offerings[sort].outputs[desk].kind", "old": "text", "new": "url"})),
        breaks("input-becomes-required", input(json!({})), input(json!({"required": true})), "/offerings/0/inputs/0"),
        breaks("lower-size-limit", input(json!({"max_bytes": 2})), input(json!({"max_bytes": 1})), "/offerings/0/inputs/0/max_bytes"),
        breaks("narrower-list", words(json!(["a", "b"])), words(json!(["a"])), "/run_config/settings/0"),
        breaks("lower-ceiling", setting(json!({})), setting(json!({"default": 9})), "/run_config/settings/0"),
        breaks("sealing-becomes-required", json!({}), json!({"sealing": "required", "encryption_key": ENCRYPTION_KEY}), "/sealing"),
        breaks("revisions-withdrawn", offering(json!({"revisions": {}})), plain(), "/offerings/0"),
        breaks("admission-closes", json!({"access": {"admission": "open"}}), json!({"access": {"admission": "allowlist"}}), "/access/admission"),
        breaks("grant-narrows", input(json!({"external": true})), input(json!({"external": true, "via": "oauth"})), "/offerings/0/inputs/0/via"),
        safe("input-widens", takes("application/pdf"), takes("document")),
        safe("input-under-another-name", takes("text/xml"), takes("application/xml")),
        safe("input-widens-within-accepts", takes("application/pdf"), accepts(json!(["application/pdf", "image/png"]))),
        safe("accepts-any-file", accepts(json!(["image/png"])), accepts(json!(["application/octet-stream"]))),
        safe("input-widens-within-modes", takes("application/pdf"), takes("document").set("/offerings/0/input_modes", json!(["application/pdf"]))),
        safe("output-narrows", returns("document"), returns("text/csv")),
        safe("output-gains-a-charset", returns("text/csv"), returns("text/csv; charset=utf-8")).gives("/to_review", json!([])),
        safe("output-loses-its-charset", returns("text/csv; charset=utf-8"), returns("text/csv")).gives("/to_review", json!(["/offerings/0/outputs/0/kind"])),
        safe("input-modes-widen", modes("input", "image/png"), modes("input", "application/octet-stream")),
        safe("output-modes-narrow", modes("output", "application/octet-stream"), modes("output", "image/png")),
        breaks("input-narrows", takes("document"), takes("application/pdf"), "/offerings/0/inputs/0/kind"),
        breaks("input-widens-past-its-type", takes("application/pdf"), accepts(json!(["image/png"])), "/offerings/0/inputs/0/accepts"),
        breaks("input-widens-past-the-modes", takes("application/pdf"), takes("document").set("/offerings/0/input_modes", json!(["image/png"])), "/offerings/0/input_modes"),
        breaks("output-widens", returns("text/csv"), returns("document"), "/offerings/0/outputs/0/kind"),
        breaks("output-mode-in-another-charset", offering(json!({"output_modes": ["text/csv; charset=utf-8"]})), offering(json!({"output_modes": ["text/csv; charset=utf-16"]})), "/offerings/0/output_modes"),
        breaks("output-in-another-charset", returns("text/csv; charset=utf-8"), returns("text/csv; charset=utf-16"), "/offerings/0/outputs/0/kind"),
        breaks("input-modes-narrow", modes("input", "application/octet-stream"), modes("input", "image/png"), "/default_input_modes"),
        breaks("output-modes-widen", modes("output", "image/png"), modes("output", "application/octet-stream"), "/default_output_modes"),
        after_signed("signature-lost", bound(json!({}))).error("signature-lost", "/subject").gives("/signature_lost", true).gives("/may_succeed", false),
        after_signed("draft-loses-no-signature", draft(json!({}))).ok().keeps(&["signature-lost"]).gives("/signature_lost", false),
        safe("higher-size-limit", input(json!({"max_bytes": 1})), input(json!({"max_bytes": 2}))),
        safe("wider-group", group(&["a"]), group(&["b", "a"])),
        safe("required-input-joins-a-group", input(json!({"required": true})), group(&["letter", "scan"])),
        Case::new(Operation::Diff, "draft-to-be-bound-to-another-key", &SUBJECT_FIXED).with("old", bound(plain())).with("new", draft(plain()))
            .argument("subject", OTHER_KEY.public).error("subject-changed", "").note("successor-is-draft", "").gives("/may_succeed", false).extension(),
        diff("denied", plain(), json!({})).argument("deny_breaking", true).error("breaking-change", "").gives("/may_succeed", true),
    ]
}

#[rustfmt::skip]
fn weakening() -> Vec<Case> {
    let weakens = |name, old, new, pointer| diff(name, old, new).warning("declaration-weakened", pointer).gives("/weakened", true).gives("/breaking", false);
    let expiring = |time: &str| json!({"compliance": [{"standard": "soc2", "attestation": {"expires_at": time}}]});
    let data_use = |members: Value| json!({"data_use": members});
    let system = |access: &str| json!({"systems": [{"name": "archive", "access": access}]});
    vec![
        weakens("promise-dropped", data_use(json!({"promises": {"no_training": true}})), data_use(json!({"promises": {}})), "/data_use/promises"),
        weakens("longer-retention", data_use(json!({"retention": {"max_days": 1}})), data_use(json!({"retention": {"max_days": 2}})), "/data_use/retention"),
        weakens("new-processor", data_use(json!({"processors": []})), data_use(json!({"processors": [{"service": "A"}]})), "/data_use/processors"),
        weakens("jurisdictions-fall-silent", data_use(json!({"processed_in": ["de"]})), data_use(json!({})), "/data_use"),
        weakens("new-system", json!({"systems": []}), system("read"), "/systems"),
        weakens("more-access", system("read"), system("write"), "/systems/0/access"),
        weakens("more-access-in-a-second-entry", system("read"), json!({"systems": [system("write")["systems"][0], system("read")["systems"][0]]}), "/systems/0/access"),
        weakens("new-credential-need", offering(json!({})), offering(json!({"needs": [{"credential": "Example Drive"}]})), "/offerings/0/needs"),
        weakens("expiry-a-day-shorter", expiring("2030-06-30"), expiring("2030-06-30T00:00:00Z"), "/compliance/0/attestation/expires_at"),
        weakens("expiry-earlier-by-its-offset", expiring("2030-06-30T10:00:00Z"), expiring("2030-06-30T11:00:00+02:00"), "/compliance/0/attestation/expires_at"),
        diff("expiry-later-to-the-end-of-the-day", expiring("2030-06-30T00:00:00Z"), expiring("2030-06-30")).ok().gives("/weakened", false),
        diff("first-jurisdictions", json!({}), data_use(json!({"processed_in": ["de"]}))).ok().gives("/weakened", false).gives("/to_review", json!([])),
        diff("first-systems", json!({}), system("write")).ok().gives("/weakened", false),
        diff("first-region", json!({"hosted_in": []}), json!({"hosted_in": ["de"]})).ok().gives("/weakened", false),
        diff("first-expiry", expiring("2030-06-30").without("/compliance/0/attestation"), expiring("2030-06-30")).ok().gives("/weakened", false).gives("/to_review", json!(["/compliance/0/attestation/expires_at"])),
        diff("less-access", system("write"), system("read")).ok().gives("/weakened", false),
    ]
}
