//! The rules of edition 0.42. A fault that is an error there is a warning under the default edition.

use serde_json::{Value, json};

use super::fixtures::{Edit, SUBJECT_KEY, bound, check, draft, input, named, offering, signed};
use crate::{
    Case, Operation,
    clauses::{
        ACTS_FOR, CAN_USE, CHOICES, Clause, EXAMPLE, EXAMPLE_ADDRESSES, FOR_PEOPLE, GRANTS, HOW,
        LATER_FLOOR, MEMORY, NO_SHAPE, OPEN_SCOPE, TRIAL, TRIGGERS, VIEWS,
    },
};

pub(super) fn cases() -> Vec<Case> {
    [floor(), scope(), people(), examples(), settings(), materials(), work(), reading()].concat()
}

/// A fault, as an error under 0.42 and as a warning under the default edition.
fn fault(
    name: &str,
    clause: &'static Clause,
    members: Value,
    rule: &'static str,
    pointer: &str,
) -> Vec<Case> {
    let tolerated = check(&format!("{name}-under-0-26"), clause, draft(members.clone()));
    vec![
        later(name, clause, members).error(rule, pointer),
        tolerated.since_0_42().warning(rule, pointer).interpretation(),
    ]
}

fn later(name: &str, clause: &'static Clause, members: Value) -> Case {
    check(name, clause, draft(members)).under_0_42()
}

/// One offering that only agents start, so that it needs no example.
pub(super) fn job(members: Value) -> Value {
    offering(json!({"started_by": ["agent"]}).and(members))
}

fn job_input(members: Value) -> Value {
    input(members).set("/offerings/0/started_by", json!(["agent"]))
}

pub(super) fn dollars(amount_micro: u64) -> Value {
    json!({"amount_micro": amount_micro, "currency": "USD"})
}

/// The members that an open offering must have.
pub(super) fn open(scope: &str) -> Value {
    let ceilings = json!({"job_seconds": {"most": 60, "decided_by": "rule"}, "cost_per_job": {"most": dollars(5)}});
    let members = json!({"scope": scope, "authority": [], "ceilings": ceilings});
    if scope == "open-ended" {
        return members;
    }
    members.and(json!({"focus": "data", "role": "role-sorter", "workspace": [{"kind": "folder", "access": "read"}]}))
}

#[rustfmt::skip]
fn floor() -> Vec<Case> {
    let complete = || json!({"acts_for": "anyone", "offerings": []});
    let whole = |name, document: Value| check(name, &LATER_FLOOR, document).under_0_42();
    let bind = |name, members| Case::new(Operation::Bind, name, &ACTS_FOR).with("document", draft(members)).argument("seed", SUBJECT_KEY.seed).under_0_42();
    [
        vec![
            whole("edition-draft-conforms", draft(json!({}))).keeps(&["floor-signature", "floor-acts-for", "floor-offerings"]),
            whole("edition-bound-and-signed", signed(complete())).ok(),
            whole("edition-bound-unsigned", bound(complete())).error("floor-signature", "").warning("unsigned", "/subject"),
            whole("edition-bound-without-acts-for", signed(json!({"offerings": []}))).error("floor-acts-for", ""),
            whole("edition-bound-without-offerings", signed(json!({"acts_for": "anyone"}))).error("floor-offerings", ""),
            whole("edition-offering-without-outputs", draft(job(json!({})).without("/offerings/0/outputs"))).error("floor-offerings", "/offerings/0"),
            later("edition-shape", &NO_SHAPE, json!({"shape": {"fleet": true}})).error("floor-shape", "/shape").warning("member-retired", "/shape/fleet"),
            later("edition-fleet", &NO_SHAPE, json!({"fleet": true})).keeps(&["member-retired", "floor-shape"]),
            later("organization-is-named", &ACTS_FOR, json!({"acts_for": "organization", "organization_name": "Example Post"})).keeps(&["organization-misplaced", "member-invalid"]),
            bind("acts-for-is-never-guessed", json!({"offerings": [], "interaction": "interactive"})).error("floor-acts-for", ""),
            bind("acts-for-is-added", json!({"offerings": []})).argument("acts_for", "organization").argument("organization_name", "Example Post")
                .ok().gives("/document/acts_for", "organization").gives("/document/organization_name", "Example Post"),
            bind("organization-goes-with-its-acts-for", json!({"offerings": [], "acts_for": "organization", "organization_name": "Example Post"}))
                .argument("acts_for", "anyone").ok().lacks("/document/organization_name").interpretation(),
        ],
        fault("acts-for-unknown", &ACTS_FOR, json!({"acts_for": "everybody"}), "member-invalid", "/acts_for"),
        fault("organization-beside-a-person", &ACTS_FOR, json!({"acts_for": "person", "organization_name": "Example Post"}), "organization-misplaced", "/organization_name"),
    ].concat()
}

