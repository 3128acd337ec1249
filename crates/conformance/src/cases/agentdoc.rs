//! The AgentDoc's own rules, what it shows of edition 0.42, and drift in other layouts.

use serde_json::{Value, json};

use super::{
    drift::against,
    fixtures::{
        Edit, NOW, card, digest, draft, named, offering, registration, signed, two_offerings,
    },
};
use crate::{
    Case, Operation,
    clauses::{AGENTDOC, AGENTDOC_RULES, CARD, LATER_AGENTDOC, REGISTRATION},
};

pub(super) fn cases() -> Vec<Case> {
    let later = [rules(), later_members(), examples()].concat();
    later.into_iter().map(Case::since_0_42).chain(stated_values()).chain(drift()).collect()
}

#[rustfmt::skip]
fn bounds(scope: &str) -> Value {
    json!({
        "scope": scope, "authority": ["reads-files"],
        "ceilings": {"job_seconds": {"most": 60, "decided_by": "rule"}, "cost_per_job": {"most": {"amount_micro": 5, "currency": "USD"}}},
    })
}

#[rustfmt::skip]
fn rules() -> Vec<Case> {
    const OFFERING: &str = "/sections/sells/offerings/0";
    let check = |name, document: Value| Case::new(Operation::CheckProjection, name, &AGENTDOC_RULES).with("document", document).argument("as", "agentdoc");
    let silent = || ["identity", "asked", "role", "access.admission", "refuses", "reaches", "leaves", "configs", "handling", "standing", "triggers"].to_vec();
    let selling = |entry: Value| json!({
        "agentdoc": "v1", "assembled_at": NOW, "not_stated": silent(),
        "sources": [{"id": "d", "kind": "agent-descriptor", "fetched_at": NOW}, {"id": "probe", "kind": "observation", "at": NOW}],
        "sections": {
            "shape": {"from": ["probe"], "visibility": "observed"}, "sells": {"from": ["d"], "offerings": [json!({"id": "sort"}).and(entry)]},
            "access": {"from": ["d"], "schemes": [], "limits": {"requests_per_hour": {"most": 5, "decided_by": "rule", "enforced": true}}},
        },
    });
    let sound = || selling(bounds("open-ended"));
    let naming = |path| sound().set("/not_stated", [silent(), vec![path]].concat());
    let stating = |name: &str, members: Value| sound().set(&format!("/sections/{name}"), json!({"from": ["d"]}).and(members))
        .set("/not_stated", silent().into_iter().filter(|path| *path != name).collect::<Vec<_>>());
    let enforced = || sound().set(&format!("{OFFERING}/ceilings/job_seconds/enforced"), true);
    let package = || json!({"agentdoc": "v1", "package": {"name": "sorter"}, "sources": [{"id": "d"}], "sections": {}});
    let of_a_package = [silent(), vec!["shape", "sells", "access"]].concat();
    vec![
        check("agentdoc-that-keeps-every-rule", sound().set(&format!("{OFFERING}/price"), json!({"grade": "recorded", "tiers": []}))).keeps(&[
            "sources-exist", "section-has-source", "no-summary-grade", "visibility-supports-claim", "decided-by-rule", "sells-scope",
            "open-offering-members", "open-ended-no-claim", "assembled-at", "fetched-at", "not-stated-complete", "no-default",
        ]),
        check("card-as-an-agentdoc", card(json!({}))).error("projection-unrecognised", ""),
        check("agentdoc-cites-an-unlisted-source", sound().set("/sections/sells/from", json!(["d", "card"]))).error("sources-exist", "/sections/sells/from/1"),
        check("agentdoc-member-cites-an-unlisted-source", sound().set("/sections/access/schemes_from", "card")).error("sources-exist", "/sections/access/schemes_from"),
        check("agentdoc-section-cites-nothing", sound().set("/sections/sells/from", json!([]))).error("section-has-source", "/sections/sells/from"),
        check("agentdoc-with-a-score", sound().set(&format!("{OFFERING}/Trust_Score"), 9)).error("no-summary-grade", &format!("{OFFERING}/Trust_Score")),
        check("agentdoc-with-a-letter-grade", sound().set("/grade", "A")).error("no-summary-grade", "/grade"),
        check("agentdoc-enforced-behind-the-door", enforced()).error("visibility-supports-claim", &format!("{OFFERING}/ceilings/job_seconds/enforced")),
        check("agentdoc-enforced-and-verifiable", enforced().set("/sections/shape/visibility", "verifiable")).ok(),
        check("agentdoc-enforced-by-a-model", sound().set("/sections/access/limits/requests_per_hour/decided_by", "model")).error("decided-by-rule", "/sections/access/limits/requests_per_hour/enforced"),
        check("agentdoc-offering-without-a-scope", selling(json!({}))).error("sells-scope", OFFERING),
        check("agentdoc-spending-without-a-ceiling", sound().set(&format!("{OFFERING}/authority"), json!(["spends-money"]))).error("open-offering-members", OFFERING),
        check("agentdoc-focus-without-an-output", selling(bounds("open-with-focus").and(json!({"focus": "data", "workspace": []})))).error("open-offering-members", OFFERING),
        check("agentdoc-open-ended-claim", sound().set(&format!("{OFFERING}/does"), "Anything.")).error("open-ended-no-claim", &format!("{OFFERING}/does")),
        check("agentdoc-without-a-time", sound().without("/assembled_at")).error("assembled-at", ""),
        check("agentdoc-source-without-a-time", sound().set("/sources/1/kind", "a2a-card")).error("fetched-at", "/sources/1"),
        check("agentdoc-of-a-package", package().set("/not_stated", [of_a_package.clone(), vec!["subject"]].concat())).ok(),
        check("agentdoc-of-a-package-names-its-subject", package().set("/not_stated", of_a_package)).error("not-stated-complete", "/not_stated"),
        check("agentdoc-section-is-not-named", sound().without("/sections/sells")).error("not-stated-complete", "/not_stated"),
        check("agentdoc-contacts-are-not-named", stating("triggers", json!({"events": [], "schedules": [], "sets_own": false}))).error("not-stated-complete", "/not_stated"),
        check("agentdoc-learning-is-not-named", stating("handling", json!({"memory": "remembers-across-jobs"}))).error("not-stated-complete", "/not_stated"),
        check("agentdoc-exchanges-are-not-named", stating("asked", json!({"interfaces": [{"name": "sorting"}]}))).error("not-stated-complete", "/not_stated"),
        check("agentdoc-default-in-a-list-entry", naming("sells.offerings.authority")).error("no-default", "/not_stated/11"),
        check("agentdoc-default-at-the-top", naming("assembled_at")).error("no-default", "/not_stated/11"),
    ]
}

