//! Calls as a binding makes them. Every answer is also held to the schema.
#![cfg(test)]

use std::sync::LazyLock;

use agent_descriptor_operations::{Call, Error, Reply, checker::signing::SecretKey, schema};
use serde_json::{Value, json};

const DRAFT: &str = r#"{
  "format": "agent-descriptor-v1", "agent_version": "1.0.0", "does": "Sorts mail.",
  "data_use": {"promises": {"no_training": true}},
  "offerings": [{"id": "sort", "name": "Sort a letter", "does": "Sorts one letter.", "outputs": [],
    "inputs": [{"name": "letter", "kind": "text", "required": true, "max_bytes": 10}],
    "revisions": {"included": {"count": 1, "window_days": 7}}}]
}"#;

/// 2030-01-01T00:00:00Z.
const CLOCK: i64 = 1_893_456_000;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(&schema()).unwrap());

fn key(byte: u8) -> SecretKey {
    SecretKey::from_bytes(&[byte; 32])
}

fn call(operation: &str, arguments: &Value, documents: &[(&str, &str)]) -> Result<Reply, Error> {
    let arguments = arguments.to_string();
    let call = Call::new(operation, arguments.as_bytes()).with_clock(CLOCK);
    documents
        .iter()
        .fold(call, |call, (name, text)| call.with_document(*name, (*text).into()))
        .perform()
}

/// The answer, with its documents as text among its members.
fn ask(operation: &str, arguments: &Value, documents: &[(&str, &str)]) -> Value {
    let reply = call(operation, arguments, documents).unwrap();
    let mut answer: Value = serde_json::from_str(&reply.answer).unwrap();
    for (name, bytes) in reply.documents {
        answer[name] = String::from_utf8(bytes).unwrap().into();
    }
    let mut strict = SCHEMA["properties"][operation]["properties"]["answer"].clone();
    strict["$defs"] = SCHEMA["$defs"].clone();
    for definition in strict["$defs"].as_object_mut().unwrap().values_mut() {
        if definition.get("properties").is_some() {
            definition["additionalProperties"] = false.into();
        }
    }
    if let Err(error) = jsonschema::validate(&strict, &answer) {
        panic!("{operation}: {error} in {answer}");
    }
    answer
}

fn text(answer: &Value) -> &str {
    answer["document"].as_str().unwrap()
}

fn signed() -> String {
    let arguments = json!({"seed": *key(1).to_seed(), "handle": "sorter@example.org"});
    text(&ask("sign", &arguments, &[("document", DRAFT)])).to_owned()
}