#[rustfmt::skip]
fn scope() -> Vec<Case> {
    let at = "/offerings/0";
    let focused = || job(open("open-with-focus"));
    let unbounded = |name, members| fault(name, &OPEN_SCOPE, members, "open-offering-unbounded", at);
    let invalid = |name, members, pointer: &str| fault(name, &OPEN_SCOPE, members, "member-invalid", &format!("{at}{pointer}"));
    let unbacked = |name, members| fault(name, &OPEN_SCOPE, members, "authority-unbacked", "/offerings/0/authority/0");
    let crm = |access: &str| json!({"systems": [{"name": "crm", "access": access}]});
    let errand = || job(open("open-ended")).and(json!({"acts_for": "anyone"}));
    let data_use = json!({"data_use": {"retention_max_days": 9, "processors": ["Example Models"], "memory": "starts-clean-each-job"}});
    [
        vec![
            later("open-with-focus", &OPEN_SCOPE, focused()).keeps(&["open-offering-unbounded", "role-missing", "scope-misplaced", "workspace-located"]),
            later("open-without-a-role", &OPEN_SCOPE, focused().without("/offerings/0/role")).warning("role-missing", at),
            later("open-ended-draft-needs-no-data-use", &OPEN_SCOPE, errand()).ok().interpretation(),
            check("open-ended-without-data-use", &OPEN_SCOPE, signed(errand())).under_0_42().error("open-offering-unbounded", at),
            check("open-ended-with-data-use", &OPEN_SCOPE, signed(errand().and(data_use))).under_0_42().ok(),
            later("authority-with-its-system", &OPEN_SCOPE, job(json!({"authority": ["updates-systems"], "workspace": [{"system": "crm"}]})).and(crm("write"))).keeps(&["authority-unbacked", "system-undeclared"]),
        ],
        fault("scope-at-the-top", &OPEN_SCOPE, json!({"scope": "open-ended"}), "scope-misplaced", "/scope"),
        invalid("scope-unknown", job(json!({"scope": "task_specific"})), "/scope"),
        invalid("focus-unknown", focused().set("/offerings/0/focus", "poetry"), "/focus"),
        invalid("authority-unknown", job(json!({"authority": ["reads-files", "burns-letters"]})), "/authority/1"),
        invalid("decided-by-unknown", focused().set("/offerings/0/ceilings/job_seconds/decided_by", "luck"), "/ceilings/job_seconds/decided_by"),
        invalid("authority-decided-by-unknown", job(json!({"authority_decided_by": "person"})), "/authority_decided_by"),
        invalid("workspace-access-unknown", job(json!({"workspace": [{"kind": "git", "access": "write"}]})), "/workspace/0/access"),
        unbounded("open-without-authority", focused().without("/offerings/0/authority")),
        unbounded("open-without-a-cost-ceiling", focused().without("/offerings/0/ceilings/cost_per_job")),
        unbounded("open-without-a-focus", focused().without("/offerings/0/focus")),
        unbounded("open-without-a-workspace", focused().without("/offerings/0/workspace")),
        unbounded("open-without-an-output", focused().set("/offerings/0/outputs", json!([]))),
        unbacked("spends-without-a-ceiling", job(json!({"authority": ["spends-money"]}))),
        unbacked("sends-without-a-ceiling", job(json!({"authority": ["sends-messages"]}))),
        unbacked("triggers-a-system-that-it-reads", job(json!({"authority": ["triggers-systems"]})).and(crm("read"))),
        fault("workspace-system-undeclared", &OPEN_SCOPE, job(json!({"workspace": [{"system": "erp"}]})).and(crm("read")), "system-undeclared", "/offerings/0/workspace/0/system"),
        fault("workspace-with-a-path", &OPEN_SCOPE, job(json!({"workspace": [{"kind": "folder", "path": "letters"}]})), "workspace-located", "/offerings/0/workspace/0/path"),
        fault("event-system-undeclared", &TRIGGERS, json!({"triggers": {"events": [{"system": "crm", "kind": "lead-added"}]}}), "system-undeclared", "/triggers/events/0/system"),
    ].concat()
}

