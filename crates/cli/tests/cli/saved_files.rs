//! Every file that a command reads, as people really save them.

use crate::sandbox::{Run, Sandbox};

/// A file, and a command that reads it from `@`.
const READERS: [(&str, &str); 8] = [
    ("clause-reviewer.json", "sign @ --key agent.key"),
    ("card.json", "init --from-card @"),
    ("card.json", "drift signed.json @"),
    ("manifest.json", "check --as manifest @"),
    ("deployment.json", "project a2a signed.json --deployment @"),
    ("requirements.json", "meets signed.json --requirements @"),
    ("layers.json", "config signed.json --layers @"),
    ("agent.key", "sign signed.json --key @"),
];

#[test]
fn each_gives_the_clean_result_or_names_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    sandbox.ok("sign clause-reviewer.json --key agent.key -o signed.json");
    sandbox.ok("project a2a signed.json --deployment deployment.json -o card.json");
    sandbox.ok("project manifest signed.json --deployment deployment.json -o manifest.json --now 2027-01-01T00:00:00Z");
    for (file, line) in READERS {
        let text = sandbox.read(file);
        let run = |bytes: &[u8]| {
            let path = "-odd [1] é's folder/saved.json";
            sandbox.write(path, bytes);
            let (command, arguments) = line.split_once(' ').unwrap();
            let mut command = sandbox.command(&format!("{command} --now 2027-01-01T00:00:00Z"));
            Run::of(
                command
                    .args(arguments.split(' ').map(|word| word.replace('@', &format!("./{path}"))))
                    .env("LC_ALL", "C"),
                b"",
            )
        };
        let clean = run(text.as_bytes()).exits(0).stdout;
        for harmless in
            [format!("\u{FEFF}{text}"), text.replace('\n', "\r\n"), text.trim().to_owned()]
        {
            assert_eq!(run(harmless.as_bytes()).exits(0).stdout, clean, "{line}");
        }
        let utf16: Vec<_> =
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let with_comma = text
            .trim()
            .strip_suffix('}')
            .map(|open| (format!("{open},}}").into_bytes(), "trailing comma"));
        let spoiled = [
            (utf16, "UTF-16"),
            (format!("// mine\n{text}").into(), "comment"),
            (format!("```\n{text}```\n").into(), "code fence"),
            (vec![], "empty"),
        ];
        for (bytes, cause) in spoiled.into_iter().chain(with_comma) {
            assert_ne!(run(&bytes).says(cause).says("saved.json").code, 0, "{line}");
        }
    }
}

#[test]
fn a_spoiled_text_file_is_named_for_what_it_is() {
    let sandbox = Sandbox::new();
    let utf16: Vec<_> = "\u{FEFF}a".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for line in [
        "serve --tokens saved",
        "serve --allowed-subjects saved",
        "conformance run --xfail saved -- true",
        "import saved",
    ] {
        for (bytes, cause) in
            [(&utf16[..], "UTF-16"), (b"# caf\xE9\n", "Latin-1"), (b"```\na\n```\n", "code fence")]
        {
            sandbox.write("saved", bytes);
            assert_ne!(sandbox.run(line).says(cause).says("saved").code, 0, "{line}");
        }
    }
    assert!(!sandbox.path("registry.db").exists());
}

#[test]
fn no_output_replaces_a_key_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    let seed = sandbox.read("agent.key");
    let utf16 = seed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, format!("# mine\n{seed}").into_bytes(), format!("```\n{seed}```").into()] {
        sandbox.write("saved", &bytes);
        sandbox.run("schema -o saved").exits(2).says("holds a secret key");
        assert_eq!(std::fs::read(sandbox.path("saved")).unwrap(), bytes);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn huge_endless_and_deep_input_is_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.json")).unwrap().set_len(1 << 30).unwrap();
    sandbox.write("deep.json", "[".repeat(100_000));
    sandbox.write("hollow.json", format!(r#"{{"offerings":[{}{{}}]}}"#, "{},".repeat(340_000)));
    sandbox.write("padded.json", format!("{{}}{}", " ".repeat(1 << 20)));
    for (script, code, says) in [
        ("$0 check huge.json", 1, "json-limit"),
        ("yes '[1,' | $0 check -", 1, "json-limit"),
        ("$0 check deep.json", 1, "json-limit"),
        ("$0 check huge.json deep.json", 1, "json-limit"),
        ("$0 check hollow.json --format json", 1, "findings-omitted"),
        (
            "$0 build clause-reviewer.json --deployment deployment.json --out site --source padded.json",
            1,
            "json-limit",
        ),
        ("yes 1, | tr -d '\\n' | $0 check --jsonl -", 2, "line 1 has no end"),
        ("yes { | tr -d '\\n' | $0 import", 1, "not an export"),
        ("$0 conformance harness < huge.json", 2, "longer than"),
        ("$0 serve --tokens huge.json", 2, "larger than"),
    ] {
        let mut shell = std::process::Command::new("/bin/sh");
        shell
            .args(["-c", &format!("ulimit -v 262144; {script}"), crate::sandbox::BINARY])
            .current_dir(sandbox.path(""));
        let output = shell.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!((output.status.code(), text.contains(says)), (Some(code), true), "{script}");
    }
}
