//! `project` and `drift`, for every kind of projection.

use agent_descriptor_projections::DocumentKind;

use crate::sandbox::Sandbox;

fn signed_example() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("draft.json", include_str!("../../../../docs/examples/clause-reviewer.json"));
    sandbox.write("d.json", include_str!("../../../../docs/examples/deployment.json"));
    sandbox.ok("keygen -o a.key");
    sandbox.ok("sign draft.json --key a.key -o a.json");
    sandbox
}

#[test]
fn each_format_is_written_checked_recognised_and_compared() {
    let sandbox = signed_example();
    for kind in DocumentKind::projections() {
        let members = if kind == DocumentKind::Sow { " --member /does" } else { "" };
        sandbox.ok(&format!(
            "project {kind} a.json --deployment d.json --key a.key -o {kind}.json{members}"
        ));
        sandbox.ok(&format!("check --as {kind} {kind}.json"));
        sandbox.ok(&format!("drift a.json {kind}.json --as {kind}"));
        sandbox.run(&format!("drift draft.json {kind}.json")).exits(1).says("drift");
    }
    sandbox.run("drift a.json registration.json --as card").exits(1).says("`card` was asked for");
}

#[test]
fn without_a_deployment_file_the_missing_facts_and_the_flag_are_named() {
    let sandbox = signed_example();
    sandbox.run("project a2a a.json").exits(1).says("a2a.interfaces").says("--deployment FILE");
    sandbox.run("project agentdoc a.json").exits(0).says("--deployment FILE");
}

#[test]
fn a_projection_never_replaces_what_it_is_derived_from() {
    let sandbox = signed_example();
    for input in ["a.json", "./d.json"] {
        let before = sandbox.read(input);
        for kind in ["a2a", "manifest", "agentdoc", "sow --member /does"] {
            let command = format!("project {kind} a.json --deployment d.json -o {input}");
            sandbox.run(&command).exits(2).says("would replace the input");
        }
        assert_eq!(sandbox.read(input), before);
    }
}
