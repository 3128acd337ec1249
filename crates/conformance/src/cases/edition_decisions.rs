//! What a caller decides from the members of edition 0.42.

use serde_json::{Value, json};

use super::{
    edition::{brand, dollars, job, open, setting, several, trial},
    fixtures::{Edit, NOW, draft, input, signed},
};
use crate::{
    Case, Operation,
    clauses::{
        ACTS_FOR, BOUNDARY, CHOICES, Clause, FOR_PEOPLE, GRANTS, LATER_COMPATIBILITY,
        LATER_SUCCESSION, MEMORY, OPEN_SCOPE, TRIAL, TRIGGERS,
    },
};

pub(super) fn cases() -> Vec<Case> {
    [succession(), changes(), boundary(), requirements(), configs()].concat()
}

fn seconds(ceiling: Value) -> Value {
    job(json!({"ceilings": {}})).set("/offerings/0/ceilings/job_seconds", ceiling)
}

fn may(authority: Value) -> Value {
    job(json!({"ceilings": {"spend_per_job": {"most": dollars(50)}}}))
        .set("/offerings/0/authority", authority)
}

#[rustfmt::skip]
fn succession() -> Vec<Case> {
    let whole = |members| signed(json!({"acts_for": "anyone"}).and(members));
    let case = |name, old, new| Case::new(Operation::Succession, name, &LATER_SUCCESSION).with("old", whole(old)).with("new", whole(new));
    vec![
        case("more-authority-in-one-version", may(json!([])), may(json!(["runs-commands"]))).under_0_42().error("behaviour-changed", "/agent_version"),
        case("more-authority-in-one-version-under-0-26", may(json!([])), may(json!(["runs-commands"]))).since_0_42().warning("behaviour-changed", "/agent_version").interpretation(),
        case("ceiling-raised", seconds(json!(60)), seconds(json!(61))).under_0_42().error("ceiling-raised", "/offerings/0/ceilings/job_seconds"),
        case("other-enforcement-in-one-version", job(json!({"authority_decided_by": "rule"})), job(json!({"authority_decided_by": "model"}))).under_0_42().error("behaviour-changed", "/agent_version"),
        case("ceiling-lowered", seconds(json!(60)), seconds(json!(30))).under_0_42().keeps(&["ceiling-raised", "behaviour-changed"]),
        case("deployment-facts-keep-the-version", may(json!(["reads-files", "runs-commands"])), may(json!(["runs-commands", "reads-files"])).and(json!({"acts_for": "person", "fleet": true, "interaction": "service"}))).under_0_42().ok(),
    ]
}

