//! Writing each projection.

use serde_json::{Value, json};

use super::fixtures::{
    ENCRYPTION_KEY, Edit, NOW, OTHER_KEY, SUBJECT_KEY, card, crowded, digest, draft, input,
    key_claim, legacy_card, offering, proposal, provider_signature, registration, signed,
    two_offerings,
};
use crate::{
    Case, Operation,
    clauses::{
        A2A, AGENTDOC, CARD, Clause, DRIFT, MANIFEST, MESH_ONLY, MODES, NO_DRAFT_REFERENCE,
        NO_DRAFT_STORED, ONE_SPELLING, POINTER, REFERENCE, REGISTRATION, REPORTING, SEALING_KEY,
        SHAPES_ONLY, THREE_STATES, WORKING,
    },
};

pub(super) fn cases() -> Vec<Case> {
    [cards(), card_security(), registrations(), manifests(), references(), agentdocs()]
        .concat()
        .into_iter()
        .map(Case::extension)
        .collect()
}

fn deployment(members: Value) -> Value {
    json!({
        "name": "Sorter", "descriptor_url": "https://mail.example/d.json", "access": {"schemes": []},
        "a2a": {"interfaces": [{"url": "https://mail.example/a2a", "binding": "JSONRPC", "version": "1.0"}]},
    })
    .and(members)
}

fn project(
    operation: Operation,
    name: &str,
    clause: &'static Clause,
    descriptor: Value,
    deployment: Value,
) -> Case {
    Case::new(operation, name, clause)
        .with("descriptor", descriptor)
        .with("deployment", deployment)
        .argument("now", NOW)
}

fn sorter() -> Value {
    signed(offering(json!({})))
}

fn mesh_door() -> Value {
    json!({"access": {"schemes": [{"id": "mesh", "transport": "mesh", "type": "mesh-identity"}]}})
}

