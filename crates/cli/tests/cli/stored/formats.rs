//! The deployment, requirements and layers files. Each uses every member that 0.1.0 gave its format.

use serde_json::{Value, json};

use super::support::Sandbox;
use super::{NOW, sandbox, sign};

const DESCRIPTOR: &str = "descriptors/reviewer-1.2.0.json";

/// Each projection, the release's copy of it, and the places in it that the deployment file fills.
const FROM_THE_DEPLOYMENT: [(&str, &str, &[&str]); 3] = [
    (
        "a2a",
        "site/.well-known/agent-card.json",
        &[
            "/name",
            "/provider",
            "/supportedInterfaces",
            "/documentationUrl",
            "/iconUrl",
            "/capabilities/streaming",
            "/capabilities/pushNotifications",
            "/securityRequirements",
        ],
    ),
    (
        "manifest",
        "site/.well-known/capability-manifest.json",
        &[
            "/manifestVersion",
            "/operator",
            "/protocols",
            "/skills/1",
            "/cacheSeconds",
            "/descriptor/url",
            "/authority/accepts",
            "/authority/callerScopes",
            "/authority/dataClasses",
            "/evidence/board",
            "/evidence/topics",
            "/lifecycle",
        ],
    ),
    (
        "registration",
        "projections/registration.json",
        &["/protocol_version", "/node", "/capabilities", "/public/access"],
    ),
];

#[test]
fn each_member_of_the_deployment_file_reaches_a_projection() {
    let sandbox = sandbox();
    let inputs = format!("{DESCRIPTOR} --deployment deployment.json {NOW}");
    for (kind, file, pointers) in FROM_THE_DEPLOYMENT {
        // The registration needs a key for its claim to the encryption key.
        let key = if kind == "registration" { "--key throwaway.seed" } else { "" };
        sandbox.run(&format!("project {kind} {inputs} {key} -o today.json"), 0);
        let (released, today) = (sandbox.json(file), sandbox.json("today.json"));
        for pointer in pointers {
            let (was, is) = (released.pointer(pointer).unwrap(), today.pointer(pointer).unwrap());
            assert!(holds(is, was), "{kind}: {pointer} was {was}, and is {is}");
        }
    }
}

/// Whether `today` has all that `released` has. An object may gain members.
fn holds(today: &Value, released: &Value) -> bool {
    match (today, released) {
        (Value::Object(today), Value::Object(released)) => {
            released.iter().all(|(name, was)| today.get(name).is_some_and(|is| holds(is, was)))
        }
        (Value::Array(today), Value::Array(released)) => {
            today.len() == released.len()
                && today.iter().zip(released).all(|(is, was)| holds(is, was))
        }
        _ => today == released,
    }
}

/// The requirements that `file` does not meet.
fn unmet(sandbox: &Sandbox, file: &str, status: i32) -> Vec<String> {
    let meets = format!("meets {file} --requirements requirements.json {NOW}");
    let report = sandbox.report(&meets, status);
    let all = report["requirements"].as_array().unwrap().iter();
    let unmet = all.filter(|one| one["result"] != "met");
    unmet.map(|one| one["requirement"].as_str().unwrap().into()).collect()
}

#[test]
fn each_member_of_the_requirements_file_can_refuse() {
    let sandbox = sandbox();
    let mut fitting = sandbox.json("next-draft.json");
    fitting["access"] = json!({"admission": "screened"});
    sandbox.write("draft.json", &fitting);
    assert_eq!(unmet(&sandbox, "draft.json", 1), ["signed"]);
    sign(&sandbox, "draft.json");
    assert_eq!(unmet(&sandbox, "signed.json", 0), [""; 0]);

    let bare = json!({"format": "agent-descriptor-v1", "agent_version": "1.0.0", "does": "Waits."});
    let only = |promise: &str| json!({promise: true});
    for (requirement, pointer, value) in [
        ("promises.no_training", "/data_use/promises", only("no_human_reading")),
        ("promises.no_third_party_sharing", "/data_use/promises", only("no_training")),
        ("promises.no_human_reading", "/data_use/promises", only("no_training")),
        ("max_retention_days", "/data_use/retention/max_days", json!(91)),
        ("jurisdictions", "/data_use/processed_in/0", json!("us")),
        ("processors", "/data_use/processors/0/service", json!("Other Models")),
        ("hosted_in", "/hosted_in/0", json!("fr")),
        ("compliance.iso27001", "/compliance/0/standard", json!("soc2")),
        ("sealing", "/sealing", Value::Null),
        ("admission", "/access/admission", json!("open")),
        ("interaction", "/interaction", json!("interactive")),
        ("not_guest", "", bare),
        ("role", "/role", json!("porter")),
        ("interfaces.example.review.v1", "/interfaces/0", json!("example.review.v2")),
        ("max_system_access", "/systems/0/access", json!("write")),
        ("offering", "/offerings/0/id", json!("other")),
        ("accepts.application/pdf", "/offerings/0/inputs/0/kind", json!("image/png")),
        ("produces.text/markdown", "/offerings/0/outputs/1/kind", json!("text/html")),
        ("reporting", "/offerings/0/reporting/level", json!("records_only")),
    ] {
        let mut draft = fitting.clone();
        *draft.pointer_mut(pointer).unwrap() = value;
        draft.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        sandbox.write("draft.json", &draft);
        let unmet = unmet(&sandbox, "draft.json", 1);
        assert!(unmet.iter().any(|one| one == requirement), "{requirement} is not in {unmet:?}");
    }
}

#[test]
fn each_member_of_the_layers_file_shapes_the_run() {
    let sandbox = sandbox();
    let config = format!("config {DESCRIPTOR} --layers layers.json {NOW}");
    let refusal = |setting: &str| {
        sandbox.report(&format!("{config} --set {setting}"), 1)["refusals"][0]["reason"].take()
    };
    let settings = &sandbox.report(&config, 0)["settings"];
    assert_eq!(settings["max_pages"]["value"], 100);
    assert_eq!(settings["browse"]["value"], false);

    // Each layer gives `b` to one setting, and takes `b` off the list of another.
    for layer in ["solution_author", "organization", "team", "person", "run"] {
        let setting = &settings[format!("{layer}_value")];
        assert_eq!([&setting["value"], &setting["from"]], ["b", layer]);
        assert_eq!(refusal(&format!("{layer}_list=b")), "not_allowed", "{layer}");
        sandbox.run(&format!("{config} --set {layer}_list=c"), 0);
    }
    for layer in ["organization", "team"] {
        assert_eq!(settings[format!("{layer}_value")]["locked_by"], layer);
        assert_eq!(refusal(&format!("{layer}_value=c")), "locked", "{layer}");
    }
}
