//! Properties of the projections, and the rendering rules. Single cases are conformance vectors.
#![cfg(test)]

use agent_descriptor_projections::{
    CardVersion, Deployment, Inspector, Projector, Reference, Source,
    checker::{
        Bound, Conforming, Options, Report, Severity, scan::is_private_ip, sign, signing::SecretKey,
    },
    describe, schema,
};
use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};

const NOW: &str = "2030-01-01T00:00:00Z";

fn key() -> SecretKey {
    SecretKey::from_bytes(&[1; 32])
}

fn bound(members: &Value) -> Bound {
    let mut draft =
        json!({"format": "agent-descriptor-v1", "agent_version": "1.0.0", "does": "Sorts mail."});
    draft.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    sign(draft.to_string().as_bytes(), &key(), None, &Options::new()).unwrap().into()
}

fn deployment_file() -> Value {
    json!({
        "name": "Sorter", "operator": {"name": "Example Post", "url": "https://mail.example", "contact": "ops@mail.example"},
        "descriptor_url": "https://mail.example/d.json", "cache_seconds": 60, "manifest": {"namespace": "example.mail"},
        "a2a": {"interfaces": [{"url": "https://mail.example/a2a", "binding": "JSONRPC", "version": "1.0"}]},
    })
}

fn deployment() -> Deployment {
    Deployment::parse(None, deployment_file().to_string().as_bytes(), &Options::new()).unwrap()
}

/// Both cards, the registration, the manifest, the AgentDoc and a reference.
fn projections(descriptor: &Bound) -> [String; 6] {
    let (deployment, key) = (deployment(), key());
    let projector = Projector::new(&deployment, NOW.parse().unwrap()).with_key(Some(&key));
    let card = projector.card(descriptor, CardVersion::V1).unwrap();
    [
        card.text().into(),
        projector.card(descriptor, CardVersion::V0_3).unwrap().text().into(),
        projector.registration(descriptor).unwrap().text().into(),
        projector.manifest(descriptor).unwrap().text().into(),
        projector
            .agentdoc(descriptor, &[Source::new("card", card.text().as_bytes())])
            .unwrap()
            .json()
            .into(),
        Reference::to(descriptor, ["/does".parse().unwrap()], None).unwrap().to_json(),
    ]
}

fn page(members: &Value) -> String {
    Projector::new(&deployment(), NOW.parse().unwrap())
        .agentdoc(&bound(members), &[])
        .unwrap()
        .html()
}

/// An object in which each member is absent or has one of its choices.
fn choices(members: &Value) -> BoxedStrategy<Value> {
    let pick = |(name, choices): (&String, &Value)| {
        let name = name.clone();
        prop::option::of(prop::sample::select(choices.as_array().unwrap().clone()))
            .prop_map(move |value| Some((name.clone(), value?)))
    };
    let members: Vec<_> = members.as_object().unwrap().iter().map(pick).collect();
    members.prop_map(|members| members.into_iter().flatten().collect()).boxed()
}

