use super::{BUILD, CURRENT, DRAFT, json};
use crate::sandbox::Sandbox;

const PROJECT: &str = "agent-descriptor.toml";

/// A project of the agents `a`, `b` and `c`, each pinned to `keys/NAME`, and those keys' public halves.
pub(crate) fn project(sandbox: &Sandbox) -> [String; 3] {
    sandbox.write("keys/README", "One seed a file.");
    let mut text = String::new();
    let keys = ["a", "b", "c"].map(|name| {
        let key = sandbox.ok(&format!("keygen -o keys/{name}")).trim().to_owned();
        sandbox.write(&format!("{name}.json"), sandbox.read(DRAFT));
        text += &[
            "[[agent]]\ndeployment = 'deployment.json'\n".into(),
            format!("descriptor = '{name}.json'\nout = '{name}'\nhandle = '{name}@example.org'\n"),
            format!("subject = '{key}'\n"),
        ]
        .concat();
        key
    });
    sandbox.write(PROJECT, text);
    keys
}

fn subject(sandbox: &Sandbox, site: &str) -> Option<String> {
    let path = format!("{site}/{CURRENT}");
    sandbox
        .path(&path)
        .exists()
        .then(|| json(sandbox, &path)["subject"]["id"].as_str().unwrap().into())
}

#[test]
fn the_subject_flag_refuses_any_other_key() {
    let sandbox = Sandbox::new();
    let [own, other] = ["agent", "other"].map(|name| sandbox.ok(&format!("keygen -o {name}.key")));
    for command in [
        format!("sign {DRAFT} --key agent.key -o signed.json"),
        format!("{BUILD} --out site"),
        "build signed.json --deployment deployment.json --out keyless".into(),
    ] {
        sandbox
            .run(&format!("{command} --subject {}", other.trim()))
            .exits(1)
            .says("subject-mismatch");
        sandbox.ok(&format!("{command} --subject {}", own.trim()));
    }
}

#[test]
fn each_agent_is_built_with_its_own_key_and_one_failure_stops_no_other() {
    let sandbox = Sandbox::new();
    let [a, b, c] = project(&sandbox);
    let subjects = || ["a", "b", "c"].map(|site| subject(&sandbox, site));
    sandbox.run("build --key keys/b").exits(1).says("2 of 3 agents failed: a.json, c.json");
    assert_eq!(subjects(), [None, Some(b.clone()), None]);

    let seed = sandbox.read("keys/a");
    sandbox.write("keys/a", "spoilt");
    sandbox.run("build --keys keys").exits(2).says("keys/a does not hold a seed");
    assert_eq!(subjects(), [None, Some(b.clone()), Some(c.clone())]);

    sandbox.write("keys/a", seed);
    assert_eq!(sandbox.ok("build --keys keys").lines().count(), 3);
    assert_eq!(subjects(), [a, b, c].map(Some));
    assert_eq!(json(&sandbox, &format!("c/{CURRENT}"))["subject"]["handle"], "c@example.org");
    sandbox.run("build --keys keys --out one").exits(2).says("`--out` is for one agent");
}

#[test]
fn a_named_file_keeps_the_pins_of_its_agent() {
    let sandbox = Sandbox::new();
    project(&sandbox);
    for command in ["sign ./b.json", "build keys/../b.json", "build b.json --out elsewhere"] {
        sandbox.run(&format!("{command} --key keys/a")).exits(1).says("subject-mismatch");
        sandbox.ok(&format!("{command} --key keys/b"));
    }
    assert!(sandbox.ok("sign b.json --key keys/b").contains("b@example.org"));
    sandbox.ok("sign b.json --key keys/a --no-project");
}

#[test]
fn one_key_never_serves_two_agents() {
    let sandbox = Sandbox::new();
    let [_, b, c] = project(&sandbox);
    for key in [&b, &c] {
        sandbox.replace(PROJECT, &format!("subject = '{key}'\n"), "");
    }
    sandbox.run("build --key keys/b").exits(2).says("give the agent a `subject`");
    sandbox.run("build b.json --key keys/a").exits(1).says("agent in a.json");
    sandbox.run("build b.json --key keys/b").exits(0).says(&format!("subject = \"{b}\""));
    sandbox.run("sign c.json --key keys/b").exits(1).says("agent in b.json");
    assert_eq!(subject(&sandbox, "c"), None);
}

#[test]
fn a_project_of_one_new_agent_needs_only_a_key() {
    let sandbox = Sandbox::new();
    let key = sandbox.ok("keygen -o agent.key");
    sandbox.run("build --key agent.key").exits(2).says(PROJECT);
    let agent = format!("[[agent]]\ndescriptor = '{DRAFT}'\ndeployment = 'deployment.json'\n");
    sandbox.write(PROJECT, &agent);
    sandbox.run("build --key agent.key").exits(2).says("needs `--out`");
    sandbox.write(PROJECT, agent + "out = 'site'\nacts_for = 'anyone'\n");
    sandbox.ok("build --key agent.key");
    assert_eq!(subject(&sandbox, "site").unwrap(), key.trim());
    assert_eq!(json(&sandbox, &format!("site/{CURRENT}"))["acts_for"], "anyone");
}
