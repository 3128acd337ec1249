//! The members of 6.2, under `check` and under the schema.

use serde_json::{Value, json};

use super::fixtures::{Edit, check, draft, flat, input, named, offering};
use crate::{
    Case, Operation,
    clauses::{
        INPUTS, KINDS, OFFERINGS, ONE_OF, ONE_SPELLING, REQUIRED, REVISIONS, SETTING_NOT_BINDING,
        SETTINGS, SILENCE, SUBJECT, SYSTEM_NAME_WRITTEN, TESTED_MODELS, UNKNOWN_MEMBERS,
    },
};

pub(super) fn cases() -> Vec<Case> {
    [core(), offerings(), run_config(), schema()].concat()
}

#[rustfmt::skip]
fn core() -> Vec<Case> {
    let minimal = || draft(json!({}));
    vec![
        check("minimal-draft", &REQUIRED, minimal()).gives("/state", "draft").gives("/signature", "unsigned").keeps(&["required-member", "format-unknown", "does-long", "findings-omitted"]),
        check("no-format", &REQUIRED, minimal().without("/format")).error("required-member", ""),
        check("no-agent-version", &REQUIRED, minimal().without("/agent_version")).error("required-member", ""),
        check("no-does", &REQUIRED, minimal().without("/does")).error("required-member", ""),
        check("blank-does", &REQUIRED, minimal().set("/does", " \t")).error("required-member", "/does").interpretation(),
        check("numeric-agent-version", &REQUIRED, minimal().set("/agent_version", 1)).error("required-member", "/agent_version").interpretation(),
        check("another-format", &REQUIRED, minimal().set("/format", "agent-descriptor-v2")).error("format-unknown", "/format"),
        check("two-sentences", &REQUIRED, minimal().set("/does", "Sorts mail. Then rests.")).note("does-long", "/does").interpretation(),
        check("subject-without-an-id", &SUBJECT, draft(json!({"subject": {"handle": "sorter"}}))).error("subject-invalid", "/subject"),
        check("null-subject", &SUBJECT, draft(json!({"subject": null}))).error("subject-invalid", "/subject").interpretation(),
        check("unknown-members", &UNKNOWN_MEMBERS, draft(json!({"motto": 1, "x-vendor": {"a": [null]}, "docs": "none"}))).keeps(&["member-misspelt", "member-unreadable"]),
        check("promise-outside-promises", &UNKNOWN_MEMBERS, draft(json!({"data_use": {"no_training": true}}))).warning("member-misplaced", "/data_use/no_training").interpretation(),
        check("common-name-at-another-level", &UNKNOWN_MEMBERS, draft(json!({"description": "Sorts.", "url": "none"}))).keeps(&["member-misplaced", "member-unknown", "placeholder-text"]).interpretation(),
        check("unknown-members-are-listed-on-request", &UNKNOWN_MEMBERS, draft(json!({"motto": 1}))).argument("list_unknown_members", true).warning("member-unknown", "/motto").extension(),
        check("placeholder-for-a-sentence", &REQUIRED, draft(json!({"does": "TODO"}))).warning("placeholder-text", "/does").interpretation(),
        check("later-members-are-not-judged", &UNKNOWN_MEMBERS, draft(json!({"acts_for": 1, "records": [1]}))).warning("member-invalid", "/acts_for").warning("member-unreadable", "/records/0").since_0_42().interpretation(),
        check("misspelt-member", &UNKNOWN_MEMBERS, draft(json!({"ofefrings": []}))).warning("member-misspelt", "/ofefrings").interpretation(),
        check("word-outside-its-vocabulary", &SILENCE, draft(json!({"interaction": "batch"}))).warning("member-unreadable", "/interaction"),
        check("null-member", &SILENCE, draft(json!({"refusals": null}))).warning("member-unreadable", "/refusals"),
        check("system-named-by-role", &SYSTEM_NAME_WRITTEN, draft(json!({"systems": [{"role": "archive"}]}))).warning("system-role-alias", "/systems/0/role"),
        check("system-and-role", &SYSTEM_NAME_WRITTEN, draft(json!({"role": "sorter", "systems": [{"name": "archive", "access": "write"}]}))).keeps(&["system-role-alias"]),
    ]
}

