//! The built folder, and the projections that were written beside it.

use agent_descriptor_checker::Options;
use agent_descriptor_projections::Reference;

use super::{NOW, REVIEWER, descriptor, hex_digest, sandbox};

const CURRENT: &str = "site/.well-known/agent-descriptor.json";
const BUILD: &str = "build --deployment deployment.json --key throwaway.seed --out site";

#[test]
fn building_into_the_folder_keeps_its_history() {
    let sandbox = sandbox();
    sandbox.run(&format!("{BUILD} next-draft.json {NOW}"), 0);
    let current = sandbox.json(CURRENT);
    assert_eq!(current["agent_version"], "1.3.0");
    assert_eq!(current["subject"]["id"], REVIEWER);
    // The draft has no handle, so this one was read from the folder.
    assert_eq!(current["subject"]["handle"], "reviewer@clauses.example");

    let earlier = ["reviewer-1.0.0", "reviewer-1.1.0", "reviewer-1.2.0"];
    let earlier = earlier.map(|name| descriptor(&sandbox, name));
    for bytes in earlier.into_iter().chain([sandbox.read(CURRENT)]) {
        assert_eq!(sandbox.read(&format!("site/v1/descriptors/{}", hex_digest(&bytes))), bytes);
    }
}

#[test]
fn the_folders_history_still_guards_its_version_numbers() {
    let sandbox = sandbox();
    let mut changed = sandbox.json("next-draft.json");
    changed["agent_version"] = "1.0.0".into();
    sandbox.write("changed.json", &changed);
    sandbox.run(&format!("{BUILD} changed.json {NOW}"), 1);
    assert_eq!(sandbox.read(CURRENT), descriptor(&sandbox, "reviewer-1.2.0"));
}

#[test]
fn drift_accepts_each_projection_for_its_own_version_alone() {
    let sandbox = sandbox();
    for (projection, is_signed) in [
        ("site/.well-known/agent-card.json", true),
        ("site/.well-known/agentdoc.json", true),
        ("site/.well-known/capability-manifest.json", false),
        ("projections/card-0.3.json", true),
        ("projections/registration.json", true),
        ("projections/sow-reference.json", false),
    ] {
        let report = sandbox.report(&format!("drift {CURRENT} {projection} {NOW}"), 0);
        assert_eq!(report["signature"] == "verified", is_signed, "{projection}");
        sandbox.run(&format!("drift descriptors/reviewer-1.1.0.json {projection} {NOW}"), 1);
    }
}

#[test]
fn the_sow_reference_resolves() {
    let (sandbox, options) = (sandbox(), Options::new());
    let file = "projections/sow-reference.json";
    let reference = Reference::parse(&sandbox.read(file), &options).unwrap();
    let written: serde_json::Value = serde_json::from_str(&reference.to_json()).unwrap();
    for member in ["digest", "subject", "members", "url"] {
        assert_eq!(written.get(member).unwrap(), &sandbox.json(file)[member]);
    }

    let bound = reference.resolve(&sandbox.read(CURRENT), &options).unwrap();
    let pointers: Vec<_> = bound.iter().map(|(pointer, _)| pointer.to_string()).collect();
    assert_eq!(pointers, ["/offerings/0/inputs", "/data_use"]);
    let current = sandbox.json(CURRENT);
    for (pointer, (_, value)) in pointers.iter().zip(&bound) {
        assert_eq!(current.pointer(pointer), Some(&serde_json::to_value(value).unwrap()));
    }
}