#[test]
fn a_caller_verifies_and_decides() {
    let signed = signed();
    let descriptor = [("descriptor", &*signed)];
    let pinned = |byte| json!({"subject": key(byte).public_key()});
    assert_eq!(ask("verify", &pinned(1), &[("document", &signed)])["ok"], true);
    let stranger = ask("verify", &pinned(2), &[("document", &signed)]);
    assert_eq!(stranger["findings"][0]["rule"], "subject-mismatch");

    let requirements = ("requirements", r#"{"promises": ["no_training"], "hosted_in": ["de"]}"#);
    let met = ask("meets", &json!({}), &[descriptor[0], requirements]);
    let results: Vec<_> =
        met["requirements"].as_array().unwrap().iter().map(|one| &one["result"]).collect();
    assert_eq!(results, ["met", "not_stated"]);

    let send = |letter| json!({"offering": "sort", "inputs": {"letter": letter}});
    let fits = ask("preflight", &send("Dear all,"), &descriptor);
    assert_eq!((&fits["ok"], &fits["seal"]), (&json!(true), &json!("must_not")));
    assert_eq!(ask("preflight", &send("Dear everyone,"), &descriptor)["ok"], false);
    let unknown = ask("preflight", &json!({"offering": "file"}), &descriptor);
    assert_eq!(unknown["refusal"]["code"], "OFFERING_NOT_FOUND");

    let revision = json!({"offering": "sort", "delivered": "2029-12-31T00:00:00Z", "used": 0});
    assert_eq!(ask("quote", &revision, &descriptor)["window_ends"], "2030-01-07T00:00:00Z");
    let refused = ask("config", &json!({"set": {"depth": 3}}), &descriptor);
    assert_eq!(refused["refusals"][0]["reason"], "not_declared");
}

#[test]
fn a_tampered_descriptor_meets_nothing() {
    let tampered = signed().replace("Sorts mail.", "Reads mail.");
    let report = ask("meets", &json!({}), &[("descriptor", &tampered), ("requirements", "{}")]);
    assert_eq!((&report["ok"], &report["signature"]), (&json!(false), &json!("failed")));
    assert_eq!(report.get("requirements"), None);
}

#[test]
fn a_report_on_two_documents_says_which_is_at_fault() {
    let later = DRAFT.replace("1.0.0", "1.1.0").replace("10}", "5}");
    let diff = ask("diff", &json!({}), &[("old", DRAFT), ("new", &later)]);
    assert_eq!((&diff["breaking"], &diff["may_succeed"]), (&json!(true), &json!(true)));
    assert_eq!(ask("diff", &json!({}), &[("old", "{"), ("new", DRAFT)])["path"], "old");
    let report =
        ask("meets", &json!({}), &[("descriptor", DRAFT), ("requirements", r#"{"x": 1}"#)]);
    assert_eq!((&report["ok"], &report["path"]), (&json!(false), &json!("requirements")));
}

#[test]
fn a_draft_is_previewed_and_its_card_comes_back() {
    let descriptor = [("descriptor", DRAFT)];
    assert!(text(&ask("preview-page", &json!({}), &descriptor)).contains("<html"));
    assert!(text(&ask("show", &json!({}), &descriptor)).contains("Sorts mail."));
    for version in ["1.0", "0.3"] {
        let card = ask("preview-card", &json!({"version": version}), &descriptor);
        assert_eq!(ask("check", &json!({"as": "card"}), &[("document", text(&card))])["ok"], true);
        let drift = ask("drift", &json!({}), &[descriptor[0], ("projection", text(&card))]);
        assert_eq!((&drift["ok"], &drift["kind"]), (&json!(true), &json!("card")));
        let imported =
            ask("import-card", &json!({"with_deployment": true}), &[("document", text(&card))]);
        assert!(imported["deployment"].as_str().unwrap().contains("agent.example"));
    }
}

#[test]
fn a_card_is_told_from_a_descriptor() {
    let kind = |document| ask("recognize", &json!({}), &[("document", document)]);
    for card in [r#"{"supportedInterfaces": []}"#, r#"{"supportedInterfaces": [],}"#] {
        assert_eq!(kind(card), json!({"kind": "card"}));
    }
    assert_eq!([kind(&signed()), kind("[")], [json!({}), json!({})]);
}

#[test]
fn fixes_and_levels_apply() {
    let slip =
        DRAFT.replace(r#""outputs": [],"#, r#""outputs": [], "x": 1,"#).replace("}}}]", "}}},]");
    let report = ask("check", &json!({}), &[("document", &slip)]);
    assert_eq!(report["findings"][0]["fix"]["applicability"], "safe");
    let fixed = ask("fix", &json!({}), &[("document", &slip)]);
    assert_eq!((&fixed["ok"], &fixed["fixed"]), (&json!(true), &json!(1)));
    let denied = json!({"levels": {"member-unknown": "deny"}});
    assert_eq!(ask("check", &denied, &[("document", text(&fixed))])["ok"], false);
}

#[test]
fn a_bad_value_is_a_finding_that_names_the_argument_and_not_the_value() {
    let seed = key(1).to_seed();
    let (signed, mistyped) = (signed(), &seed[2..50]);
    for (operation, name, value) in [
        ("verify", "subject", json!(*seed)),
        ("verify", "subject", json!("")),
        ("verify", "digest", json!(mistyped)),
        ("check", "edition", json!(mistyped)),
        ("check", "as", json!(mistyped)),
        ("check", "now", json!(mistyped)),
        ("check", "max_bytes", json!(mistyped)),
        ("check", "levels", json!({"signature-invalid": "allow"})),
        ("check", "levels", json!({&*seed: "allow"})),
    ] {
        let report = ask(operation, &json!({name: value}), &[("document", &signed)]);
        assert_eq!(report["ok"], false);
        assert_eq!(report["findings"][0]["pointer"], format!("/{name}"));
        assert!(!report.to_string().contains(mistyped), "{report}");
    }
    let error = call("sign", &json!({"seed": mistyped}), &[("document", DRAFT)]).unwrap_err();
    assert!(matches!(error, Error::Refused(_)) && !format!("{error:?}").contains(mistyped));
}

#[test]
fn a_mistake_in_the_call_is_refused_by_name() {
    let message = |operation, arguments, documents: &[_]| {
        call(operation, &arguments, documents).unwrap_err().to_string()
    };
    let document = [("document", DRAFT)];
    assert!(message("chek", json!({}), &document).contains("chek"));
    assert!(message("verify", json!({"subjekt": null}), &document).contains("subjekt"));
    assert!(message("check", json!({}), &[("descriptor", DRAFT)]).contains("descriptor"));
    assert_eq!(message("sign", json!({}), &document), "the operation needs `seed`");
}

#[test]
fn a_pin_without_a_value_is_an_error() {
    let signed = signed();
    for (operation, pin, role) in [
        ("verify", "subject", "document"),
        ("verify", "digest", "document"),
        ("config", "subject", "descriptor"),
    ] {
        let outcome = call(operation, &json!({pin: null}), &[(role, &signed)]);
        assert!(matches!(outcome, Err(Error::EmptyPin(name)) if name == pin), "{operation}");
    }
}

#[test]
fn a_new_key_signs_only_as_itself() {
    let pair = ask("keygen", &json!({}), &[("random", &"k".repeat(32))]);
    assert_eq!(ask("pubkey", &json!({"seed": pair["seed"]}), &[])["public"], pair["public"]);
    assert!(matches!(call("keygen", &json!({}), &[("random", "k")]), Err(Error::Refused(_))));
    let as_another = json!({"seed": pair["seed"], "subject": key(1).public_key()});
    let Err(Error::Refused(report)) = call("sign", &as_another, &[("document", DRAFT)]) else {
        panic!("another subject's Descriptor was signed");
    };
    assert_eq!(report.findings[0].rule.name, "subject-mismatch");
}

#[test]
fn a_list_is_no_file_or_grant() {
    for input in [json!([10, "text/plain"]), json!(["link"])] {
        let arguments = json!({"offering": "sort", "inputs": {"letter": input}});
        let answer = ask("preflight", &arguments, &[("descriptor", DRAFT)]);
        assert_eq!(answer["findings"][0]["rule"], "input-kind", "{input}");
    }
}

#[test]
fn a_delivery_within_the_clocks_second_is_quoted() {
    let quote = |delivered: &str| {
        let arguments = json!({"offering": "sort", "delivered": delivered, "used": 0});
        ask("quote", &arguments, &[("descriptor", DRAFT)])["ok"].clone()
    };
    assert_eq!([quote("2030-01-01T00:00:00.9Z"), quote("2030-01-01T00:00:01Z")], [true, false]);
}

#[test]
fn drift_refuses_another_kind_than_the_one_that_is_asked_for() {
    let card = ask("preview-card", &json!({}), &[("descriptor", DRAFT)]);
    let documents = [("descriptor", DRAFT), ("projection", card["document"].as_str().unwrap())];
    assert_eq!(ask("drift", &json!({"as": "card"}), &documents)["ok"], true);
    let other = ask("drift", &json!({"as": "registration"}), &documents);
    assert_eq!(other["findings"][0]["rule"], "projection-unrecognised");
}

#[test]
fn judging_alone_gives_the_same_answers_and_no_others() {
    let call = |operation, arguments: &'static str, role: &str| {
        Call::new(operation, arguments.as_bytes()).with_document(role, DRAFT.into())
    };
    for (operation, arguments, role) in [
        ("check", "", "document"),
        ("check", r#"{"as": "descriptor", "profile": "floor"}"#, "document"),
        ("check", r#"{"edition": "0.42", "levels": {"member-unknown": "deny"}}"#, "document"),
        ("verify", "", "document"),
        ("preflight", r#"{"offering": "sort", "inputs": {"letter": "Dear all,"}}"#, "descriptor"),
    ] {
        let call = || call(operation, arguments, role);
        assert_eq!(call().judge().unwrap(), call().perform().unwrap(), "{operation} {arguments}");
    }
    let as_a_card = call("check", r#"{"as": "card"}"#, "document").judge();
    assert!(matches!(as_a_card, Err(Error::OnlyDescriptors)));
    assert!(matches!(call("digest", "", "document").judge(), Err(Error::UnknownOperation(_))));
}
