//! Cards that are adopted and then built again.
#![cfg(test)]

use agent_descriptor_projections::{
    Adoption, Inspector, Projector,
    checker::{Options, Severity},
};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{Index, select, subsequence},
};
use serde_json::{Map, Value, json};

const SECRET: &str = "Zq8Lm2Xv9Kt4Rw7Yb3Nc6Hd1Fj5Gs0PaUe2Wo";

fn adopt(card: &Value) -> Adoption {
    Adoption::from_card(card.to_string().as_bytes(), &Options::new()).unwrap()
}

fn build(adoption: &Adoption) -> Value {
    let projector = Projector::new(&adoption.deployment, "2030-01-01T00:00:00Z".parse().unwrap());
    let card = projector.card(&adoption.draft, projector.card_version()).unwrap();
    serde_json::from_str(card.text()).unwrap()
}

fn differences(adoption: &Adoption) -> Vec<&str> {
    adoption.differences.iter().map(|finding| finding.place.pointer.as_str()).collect()
}

/// The object without its `null`s and empty lists.
fn stated(mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|_, value| !value.is_null() && *value != json!([]));
    object
}

/// Each scheme's id, its wrapper in 1.0, its type in 0.3, and its members.
fn schemes(is_legacy: bool) -> Map<String, Value> {
    let flow = json!({"tokenUrl": "https://mail.example/token", "scopes": {"read": "Read", "write": "Write"}});
    let location = if is_legacy { "in" } else { "location" };
    let all = [
        ("key", "apiKeySecurityScheme", "apiKey", json!({location: "header", "name": "X-Key"})),
        (
            "bearer",
            "httpAuthSecurityScheme",
            "http",
            json!({"scheme": "Bearer", "bearerFormat": "JWT"}),
        ),
        ("oauth", "oauth2SecurityScheme", "oauth2", json!({"flows": {"clientCredentials": flow}})),
        (
            "mtls",
            "mtlsSecurityScheme",
            "mutualTLS",
            json!({"description": "From our own authority."}),
        ),
    ];
    let in_layout = |(id, wrapper, kind, mut body): (&str, &str, &str, Value)| {
        if is_legacy {
            body["type"] = kind.into();
        }
        (id.to_owned(), if is_legacy { body } else { json!({wrapper: body}) })
    };
    all.into_iter().map(in_layout).collect()
}

fn any_requirements(is_legacy: bool) -> impl Strategy<Value = Vec<Value>> {
    let ids = subsequence(vec!["key", "bearer", "oauth", "mtls"], 0..3);
    let alternative =
        (ids, subsequence(vec!["read", "write"], 0..=2)).prop_map(move |(ids, scopes)| {
            let scopes = if is_legacy { json!(scopes) } else { stated(json!({"list": scopes})) };
            let schemes: Map<_, _> =
                ids.into_iter().map(|id| (id.to_owned(), scopes.clone())).collect();
            if is_legacy { json!(schemes) } else { json!({"schemes": schemes}) }
        });
    vec(alternative, 0..3)
}

fn requirements_member(is_legacy: bool) -> &'static str {
    if is_legacy { "security" } else { "securityRequirements" }
}

fn any_modes() -> impl Strategy<Value = Vec<&'static str>> {
    let modes = vec!["text/plain", "application/json", "image/png", "application/octet-stream"];
    subsequence(modes, 1..4).prop_shuffle()
}

fn any_skill(is_legacy: bool) -> impl Strategy<Value = Value> {
    let example = select(vec![
        "Sort today's post.",
        "Trier le courrier 📬",
        "Sort https://mail.example/box/7",
        "Write to ito@mail.example",
        "Ask api.mail.example.com",
    ]);
    let tags = vec(select(vec!["mail", "Post Room", "docs.mail.example.com"]), 1..4);
    let parts = ("[A-Z][a-z]{1,9}", tags, vec(example, 0..5), any_modes(), any_modes());
    (parts, any_requirements(is_legacy)).prop_map(
        move |((name, tags, examples, takes, gives), security)| {
            stated(json!({
                "name": name, "description": "Sorts one.", "tags": tags, "examples": examples,
                "inputModes": takes, "outputModes": gives, requirements_member(is_legacy): security,
            }))
        },
    )
}

