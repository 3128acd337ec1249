//! Reading by the doctrine, and writing back.
#![cfg(test)]

use agent_descriptor_model::{
    Descriptor, Expiry, Fault, Interval, List, Map, ModeSource, NamedConfig, SettingValue, Stated,
    json,
};
use serde_json::{Value, json};

fn read(members: &Value) -> (Descriptor, Vec<(String, Fault)>) {
    let mut document =
        json!({"format": "agent-descriptor-v1", "agent_version": "1", "does": "Sorts."});
    document.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    let text = document.to_string();
    let root = json::parse(text.as_bytes()).unwrap();
    let reading = Descriptor::read(&root);
    let place = |span: json::Span| root.pointer_at(span.start()).to_string();
    (
        reading.value.unwrap(),
        reading.problems.into_iter().map(|problem| (place(problem.span), problem.fault)).collect(),
    )
}

fn offering(members: &Value) -> Value {
    let mut offering = json!({"id": "a", "name": "A"});
    offering.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    json!({"offerings": [offering]})
}

#[test]
fn access_has_three_states() {
    let schemes = |access| read(&json!({"access": access})).0.access.get().unwrap().schemes.clone();
    assert_eq!(schemes(json!({})), Stated::Absent);
    assert!(schemes(json!({"schemes": []})).get().unwrap().is_empty());
    assert_eq!(
        schemes(json!({"schemes": [{"id": "k", "transport": "http", "type": "apiKey"}]})),
        Stated::Unreadable
    );
    let mixed =
        schemes(json!({"schemes": [7, {"id": "m", "transport": "mesh", "type": "mesh-identity"}]}));
    assert_eq!((mixed.readable().count(), mixed.lost_any()), (1, true));
}

#[test]
fn a_list_that_lost_an_entry_stays_incomplete_when_written() {
    let (descriptor, _) = read(&json!({"hosted_in": [1]}));
    let written: Descriptor =
        serde_json::from_str(&serde_json::to_string(&descriptor).unwrap()).unwrap();
    assert_eq!(
        written.hosted_in.get().map(|list| (list.is_empty(), list.lost())),
        Some((false, 1))
    );
    assert_eq!(written.hosted_in.complete(), None::<&List<String>>);
}

#[test]
fn privacy_and_compliance_claims_are_dropped_whole() {
    for flaw in [
        json!({"promises": {"no_training": false}}),
        json!({"promises": {"no_selling": true}}),
        json!({"retention": {"max_days": 0}}),
        json!({"processed_in": []}),
        json!({"processed_in": ["DE"]}),
        json!({"processors": [{"service": "A", "purpose": 1}]}),
    ] {
        assert_eq!(read(&json!({"data_use": flaw})).0.data_use, Stated::Unreadable, "{flaw}");
    }
    assert!(
        read(&json!({"data_use": {"processors": [], "retension": 1}})).0.data_use.get().is_some()
    );
    for second in [json!({"standard": "soc2"}), json!({"standard": "SOC 2"})] {
        assert_eq!(
            read(&json!({"compliance": [{"standard": "soc2"}, second]})).0.compliance,
            Stated::Unreadable
        );
    }
}

#[test]
fn aliases_are_read_and_never_written() {
    let mut members = offering(&json!({"description": "Old."}));
    members["systems"] = json!([{"role": "crm"}, {"role": "old", "name": "new"}]);
    let (descriptor, problems) = read(&members);
    let written = serde_json::to_value(descriptor).unwrap();
    assert_eq!(written["systems"], json!([{"name": "crm"}, {"name": "new"}]));
    assert_eq!(written["offerings"], json!([{"id": "a", "name": "A", "does": "Old."}]));
    assert_eq!(problems, []);
}

#[test]
fn only_a_slip_from_an_absent_member_is_noticed() {
    for (name, known) in
        [("ofefrings", "offerings"), ("hostedIn", "hosted_in"), ("signature", "signatures")]
    {
        assert_eq!(read(&json!({name: []})).1, [(format!("/{name}"), Fault::Misspelt { known })]);
    }
    assert_eq!(read(&json!({"docs": 1, "summit": 1, "name": "Sorter", "names": 1})).1, []);
}

#[test]
fn modes_resolve_in_the_order_of_the_chapter() {
    let inputs = json!([{"name": "a", "kind": "url"}, {"name": "b", "kind": "text"}]);
    for (members, expected) in [
        (
            json!({"input_modes": ["text/csv; a=b"], "inputs": inputs}),
            ("text/csv", ModeSource::Offering),
        ),
        (json!({"inputs": inputs}), ("text/plain", ModeSource::Kinds)),
        (json!({"inputs": []}), ("image/png", ModeSource::Agent)),
    ] {
        let mut members = offering(&members);
        members["default_input_modes"] = json!(["image/png"]);
        let descriptor = read(&members).0;
        let offering = descriptor.offering("a").unwrap().1;
        let modes = descriptor.input_modes(offering).unwrap();
        assert_eq!((modes.types, modes.source), (vec![expected.0.parse().unwrap()], expected.1));
        assert_eq!(descriptor.output_modes(offering), None);
    }
}