#[rustfmt::skip]
fn changes() -> Vec<Case> {
    let diff = |name, old: Value, new: Value| {
        Case::new(Operation::Diff, name, &LATER_COMPATIBILITY).with("old", draft(old)).with("new", draft(new).set("/agent_version", "2.0.0")).since_0_42().extension()
    };
    let judged = |name, old, new, is_breaking: bool, is_weakened: bool| diff(name, old, new).gives("/breaking", is_breaking).gives("/weakened", is_weakened).gives("/unjudged", json!([]));
    let breaks = |name, old, new, pointer| judged(name, old, new, true, false).warning("breaking-change", pointer);
    let weakens = |name, old, new, pointer| judged(name, old, new, false, true).warning("declaration-weakened", pointer);
    let both = |name, old, new, pointer| judged(name, old, new, true, true).warning("breaking-change", pointer).warning("declaration-weakened", pointer);
    let harmless = |name, old, new| judged(name, old, new, false, false).ok();
    let accepts = |types: Value| input(json!({"kind": "document", "accepts": types}));
    let granted = |members: Value| input(json!({"external": true}).and(members));
    let folder = |access: &str| job(json!({"workspace": [{"kind": "folder", "access": access}]}));
    let range = |range: Value| setting(json!({"range": range}));
    let cost = |most: Value| job(json!({"ceilings": {"cost_per_job": {"most": most}}}));
    let triggers = |members: Value| json!({"triggers": members});
    let memory = |members: Value| json!({"data_use": json!({"memory": "remembers-across-jobs"}).and(members)});
    let how = |members: Value| job(json!({"how": members}));
    let archive = |members: Value| json!({"systems": [json!({"name": "archive"}).and(members)]});
    vec![
        breaks("narrower-accepts", accepts(json!(["text/csv", "image/png"])), accepts(json!(["text/csv"])), "/offerings/0/inputs/0/accepts"),
        breaks("first-accepts", input(json!({"kind": "document"})), accepts(json!(["text/csv"])), "/offerings/0/inputs/0/accepts"),
        breaks("narrower-range", range(json!({"max": 9})), range(json!({"max": 8})), "/run_config/settings/0"),
        breaks("longer-steps", range(json!({"min": 1, "step": 1})), range(json!({"min": 1, "step": 2})), "/run_config/settings/0"),
        breaks("multiple-flipped", several(json!({})), several(json!({"multiple": false, "default": "legal"})), "/run_config/settings/0"),
        breaks("narrower-workspace", folder("read-write"), folder("read"), "/offerings/0/workspace"),
        breaks("authority-lost", may(json!(["reads-files"])), may(json!([])), "/offerings/0/authority"),
        breaks("lower-job-ceiling", seconds(json!({"most": 60})), seconds(json!(59)), "/offerings/0/ceilings/job_seconds"),
        breaks("material-becomes-required", json!({"can_use": []}), json!({"can_use": [brand(json!({"required": true}))]}), "/can_use/0"),
        breaks("another-grant", granted(json!({"grant": "key"})), granted(json!({"grant": "identity"})), "/offerings/0/inputs/0/grant"),
        breaks("another-provider", granted(json!({"provider": "a-crm"})), granted(json!({"provider": "b-crm"})), "/offerings/0/inputs/0/provider"),
        breaks("starter-lost", job(json!({"started_by": ["agent", "person"]})), job(json!({})), "/offerings/0/started_by"),
        breaks("fewer-trials", trial(json!({})), trial(json!({"limits": {"per_day": 8}})), "/offerings/0/trial"),
        breaks("trial-takes-less", trial(json!({})), trial(json!({"shape": {"inputs": [{"name": "letter", "limit": {"max_chars": 9}}]}})), "/offerings/0/trial"),
        both("gains-spending", may(json!([])), may(json!(["spends-money"])), "/offerings/0/authority"),
        both("ceiling-in-another-currency", cost(dollars(5)), cost(dollars(5).set("/currency", "EUR")), "/offerings/0/ceilings/cost_per_job"),
        weakens("gains-commands", may(json!([])), may(json!(["runs-commands"])), "/offerings/0/authority"),
        weakens("more-access-to-an-input", granted(json!({"access": "read"})), granted(json!({"access": "write"})), "/offerings/0/inputs/0/access"),
        weakens("more-open", job(open("open-ended")).without("/offerings/0/scope"), job(open("open-ended")), "/offerings/0/scope"),
        weakens("wider-workspace", folder("read"), folder("read-write"), "/offerings/0/workspace"),
        weakens("higher-job-ceiling", cost(dollars(5)), cost(dollars(6)), "/offerings/0/ceilings/cost_per_job"),
        weakens("rule-becomes-model", seconds(json!({"most": 60, "decided_by": "rule"})), seconds(json!({"most": 60, "decided_by": "model"})), "/offerings/0/ceilings/job_seconds/decided_by"),
        weakens("second-daily-schedule", triggers(json!({"schedules": [{"every": "day"}]})), triggers(json!({"schedules": [{"every": "day"}, {"every": "day"}]})), "/triggers/schedules"),
        weakens("more-contacts", triggers(json!({"contacts": []})), triggers(json!({"contacts": ["anyone"]})), "/triggers/contacts"),
        weakens("sets-its-own-triggers", triggers(json!({"sets_own": false})), triggers(json!({"sets_own": true})), "/triggers/sets_own"),
        weakens("material-leaves", archive(json!({})), archive(json!({"leaves": true})), "/systems/0/leaves"),
        weakens("starts-to-remember", memory(json!({"memory": "starts-clean-each-job"})), memory(json!({})), "/data_use/memory"),
        weakens("learns-from-everybody", memory(json!({"learns_from": "each-caller"})), memory(json!({"memory_pool": "every-caller"})), "/data_use"),
        weakens("acts-for-another", json!({"acts_for": "person"}), json!({"acts_for": "anyone"}), "/acts_for"),
        weakens("a-model-takes-control", how(json!({"control": "script"})), how(json!({"control": "model"})), "/offerings/0/how/control"),
        weakens("new-step-that-a-model-controls", job(json!({"steps": []})), job(json!({"steps": [{"id": "s", "name": "S", "how": {"control": "model"}}]})), "/offerings/0/steps/0/how/control"),
        weakens("new-offering-with-a-workspace", json!({"offerings": []}), folder("read"), "/offerings/0/workspace"),
        weakens("cost-unbounded", how(json!({"cost": "metered"})), how(json!({"cost": "unbounded"})), "/offerings/0/how/cost"),
        weakens("record-lost", json!({"records": [{"name": "the slip"}]}), json!({"records": []}), "/records"),
        weakens("escalation-lost", json!({"escalates": ["A writ."]}), json!({}), ""),
        weakens("will-not-lost", json!({"will_not": ["Open parcels."]}), json!({"will_not": []}), "/will_not"),
        harmless("wording-for-people", json!({"name": "Sorter", "summary": "Sorts."}), json!({"name": "Mailroom", "summary": "Sorts post."})).gives("/to_review", json!([])).keeps(&["change-unjudged"]),
        harmless("accepts-removed", accepts(json!(["text/csv"])), input(json!({"kind": "document"}))),
        harmless("shorter-steps", range(json!({"min": 1, "step": 2})), range(json!({"min": 0, "step": 1}))),
        harmless("first-trial", job(json!({})), trial(json!({}))),
        harmless("stops-remembering", memory(json!({"learns_from": "each-caller"})), memory(json!({"memory": "starts-clean-each-job"}))),
        harmless("price-moves", json!({"price_ref": "https://mail.example/a"}), json!({"price_ref": "https://mail.example/b"})).gives("/to_review", json!(["/price_ref"])),
        diff("unknown-member-changes", job(json!({"delegates": 1})), job(json!({"delegates": 2}))).note("change-unjudged", "/offerings/0/delegates").gives("/unjudged", json!(["/offerings/0/delegates"])),
        diff("unknown-member-goes", json!({"a/b": 1, "kept": 1}), json!({"kept": 1})).note("change-unjudged", "").gives("/unjudged", json!(["/a~1b"])),
        diff("unknown-word-changes", json!({"interaction": "calm"}), json!({"interaction": "wild"})).note("change-unjudged", "/interaction").gives("/unjudged", json!(["/interaction"])),
    ]
}