#[rustfmt::skip]
fn cards() -> Vec<Case> {
    let of = |name, clause, descriptor| project(Operation::ProjectA2a, name, clause, descriptor, deployment(json!({})));
    let with = |name, clause, deployment| project(Operation::ProjectA2a, name, clause, draft(offering(json!({}))), deployment);
    let over = |binding: &str, url: &str| deployment(json!({})).set("/a2a/interfaces/0/binding", binding).set("/a2a/interfaces/0/url", url);
    let kinds = json!([{"name": "a", "kind": "url"}, {"name": "b", "kind": "document"}, {"name": "c", "kind": "Text/CSV; a=b"}, {"name": "d", "kind": "text"}]);
    vec![
        with("draft", &CARD, deployment(json!({}))).gives("/document", card(json!({})))
            .keeps(&["deployment-fact-missing", "projection-impossible", "projection-inexact", "projection-limit", "access-twice", "file-invalid"]),
        with("layout-0-3", &CARD, deployment(json!({})).set("/a2a/interfaces/0/version", "0.3")).argument("version", "0.3").gives("/document", legacy_card()),
        with("layout-0-3-is-signed-in-both-forms", &A2A, deployment(json!({})).set("/a2a/interfaces/0/version", "0.3")).argument("version", "0.3").argument("seed", SUBJECT_KEY.seed)
            .gives("/document/signatures", [legacy_card(), legacy_card().without("/protocolVersion").without("/preferredTransport")].map(|form| SUBJECT_KEY.jws(SUBJECT_KEY.public, &form)).to_vec()),
        of("bound-card-points-at-its-descriptor", &CARD, sorter()).gives("/document/capabilities/extensions/0/params/descriptor", json!({"url": "https://mail.example/d.json", "digest": digest(sorter())})),
        of("kinds-coarsen-to-modes", &CARD, draft(offering(json!({"inputs": kinds})))).gives("/document/skills/0/inputModes", json!(["text/plain", "application/octet-stream", "text/csv"])),
        of("own-modes-come-first", &MODES, draft(offering(json!({"input_modes": ["image/png"]})).and(json!({"default_input_modes": ["audio/wav"]}))))
            .gives("/document/skills/0/inputModes", json!(["image/png"])).gives("/document/defaultInputModes", json!(["audio/wav"])),
        of("silent-modes-are-text", &MODES, draft(offering(json!({"inputs": []})))).lacks("/document/skills/0/inputModes").gives("/document/defaultInputModes", json!(["text/plain"])),
        of("silent-modes-are-not-the-neighbours", &MODES, draft(two_offerings())).gives("/document/skills/1/inputModes", json!(["text/plain"])).lacks("/document/skills/1/outputModes"),
        with("grpc-interface", &CARD, over("GRPC", "mail.example:443")).gives("/document/supportedInterfaces/0/url", "mail.example:443"),
        with("custom-binding-that-is-no-uri", &CARD, over("WEBSOCKET", "wss://mail.example/a2a")).warning("card-nonstandard", "/a2a/interfaces/0/binding"),
        with("host-and-port-for-json-rpc", &CARD, over("JSONRPC", "mail.example:443")).error("file-invalid", "/a2a/interfaces/0/url"),
        with("loose-date-that-no-card-uses", &CARD, deployment(json!({"manifest": {"retires_on": "9999-12-31 banana"}}))).ok(),
        of("steps-are-not-skills", &CARD, draft(offering(json!({"steps": [{"id": "read", "name": "Read"}]})))).gives("/document/skills/0/id", "sort").lacks("/document/skills/1"),
        of("default-modes-too-many-to-repeat", &MODES, crowded(600)).error("projection-limit", "/default_input_modes"),
        of("no-offerings", &CARD, draft(json!({}))).error("projection-impossible", ""),
        of("descriptor-with-an-error", &SHAPES_ONLY, draft(offering(json!({"does": "See https://mail.example."})))).error("address", "/offerings/0/does").lacks("/document"),
        of("access-in-both-files", &ONE_SPELLING, draft(offering(json!({})).and(json!({"access": {"schemes": []}})))).error("access-twice", "/access"),
        of("key-is-not-the-subjects", &A2A, sorter()).argument("seed", OTHER_KEY.seed).error("projection-key", "/subject/id"),
        with("requirement-of-an-unknown-scheme", &CARD, deployment(json!({})).set("/a2a/security", json!([[{"scheme": "s"}]]))).error("file-invalid", "/a2a/security/0"),
        with("card-facts-for-an-unknown-skill", &CARD, deployment(json!({})).set("/a2a/skills", json!({"send": {}}))).warning("deployment-skill-unknown", "/a2a/skills/send"),
        of("the-descriptors-own-warnings-are-kept", &CARD, sorter().without("/signatures")).warning("unsigned", "/subject"),
        Case::new(Operation::ProjectA2a, "no-deployment-file", &CARD).with("descriptor", draft(offering(json!({}))).set("/name", "Sorter").set("/access", json!({"schemes": []}))).argument("now", NOW)
            .error("projection-impossible", ""),
        with("no-name", &CARD, deployment(json!({})).without("/name")).error("deployment-fact-missing", ""),
        with("unknown-deployment-member", &CARD, deployment(json!({"colour": "red"}))).error("file-invalid", "/colour"),
        with("signed", &A2A, deployment(json!({}))).argument("seed", SUBJECT_KEY.seed).gives("/document/signatures", json!([SUBJECT_KEY.jws(SUBJECT_KEY.public, &card(json!({})))])).keeps(&["projection-key"]),
    ]
}