#[rustfmt::skip]
fn offerings() -> Vec<Case> {
    let one = |members| draft(offering(members));
    let plain = || one(json!({}));
    let twice = json!([{"name": "a", "kind": "text"}, {"name": "a", "kind": "url"}]);
    let revised = |revisions: Value| one(json!({"steps": [{"id": "read", "name": "Read"}], "revisions": revisions}));
    let priced = |id: &str| json!({"id": id, "price": flat(1, "EUR")});
    let context = |name: &str| draft(input(json!({"name": name, "kind": "application/vnd.agentmesh.run-context+json", "fields": ["focus"]})));
    vec![
        check("offering", &OFFERINGS, plain()).keeps(&["offering-unnamed", "input-output-unnamed", "kind-invalid", "offering-sentence-missing", "offering-list-missing"]),
        check("offering-without-an-id", &OFFERINGS, plain().without("/offerings/0/id")).error("offering-unnamed", "/offerings/0"),
        check("offering-without-a-name", &OFFERINGS, plain().without("/offerings/0/name")).error("offering-unnamed", "/offerings/0"),
        check("offering-id-twice", &OFFERINGS, draft(json!({"offerings": vec![plain()["offerings"][0].clone(); 2]}))).error("name-repeated", "/offerings/1/id").interpretation(),
        check("offering-without-a-sentence", &OFFERINGS, plain().without("/offerings/0/does")).warning("offering-sentence-missing", "/offerings/0").interpretation(),
        check("offering-with-a-description", &OFFERINGS, one(json!({"description": "Sorts."})).without("/offerings/0/does")).ok().interpretation(),
        check("one-sentence-in-both-members", &ONE_SPELLING, one(json!({"description": "Sorts one letter."}))).keeps(&["offering-sentence-twice"]).interpretation(),
        check("two-different-sentences", &ONE_SPELLING, one(json!({"description": "Burns one."}))).warning("offering-sentence-twice", "/offerings/0/description").interpretation(),
        check("offering-without-inputs", &OFFERINGS, plain().without("/offerings/0/inputs")).warning("offering-list-missing", "/offerings/0").interpretation(),
        check("input-without-a-name", &OFFERINGS, plain().without("/offerings/0/inputs/0/name")).error("input-output-unnamed", "/offerings/0/inputs/0"),
        check("output-without-a-kind", &KINDS, plain().without("/offerings/0/outputs/0/kind")).error("kind-invalid", "/offerings/0/outputs/0"),
        check("invalid-kind", &KINDS, draft(input(json!({"kind": "pdf"})))).error("kind-invalid", "/offerings/0/inputs/0/kind"),
        check("invalid-kind-in-a-step", &KINDS, one(json!({"steps": [{"id": "s", "name": "S", "outputs": [{"name": "a", "kind": "string"}]}]}))).error("kind-invalid", "/offerings/0/steps/0/outputs/0/kind"),
        check("output-name-twice", &OFFERINGS, one(json!({"outputs": twice}))).error("name-repeated", "/offerings/0/outputs/1/name").interpretation(),
        check("one-name-in-two-lists", &OFFERINGS, one(json!({"outputs": [{"name": "letter", "kind": "text"}]}))).keeps(&["name-repeated"]),
        check("group-member", &ONE_OF, draft(input(json!({"one_of": "source", "required": false})))).keeps(&["one-of-required"]),
        check("required-group-member", &ONE_OF, draft(input(json!({"one_of": "source", "required": true})))).error("one-of-required", "/offerings/0/inputs/0/required"),
        check("via-as-one-word", &INPUTS, draft(input(json!({"external": true, "via": "api_token"})))).keeps(&["via-unknown"]).interpretation(),
        check("media-type-of-no-registered-type", &KINDS, draft(input(json!({"kind": "aplication/pdf"})))).warning("media-type-unregistered", "/offerings/0/inputs/0/kind").interpretation(),
        check("media-type-of-a-rare-type", &KINDS, draft(input(json!({"kind": "model/stl"})))).keeps(&["media-type-unregistered"]),
        check("via-unknown", &INPUTS, draft(input(json!({"via": ["link", "pigeon"]})))).warning("via-unknown", "/offerings/0/inputs/0/via/1").interpretation(),
        check("run-context", &INPUTS, context("run-context")).keeps(&["run-context-name"]),
        check("run-context-under-another-name", &INPUTS, context("context")).warning("run-context-name", "/offerings/0/inputs/0/name").interpretation(),
        check("revisions-by-step", &REVISIONS, revised(json!({"steps": [priced("read")]}))).keeps(&["revisions-priced-twice", "revision-step-unknown", "revision-price-metered", "step-repeated"]),
        check("revisions-by-step-and-flat", &REVISIONS, revised(json!({"steps": [priced("read")], "flat": flat(1, "EUR")}))).error("revisions-priced-twice", "/offerings/0/revisions"),
        check("revision-of-an-unknown-step", &REVISIONS, revised(json!({"steps": [priced("fold")]}))).error("revision-step-unknown", "/offerings/0/revisions/steps/0/id"),
        check("step-priced-twice", &REVISIONS, revised(json!({"steps": [priced("read"), priced("read")]}))).warning("step-repeated", "/offerings/0/revisions/steps/1/id").interpretation(),
        check("metered-revision", &REVISIONS, revised(json!({"flat": flat(1, "EUR").and(json!({"model": "per_unit", "meter": "pages"}))}))).warning("revision-price-metered", "/offerings/0/revisions/flat").interpretation(),
    ]
}

