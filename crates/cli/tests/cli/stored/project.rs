//! A project file, and the folder that was built from it.

use super::{NOW, REVIEWER, hex_digest, support::Sandbox};

const CURRENT: &str = "site/.well-known/agent-descriptor.json";

fn sandbox() -> Sandbox {
    Sandbox::of("5427037")
}

fn set_in_the_draft(sandbox: &Sandbox, member: &str, value: &str) {
    let mut draft = sandbox.json("agent.json");
    draft[member] = value.into();
    sandbox.write("agent.json", &draft);
}

#[test]
fn the_project_files_levels_waivers_and_pins_hold() {
    let sandbox = sandbox();
    sandbox.run(&format!("check {NOW}"), 0);
    sandbox.run("keygen -o other.key", 0);
    sandbox.run("sign agent.json --key other.key", 1);
    set_in_the_draft(&sandbox, "x_other", "not waived");
    sandbox.run(&format!("check {NOW}"), 1);
}

#[test]
fn the_project_gives_the_same_descriptor_list_and_keys_again() {
    let sandbox = sandbox();
    sandbox.run(&format!("build --key throwaway.seed --out fresh --previous site {NOW}"), 0);
    sandbox.run(&format!("build --key throwaway.seed --out new {NOW}"), 0);
    assert_eq!(sandbox.read(&CURRENT.replace("site", "new")), sandbox.read(CURRENT));
    for file in ["v1/versions.json", ".well-known/jwks.json"] {
        assert_eq!(sandbox.read(&format!("fresh/{file}")), sandbox.read(&format!("site/{file}")));
    }
}

#[test]
fn building_into_the_folder_continues_its_list() {
    let sandbox = sandbox();
    let before = sandbox.json("site/v1/versions.json");
    set_in_the_draft(&sandbox, "agent_version", "1.4.0");
    sandbox.run(&format!("build --key throwaway.seed {NOW}"), 0);

    sandbox.run(&format!("drift {CURRENT} site/.well-known/agent-listing.json {NOW}"), 0);
    let after = sandbox.json("site/v1/versions.json");
    let versions = after["versions"].as_array().unwrap();
    assert_eq!((after["subject"].as_str(), versions.len()), (Some(REVIEWER), 3));
    assert_eq!(versions[..2], before["versions"].as_array().unwrap()[..]);
    for version in versions {
        let hex = version["digest"].as_str().unwrap().trim_start_matches("sha256:");
        assert_eq!(hex_digest(&sandbox.read(&format!("site/v1/descriptors/{hex}"))), hex);
    }
}

#[test]
fn drift_accepts_the_folders_projections() {
    let sandbox = sandbox();
    for name in ["agent-card", "agentdoc", "capability-manifest"] {
        sandbox.run(&format!("drift {CURRENT} site/.well-known/{name}.json {NOW}"), 0);
    }
}