#[rustfmt::skip]
fn card_security() -> Vec<Case> {
    let with = |name, clause, deployment| project(Operation::ProjectA2a, name, clause, draft(offering(json!({}))), deployment);
    let door = |name, scheme: Value| with(name, &CARD, deployment(json!({"access": {"schemes": [json!({"id": "s", "transport": "http"}).and(scheme)]}})));
    let flow = || json!({"tokenUrl": "https://mail.example/token", "scopes": {"sort": "Sort mail"}});
    let bearer = json!({"securitySchemes": {"s": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}});
    let forms = [card(bearer.clone()).set("/securityRequirements", json!([{"schemes": {"s": {}}}])), card(bearer)];
    vec![
        door("api-key", json!({"type": "apiKey", "in": "header", "name": "X-Key"})).gives("/document/securitySchemes/s", json!({"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}})),
        door("open-id-connect", json!({"type": "openIdConnect", "openIdConnectUrl": "https://mail.example/oidc"})).gives("/document/securitySchemes/s/openIdConnectSecurityScheme/openIdConnectUrl", "https://mail.example/oidc"),
        door("one-scheme-for-each-flow", json!({"type": "oauth2", "flows": {"clientCredentials": flow(), "authorizationCode": flow().set("/authorizationUrl", "https://mail.example/auth")}}))
            .gives("/document/securityRequirements", json!([{"schemes": {"s-authorizationCode": {"list": ["sort"]}}}, {"schemes": {"s-clientCredentials": {"list": ["sort"]}}}])),
        door("scope-less-scheme-is-signed-in-both-forms", json!({"type": "http", "scheme": "bearer"})).argument("seed", SUBJECT_KEY.seed)
            .gives("/document/signatures", forms.map(|form| SUBJECT_KEY.jws(SUBJECT_KEY.public, &form)).to_vec()),
        with("access-not-stated", &THREE_STATES, deployment(json!({})).without("/access")).warning("projection-inexact", "").lacks("/document/securitySchemes"),
        with("mesh-only-by-its-scheme", &MESH_ONLY, deployment(mesh_door())).error("projection-impossible", "/access"),
        with("mesh-only-by-its-deployment", &MESH_ONLY, deployment(json!({"mesh": {}}))).error("projection-impossible", "/access"),
    ]
}

#[rustfmt::skip]
fn registrations() -> Vec<Case> {
    let on_mesh = || deployment(json!({"mesh": {"protocol_version": "0.4.0", "node": {"id": "node-1"}}})).without("/access");
    let of = |name, clause, descriptor| project(Operation::ProjectRegistration, name, clause, descriptor, on_mesh());
    let needing = |length| signed(offering(json!({"needs": [{"credential": "mail", "description": "a".repeat(length)}]})));
    let sealed = || signed(json!({"sealing": "required", "encryption_key": ENCRYPTION_KEY}));
    vec![
        of("pointer-and-members", &POINTER, sorter()).gives("/document", registration(&sorter(), json!({}))).keeps(&["descriptor-is-draft"]),
        of("draft", &NO_DRAFT_STORED, draft(json!({}))).error("descriptor-is-draft", ""),
        of("shape-and-limits", &REGISTRATION, signed(json!({"interaction": "service", "shape": {"model": "m", "memory": "keeps"}, "limits": {"requests_per_hour": 5}})))
            .gives("/document/interaction", "service").gives("/document/model", "m").lacks("/document/memory").lacks("/document/limits").lacks("/document/rate_limits"),
        of("guest", &REGISTRATION, signed(json!({"standing": "guest"}))).gives("/document/standing", "guest"),
        of("unreadable-reporting-is-dropped", &REPORTING, signed(offering(json!({"reporting": {"level": "hourly"}})))).warning("declaration-dropped", "/offerings/0/reporting/level").lacks("/document/offerings/0/reporting"),
        of("no-offerings-is-an-empty-list", &REGISTRATION, signed(json!({}))).gives("/document/offerings", json!([])).lacks("/document/visibility"),
        project(Operation::ProjectRegistration, "visibility", &REGISTRATION, sorter(), on_mesh().set("/mesh/visibility", "unlisted")).gives("/document/visibility", "unlisted"),
        of("need-at-the-registrys-limit", &REGISTRATION, needing(400)).keeps(&["registration-limit"]),
        of("need-that-a-registry-refuses", &REGISTRATION, needing(401)).warning("registration-limit", "/offerings/0/needs/0/description"),
        of("scope-that-a-registry-drops", &REGISTRATION, signed(json!({"compliance": [{"standard": "soc2", "scope": "a".repeat(301)}]}))).warning("registration-limit", "/compliance/0/scope"),
        project(Operation::ProjectRegistration, "scheme-that-a-registry-drops", &REGISTRATION, sorter(), on_mesh().and(mesh_door()).set("/access/schemes/0/id", "a".repeat(61))).warning("registration-limit", "/access/schemes/0/id"),
        of("key-claim", &SEALING_KEY, sealed()).argument("seed", SUBJECT_KEY.seed).gives("/document/trust", key_claim(ENCRYPTION_KEY)),
        of("encryption-key-needs-a-claim", &SEALING_KEY, sealed()).error("projection-key", "/encryption_key"),
        of("version-is-not-semantic", &REGISTRATION, signed(json!({"agent_version": "2030.1"}))).warning("projection-inexact", "/agent_version"),
        project(Operation::ProjectRegistration, "no-node-yet", &REGISTRATION, sorter(), on_mesh().without("/mesh/node")).warning("deployment-fact-missing", "/mesh"),
    ]
}

#[rustfmt::skip]
fn manifests() -> Vec<Case> {
    let public = |members| deployment(json!({"operator": {"name": "Example Post", "contact": "ops@mail.example"}, "cache_seconds": 60, "manifest": {"namespace": "example.mail"}})).and(members);
    let of = |name, descriptor| project(Operation::ProjectManifest, name, &MANIFEST, descriptor, public(json!({})));
    let retiring = |name, day: &str| project(Operation::ProjectManifest, name, &MANIFEST, sorter(), public(json!({})).set("/manifest/retires_on", day));
    let sizes = |second: Value| signed(offering(json!({"inputs": [{"name": "a", "kind": "text", "max_bytes": 2}, json!({"name": "b", "kind": "text"}).and(second)]})));
    vec![
        of("identity-and-skills", sorter()).gives("/document/agentId", SUBJECT_KEY.public).gives("/document/updatedAt", NOW).gives("/document/skills/0/id", "example.mail.sort")
            .gives("/document/descriptor/digest", digest(sorter())).keeps(&["deployment-skill-unknown"]),
        retiring("time-without-seconds-is-rewritten", "2031-01-01 12:00+02:00").gives("/document/lifecycle/retiresOn", "2031-01-01T10:00:00Z"),
        retiring("last-day-has-passed", "2029-12-31").warning("deployment-retired", "/manifest/retires_on"),
        retiring("last-day-is-today", "2030-01-01").keeps(&["deployment-retired"]),
        retiring("no-date-at-all", "9999-12-31 banana").error("file-invalid", "/manifest/retires_on"),
        project(Operation::ProjectManifest, "access-not-stated", &MANIFEST, sorter(), public(json!({})).without("/access")).warning("deployment-fact-missing", ""),
        of("sizes-add-up", sizes(json!({"max_bytes": 3}))).gives("/document/skills/0/limits/maxInputBytes", 5),
        of("no-size-unless-every-input-has-one", sizes(json!({}))).ok().lacks("/document/skills/0/limits"),
        of("no-model-budget", signed(json!({"limits": {"requests_per_hour": 5, "model_budget_per_day": 9}}))).gives("/document/limits", json!({"requestsPerHour": 5})),
        project(Operation::ProjectManifest, "mesh-only", &MESH_ONLY, sorter(), public(mesh_door())).gives("/document/protocols", json!([])),
        project(Operation::ProjectManifest, "facts-for-an-unknown-skill", &MANIFEST, sorter(), public(json!({})).set("/manifest/skills", json!({"send": {}})))
            .warning("deployment-skill-unknown", "/manifest/skills/send"),
    ]
}

#[rustfmt::skip]
fn references() -> Vec<Case> {
    let of = |name, clause, descriptor: Value, member: &str| Case::new(Operation::ProjectSow, name, clause).with("descriptor", descriptor).argument("members", json!([member]));
    let reference = || json!({"digest": digest(sorter()), "subject": SUBJECT_KEY.public, "members": ["/offerings/0/inputs"]});
    let proposing = |name, proposal: Value, seed| of(name, &REFERENCE, sorter(), "/offerings/0/inputs").with("proposal", proposal).argument("seed", seed).argument("now", NOW);
    let carried = || proposal(json!({"descriptor": reference()}));
    vec![
        of("reference", &REFERENCE, sorter(), "/offerings/0/inputs").gives("/document", reference()).keeps(&["sow-member-unresolved"]),
        of("draft", &NO_DRAFT_REFERENCE, draft(json!({})), "/does").error("descriptor-is-draft", ""),
        of("member-that-is-not-there", &REFERENCE, sorter(), "/offerings/1").error("sow-member-unresolved", "/offerings"),
        proposing("signed-proposal", proposal(json!({})), OTHER_KEY.seed).gives("/document", carried().set("/signatures", provider_signature(&carried()))).keeps(&["sow-invalid"]),
        proposing("signer-is-not-the-owner", proposal(json!({})), SUBJECT_KEY.seed).error("sow-invalid", "/parties/provider/owner_key"),
        proposing("scope-names-no-offering", proposal(json!({"scope": {"offerings": ["send"]}})), OTHER_KEY.seed).error("sow-invalid", "/scope/offerings/0"),
    ]
}

#[rustfmt::skip]
fn agentdocs() -> Vec<Case> {
    let of = |name, clause, descriptor| project(Operation::ProjectAgentdoc, name, clause, descriptor, json!({"descriptor_url": "https://mail.example/d.json"}));
    let outputs = json!([{"name": "notes", "kind": "text", "working": true}, {"name": "desk", "kind": "text"}]);
    let silences = ["identity.name", "identity.acts_for", "identity.standing", "identity.operator", "shape", "sells", "asked", "role", "access", "refuses", "reaches", "leaves", "handling", "standing", "triggers"];
    let tampered = card(json!({"signatures": [SUBJECT_KEY.jws(SUBJECT_KEY.public, &card(json!({})))]})).set("/name", "Impostor");
    vec![
        of("silence-is-named", &AGENTDOC, signed(json!({}))).gives("/document/not_stated", silences.to_vec()).gives("/document/sources/0/digest", digest(signed(json!({})))),
        Case::new(Operation::ProjectAgentdoc, "no-deployment-file", &AGENTDOC).with("descriptor", sorter()).argument("now", NOW)
            .warning("deployment-fact-missing", "").gives("/document/sections/identity/does", "Sorts mail."),
        of("page-of-a-draft", &AGENTDOC, draft(json!({}))).argument("format", "html").ok().extension(),
        of("json-of-a-draft", &AGENTDOC, draft(json!({}))).error("descriptor-is-draft", ""),
        of("offerings-are-declared", &AGENTDOC, signed(input(json!({})))).gives("/document/sections/sells/offerings/0/state", "declared")
            .gives("/document/sections/sells/offerings/0/scope", "task-specific").gives("/document/sections/sells/from", json!(["descriptor"])),
        of("deliverables-first", &WORKING, signed(offering(json!({"outputs": outputs})))).gives("/document/sections/sells/offerings/0/outputs", json!([outputs[1], outputs[0]])),
        of("empty-schemes-are-kept", &THREE_STATES, signed(json!({"access": {"schemes": []}}))).gives("/document/sections/access/schemes", json!([])),
        of("card-fills-a-silence", &AGENTDOC, sorter()).with("source", card(json!({}))).gives("/document/sections/access/address", "https://mail.example/a2a").lacks("/document/sections/access/schemes"),
        of("grpc-address-is-an-address", &AGENTDOC, sorter()).with("source", card(json!({})).set("/supportedInterfaces/0/protocolBinding", "GRPC").set("/supportedInterfaces/0/url", "mail.example:443"))
            .gives("/document/sections/access/address", "mail.example:443"),
        of("drifted-card-does-not-win", &DRIFT, sorter()).with("source", card(json!({"description": "Burns mail."}))).warning("drift", "/description").gives("/document/sections/identity/does", "Sorts mail."),
        of("source-with-a-bad-signature-is-not-used", &AGENTDOC, sorter()).with("source", tampered).warning("projection-signature-invalid", "/signatures/0")
            .gives("/document/sources/1/signature", "failed").lacks("/document/sections/identity/name"),
    ]
}
