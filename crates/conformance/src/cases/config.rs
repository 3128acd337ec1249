//! Run configs through their layers. The layers file is our own format.

use serde_json::{Value, json};

use super::fixtures::{draft, named};
use crate::{
    Case, Operation,
    clauses::{RESOLUTION, TESTED_MODELS},
};

fn descriptor() -> Value {
    draft(json!({"run_config": {
        "settings": [
            {"name": "model", "kind": "rule", "default": "a", "allowed": ["a", "b", "c"]},
            {"name": "pages", "kind": "rule", "default": 10, "job_may_set": true},
            {"name": "shred", "kind": "rule", "default": true, "job_may_set": true},
            {"name": "tone", "kind": "preference", "default": "calm", "job_may_set": true},
        ],
        "tested_models": ["a", "b"],
        "named": [named("Quick", json!({"pages": 5}))],
    }}))
}

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    let case = |name| Case::new(Operation::Config, name, &RESOLUTION).with("descriptor", descriptor());
    let set = |name, values: Value| case(name).argument("set", values);
    let layered = |name, layers: Value| case(name).with("layers", layers).extension();
    let refused = |case: Case, reason: &str, index: usize| {
        case.error("setting-refused", &format!("/run_config/settings/{index}")).gives("/refusals/0/reason", reason).lacks("/settings")
    };
    let locked = |closer: Value| json!({"organization": {"values": {"model": "b"}, "locks": ["model"]}, "person": closer});
    vec![
        case("defaults").gives("/settings/tone", json!({"value": "calm", "from": "author"})).keeps(&["setting-refused", "model-untested"]),
        case("named").argument("named", "Quick").gives("/settings/pages", json!({"value": 5, "from": "author"})).keeps(&["named-config-unknown"]),
        case("unknown-named").argument("named", "Slow").error("named-config-unknown", "/run_config/named"),
        refused(set("named-number-is-the-ceiling", json!({"pages": "6"})).argument("named", "Quick"), "not_allowed", 1).interpretation(),
        set("text-is-read-by-type", json!({"pages": "7", "shred": "false", "tone": "7"})).gives("/settings/pages/value", 7).gives("/settings/shred/value", false).gives("/settings/tone/value", "7"),
        refused(set("above-the-ceiling-is-not-clamped", json!({"pages": "11"})), "not_allowed", 1).gives("/refusals/0/value", 11),
        refused(set("another-type", json!({"pages": "many"})), "not_allowed", 1),
        refused(set("outside-the-list", json!({"model": "d"})), "not_allowed", 0).gives("/refusals/0/allowed", json!(["a", "b", "c"])),
        refused(set("credential-as-a-value", json!({"tone": "ghp_FAKEFAKEFAKEFAKEFAKEFAKE"})), "not_allowed", 3).lacks("/refusals/0/value").interpretation(),
        set("undeclared", json!({"colour": "red"})).error("setting-refused", "/run_config").gives("/refusals/0/reason", "not_declared"),
        set("no-run-config", json!({"tone": "calm"})).with("descriptor", draft(json!({}))).error("setting-refused", "").gives("/refusals/0/reason", "not_declared"),
        refused(set("not-the-owners", json!({"model": "b"})).argument("not_owner", true), "not_settable", 0),
        layered("owners-layers-still-set", json!({"team": {"values": {"model": "b"}}, "run": {"values": {"pages": 1}}})).argument("not_owner", true).gives("/settings/model/from", "team"),
        layered("closest-preference-wins", json!({"person": {"values": {"tone": "warm"}}, "solution_author": {"values": {"tone": "curt"}}})).gives("/settings/tone", json!({"value": "warm", "from": "person"})),
        refused(layered("each-number-is-a-ceiling", json!({"organization": {"values": {"pages": 4}}, "run": {"values": {"pages": 5}}})), "not_allowed", 1),
        refused(layered("false-is-tighter", json!({"team": {"values": {"shred": false}}, "run": {"values": {"shred": true}}})), "not_allowed", 2),
        refused(layered("lists-intersect", json!({"organization": {"allowed": {"model": ["a", "b"]}}, "team": {"allowed": {"model": ["a", "c"]}}, "run": {"values": {"model": "c"}}})), "not_allowed", 0).gives("/refusals/0/allowed", json!(["a"])),
        refused(layered("narrowing-away-the-inherited-value", json!({"team": {"allowed": {"model": ["b"]}}})), "not_allowed", 0),
        layered("repeating-a-locked-value", locked(json!({"values": {"model": "b"}}))).gives("/settings/model", json!({"value": "b", "from": "organization", "locked": true, "locked_by": "organization"})),
        refused(layered("changing-a-locked-value", locked(json!({"values": {"model": "a"}}))), "locked", 0),
        refused(layered("narrowing-away-a-locked-value", locked(json!({"allowed": {"model": ["a"]}}))), "locked", 0),
        layered("a-person-cannot-lock", json!({"person": {"locks": ["tone"]}})).error("file-invalid", ""),
        Case::new(Operation::Config, "untested-model", &TESTED_MODELS).with("descriptor", descriptor()).argument("set", json!({"model": "c"}))
            .warning("model-untested", "/run_config/tested_models").gives("/settings/model/untested", true),
    ]
}
