use crate::sandbox::{DRAFT, Run, Sandbox};

#[test]
fn a_new_user_gets_from_nothing_to_a_verified_descriptor() {
    let sandbox = Sandbox::new();
    sandbox.ok("init -o agent.json");
    sandbox.run("check agent.json").exits(0).says("placeholder-text").says("3 warnings");
    sandbox.run("verify agent.json").exits(1).says("draft");
    let key = sandbox.ok("keygen -o agent.key");
    sandbox.ok("sign agent.json --key agent.key --handle a@mail.example -o agent.json");
    let digest = sandbox.ok("digest agent.json");
    let pinned = format!("verify agent.json --subject {} --digest {}", key.trim(), digest.trim());
    sandbox.run(&pinned).exits(0).says("verified");

    sandbox.write("agent.json", sandbox.ok("canonical agent.json"));
    sandbox.ok("verify agent.json");
    sandbox.run(&pinned).exits(1).says("digest-mismatch");
    sandbox.write("agent.json", sandbox.read("agent.json").replace("0.1.0", "0.2.0"));
    assert_eq!(
        sandbox.run("verify agent.json --format json").exits(1).reports()[0]["signature"],
        "failed"
    );
}

#[test]
fn a_refusal_leaves_every_file_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    sandbox.write("good.json", DRAFT);
    sandbox.write("bad.json", "{}");
    let seed = sandbox.read("agent.key");
    sandbox.run("keygen -o agent.key").exits(2).says("already exists");
    sandbox.run("init -o good.json").exits(2).says("already exists");
    sandbox.run("sign bad.json --key agent.key -o good.json").exits(1).says("required-member");
    sandbox.run("sign good.json --key agent.key -o agent.key").exits(2).says("secret key");
    assert_eq!((sandbox.read("agent.key"), &*sandbox.read("good.json")), (seed, DRAFT));
}

#[cfg(unix)]
#[test]
fn a_key_is_private_and_a_replaced_file_keeps_its_mode() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let sandbox = Sandbox::new();
    let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
    sandbox.ok("keygen -o agent.key");
    sandbox.write("a.json", DRAFT);
    fs::set_permissions(sandbox.path("a.json"), fs::Permissions::from_mode(0o640)).unwrap();
    sandbox.ok("sign a.json --key agent.key -o a.json");
    assert_eq!((mode("agent.key"), mode("a.json")), (0o600, 0o640));
}

#[test]
fn a_seed_comes_from_a_file_or_the_environment_and_is_never_shown() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    sandbox.write("a.json", DRAFT);
    let seed = sandbox.read("agent.key").trim().to_owned();
    let from_environment =
        Run::of(sandbox.command("sign a.json").env("AGENT_DESCRIPTOR_SEED", &seed), b"").exits(0);
    sandbox.write("windows.key", format!("\u{FEFF}{seed}\r\n\r\n"));
    assert_eq!(sandbox.ok("sign a.json --key windows.key"), from_environment.stdout);

    sandbox.write("wide.key", seed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.write("short.key", &seed[..57]);
    for (line, code, cause) in [
        ("sign a.json".to_owned(), 2, "no key"),
        ("sign a.json --key wide.key".into(), 2, "UTF-16"),
        ("sign a.json --key short.key".into(), 2, "57 characters"),
        (format!("sign a.json --key {seed}"), 2, "never the seed"),
        (format!("sign a.json {seed}"), 2, "unexpected argument"),
        (format!("verify a.json --subject {seed}"), 2, "secret seed"),
        (format!("sign a.json --key agent.key --handle {seed}"), 1, "credential"),
        ("check agent.key".into(), 1, "json-syntax"),
    ] {
        sandbox.run(&line).exits(code).says(cause).never_says(&seed[2..20]);
    }
}

#[test]
fn canonical_takes_any_value_and_digest_any_bytes() {
    let sandbox = Sandbox::new();
    assert_eq!(
        Run::of(&mut sandbox.command("canonical -"), b"[9007199254740993, 1.0]").stdout,
        "[9007199254740992,1]"
    );
    Run::of(&mut sandbox.command("canonical -"), b"[1,]").exits(1).says("trailing comma");
    Run::of(&mut sandbox.command("digest -"), b"abc").exits(0).says("sha256:ba7816bf8f01cfea");
    Run::of(&mut sandbox.command("digest - --max-bytes 2"), b"abc").exits(1).never_says("sha256:");
}
