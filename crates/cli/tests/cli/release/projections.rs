use agent_descriptor_checker::{
    json::parse,
    signing::{SecretKey, jose::Jws},
};

use super::{BUILD, DRAFT, MANIFEST, edit, files, json, released};
use crate::sandbox::Sandbox;

const CARD: &str = "site/.well-known/agent-card.json";

/// Whether the card's signature is the one that names `jku`.
fn names(sandbox: &Sandbox, jku: Option<&str>) -> bool {
    let key = sandbox.read("agent.key").trim().to_owned();
    let key = SecretKey::from_seed(&key).unwrap();
    let expected = Jws::sign_with_jku(b"", &key, jku).to_object();
    let card = sandbox.read(CARD);
    let card = parse(card.as_bytes()).unwrap();
    card.items("signatures")[0].text("protected") == expected.get("protected").unwrap().as_str()
}

#[test]
fn the_card_names_the_published_key_set() {
    let sandbox = released();
    let jwks = "site/.well-known/jwks.json";
    assert_eq!(sandbox.ok("pubkey --key agent.key --jwks"), sandbox.read(jwks));
    assert_eq!(json(&sandbox, jwks)["keys"][0]["kid"], sandbox.ok("pubkey --key agent.key").trim());
    assert!(names(&sandbox, Some("https://clauses.example/.well-known/jwks.json")));
    assert!(!names(&sandbox, None));
    sandbox.run(&format!("check --as card {CARD} --jwk {jwks}")).exits(0).says("verified");

    sandbox.replace("deployment.json", "/.well-known/", "/");
    sandbox.run(&format!("{BUILD} --out site")).exits(0).says("has no `jku`");
    assert!(names(&sandbox, None));
}

#[test]
fn someone_elses_key_set_is_left_alone() {
    let sandbox = released();
    let theirs = r#"{"keys": [{"kty": "RSA", "kid": "login"}]}"#;
    sandbox.write("site/.well-known/jwks.json", theirs);
    sandbox.ok(&format!("{BUILD} --out site"));
    assert_eq!(sandbox.read("site/.well-known/jwks.json"), theirs);
    let ours = ".well-known/agent-descriptor-jwks.json";
    assert!(names(&sandbox, Some(&format!("https://clauses.example/{ours}"))));
    sandbox.ok(&format!("check --as card {CARD} --jwk site/{ours}"));
}

#[test]
fn a_projection_that_lacks_facts_is_skipped_with_all_of_them_named() {
    let sandbox = released();
    edit(&sandbox, "deployment.json", |facts| {
        for (section, member) in
            [("operator", "name"), ("mcp", "version"), ("manifest", "namespace")]
        {
            facts[section].as_object_mut().unwrap().remove(member);
        }
    });
    sandbox.run(&format!("{BUILD} --out fresh --deny-warnings")).exits(1);
    let run = sandbox.run(&format!("{BUILD} --out fresh")).exits(0);
    let line = run.stderr.lines().find(|line| line.starts_with("Skipped")).unwrap();
    for named in [MANIFEST, "`operator.name`", "`mcp.version`", "`manifest.namespace`"] {
        assert!(line.contains(named), "{line}");
    }
    assert!(!files(&sandbox, "fresh").contains_key(MANIFEST));
    // One that is published is not taken down for it.
    sandbox.run(&format!("{BUILD} --out other --previous site")).exits(1).says("mcp.version");
}

#[test]
fn whatever_is_built_can_be_read_under_the_same_limit() {
    let sandbox = released();
    let built = files(&sandbox, "site");
    let documents = built.iter().filter(|(name, _)| *name != "agentdoc.html");
    let largest = documents.map(|(_, bytes)| bytes.len()).max().unwrap();
    assert!(largest > sandbox.read(DRAFT).len());
    let build = |limit| format!("{BUILD} --out fresh --handle reviewer --max-bytes {limit}");
    sandbox.run(&build(largest - 1)).exits(1).says("json-limit").says("--max-bytes");
    assert!(!sandbox.path("fresh").exists());
    sandbox.ok(&build(largest));
    sandbox.ok(&format!(
        "drift fresh/{} fresh/.well-known/agentdoc.json --max-bytes {largest}",
        super::CURRENT
    ));
}