#[rustfmt::skip]
fn people() -> Vec<Case> {
    let output = |members: Value| job(json!({"outputs": [json!({"name": "desk"}).and(members)]})).and(json!({"can_use": []}));
    let (first_input, first_output) = ("/offerings/0/inputs/0", "/offerings/0/outputs/0");
    let granted = |members: Value| job_input(json!({"external": true}).and(members));
    [
        vec![
            later("summary-of-200-characters", &FOR_PEOPLE, json!({"summary": "é".repeat(200)})).keeps(&["sentence-long"]),
            later("summary-with-history", &FOR_PEOPLE, json!({"summary": "Sorts mail, and since 1.2.0 parcels too."})).warning("history-in-prose", "/summary").interpretation(),
            later("summary-about-versions", &FOR_PEOPLE, json!({"summary": "Compares version 2 of a text with an earlier version, since 1999."})).keeps(&["history-in-prose"]),
            later("about-of-two-sentences", &FOR_PEOPLE, job_input(json!({"about": "The letter. Scans are fine."}))).note("about-long", "/offerings/0/inputs/0/about").interpretation(),
            later("input-for-people", &FOR_PEOPLE, job_input(json!({"kind": "document", "accepts": ["application/pdf"], "given_by": "either", "presentation": "document", "about": "The letter."})))
                .keeps(&["about-long", "accepts-misplaced", "presentation-unsuited", "member-not-standard"]),
            later("input-description", &FOR_PEOPLE, job_input(json!({"description": "The letter."}))).note("member-not-standard", "/offerings/0/inputs/0/description").interpretation(),
            later("plain-json", &FOR_PEOPLE, output(json!({"kind": "application/json"}))).note("kind-broad", &format!("{first_output}/kind")),
            later("json-of-ones-own", &FOR_PEOPLE, output(json!({"kind": "application/vnd.example.desk+json", "presentation": "facts"}))).keeps(&["kind-broad"]),
            later("grant-beside-its-mechanism", &GRANTS, granted(json!({"access": "read", "grant": "key", "provider": "some-crm", "via": ["api_token"]}))).keeps(&["grant-ignored"]),
            later("grant-beside-another-mechanism", &GRANTS, granted(json!({"grant": "identity", "via": ["api_token"]}))).warning("grant-ignored", &format!("{first_input}/grant")),
            later("grant-on-an-input-that-is-sent", &GRANTS, job_input(json!({"access": "write"}))).warning("grant-ignored", &format!("{first_input}/access")),
            later("grant-oauth-is-reserved", &GRANTS, granted(json!({"grant": "oauth"}))).warning("member-unreadable", &format!("{first_input}/grant")),
        ],
        fault("summary-of-201-characters", &FOR_PEOPLE, json!({"summary": "a".repeat(201)}), "sentence-long", "/summary"),
        fault("summary-of-two-sentences", &FOR_PEOPLE, json!({"summary": "Sorts your mail. Then sends it."}), "sentence-long", "/summary"),
        fault("will-not-as-prose", &FOR_PEOPLE, json!({"will_not": "Open parcels."}), "member-invalid", "/will_not"),
        fault("started-by-unknown", &FOR_PEOPLE, job(json!({"started_by": ["human"]})), "member-invalid", "/offerings/0/started_by/0"),
        fault("works-as-unknown", &FOR_PEOPLE, job(json!({"works_as": "chat"})), "member-invalid", "/offerings/0/works_as"),
        fault("given-by-unknown", &FOR_PEOPLE, job_input(json!({"given_by": "both"})), "member-invalid", &format!("{first_input}/given_by")),
        fault("accepts-on-a-text", &FOR_PEOPLE, job_input(json!({"accepts": ["text/csv"]})), "accepts-misplaced", &format!("{first_input}/accepts")),
        fault("accepts-no-media-type", &FOR_PEOPLE, job_input(json!({"kind": "document", "accepts": ["pdf"]})), "member-invalid", &format!("{first_input}/accepts/0")),
        fault("audio-from-a-table", &FOR_PEOPLE, output(json!({"kind": "text/csv", "presentation": "audio"})), "presentation-unsuited", &format!("{first_output}/presentation")),
    ].concat()
}