fn project(operation: Operation, name: &str, members: Value) -> Case {
    let clause =
        if operation == Operation::ProjectAgentdoc { &LATER_AGENTDOC } else { &REGISTRATION };
    let mesh = json!({"protocol_version": "0.4.0", "node": {"id": "node-1"}});
    Case::new(operation, name, clause)
        .with("descriptor", signed(json!({"acts_for": "anyone", "offerings": []}).and(members)))
        .with("deployment", json!({"descriptor_url": "https://mail.example/d.json", "mesh": mesh}))
        .argument("now", NOW)
        .extension()
}

#[rustfmt::skip]
fn later_members() -> Vec<Case> {
    let of = |name, members| project(Operation::ProjectAgentdoc, name, members);
    let at = |path: &str| format!("/document/sections/{path}");
    let own = |member: &str| at(&format!("sells/offerings/0/{member}"));
    let moved = || json!({"fleet": true, "hosted_in": ["de"], "limits": {"requests_per_hour": 5}, "data_use": {"retention": {"max_days": 3}, "memory": "starts-clean-each-job"}});
    let data_use = json!({"data_use": {"retention": {"max_days": 3}, "processors": [], "memory": "starts-clean-each-job"}});
    let view = json!({"id": "v", "for": {"offering": "sort"}, "digest": digest("")});
    let setting = json!({"name": "by", "kind": "preference", "default": "score", "allowed": ["score"], "value_labels": {"score": "Best first"}});
    vec![
        of("layout-of-0-42", moved()).under_0_42().gives(&at("identity/fleet"), true).gives(&at("handling/hosted_in"), json!(["de"])).gives(&at("handling/retention_max_days"), 3)
            .gives(&at("access/limits/requests_per_hour"), 5).lacks(&at("shape")).lacks(&at("handling/data_use")),
        of("layout-of-0-26", moved()).gives(&at("shape/fleet"), true).gives(&at("shape/hosted_in"), json!(["de"])).gives(&at("shape/limits/requests_per_hour"), 5)
            .gives(&at("handling/data_use"), json!({"retention": {"max_days": 3}})).gives(&at("handling/memory"), "starts-clean-each-job"),
        of("open-ended-makes-no-claim", offering(bounds("open-ended").and(json!({"role": "sorter", "examples": ["Sort this."]}))).and(data_use)).under_0_42().warning("example-advised", "/offerings/0").gives(&at("sells/scopes"), json!(["open-ended"]))
            .gives(&own("ceilings"), bounds("")["ceilings"].clone()).lacks(&own("does")).lacks(&own("role")).lacks(&own("examples")),
        of("unknown-scope-gets-no-bounds", offering(json!({"scope": "wide"}))).warning("member-invalid", "/offerings/0/scope").warning("projection-inexact", "/offerings/0").gives(&own("scope"), "open-ended").lacks(&own("authority")).lacks(&own("does")),
        of("no-trial", offering(json!({}))).gives(&own("trial"), json!({"offered": false})),
        of("trial", offering(json!({"trial": {"who": "anyone", "limits": {"per_day": 9}}}))).gives(&own("trial"), json!({"offered": true, "who": "anyone", "limits": {"per_day": 9}})),
        of("no-command", offering(json!({"how": {"control": "script"}, "run": {"command": ["sort"], "reply": "stdout"}}))).gives(&own("how/control"), "script").lacks(&own("run")),
        project(Operation::ProjectRegistration, "shape-is-refused", json!({"shape": {}})).under_0_42().error("floor-shape", "/shape").lacks("/document"),
        of("triggers-are-quoted", json!({"triggers": {"schedules": [{"every": "day"}]}})).gives(&at("triggers"), json!({"from": ["descriptor"], "schedules": [{"every": "day", "state": "declared"}]})),
        of("will-not-is-prose", json!({"will_not": ["It opens nothing."]})).gives(&at("refuses/will_not"), json!(["It opens nothing."])).gives(&at("refuses/kind"), "prose"),
        of("view-without-its-file", offering(json!({})).and(json!({"views": [view.clone().and(json!({"file": "v.html", "requests": []}))]}))).gives(&at("sells/views/0"), view),
        of("authors-key-is-no-grade", json!({"run_config": {"settings": [setting]}})).gives(&at("configs/settings/0/value_labels"), json!([{"name": "score", "value": "Best first"}])),
    ]
}