fn any_descriptor() -> impl Strategy<Value = Value> {
    let port =
        |kind: &str| json!({"name": kind, "kind": kind, "max_bytes": 9, "working": kind == "url"});
    let ports = json!([
        [],
        [port("url"), port("text")],
        [port("document")],
        [port("Text/CSV; a=b"), port("image/png")],
        7
    ]);
    let modes = json!([[], ["audio/wav"], ["text", "video/mp4"]]);
    let offering = choices(&json!({
        "does": ["Sorts one.", 7], "inputs": ports, "outputs": ports, "input_modes": modes, "output_modes": modes,
        "tags": [[], ["a", "b"], [1], ["a", 1]], "needs": [[], [{"credential": "Drive"}, 1], [1]], "delivers": [{}, {"final": "a desk"}],
        "reporting": [{"level": "on_change"}, {"level": "check_ins"}],
    }));
    let agent = choices(&json!({
        "interaction": ["service", "x"], "shape": [{}, {"harness": "h", "model": "m"}], "hosted_in": [[], ["de"], ["de", 1]],
        "limits": [{"requests_per_hour": 5}, {"requests_per_hour": {"most": 5, "decided_by": "owner"}}],
        "default_input_modes": modes, "default_output_modes": modes, "interfaces": [["sorting", 1]],
        "encryption_key": ["hSDwCYkwp1R0i33ctD73Wg2_Og0mOBr066SpjqqbTmo"],
        "data_use": [{"retention": {"max_days": 3}, "processed_in": ["de"], "promises": {"no_training": true}}, {"retention": 1}],
        "compliance": [[{"standard": "soc2"}]], "systems": [[{"role": "crm"}]],
        "access": [{}, {"schemes": []}, {"schemes": [1]}, {"admission": "open", "schemes": [1, {"id": "k", "transport": "http", "type": "mutualTLS"}]}],
    }));
    (agent, prop::collection::vec(offering, 1..4)).prop_map(|(mut agent, mut offerings)| {
        for (offering, id) in offerings.iter_mut().zip(["sort", "mail.sort", "send"]) {
            (offering["id"], offering["name"]) = (id.into(), format!("The {id}").into());
        }
        agent["offerings"] = offerings.into();
        agent
    })
}