fn file_digest() -> String {
    format!("sha256:{}", "ab".repeat(32))
}

#[rustfmt::skip]
fn examples() -> Vec<Case> {
    let inputs = json!([
        {"name": "topic", "kind": "text", "required": true},
        {"name": "page", "kind": "url", "one_of": "source"},
        {"name": "scan", "kind": "document", "accepts": ["application/pdf"], "one_of": "source"},
    ]);
    let example = |samples: Value| job(json!({"started_by": ["person"], "inputs": inputs, "example": {"inputs": samples, "good_result": "One desk."}}));
    let scan = |file: Value| example(json!({"topic": "tides", "scan": json!({"media_type": "application/pdf"}).and(file)}));
    let packaged = |path: &str| scan(json!({"file": path, "digest": file_digest()}));
    let at = |rest: &str| format!("/offerings/0/example/inputs{rest}");
    let with_a_page = |topic: &str| example(json!({"topic": topic, "page": "https://mail.example/tides"}));
    let released = |name, members| check(name, &EXAMPLE_ADDRESSES, draft(members)).since_0_42().interpretation();
    [
        vec![
            later("example-with-a-packaged-file", &EXAMPLE, packaged("examples/a.pdf")).keeps(&["example-missing", "example-unfit", "example-advised"]),
            later("draft-that-cannot-be-signed-yet", &EXAMPLE, json!({"name": "Unbound"})).note("draft-lacks-acts-for", "").note("draft-lacks-offerings", ""),
            later("draft-that-can-be-signed", &EXAMPLE, json!({"acts_for": "anyone", "offerings": []})).keeps(&["draft-lacks-acts-for", "draft-lacks-offerings"]),
            later("example-advised", &EXAMPLE, offering(json!({}))).warning("example-advised", "/offerings/0"),
            released("example-with-a-link", with_a_page("tides")).keeps(&["address", "example-handle"]),
            released("example-with-a-linked-file", scan(json!({"url": "https://mail.example/a.pdf"}))).keeps(&["address"]),
            released("example-with-a-handle", with_a_page("sorter@mail.example")).warning("example-handle", &at("/topic")),
            released("example-with-a-link-in-a-text", with_a_page("https://mail.example/other")).error("address", &at("/topic")),
            released("example-with-a-password", example(json!({"topic": "tides", "page": "https://ito:not-a-real-one@mail.example/"}))).error("credential", &at("/page")),
        ],
        fault("example-missing", &EXAMPLE, job(json!({"started_by": ["agent", "person"]})), "example-missing", "/offerings/0"),
        fault("example-without-a-result", &EXAMPLE, packaged("a.pdf").without("/offerings/0/example/good_result"), "member-invalid", "/offerings/0/example"),
        fault("example-without-a-required-input", &EXAMPLE, packaged("a.pdf").without(&at("/topic")), "example-unfit", &at("")),
        fault("example-without-any-of-a-group", &EXAMPLE, example(json!({"topic": "tides"})), "example-unfit", &at("")),
        fault("example-with-another-input", &EXAMPLE, packaged("a.pdf").set(&at("/mood"), "calm"), "example-unfit", &at("/mood")),
        fault("example-with-words-for-a-file", &EXAMPLE, example(json!({"topic": "tides", "scan": "a letter"})), "example-unfit", &at("/scan")),
        fault("example-with-a-type-that-is-not-accepted", &EXAMPLE, packaged("a.png").set(&at("/scan/media_type"), "image/png"), "example-unfit", &at("/scan")),
        fault("example-that-is-too-large", &EXAMPLE, packaged("a.pdf").set("/offerings/0/inputs/0/max_bytes", 2), "example-unfit", &at("/topic")),
        fault("example-file-outside-the-package", &EXAMPLE, packaged("../a.pdf"), "member-invalid", &at("/scan/file")),
        fault("example-file-without-a-digest", &EXAMPLE, scan(json!({"file": "a.pdf"})), "member-invalid", &at("/scan")),
        fault("example-file-over-http", &EXAMPLE, scan(json!({"url": "http://mail.example/a.pdf"})), "member-invalid", &at("/scan/url")),
    ].concat()
}