fn any_endpoints(is_legacy: bool) -> impl Strategy<Value = Value> {
    let all = vec![
        ("https://mail.example/rpc", "JSONRPC"),
        ("https://mail.example/rest", "HTTP+JSON"),
        ("mail.example:443", "GRPC"),
    ];
    let parts = (
        subsequence(all, 1..=3).prop_shuffle(),
        select(vec!["0.3.0", "0.2.5"]),
        option::of("[a-z]{3}"),
    );
    parts.prop_map(move |(endpoints, version, tenant)| {
        if !is_legacy {
            let each = endpoints.iter().map(|(url, binding)| {
                stated(json!({"url": url, "protocolBinding": binding, "protocolVersion": "1.0", "tenant": tenant}))
            });
            return json!({"supportedInterfaces": each.collect::<Vec<_>>()});
        }
        let each = endpoints.iter().map(|(url, binding)| json!({"url": url, "transport": binding}));
        let (url, binding) = endpoints[0];
        json!({
            "url": url, "preferredTransport": binding, "protocolVersion": version,
            "additionalInterfaces": (endpoints.len() > 1).then(|| each.collect::<Vec<_>>()),
        })
    })
}

/// A card with only what A2A defines, and no address in its prose.
fn any_card() -> impl Strategy<Value = Value> {
    any::<bool>().prop_flat_map(|is_legacy| {
        let flags = any::<[bool; 4]>();
        let parts = (any_endpoints(is_legacy), vec(any_skill(is_legacy), 1..4), any_modes(), flags);
        (parts, any_requirements(is_legacy)).prop_map(move |((endpoints, mut skills, modes, flags), security)| {
            for (skill, id) in skills.iter_mut().zip(["sort", "post.mail.example.com", "Weigh It"]) {
                skill["id"] = id.into();
            }
            let [streaming, is_extended, has_links, has_an_extension] = flags;
            let extension = json!({
                "uri": "https://mail.example/stamps", "description": "Stamps.", "required": true,
                "params": {"price": 0.5, "kinds": [], "at": "https://mail.example/shop"},
            });
            let mut card = json!({
                "name": "Sorter", "description": "Sorts mail.", "version": "2.1.0", "skills": skills,
                "defaultInputModes": modes, "defaultOutputModes": ["text/plain"],
                "capabilities": stated(json!({
                    "streaming": streaming,
                    "extendedAgentCard": (!is_legacy).then_some(is_extended),
                    "extensions": has_an_extension.then_some([extension]),
                })),
                "supportsAuthenticatedExtendedCard": is_legacy.then_some(is_extended),
                "provider": has_links.then(|| json!({"organization": "Post", "url": "https://mail.example"})),
                "iconUrl": has_links.then_some("https://mail.example/icon.png"),
                "documentationUrl": has_links.then_some("https://mail.example/docs"),
                "securitySchemes": schemes(is_legacy), requirements_member(is_legacy): security,
            });
            card.as_object_mut().unwrap().extend(endpoints.as_object().unwrap().clone());
            stated(card)
        })
    })
}

/// The pointer of every value, the outermost first.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(members) => members.iter().map(|(name, one)| (name.clone(), one)).collect(),
        Value::Array(entries) => {
            entries.iter().zip(0..).map(|(one, index)| (format!("{index}"), one)).collect()
        }
        _ => Vec::new(),
    };
    let inner = children.into_iter().flat_map(|(step, one)| pointers(one, &format!("{at}/{step}")));
    [at.to_owned()].into_iter().chain(inner).collect()
}

fn any_place(card: &Value, index: Index, is_wanted: fn(&Value) -> bool) -> String {
    let mut all = pointers(card, "");
    all.retain(|pointer| is_wanted(card.pointer(pointer).unwrap()));
    index.get(&all).clone()
}