#[rustfmt::skip]
fn examples() -> Vec<Case> {
    let examples = || json!(["Sort this."]);
    let descriptor = || draft(offering(json!({"examples": examples()})));
    let deployment = |version| json!({"name": "Sorter", "access": {"schemes": []}, "a2a": {"interfaces": [{"url": "https://mail.example/a2a", "binding": "JSONRPC", "version": version}]}});
    let of = |name, version| Case::new(Operation::ProjectA2a, name, &CARD).with("descriptor", descriptor()).with("deployment", deployment(version)).argument("now", NOW).argument("version", version)
        .gives("/document/skills/0/examples", examples()).extension();
    let with = |examples| card(json!({})).set("/skills/0/examples", examples);
    vec![
        of("examples", "1.0"),
        of("examples-in-0-3", "0.3"),
        Case::new(Operation::ImportCard, "examples", &CARD).with("document", with(examples())).gives("/document/offerings/0/examples", examples()).extension(),
        against("card-same-examples", descriptor(), with(examples())).keeps(&["drift"]),
        against("card-other-examples", descriptor(), with(json!(["Burn this."]))).warning("drift", "/skills/0/examples"),
    ]
}

#[rustfmt::skip]
fn stated_values() -> Vec<Case> {
    let of = |name, members| Case { clause: &AGENTDOC, ..project(Operation::ProjectAgentdoc, name, members) };
    let needs = two_offerings().set("/offerings/0/needs", json!([]));
    vec![
        of("no-derived-mode", offering(json!({"output_modes": ["text/csv"]}))).lacks("/document/sections/sells/offerings/0/input_modes").gives("/document/sections/sells/offerings/0/output_modes", json!(["text/csv"])),
        of("no-run-config-is-no-settings", json!({})).gives("/document/sections/configs", json!({"from": ["descriptor"], "settings": []})),
        of("one-offerings-silence", needs).gives("/document/not_stated/5", "sells.offerings.count.needs"),
    ]
}