#[rustfmt::skip]
fn run_config() -> Vec<Case> {
    let model = || json!({"name": "model", "kind": "rule", "default": "a", "allowed": ["a", "b"]});
    let settings = |settings: Value| draft(json!({"run_config": {"settings": settings}}));
    let config = |members| draft(json!({"run_config": json!({"settings": [model(), {"name": "pages", "kind": "rule", "default": 10}, {"name": "copies", "kind": "preference", "default": 1}]}).and(members)}));
    let naming = |values| config(json!({"named": [named("Quick", values)]}));
    let setting = |name: &str, default: Value| settings(json!([{"name": name, "kind": "preference", "default": default}]));
    vec![
        check("run-config", &SETTINGS, config(json!({"named": [named("Quick", json!({"model": "b", "pages": 10, "copies": 9}))], "tested_models": ["b"]})))
            .keeps(&["setting-incomplete", "rule-without-allowed", "setting-value-invalid", "setting-undeclared", "named-digest-wrong", "tested-model-not-allowed"]),
        check("setting-name-twice", &SETTINGS, settings(json!([model(), model()]))).error("name-repeated", "/run_config/settings/1/name"),
        check("setting-without-a-default", &SETTINGS, settings(json!([model().without("/default")]))).error("setting-incomplete", "/run_config/settings/0").interpretation(),
        check("word-rule-without-allowed", &SETTINGS, settings(json!([model().without("/allowed")]))).error("rule-without-allowed", "/run_config/settings/0"),
        check("flag-rule-without-allowed", &SETTINGS, settings(json!([{"name": "shred", "kind": "rule", "default": false}]))).ok(),
        check("default-outside-allowed", &SETTINGS, settings(json!([model().set("/default", "c")]))).error("setting-value-invalid", "/run_config/settings/0/default"),
        check("named-value-outside-allowed", &SETTINGS, naming(json!({"model": "c"}))).error("setting-value-invalid", "/run_config/named/0/settings/model"),
        check("named-value-above-the-ceiling", &SETTINGS, naming(json!({"pages": 11}))).error("setting-value-invalid", "/run_config/named/0/settings/pages"),
        check("named-value-of-another-type", &SETTINGS, naming(json!({"copies": "2"}))).error("setting-value-invalid", "/run_config/named/0/settings/copies"),
        check("named-value-undeclared", &SETTINGS, naming(json!({"tone": "calm"}))).error("setting-undeclared", "/run_config/named/0/settings/tone"),
        check("named-config-twice", &SETTINGS, config(json!({"named": vec![named("Quick", json!({})); 2]}))).error("name-repeated", "/run_config/named/1/name"),
        check("named-digest-misses-an-unknown-member", &SETTINGS, naming(json!({})).set("/run_config/named/0/note", "x")).error("named-digest-wrong", "/run_config/named/0/digest"),
        check("named-config-without-a-digest", &SETTINGS, naming(json!({})).without("/run_config/named/0/digest")).error("named-digest-wrong", "/run_config/named/0"),
        check("tested-model-not-allowed", &TESTED_MODELS, config(json!({"tested_models": ["a", "c"]}))).warning("tested-model-not-allowed", "/run_config/tested_models/1"),
        check("setting-is-a-credential", &SETTING_NOT_BINDING, setting("api_key", json!(""))).error("setting-is-binding", "/run_config/settings/0"),
        check("setting-is-an-address", &SETTING_NOT_BINDING, setting("base_url", json!(""))).error("setting-is-binding", "/run_config/settings/0"),
        check("setting-is-an-account", &SETTING_NOT_BINDING, setting("tenant_id", json!(""))).error("setting-is-binding", "/run_config/settings/0"),
        check("setting-counts-tokens", &SETTING_NOT_BINDING, setting("max_tokens", json!(100))).keeps(&["setting-is-binding"]),
        check("setting-switches-something-secret", &SETTING_NOT_BINDING, setting("secret", json!(true))).ok().interpretation(),
    ]
}

#[rustfmt::skip]
fn schema() -> Vec<Case> {
    let case = |name, clause, document: Value, valid: bool| Case::new(Operation::Schema, name, clause).with("document", document).gives("/valid", valid).extension();
    vec![
        case("offering", &OFFERINGS, draft(offering(json!({}))), true),
        case("unknown-member", &UNKNOWN_MEMBERS, draft(json!({"x": null})), true),
        case("no-does", &REQUIRED, draft(json!({})).without("/does"), false),
        case("another-format", &REQUIRED, draft(json!({"format": "v2"})), false),
        case("null-member", &SILENCE, draft(json!({"role": null})), false),
        case("list-for-an-object", &SUBJECT, draft(json!({"subject": ["id", "handle"]})), false),
        case("whole-number-with-a-point", &INPUTS, draft(input(json!({"max_bytes": 1.0}))), true),
        case("fractional-size", &INPUTS, draft(input(json!({"max_bytes": 1.5}))), false),
        case("invalid-kind", &KINDS, draft(input(json!({"kind": "pdf"}))), false),
        case("false-promise", &SILENCE, draft(json!({"data_use": {"promises": {"no_training": false}}})), false),
    ]
}