/// Whether a difference is at `pointer`, or at something that holds it. The whole card counts only when
/// none can be built.
fn is_listed(adoption: &Adoption, pointer: &str) -> bool {
    adoption.differences.iter().any(|difference| match difference.place.pointer.as_str() {
        "" => difference.message.starts_with("no card can be built"),
        at => format!("{pointer}/").starts_with(&format!("{at}/")),
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]

    #[test]
    fn a_card_is_built_again_exactly(card in any_card()) {
        let report = Inspector::new(&Options::new()).card(card.to_string().as_bytes());
        prop_assert!(report.ok(), "{report}");
        let adoption = adopt(&card);
        prop_assert_eq!(build(&adoption), card.clone());
        prop_assert_eq!(differences(&adoption), [""; 0]);
        let drift = Inspector::new(&Options::new()).drift(&adoption.draft, card.to_string().as_bytes());
        prop_assert_eq!(drift.count(Severity::Error) + drift.count(Severity::Warning), 0, "{:?}", drift.findings);
    }

    #[test]
    fn a_strange_member_survives_or_is_listed(mut card in any_card(), index: Index) {
        let owner = any_place(&card, index, Value::is_object);
        card.pointer_mut(&owner).unwrap()["colour"] = "mauve".into();
        let adoption = adopt(&card);
        let pointer = format!("{owner}/colour");
        let survives = || build(&adoption).pointer(&pointer) == Some(&json!("mauve"));
        prop_assert!(is_listed(&adoption, &pointer) || survives(), "{pointer}: {:?}", differences(&adoption));
    }

    #[test]
    fn a_credential_anywhere_is_listed_and_never_repeated(mut card in any_card(), index: Index) {
        let pointer = any_place(&card, index, Value::is_string);
        *card.pointer_mut(&pointer).unwrap() = format!("ghp_{SECRET}").into();
        let adoption = adopt(&card);
        prop_assert!(is_listed(&adoption, &pointer), "{pointer}: {:?}", differences(&adoption));
        let written = serde_json::to_string(&(adoption.deployment.facts(), &adoption.guesses, &adoption.differences));
        prop_assert!(!written.unwrap().contains(SECRET));
        prop_assert!(!String::from_utf8_lossy(adoption.draft.bytes()).contains(SECRET));
    }
}

fn plain(members: &Value) -> Value {
    let mut card = testkit::agent::card("https://mail.example", "JSONRPC", "1.0");
    card.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    card
}

#[test]
fn half_of_a_requirement_is_never_taken_for_the_whole() {
    let implicit = json!({"flows": {"implicit": {"authorizationUrl": "https://mail.example/in"}}});
    let adoption = adopt(&plain(&json!({
        "securitySchemes": {
            "key": schemes(false)["key"], "mtls": schemes(false)["mtls"],
            "old": {"oauth2SecurityScheme": implicit},
        },
        "securityRequirements": [{"schemes": {"key": {}, "old": {}}}, {"schemes": {"mtls": {}}}],
    })));
    assert_eq!(build(&adoption)["securityRequirements"], json!([{"schemes": {"mtls": {}}}]));
    assert!(differences(&adoption).contains(&"/securitySchemes/old"));
}

#[test]
fn losing_every_scheme_does_not_state_an_open_door() {
    let schemes = json!({"key": {"apiKeySecurityScheme": {"location": "body", "name": "k"}}});
    let adoption = adopt(&plain(&json!({"securitySchemes": schemes})));
    assert!(adoption.deployment.facts().access.is_absent());
    assert_eq!(differences(&adoption), ["/securitySchemes"]);
}

#[test]
fn what_the_built_card_adds_is_listed() {
    let adoption = adopt(&plain(
        &json!({"skills": [{"id": "sort", "name": "Sort", "description": "Sorts."}]}),
    ));
    assert_eq!(differences(&adoption), ["/skills/0"]);
    assert!(adoption.differences[0].message.contains(r#"adds "tags""#));
}
