//! `publish` for a project, and the recipe for CI.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use super::Store;
use crate::{
    release::{CURRENT, host, identity::project, set_version, versions},
    sandbox::{BINARY, Run, workspace},
};

#[test]
fn each_agent_is_published_with_its_own_key_and_one_failure_stops_no_other() {
    let store = Store::new();
    let (sandbox, registry) = (&store.sandbox, store.serve(""));
    let [a, _, c] = project(sandbox);
    let to = format!("--registry {} --allow-private", registry.origin);
    for name in ["a", "c"] {
        sandbox.ok(&format!("build {name}.json --keys keys"));
    }
    sandbox.run(&format!("publish --keys keys {to}")).exits(2).says("run `build` first");

    // The mistake that would replace `a`.
    sandbox.write(
        &format!("b/{CURRENT}"),
        sandbox.ok("sign b.json --key keys/a --handle a@example.org --no-project"),
    );
    for which in ["--keys keys".into(), format!("b/{CURRENT} --key keys/a")] {
        sandbox.run(&format!("publish {which} {to}")).exits(1).says("subject-mismatch");
    }
    for (name, key) in [("a", &a), ("c", &c)] {
        let stored = sandbox.ok(&format!("fetch --subject {key} {to}"));
        assert_eq!(stored, sandbox.read(&format!("{name}/{CURRENT}")));
    }
    sandbox.replace("agent-descriptor.toml", "c@example.org", "d@example.org");
    sandbox.run(&format!("publish c/{CURRENT} --keys keys {to}")).exits(1).says("handle");
}

#[test]
fn the_recipe_for_ci_keeps_every_version_and_stops_a_break() {
    let page = fs::read_to_string(workspace("docs/recipes.md")).unwrap();
    let recipe = page.split("\n## ").find(|part| part.starts_with("Sign and publish")).unwrap();
    let lines = recipe.lines().filter_map(|line| line.trim().strip_prefix("- run: "));
    let steps: Vec<_> = lines.filter(|line| line.starts_with("agent-descriptor ")).collect();
    let [build, publish] = steps[..] else { panic!("{steps:?}") };

    let store = Store::new();
    let (sandbox, registry) = (&store.sandbox, store.serve(""));
    let (key, pages) = (sandbox.ok("keygen -o secret"), host(sandbox.path("pages")));
    let project = recipe.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let project = project.replace("U…", key.trim()).replace("agent.json", "clause-reviewer.json");
    sandbox.write("agent-descriptor.toml", project);
    sandbox.replace("deployment.json", "https://clauses.example", &pages.origin);
    let step = |line: &str| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("{line} --allow-private")]).current_dir(sandbox.path(""));
        shell.env_clear().env("PATH", Path::new(BINARY).parent().unwrap());
        shell
            .env("AGENT_DESCRIPTOR_SEED", sandbox.read("secret"))
            .env("REGISTRY", &registry.origin);
        let pipe = Stdio::piped;
        Run::of(shell.stdin(pipe()).stdout(pipe()).stderr(pipe()), b"")
    };
    // Each run starts with no `site`, as a fresh checkout does.
    let release = |build: &str| {
        step(build).exits(0);
        step(publish).exits(0);
        let _ = fs::remove_dir_all(sandbox.path("pages"));
        fs::rename(sandbox.path("site"), sandbox.path("pages")).unwrap();
    };

    release(build);
    set_version(sandbox, "1.3.0");
    release(build);
    set_version(sandbox, "1.4.0");
    sandbox.replace("clause-reviewer.json", "5000000", "4000000");
    step(build).exits(1);
    set_version(sandbox, "2.0.0");
    release(build);
    assert_eq!(versions(sandbox, "pages"), ["1.2.0", "1.3.0", "2.0.0"]);
    sandbox.ok(&format!("fetch {} --registry {} --allow-private", pages.origin, registry.origin));
}
