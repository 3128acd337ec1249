//! What must hold for every input. Single cases are conformance vectors.
#![cfg(test)]

use agent_descriptor_caller::{
    DiffOptions, Job, Layers, Requirements, Verdict,
    checker::{Conforming, Options, json::parse, model::SettingValue},
    diff, meets, resolve,
};
use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

fn descriptor() -> Value {
    json!({
        "format": "agent-descriptor-v1", "agent_version": "1.0.0", "does": "Sorts mail.",
        "offerings": [
            {"id": "sort", "name": "Sort", "inputs": [{"name": "a", "kind": "text"}], "outputs": [], "input_modes": ["image/png"], "reporting": {"level": "records_only"}},
            {"id": "send", "name": "Send", "inputs": [], "outputs": [{"name": "a", "kind": "text/csv"}]},
        ],
        "default_input_modes": ["application/pdf"], "interaction": "interactive", "role": "sorter", "interfaces": ["sorting"],
        "hosted_in": ["de", "us"], "systems": [{"name": "a", "access": "read"}, {"name": "b", "access": "write"}],
        "sealing": "preferred", "encryption_key": "hSDwCYkwp1R0i33ctD73Wg2_Og0mOBr066SpjqqbTmo", "access": {"admission": "negotiated"},
        "data_use": {"promises": {"no_training": true}, "retention": {"max_days": 90}, "processed_in": ["de", "us"], "processors": [{"service": "A"}]},
        "compliance": [{"standard": "soc2", "attestation": {"expires_at": "2020-01-01"}}],
        "run_config": {"settings": [
            {"name": "word", "kind": "rule", "default": "a", "allowed": ["a", "b", "c"]},
            {"name": "number", "kind": "rule", "default": 5},
            {"name": "flag", "kind": "rule", "default": true},
        ]},
    })
}

fn conforming(document: &Value) -> Conforming {
    Conforming::check(document.to_string(), &Options::new()).unwrap()
}

/// Each declaration, and each part of one. An entry of a list can only be made unreadable: without it, the list
/// would be another statement.
const DECLARATIONS: [&str; 28] = [
    "/offerings",
    "/offerings/0/inputs",
    "/offerings/0/reporting",
    "/offerings/0/reporting/level",
    "/offerings/1/outputs",
    "/interaction",
    "/role",
    "/interfaces",
    "/interfaces/0",
    "/hosted_in",
    "/hosted_in/1",
    "/systems",
    "/systems/1",
    "/systems/1/name",
    "/systems/1/access",
    "/sealing",
    "/access",
    "/access/admission",
    "/data_use",
    "/data_use/promises",
    "/data_use/retention",
    "/data_use/retention/max_days",
    "/data_use/processed_in",
    "/data_use/processed_in/1",
    "/data_use/processors",
    "/data_use/processors/0/service",
    "/compliance",
    "/standing",
];

fn met(document: &Value) -> Vec<String> {
    let requirements = json!({
        "promises": ["no_training", "no_human_reading"], "max_retention_days": 30, "jurisdictions": ["de"], "processors": [],
        "hosted_in": ["de"], "compliance": ["soc2"], "sealing": "required", "admission": ["open"], "interaction": "service", "not_guest": true,
        "role": "sender", "interfaces": ["sending"], "max_system_access": "read", "signed": true, "accepts": ["text", "application/pdf"],
        "produces": ["text/csv"], "reporting": "on_change",
    });
    let requirements =
        Requirements::parse(None, requirements.to_string().as_bytes(), &Options::new()).unwrap();
    let results =
        meets(&conforming(document), &requirements, None, "2030-01-01T00:00:00Z".parse().unwrap())
            .answer
            .unwrap()
            .requirements;
    results
        .into_iter()
        .filter(|one| one.result == Verdict::Met)
        .map(|one| one.requirement)
        .collect()
}

fn any_layer() -> impl Strategy<Value = Value> {
    let words = prop::sample::subsequence(vec!["a", "b", "c", "d"], 1..=4);
    (prop::option::of(select(vec!["a", "b", "c", "d"])), prop::option::of(words), prop::option::of(0..7_u64), prop::option::of(any::<bool>())).prop_map(
        |(word, allowed, number, flag)| {
            let mut values = json!({"word": word, "number": number, "flag": flag});
            values.as_object_mut().unwrap().retain(|_, value| !value.is_null());
            json!({"values": values, "allowed": allowed.map_or(json!({}), |allowed| json!({"word": allowed}))})
        },
    )
}

proptest! {
    #[test]
    fn silence_never_turns_a_failed_requirement_into_a_met_one(is_guest: bool, losses in prop::collection::vec((select(&DECLARATIONS), any::<bool>()), 1..4)) {
        let mut document = descriptor();
        if is_guest {
            (document["standing"], document["offerings"]) = (json!("guest"), json!([]));
        }
        let before = met(&document);
        for (pointer, remove) in losses {
            let (parent, member) = pointer.rsplit_once('/').unwrap();
            match document.pointer_mut(parent) {
                Some(Value::Object(members)) if remove => drop(members.remove(member)),
                _ => drop(document.pointer_mut(pointer).map(|value| *value = json!(-1))),
            }
        }
        let after = met(&document);
        prop_assert!(after.iter().all(|requirement| before.contains(requirement)), "{before:?} became {after:?}");
    }

    #[test]
    fn no_closer_layer_widens_a_rule(layers in prop::collection::vec(any_layer(), 2)) {
        let mut job = Job::default();
        let file = json!({"organization": layers[0], "person": layers[1]});
        job.layers = Layers::parse(None, file.to_string().as_bytes(), &Options::new()).unwrap();
        let decision = resolve(&conforming(&descriptor()), &job);
        let resolution = decision.answer.unwrap();
        prop_assert_eq!(decision.report.ok(), resolution.refusals.is_empty());
        if let Some(settings) = resolution.settings {
            let value = |name: &str| serde_json::to_value(&settings[name].value).unwrap();
            prop_assert!(value("number").as_u64() <= Some(5) && settings["word"].value != SettingValue::from("d"));
            for layer in &layers {
                prop_assert!(layer["values"]["number"].as_u64().is_none_or(|ceiling| value("number").as_u64() <= Some(ceiling)));
                prop_assert!(layer["values"]["flag"] != false || value("flag") == false);
                prop_assert!(layer["allowed"]["word"].as_array().is_none_or(|allowed| allowed.contains(&value("word"))));
            }
        }
    }

    #[test]
    fn a_reformatted_document_differs_only_in_its_digest(turn in 0..20_usize, line_end in select(vec!["\n", "\r\n", "\t "])) {
        let original = conforming(&descriptor());
        let mut members: Vec<_> = descriptor().as_object().unwrap().clone().into_iter().collect();
        let turn = turn % members.len();
        members.rotate_left(turn);
        let text = parse(Value::from_iter(members).to_string().as_bytes()).unwrap().to_pretty().replace('\n', line_end).replace(": 90", ": 9e1");
        let reformatted = Conforming::check(text, &Options::new()).unwrap();
        let decision = diff(&original, &reformatted, DiffOptions::default());
        prop_assert_eq!((decision.report.findings, decision.answer.unwrap().changes), (vec![], vec![]));
        prop_assert_ne!(original.digest(), reformatted.digest());
    }
}