pub(super) fn setting(members: Value) -> Value {
    json!({"run_config": {"settings": [json!({"name": "pages", "kind": "preference", "default": 5, "job_may_set": true}).and(members)]}})
}

pub(super) fn several(members: Value) -> Value {
    setting(json!({"name": "desks", "multiple": true, "allowed": ["legal", "sales"], "default": ["legal"]}).and(members))
}

#[rustfmt::skip]
fn settings() -> Vec<Case> {
    let at = |rest: &str| format!("/run_config/settings/0{rest}");
    let choosing = |members: Value, values: Value| members.set("/run_config/named", json!([named("Odd", values)]));
    [
        vec![
            later("range-with-steps", &CHOICES, setting(json!({"default": 0.3, "range": {"min": 0, "max": 1, "step": 0.1}}))).keeps(&["range-unmet", "value-between-steps"]),
            later("default-between-steps", &CHOICES, setting(json!({"range": {"min": 0, "step": 2}}))).warning("value-between-steps", &at("/default")).interpretation(),
            later("bounds-outside-range", &CHOICES, setting(json!({"max": 9}))).warning("member-not-standard", &at("/max")).interpretation(),
            later("several-choices", &CHOICES, several(json!({"value_labels": {"legal": "Legal"}}))).keeps(&["multiple-unmet", "label-unused", "setting-value-invalid"]),
            check("several-choices-under-0-26", &CHOICES, draft(several(json!({"kind": "rule"})))).since_0_42().ok().interpretation(),
            later("label-for-a-number", &CHOICES, setting(json!({"allowed": [5, 9], "value_labels": {"9": "Many"}}))).ok().interpretation(),
        ],
        fault("default-outside-the-range", &CHOICES, setting(json!({"range": {"max": 4}})), "range-unmet", &at("/default")),
        fault("named-value-outside-the-range", &CHOICES, choosing(setting(json!({"range": {"max": 9}})), json!({"pages": 10})), "range-unmet", "/run_config/named/0/settings/pages"),
        fault("range-on-a-word", &CHOICES, setting(json!({"default": "few", "range": {"max": 4}})), "range-unmet", &at("/range")),
        fault("range-upside-down", &CHOICES, setting(json!({"range": {"min": 9, "max": 1}})), "member-invalid", &at("/range")),
        fault("range-with-no-step", &CHOICES, setting(json!({"range": {"step": 0}})), "member-invalid", &at("/range")),
        fault("several-without-choices", &CHOICES, several(json!({})).without(&at("/allowed")), "multiple-unmet", &at("/multiple")),
        fault("several-with-one-default", &CHOICES, several(json!({"default": "legal"})), "multiple-unmet", &at("/multiple")),
        fault("several-with-another-choice", &CHOICES, several(json!({"default": ["legal", "post"]})), "multiple-unmet", &at("/default/1")),
        fault("label-for-no-choice", &CHOICES, several(json!({"value_labels": {"post": "Post"}})), "label-unused", &at("/value_labels/post")),
    ].concat()
}

