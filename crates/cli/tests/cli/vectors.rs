//! Puts each conformance vector to the command that a user would type for it.

use std::fs::File;

use agent_descriptor_conformance::{Case, Operation, Outcome, cases};
use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

/// The command for an operation, with the documents that it takes by position. The others have no command of
/// their own, and are tested through `conformance harness`.
fn command_for(operation: Operation) -> Option<&'static str> {
    Some(match operation {
        Operation::Check | Operation::CheckProjection => "check document --format json",
        Operation::Verify => "verify document --format json",
        Operation::Digest => "digest document",
        Operation::Canonical => "canonical document",
        Operation::Bind => "sign document",
        Operation::ProjectA2a => "project a2a descriptor",
        Operation::ProjectRegistration => "project registration descriptor",
        Operation::ProjectManifest => "project manifest descriptor",
        Operation::ProjectAgentdoc => "project agentdoc descriptor",
        Operation::ProjectSow => "project sow descriptor",
        Operation::Drift => "drift descriptor projection --format json",
        Operation::Diff => "diff old new --format json",
        Operation::Preflight => "preflight descriptor --format json",
        Operation::Meets => "meets descriptor --format json",
        Operation::Config => "config descriptor --format json",
        Operation::Quote => "quote descriptor --format json",
        _ => return None,
    })
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn input_flags(sandbox: &Sandbox, name: &str, given: &Value) -> Vec<String> {
    if let Some(via) = given.get("via").or(given.get("grant")) {
        return vec![format!("--grant={name}={}", text(via))];
    }
    let Some(size) = given["size"].as_u64() else {
        let escape = if text(given).starts_with('@') { "@" } else { "" };
        return vec![format!("--input={name}={escape}{}", text(given))];
    };
    File::create(sandbox.path(&format!("{name}-file"))).unwrap().set_len(size).unwrap();
    let media_type =
        given.get("media_type").map(|stated| format!("--media-type={name}={}", text(stated)));
    [format!("--input={name}=@{name}-file")].into_iter().chain(media_type).collect()
}

fn is_typed(sandbox: &Sandbox, inputs: &Value) -> bool {
    sandbox.read("descriptor").contains("json_schema")
        || inputs.as_object().is_some_and(|inputs| inputs.values().any(Value::is_number))
}

fn flags(sandbox: &Sandbox, operation: Operation, name: &str, value: &Value) -> Vec<String> {
    match (name, value) {
        ("seed", seed) => {
            sandbox.write("seed", text(seed));
            vec!["--key=seed".into()]
        }
        ("subject", key) if operation == Operation::Diff => {
            let project = format!("[[agent]]\ndescriptor = 'new'\nsubject = {key}");
            sandbox.write("agent-descriptor.toml", project);
            Vec::new()
        }
        ("list_unknown_members", Value::Bool(true)) => vec!["--warn=member-unknown".into()],
        ("format", format) => vec![format!("--{}", text(format))],
        ("version", version) => vec![format!("--a2a-version={}", text(version))],
        // A flag's value has no JSON type, so typed values go in a request file.
        ("inputs", inputs) if is_typed(sandbox, inputs) => {
            sandbox.write("request", json!({"inputs": inputs}).to_string());
            vec!["--request=request".into()]
        }
        ("inputs", Value::Object(inputs)) => {
            inputs.iter().flat_map(|(name, given)| input_flags(sandbox, name, given)).collect()
        }
        (_, Value::Object(pairs)) => {
            pairs.iter().map(|(key, value)| format!("--{name}={key}={}", text(value))).collect()
        }
        (_, Value::Array(entries)) => {
            let flag = name.trim_end_matches('s');
            entries.iter().map(|entry| format!("--{flag}={}", text(entry))).collect()
        }
        (_, Value::Bool(false)) => Vec::new(),
        (_, Value::Bool(true)) => vec![format!("--{}", name.replace('_', "-"))],
        _ => vec![format!("--{}={}", name.replace('_', "-"), text(value))],
    }
}

fn ask(case: &Case, line: &str) -> Run {
    let (sandbox, request) =
        (Sandbox::new(), serde_json::from_str::<Value>(&case.request(0)).unwrap());
    let mut command = sandbox.command(line);
    for (role, base64) in request["documents"].as_object().unwrap() {
        sandbox.write(role, BASE64.decode(text(base64).as_bytes()).unwrap());
        if !line.split(' ').any(|word| word == role) {
            command.arg(format!("--{role}={role}"));
        }
    }
    for (name, value) in request["arguments"].as_object().unwrap() {
        command.args(flags(&sandbox, case.operation(), name, value));
    }
    Run::of(&mut command, b"")
}

fn result(case: &Case, line: &str, run: &Run) -> Value {
    let ok = run.code == 0;
    match case.operation() {
        _ if run.code == 2 => json!({"ok": false}),
        _ if line.ends_with("--format json") => run.reports().remove(0),
        Operation::Digest => json!({"digest": run.stdout.trim()}),
        Operation::Canonical => json!({"ok": ok, "canonical": ok.then_some(&run.stdout)}),
        _ => json!({"ok": ok, "document": serde_json::from_str::<Value>(&run.stdout).ok()}),
    }
}

#[test]
fn each_command_passes_the_vectors_of_its_operation() {
    let (mut asked, mut failures) = (0, Vec::new());
    for case in cases() {
        let Some(line) = command_for(case.operation()) else { continue };
        let run = ask(&case, line);
        let result = result(&case, line, &run);
        let agrees_with_its_status = result["ok"].as_bool().is_none_or(|ok| ok == (run.code == 0));
        match case.judge(&json!({"result": result}).to_string()) {
            Outcome::Passed if agrees_with_its_status => asked += 1,
            outcome => failures.push(format!(
                "{}: {outcome:?}, status {} {}",
                case.id(),
                run.code,
                run.stderr
            )),
        }
    }
    assert!(failures.is_empty() && asked > 500, "{asked} passed\n{}", failures.join("\n"));
}