#[rustfmt::skip]
fn drift() -> Vec<Case> {
    let named = named("Quick", json!({"pages": 1}));
    let settings = json!([{"name": "pages", "kind": "rule", "default": 9}]);
    let descriptor = signed(offering(json!({"tags": ["mail"]})).and(json!({"hosted_in": ["de"], "limits": {"requests_per_hour": 5}, "run_config": {"settings": settings, "named": [named]}})));
    let about = |descriptor: &Value, sections: Value| json!({
        "agentdoc": "v1", "subject": descriptor["subject"], "sources": [{"id": "d", "kind": "agent-descriptor", "digest": digest(descriptor.clone())}], "sections": sections,
    });
    let entry = descriptor["offerings"][0].clone().without("/tags").and(json!({"scope": "task-specific", "trial": {"offered": false}, "state": "declared"}));
    let faithful = about(&descriptor, json!({
        "identity": {"description": "Sorts mail.", "version": "1.0.0"}, "sells": {"scopes": ["task-specific"], "offerings": [entry]},
        "access": {"limits": {"requests_per_hour": 5}}, "handling": {"hosted_in": ["de"]}, "configs": {"settings": settings, "named": [named.without("/settings")]},
    }));
    let changed = |name, pointer: &str, value: Value| against(name, descriptor.clone(), faithful.clone().set(pointer, value)).error("drift", pointer);

    let remembering = signed(json!({"summary": "Sorts.", "triggers": {"sets_own": true}, "data_use": {"memory": "remembers-across-jobs"}}));
    let earlier = about(&remembering, json!({"identity": {"does": "Sorts mail.", "agent_version": "1.0.0"}, "handling": {"data_use": {}}})).set("/not_stated", json!(["triggers"]));
    let later = |name, projection| against(name, remembering.clone(), projection).since_0_42();
    let registered = |data_use| registration(&remembering, json!({"data_use": data_use})).without("/offerings");
    vec![
        against("reference-agentdoc", descriptor.clone(), faithful.clone()).keeps(&["drift"]),
        changed("reference-agentdoc-description", "/sections/identity/description", json!("Burns mail.")),
        changed("reference-agentdoc-version", "/sections/identity/version", json!("2.0.0")),
        changed("reference-agentdoc-region", "/sections/handling/hosted_in", json!(["us"])),
        changed("reference-agentdoc-limit", "/sections/access/limits/requests_per_hour", json!(6)),
        changed("reference-agentdoc-named-config", "/sections/configs/named/0/digest", json!(digest(""))),
        changed("agentdoc-invents-authority", "/sections/sells/offerings/0/authority", json!([])).since_0_42(),
        changed("agentdoc-invents-a-trial", "/sections/sells/offerings/0/trial/offered", json!(true)).since_0_42(),
        changed("agentdoc-other-scopes", "/sections/sells/scopes", json!(["open-ended"])).since_0_42(),
        later("agentdoc-from-before-the-later-members", earlier.clone()).keeps(&["drift"]),
        later("agentdoc-drops-a-later-member", earlier.clone().set("/sources/0/agent_version", "1.0.0")).warning("drift", "/sections/identity"),
        later("agentdoc-other-memory", earlier.set("/sections/handling/memory", "starts-clean-each-job")).error("drift", "/sections/handling/memory"),
        later("registration-from-before-memory", registered(json!({}))).keeps(&["drift"]),
        later("registration-other-memory", registered(json!({"memory": "starts-clean-each-job"}))).error("drift", "/data_use/memory"),
        later("registration-invents-acts-for", registered(json!({})).set("/acts_for", "person")).warning("drift", "/acts_for"),
    ]
}