pub(super) fn brand(members: Value) -> Value {
    json!({"schema": "https://mail.example/brand/v1", "reads": ["tone"], "does": "Words the slip.", "without": "Plain words."}).and(members)
}

#[rustfmt::skip]
fn materials() -> Vec<Case> {
    let view = |members: Value| json!({"id": "slip", "for": {"offering": "sort", "output": "desk"}, "file": "views/slip.html", "digest": file_digest()}).and(members);
    let views = |views: Value| job(json!({})).and(json!({"views": views}));
    let one_view = |members| views(json!([view(members)]));
    let writes = || job(json!({"outputs": [{"name": "reply", "kind": "text/markdown"}]}));
    let entry = |members| json!({"can_use": [brand(members)]});
    [
        vec![
            later("view", &VIEWS, one_view(json!({"requests": ["resize"]}))).keeps(&["entry-repeated", "view-target-unknown"]),
            later("writes-for-people-in-silence", &CAN_USE, writes()).warning("can-use-missing", ""),
            later("writes-for-people-from-a-brand", &CAN_USE, writes().and(entry(json!({})))).keeps(&["can-use-missing", "address"]),
        ],
        fault("view-twice", &VIEWS, views(json!([view(json!({})), view(json!({}))])), "entry-repeated", "/views/1/id"),
        fault("view-for-no-output", &VIEWS, one_view(json!({"for": {"offering": "sort", "output": "map"}})), "view-target-unknown", "/views/0/for"),
        fault("view-from-the-root", &VIEWS, one_view(json!({"file": "/slip.html"})), "member-invalid", "/views/0/file"),
        fault("view-digest-in-capitals", &VIEWS, one_view(json!({"digest": format!("sha256:{}", "AB".repeat(32))})), "member-invalid", "/views/0/digest"),
        fault("view-request-unknown", &VIEWS, one_view(json!({"requests": ["fetch"]})), "member-invalid", "/views/0/requests/0"),
        fault("material-twice", &CAN_USE, json!({"can_use": [brand(json!({})), brand(json!({}))]}), "entry-repeated", "/can_use/1/schema"),
        fault("material-without-without", &CAN_USE, entry(json!({})).without("/can_use/0/without"), "member-invalid", "/can_use/0"),
        fault("material-that-is-not-read", &CAN_USE, entry(json!({"reads": []})), "member-invalid", "/can_use/0/reads"),
        fault("material-over-http", &CAN_USE, entry(json!({"schema": "http://mail.example/brand/v1"})), "member-invalid", "/can_use/0/schema"),
    ].concat()
}

pub(super) fn trial(members: Value) -> Value {
    job(json!({"trial": json!({"who": "anyone", "limits": {"per_day": 9}}).and(members)}))
}