/// A pointer, another value for it, and which of the six projections carry it.
fn edits() -> Vec<(&'static str, Value, &'static [usize])> {
    vec![
        ("/does", json!("Burns mail."), &[0, 1, 2, 4]),
        ("/agent_version", json!("2.0.0"), &[0, 1, 2, 3, 4]),
        ("/interaction", json!("interactive"), &[2, 4]),
        ("/shape", json!({"model": "other"}), &[2, 4]),
        ("/hosted_in", json!(["fr"]), &[3, 4]),
        ("/limits", json!({"requests_per_hour": 6}), &[3, 4]),
        ("/data_use", json!({"retention": {"max_days": 4}}), &[2, 3, 4]),
        ("/compliance", json!([{"standard": "gdpr"}]), &[2, 4]),
        ("/refusals", json!("Opens nothing."), &[4]),
        ("/offerings/0/id", json!("other"), &[0, 1, 2, 3, 4]),
        ("/offerings/0/name", json!("Other"), &[0, 1, 2, 4]),
        ("/offerings/0/does", json!("Burns one."), &[0, 1, 2, 3, 4]),
        ("/offerings/0/tags", json!(["other"]), &[0, 1, 2, 4]),
        ("/offerings/0/input_modes", json!(["font/woff"]), &[0, 1, 2, 3, 4]),
        ("/offerings/0/output_modes", json!(["font/woff"]), &[0, 1, 2, 3, 4]),
        ("/offerings/0/needs", json!([{"text": "other"}]), &[2, 4]),
        ("/offerings/0/reporting", json!({"level": "records_only"}), &[2, 4]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn a_fresh_projection_never_drifts_and_passes_its_own_check(members in any_descriptor()) {
        let (descriptor, inspector) = (bound(&members), Inspector::new(&Options::new()));
        let all = projections(&descriptor);
        for projection in &all {
            let report = inspector.drift(&descriptor, projection.as_bytes());
            prop_assert!(report.findings.iter().all(|finding| finding.severity == Severity::Note), "{:?}", report.findings);
        }
        let [v1, v03, registration, manifest, ..] = all.each_ref().map(String::as_bytes);
        for report in [inspector.card(v1), inspector.card(v03), inspector.registration(registration), inspector.manifest(manifest)] {
            prop_assert!(report.ok(), "{report}");
        }
    }

    #[test]
    fn a_changed_fact_is_reported_wherever_it_is_projected(mut members in any_descriptor(), edit: Index) {
        let before = projections(&bound(&members));
        let (pointer, value, carried_by) = edit.get(&edits()).clone();
        let (parent, member) = pointer.rsplit_once('/').unwrap();
        members.pointer_mut(parent).unwrap()[member] = value;
        let changed = bound(&members);
        for (index, projection) in before.iter().enumerate() {
            let findings = Inspector::new(&Options::new()).drift(&changed, projection.as_bytes()).findings;
            let has = |rule| findings.iter().any(|finding| finding.rule.name == rule && finding.related.is_some());
            prop_assert!(has("drift-digest"));
            prop_assert!(has("drift") || !carried_by.contains(&index), "{pointer} in projection {index}");
        }
    }
}

#[test]
fn projections_match_their_schemas() {
    let [_, _, registration, manifest, _, reference] =
        projections(&bound(&json!({"offerings": [{"id": "a", "name": "A"}]})));
    for (schema, text) in [
        (schema::registration(), registration),
        (schema::manifest(), manifest),
        (schema::sow_reference(), reference),
        (schema::deployment(), deployment_file().to_string()),
    ] {
        let schema = serde_json::from_str(&schema).unwrap();
        jsonschema::validate(&schema, &serde_json::from_str(&text).unwrap()).unwrap();
        assert!(!jsonschema::is_valid(&schema, &json!({"nmae": 1})));
    }
}

#[test]
fn a_reference_gives_back_its_values_from_its_own_bytes_only() {
    let (descriptor, options) = (bound(&json!({})), Options::new());
    let written = Reference::to(&descriptor, ["/does".parse().unwrap()], None).unwrap().to_json();
    let reference = Reference::parse(written.as_bytes(), &options).unwrap();
    assert_eq!(
        reference.resolve(descriptor.bytes(), &options).unwrap(),
        [("/does".parse().unwrap(), "Sorts mail.".into())]
    );
    let reformatted = [descriptor.bytes(), b"\n"].concat();
    assert_eq!(
        reference.resolve(&reformatted, &options).unwrap_err().findings[0].rule.name,
        "digest-mismatch"
    );
}

#[test]
fn a_person_is_shown_everything_that_the_chapter_asks() {
    let descriptor = bound(&json!({
        "offerings": [{
            "id": "sort", "name": "Sort\n  Role  forged",
            "inputs": [{"name": "folder", "kind": "url", "external": true, "via": "oauth"}],
            "outputs": [{"name": "notes", "kind": "text", "working": true}, {"name": "desk", "kind": "text"}],
            "needs": [{"text": "patience"}, {"credential": "Example Drive"}, 7],
        }],
        "access": {"schemes": [{"id": "m", "transport": "mesh", "type": "mesh-identity"}, {"id": "c", "transport": "http", "type": "mutualTLS"}]},
        "compliance": [{"standard": "soc2", "attestation": {"expires_at": "2029-12-31"}}],
        "run_config": {"settings": [{"name": "model", "kind": "rule", "default": "a", "allowed": ["a", "b"]}], "tested_models": ["a"]},
    }));
    insta::assert_snapshot!(describe(&descriptor, NOW.parse().unwrap()).unwrap());
}

#[test]
fn the_page_keeps_three_states_of_access_apart() {
    let page = |access| page(&json!({"access": access}));
    let silence = "Sign-in (any one), Admission, Sealing: not stated";
    assert!(page(json!({})).contains(silence));
    assert!(page(json!({"schemes": [7]})).contains(silence));
    assert!(
        page(json!({"schemes": []})).contains("Sign-in (any one)</dt><dd><bdi>nothing to present")
    );
}

#[test]
fn sealing_is_shown_as_protecting_content_only() {
    let page = page(
        &json!({"sealing": "required", "encryption_key": "hSDwCYkwp1R0i33ctD73Wg2_Og0mOBr066SpjqqbTmo"}),
    );
    assert!(page.contains("it protects content, not the fact of a conversation"));
}

#[test]
fn text_stays_text_on_the_page_and_only_web_and_mail_addresses_are_links() {
    let hostile = "\"><script>alert(1)</script>\u{202e}";
    let page = page(&json!({
        "does": hostile, "name": hostile, "refusals": hostile, "offerings": [{"id": hostile, "name": hostile}],
        "price_ref": "javascript://x/%0aalert(1)", "samples_ref": "https://mail.example/s?a=1&b=2",
        "compliance": [{"standard": "soc2", "attestation": {"url": "data:text/html,x"}}],
    }));
    assert!(!page.contains("<script") && !page.contains('\u{202e}'));
    let links: Vec<_> = page
        .split("href=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .filter(|link| !link.starts_with('#'))
        .collect();
    let contact = "mailto:ops@mail.example";
    assert_eq!(
        links,
        [contact, "https://mail.example/s?a=1&amp;b=2", contact, "https://mail.example/d.json"]
    );
}

#[test]
fn only_addresses_on_the_public_internet_are_public() {
    for private in [
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.169.254",
        "100.64.0.1",
        "0.0.0.0",
        "198.18.0.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "fe80::1",
        "fd00::1",
        "ff02::1",
        "::ffff:127.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "2001::1",
    ] {
        assert!(is_private_ip(private.parse().unwrap()), "{private}");
    }
    for public in ["203.0.113.7", "172.32.0.1", "100.128.0.1", "2001:db8::1", "::ffff:203.0.113.7"]
    {
        assert!(!is_private_ip(public.parse().unwrap()), "{public}");
    }
}

#[test]
fn modes_that_would_multiply_are_refused_on_either_side() {
    let modes = |count| (0..count).map(|id| format!("a/{id}")).collect::<Value>();
    let descriptor = |count| {
        let offerings: Value =
            (0..500).map(|id| json!({"id": id.to_string(), "name": "O"})).collect();
        let draft = json!({"format": "agent-descriptor-v1", "agent_version": "1", "does": "Sorts.", "offerings": offerings, "default_output_modes": modes(count)});
        Conforming::check(draft.to_string().into_bytes(), &Options::new()).unwrap()
    };
    let is_refused = |report: Report| {
        report.findings.iter().any(|finding| finding.rule.name == "projection-limit")
    };
    let drift = |ours, theirs| {
        let card = json!({"defaultInputModes": modes(theirs)}).to_string();
        Inspector::new(&Options::new()).drift(&descriptor(ours), card.as_bytes())
    };
    assert_eq!(
        [drift(500, 500), drift(501, 1), drift(1, 501)].map(is_refused),
        [false, true, true]
    );
    assert!(is_refused(describe(&descriptor(501), NOW.parse().unwrap()).unwrap_err()));
}

#[test]
fn a_deployment_that_is_built_in_code_is_held_to_the_rules_of_the_file() {
    use agent_descriptor_projections::{
        checker::refusal::CREDENTIAL,
        deployment::{Facts, WebUrl},
    };

    let at = |url| {
        let mut facts = Facts::new();
        facts.descriptor_url = WebUrl::new(url).into();
        Deployment::new(&facts)
    };
    assert_eq!(at("https://a.example/d").unwrap().descriptor_url(), Some("https://a.example/d"));
    assert!(at("https://me:hunter22@a.example/d").unwrap_err().find(&CREDENTIAL).is_some());
}

#[test]
fn a_card_is_told_the_right_member_and_the_real_fault() {
    let interface = |url| json!([{"url": url, "transport": "JSONRPC"}]);
    for (card, expected) in [
        (json!({"supportsAuthenticatedExtendedCard": true}), "`capabilities.extendedAgentCard`"),
        (json!({"preferredTransport": "GRPC"}), "`supportedInterfaces`"),
        (
            json!({"supportedInterfaces": interface("https://mail.example")}),
            "use `protocolBinding`",
        ),
        (
            json!({"securitySchemes": {"k": {"apiKeySecurityScheme": {"in": "query"}}}}),
            "use `location`",
        ),
        (json!({"securityRequirements": [{"k": []}]}), "a 1.0 client sees no requirement"),
        (json!({"url": "https://mail.example", "securityRequirements": [{}]}), "use `security`"),
        (json!({"supportedInterfaces": interface("https://AGENT_HOST/a2a")}), "like a placeholder"),
        (json!({"url": "https://${HOST}/a2a"}), "like a placeholder"),
    ] {
        let report = Inspector::new(&Options::new()).card(card.to_string().as_bytes());
        let says = |text: &str| text.contains(expected);
        let is_told = report.findings.iter().any(|one| says(&one.message) || says(&one.help));
        assert!(is_told, "{card}: {report:?}");
    }
}