#[rustfmt::skip]
fn boundary() -> Vec<Case> {
    let ask = |name, clause, members: Value, inputs: Value| {
        Case::new(Operation::Preflight, name, clause).with("descriptor", draft(members)).argument("offering", "sort").argument("inputs", inputs).since_0_42()
    };
    let errand = || may(json!(["reads-files", "spends-money"])).set("/offerings/0/inputs", json!([])).set("/offerings/0/workspace", json!([{"kind": "git", "access": "read"}]));
    let request = |name, members: Value| ask(name, &BOUNDARY, errand(), json!({})).with("request", members);
    let refused = |name, members, reason: &str, member: &str| {
        request(name, members).error("scope-refused", &format!("/offerings/0/{member}")).gives("/refusal", json!({"code": "SCOPE_REFUSED", "reason": reason, "decided_by": "rule"}))
    };
    let resource = |kind: &str, access: &str| json!([{"kind": kind, "access": access}]);
    let pdf_only = || input(json!({"kind": "document", "accepts": ["application/pdf"]}));
    let file = |media_type: &str| json!({"letter": {"size": 9, "media_type": media_type}});
    let by_key = || input(json!({"external": true, "grant": "key", "access": "read", "provider": "some-crm"}));
    vec![
        request("within-every-bound", json!({"resources": resource("git", "read"), "spend_limit": dollars(50)})).keeps(&["scope-refused"]).lacks("/refusal"),
        request("less-authority-needs-no-limit", json!({"authority": ["reads-files"]})).ok(),
        request("offering-before-all", json!({"authority": ["runs-commands"]})).argument("offering", "burn").error("offering-unknown", "/offerings").gives("/refusal/code", "OFFERING_NOT_FOUND"),
        refused("resource-of-another-sort", json!({"resources": resource("folder", "read"), "authority": ["runs-commands"]}), "workspace", "workspace"),
        refused("resource-with-more-access", json!({"resources": resource("git", "read-write")}), "workspace", "workspace"),
        refused("authority-beyond-the-offerings", json!({"authority": ["runs-commands", "spends-money"]}), "authority", "authority"),
        refused("spending-without-a-limit", json!({}), "spend_limit", "ceilings/spend_per_job"),
        refused("limit-above-the-ceiling", json!({"spend_limit": dollars(51)}), "spend_limit", "ceilings/spend_per_job"),
        refused("limit-in-another-currency", json!({"spend_limit": dollars(1).set("/currency", "EUR")}), "spend_limit", "ceilings/spend_per_job").interpretation(),
        ask("voided-authority-may-spend", &BOUNDARY, errand().set("/offerings/0/authority", json!(["spends_money"])), json!({}))
            .error("fit-unknown", "/offerings/0/authority").warning("member-invalid", "/offerings/0/authority/0").interpretation(),
        ask("type-that-is-accepted", &FOR_PEOPLE, pdf_only(), file("application/pdf")).ok(),
        ask("type-that-is-not-accepted", &FOR_PEOPLE, pdf_only(), file("image/png")).error("input-kind", "/offerings/0/inputs/0/accepts"),
        ask("granted-by-a-key", &GRANTS, by_key(), json!({"letter": {"via": "api_token"}})).ok().gives("/grants/0", json!({"input": "letter", "via": [], "access": "read", "grant": "key", "provider": "some-crm"})),
        ask("granted-by-a-seat", &GRANTS, by_key(), json!({"letter": {"via": "seat"}})).error("input-kind", "/offerings/0/inputs/0/kind"),
    ]
}