#[rustfmt::skip]
fn work() -> Vec<Case> {
    let run = || json!({"command": ["sort"], "reply": "stdout"});
    let invalid_trial = |name, members, pointer: &str| fault(name, &TRIAL, trial(members), "member-invalid", &format!("/offerings/0/trial{pointer}"));
    let limiting = |name: &str, limit: Value| json!({"shape": {"inputs": [{"name": name, "limit": limit}]}});
    [
        vec![
            later("scripted-run", &HOW, job(json!({"how": {"control": "script", "intelligence": "called", "contract": "full"}, "run": run(), "steps": [{"id": "s", "name": "S"}]}))).keeps(&["how-contradictory", "steps-nested"]),
            later("trial", &TRIAL, trial(limiting("letter", json!({"max_chars": 99})))).keeps(&["trial-name-unknown"]),
        ],
        fault("model-with-a-full-contract", &HOW, job(json!({"how": {"control": "model", "contract": "full"}})), "how-contradictory", "/offerings/0/how"),
        fault("scripted-step-with-an-open-model", &HOW, job(json!({"steps": [{"id": "s", "name": "S", "how": {"control": "script", "intelligence": "open"}}]})), "how-contradictory", "/offerings/0/steps/0/how"),
        fault("run-without-a-script", &HOW, job(json!({"run": run()})), "how-contradictory", "/offerings/0/run"),
        fault("steps-in-a-step", &HOW, job(json!({"steps": [{"id": "s", "name": "S", "steps": []}]})), "steps-nested", "/offerings/0/steps/0/steps"),
        invalid_trial("trial-without-a-count", json!({"limits": {}}), "/limits"),
        invalid_trial("trial-limited-in-money", json!({"limits": {"per_day": 9, "euros": 1}}), "/limits/euros"),
        invalid_trial("trial-with-half-a-count", json!({"limits": {"per_day": 0.5}}), "/limits/per_day"),
        invalid_trial("trial-for-an-unknown-audience", json!({"who": "staff"}), "/who"),
        invalid_trial("trial-with-an-unknown-measure", limiting("letter", json!({"max_lines": 9})), "/shape/inputs/0/limit/max_lines"),
        fault("trial-omits-no-output", &TRIAL, trial(json!({"shape": {"omits": ["map"]}})), "trial-name-unknown", "/offerings/0/trial/shape/omits/0"),
    ].concat()
}

#[rustfmt::skip]
fn reading() -> Vec<Case> {
    let read = |name, clause, members| Case::new(Operation::Read, name, clause).with("document", draft(members)).gives("/document/does", "Sorts mail.").under_0_42();
    let data_use = |name, members: Value| read(name, &MEMORY, json!({"data_use": members}));
    let remembers = |members: Value| json!({"memory": "remembers-across-jobs"}).and(members);
    let schema = |name, document: Value, valid: bool| Case::new(Operation::Schema, name, &LATER_FLOOR).with("document", document).gives("/valid", valid).under_0_42();
    vec![
        read("shape-is-ignored", &NO_SHAPE, json!({"shape": {"fleet": true}})).lacks("/document/shape").lacks("/document/fleet"),
        read("one-unknown-authority-voids-all", &OPEN_SCOPE, job(json!({"authority": ["reads-files", "burns-letters"]}))).lacks("/document/offerings/0/authority"),
        read("one-unknown-contact-voids-all", &TRIGGERS, json!({"triggers": {"contacts": ["owner", "press"], "sets_own": false}})).gives("/document/triggers", json!({"sets_own": false})).interpretation(),
        read("grant-needs-external", &GRANTS, job_input(json!({"grant": "key", "access": "write"}))).lacks("/document/offerings/0/inputs/0/grant").lacks("/document/offerings/0/inputs/0/access"),
        read("half-a-trial-is-none", &TRIAL, trial(json!({"shape": {"keeps_days": "few"}}))).lacks("/document/offerings/0/trial").interpretation(),
        data_use("flat-retention-and-named-processors", json!({"retention_max_days": 9, "processors": ["Example Models"]}))
            .gives("/document/data_use", json!({"retention": {"max_days": 9}, "processors": [{"service": "Example Models"}]})),
        data_use("two-retentions", json!({"retention": {"max_days": 1}, "retention_max_days": 99})).lacks("/document/data_use/retention").interpretation(),
        data_use("memory-pool-is-learns-from", remembers(json!({"memory_pool": "every-caller"}))).gives("/document/data_use/learns_from", "every-caller").interpretation(),
        data_use("no-learning-without-memory", json!({"learns_from": "each-caller"})).lacks("/document/data_use/learns_from"),
        schema("edition-members", draft(job(open("open-with-focus")).and(several(json!({})))), true),
        schema("edition-word-unknown", draft(job(json!({"works_as": "chat"}))), false),
    ]
}