#[test]
fn intervals_and_expiries() {
    for valid in ["P1W", "P2D", "PT30M", "P0DT1H5S"] {
        assert!(Interval::new(valid).is_some(), "{valid}");
    }
    for invalid in ["P", "P1DT", "PT0S", "P1M", "P1Y", "P1W2D", "PT1S1M", "PT1.5H", "PTH1S", "1D"] {
        assert!(Interval::new(invalid).is_none(), "{invalid}");
    }
    let passed = |expiry, now: &str| Expiry::new(expiry).unwrap().has_passed(now.parse().unwrap());
    assert!(!passed("2030-06-30", "2030-06-30T23:59:59Z"));
    assert!(passed("2030-06-30", "2030-07-01T00:00:00Z"));
    assert!(passed("2030-06-30T12:00:00+02:00", "2030-06-30T10:00:01Z"));
    assert!(!passed("9999-12-31", "2030-01-01T00:00:00Z"));
    for valid in ["9999-12-31T23:59:59Z", "2030-06-30t12:00:00.1234567891z", "2016-12-31T23:59:60Z"]
    {
        assert!(Expiry::new(valid).is_some(), "{valid}");
    }
    for invalid in [
        "2030-02-30",
        "9999-12-31 banana",
        "9999-12-31T25:00:00Z",
        "2030-06-30 12:00:00Z",
        "2030-06-30T12:00Z",
        "2030-06-30T120000Z",
        "2030-06-30T12:00:00",
        "2030-06-30T12:00:00,5Z",
        "2030-06-30T12:00:00+02",
        "2030-06-30T12:00:00+24:00",
        "2030-06-30T12:00:00Z[UTC]",
    ] {
        assert_eq!(Expiry::new(invalid), None, "{invalid}");
    }
}

#[test]
fn a_named_config_built_in_code_gets_its_digest() {
    let settings =
        Map::from_iter([("tone", SettingValue::from("blunt")), ("max_pages", 40.into())]);
    let named = NamedConfig::new("Strict review", settings).digested().unwrap();
    let canonical = br#"{"name":"Strict review","settings":{"max_pages":40,"tone":"blunt"}}"#;
    assert_eq!(named.digest.text(), Some(&*json::Digest::of(canonical).to_string()));
}

/// The four places where schemars and serde disagree by default.
#[test]
fn the_schema_and_the_reader_agree() {
    let schema = Descriptor::schema();
    assert!(!schema.contains("uint64"));
    let validator = jsonschema::validator_for(&serde_json::from_str(&schema).unwrap()).unwrap();
    let limited = |max_bytes| {
        offering(&json!({"inputs": [{"name": "a", "kind": "text", "max_bytes": max_bytes}]}))
    };
    for (mut members, valid) in [
        (limited(json!(1.0)), true),
        (limited(json!(1.5)), false),
        (limited(json!(1e17)), false),
        (json!({"refusals": null}), false),
        (json!({"subject": ["UABC", "handle"]}), false),
    ] {
        assert_eq!(read(&members).1.is_empty(), valid, "{members}");
        for (name, value) in
            [("format", "agent-descriptor-v1"), ("agent_version", "1"), ("does", "Sorts.")]
        {
            members[name] = value.into();
        }
        assert_eq!(validator.is_valid(&members), valid, "{members}");
    }
}

#[test]
fn every_member_of_the_schema_has_a_description() {
    fn visit(schema: &Value) {
        for (name, member) in schema["properties"].as_object().into_iter().flatten() {
            assert!(member["description"].as_str().is_some_and(|text| !text.is_empty()), "{name}");
            visit(member);
        }
    }
    let schema: Value = serde_json::from_str(&Descriptor::schema()).unwrap();
    assert_eq!(schema["required"], json!(["format", "agent_version", "does"]));
    visit(&schema);
    schema["$defs"].as_object().unwrap().values().for_each(visit);
}

#[test]
fn kinds_and_digests_go_through_serde_both_ways() {
    use agent_descriptor_model::{json::Digest, kinds::Kind};

    let values = (Kind::Url, "Text/CSV".parse::<Kind>().unwrap(), Digest::of(b""));
    let text = serde_json::to_string(&values).unwrap();
    assert_eq!(serde_json::from_str::<(Kind, Kind, Digest)>(&text).unwrap(), values);
    assert!(serde_json::from_str::<Kind>(r#""pdf""#).is_err());
}
