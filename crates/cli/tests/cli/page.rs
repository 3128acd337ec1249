//! The page that a buyer reads.

use crate::sandbox::{DRAFT, Sandbox};

const EXAMPLE: &str = include_str!("../../../../docs/examples/clause-reviewer.json");
const DEPLOYMENT: &str = include_str!("../../../../docs/examples/deployment.json");

#[test]
fn a_draft_is_previewed_with_nothing_else_at_hand() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", DRAFT);
    sandbox.run("project agentdoc a.json --html").exits(0).says("nobody: this is a draft");
    sandbox.run("project agentdoc a.json").exits(1).says("descriptor-is-draft");
}

#[test]
fn a_built_page_opens_with_what_matters_and_shows_what_the_build_publishes() {
    let mut deployment: serde_json::Value = serde_json::from_str(DEPLOYMENT).unwrap();
    deployment["manifest"]["retires_on"] = "2099-01-31".into();
    let sandbox = Sandbox::new();
    sandbox.write("a.json", EXAMPLE);
    sandbox.write("d.json", deployment.to_string());
    sandbox.ok("keygen -o a.key");
    sandbox
        .ok("build a.json --deployment d.json --key a.key --handle a@clauses.example --out site");
    let page = sandbox.read("site/agentdoc.html");
    let (top, rest) = page.split_once("</header>").unwrap();
    for words in
        ["a@clauses.example", "the signature holds", "Needs your sign-in", "retired on 2099-01-31"]
    {
        assert!(top.contains(words), "{words}");
    }
    for fact in ["/access/admission", "/mcp/endpoint", "/operator/contact"] {
        assert!(rest.contains(deployment.pointer(fact).unwrap().as_str().unwrap()), "{fact}");
    }
    assert!(
        rest.contains("at most 5 MB")
            && rest.contains("as any one of")
            && !rest.contains("on_change")
    );
}