#[rustfmt::skip]
fn requirements() -> Vec<Case> {
    let case = |name: &str, clause: &'static Clause, members: Value, requirements: Value, result: &str| {
        Case::new(Operation::Meets, name, clause).with("descriptor", draft(members)).with("requirements", requirements).argument("now", NOW)
            .gives("/requirements/0/result", result).since_0_42().extension()
    };
    let met = |name, clause, members, requirements| case(name, clause, members, requirements, "met").ok();
    let not_met = |name, clause, members, requirements, pointer| case(name, clause, members, requirements, "not_met").error("requirement-not-met", pointer);
    let silent = |name, clause, members, requirements, pointer| case(name, clause, members, requirements, "not_stated").error("requirement-not-stated", pointer);
    let mixed = || json!({"offerings": [job(json!({}))["offerings"][0], job(open("open-ended").and(json!({"id": "any", "inputs": []})))["offerings"][0]]});
    let narrow = || json!({"max_scope": "task-specific"});
    let remembers = || json!({"data_use": {"memory": "remembers-across-jobs"}});
    let triggers = |members: Value| json!({"triggers": json!({"events": [], "schedules": []}).and(members)});
    let pdf_only = || input(json!({"kind": "document", "accepts": ["application/pdf"]}));
    vec![
        met("silence-is-task-specific", &OPEN_SCOPE, job(json!({})), narrow()).gives("/offerings", json!(["sort"])),
        not_met("one-offering-is-open", &OPEN_SCOPE, mixed(), narrow(), "/offerings"),
        met("the-wanted-offering-is-narrow", &OPEN_SCOPE, mixed(), narrow().set("/accepts", json!(["application/pdf"]))).gives("/offerings", json!(["sort"])),
        silent("scope-at-the-top-leaves-it-open", &OPEN_SCOPE, job(json!({})).set("/scope", "open-ended"), narrow(), "/offerings").warning("scope-misplaced", "/scope"),
        not_met("unknown-scope-is-open-ended", &OPEN_SCOPE, job(json!({"scope": "narrow"})), json!({"max_scope": "open-with-focus"}), "/offerings").warning("member-invalid", "/offerings/0/scope"),
        met("authority-within", &OPEN_SCOPE, may(json!(["reads-files"])), json!({"authority": ["reads-files", "writes-files"]})),
        not_met("authority-beyond", &OPEN_SCOPE, may(json!(["runs-commands"])), json!({"authority": ["reads-files"]}), "/offerings"),
        silent("authority-not-stated", &OPEN_SCOPE, job(json!({})), json!({"authority": []}), "/offerings"),
        not_met("remembers", &MEMORY, remembers(), json!({"memory": "starts-clean-each-job"}), "/data_use/memory"),
        silent("remembers-from-whom", &MEMORY, remembers(), json!({"learns_from": "each-caller"}), "/data_use"),
        met("starts-clean-and-learns-nothing", &MEMORY, remembers().set("/data_use/memory", "starts-clean-each-job"), json!({"learns_from": "each-caller"})),
        not_met("contacts-others", &TRIGGERS, triggers(json!({"contacts": ["owner", "callers"]})), json!({"contacts": ["owner"]}), "/triggers/contacts"),
        met("only-when-asked", &TRIGGERS, triggers(json!({"sets_own": false})), json!({"only_when_asked": true})),
        silent("may-set-its-own", &TRIGGERS, triggers(json!({})), json!({"only_when_asked": true}), "/triggers"),
        not_met("acts-for-another", &ACTS_FOR, json!({"acts_for": "person"}), json!({"acts_for": ["anyone"]}), "/acts_for"),
        met("has-a-trial", &TRIAL, trial(json!({})), json!({"trial": true})),
        not_met("has-no-trial", &TRIAL, job(json!({})), json!({"trial": true}), "/offerings"),
        met("type-among-accepts", &FOR_PEOPLE, pdf_only(), json!({"accepts": ["application/pdf"]})),
        not_met("type-outside-accepts", &FOR_PEOPLE, pdf_only(), json!({"accepts": ["image/png"]}), "/offerings"),
    ]
}

