//! The flags of `preflight` and `meets`. The conformance cases hold what they decide.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn preflight_takes_a_whole_request_from_a_file() {
    let sandbox = Sandbox::new();
    let request = |size: u64| {
        let contract = json!({"size": size, "media_type": "application/pdf"});
        json!({"offering": "review", "inputs": {"party": "@acme", "contract": contract}})
            .to_string()
    };
    sandbox.write("small.json", request(48_213));
    sandbox.write("large.json", request(9_000_000));
    sandbox.ok("preflight clause-reviewer.json --request small.json");
    sandbox
        .run("preflight clause-reviewer.json --request large.json")
        .exits(1)
        .says("input-too-large");
}

#[test]
fn preflight_holds_its_boundary_flags_to_the_offering() {
    let sandbox = Sandbox::new();
    let offering = json!({
        "id": "tidy", "name": "Tidy", "inputs": [], "authority": ["reads-files"], "workspace": [],
    });
    let draft = json!({"format": "agent-descriptor-v1", "agent_version": "1", "does": "Tidies.", "offerings": [offering]});
    sandbox.write("agent.json", draft.to_string());
    let preflight =
        |flags| sandbox.run(&format!("preflight agent.json --offering tidy --format json {flags}"));
    preflight("--authority reads-files").exits(0);
    for (flags, reason) in
        [("--authority writes-files", "authority"), ("--resource git=read", "workspace")]
    {
        assert_eq!(preflight(flags).exits(1).reports()[0]["refusal"]["reason"], reason);
    }
}

#[test]
fn meets_chooses_among_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("agents/short.json", sandbox.read("clause-reviewer.json"));
    sandbox.write("agents/below/long.json", sandbox.read("clause-reviewer-1.3.json"));
    let meets = |days: u64, flags: &str| {
        sandbox.write("wanted.json", json!({"max_retention_days": days}).to_string());
        sandbox.run(&format!("meets agents --requirements wanted.json --format json{flags}"))
    };
    assert_eq!(meets(30, "").exits(1).reports().len(), 2);
    let met = meets(30, " --only-met").exits(0).reports();
    assert_eq!((met.len(), &met[0]["path"]), (1, &json!("agents/short.json")));
    assert!(meets(1, " --only-met").exits(1).reports().is_empty());
}

#[test]
fn preflight_reads_each_value_by_its_schema() {
    let sandbox = Sandbox::new();
    let inputs = json!([
        {"name": "ticket", "kind": "application/json", "json_schema": {"type": "integer"}},
        {"name": "code", "kind": "text", "json_schema": {"type": "string"}},
        {"name": "link", "kind": "application/json", "json_schema": {"type": "object"}},
    ]);
    let offering =
        json!({"id": "close", "name": "Close", "inputs": inputs, "effects": {"destructive": true}});
    let draft = json!({"format": "agent-descriptor-v1", "agent_version": "1", "does": "Closes.", "offerings": [offering]});
    sandbox.write("agent.json", draft.to_string());
    let preflight = |flags| sandbox.run(&format!("preflight agent.json --offering close {flags}"));
    preflight("--input ticket=7 --input code=7 --input link={}").exits(0);
    preflight("--input ticket=seven").exits(1).says(r#"the input "ticket" must be an integer"#);
    sandbox.write("fits.json", r#"{"inputs": {"ticket": 7, "link": {"size": 1}}}"#);
    preflight("--request fits.json").exits(0);
    sandbox.write("quoted.json", r#"{"inputs": {"ticket": "7"}}"#);
    preflight("--request quoted.json").exits(1).says("input-schema");
    sandbox.run("show agent.json").exits(0).says("an integer").says("can delete or overwrite");
}