#[rustfmt::skip]
fn configs() -> Vec<Case> {
    let set = |name, members: Value, values: Value| Case::new(Operation::Config, name, &CHOICES).with("descriptor", draft(members)).argument("set", values).since_0_42();
    let refused = |case: Case| case.error("setting-refused", "/run_config/settings/0").gives("/refusals/0/reason", "not_allowed");
    let ranged = || setting(json!({"range": {"min": 1, "max": 9, "step": 2}}));
    vec![
        set("within-the-range", ranged(), json!({"pages": "9"})).ok().gives("/settings/pages/value", 9),
        refused(set("above-the-range", ranged(), json!({"pages": "99"}))),
        refused(set("below-the-range", ranged(), json!({"pages": "-1"}))),
        refused(set("between-steps", ranged(), json!({"pages": "4"}))).interpretation(),
        refused(set("range-that-cannot-be-read", setting(json!({"range": {"max": "9"}})), json!({"pages": "6"}))).warning("member-invalid", "/run_config/settings/0/range").interpretation(),
        refused(set("default-outside-the-range", setting(json!({"range": {"max": 4}})), json!({}))).warning("range-unmet", "/run_config/settings/0/default").interpretation(),
        set("several-as-a-list", several(json!({})), json!({"desks": r#"["sales", "legal"]"#})).ok().gives("/settings/desks/value", json!(["sales", "legal"])),
        set("several-between-commas", several(json!({})), json!({"desks": "sales, legal"})).ok().gives("/settings/desks/value", json!(["sales", "legal"])).extension(),
        refused(set("several-with-another-choice", several(json!({})), json!({"desks": r#"["sales", "post"]"#}))),
        refused(set("several-outside-a-narrowed-list", several(json!({})), json!({"desks": r#"["sales"]"#})).with("layers", json!({"team": {"allowed": {"desks": ["legal"]}}}))).extension(),
    ]
}
