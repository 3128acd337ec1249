//! `lsp`, as an editor drives it.

use std::fmt::Write;

use agent_descriptor_conformance::{Operation, cases};
use data_encoding::BASE64;
use serde_json::{Value, json};
use testkit::editor::{Editor, change, frame, framed};

use crate::sandbox::Sandbox;

const FAULTY: &str = "\u{FEFF}{\"name\": \"é🍮\", \"agentVersion\": \"1\", \"format\": \"agent-descriptor-v1\",\r\n\
    \"does\": \"Sorts 🍮.\", \"interaction\": \"Service\", \"default_input_modes\": [\"aplication/pdf\"]}\r\n";

fn start(sandbox: &Sandbox, line: &str) -> Editor {
    Editor::start(&mut sandbox.command(line), &json!({}))
}

fn uri(sandbox: &Sandbox, name: &str) -> String {
    agent_descriptor_client::Url::from_file_path(sandbox.path(name)).unwrap().into()
}

fn rules(diagnostics: Option<Vec<Value>>) -> Vec<String> {
    diagnostics
        .unwrap()
        .iter()
        .map(|it| it["code"].as_str().unwrap_or("(none)").to_owned())
        .collect()
}

fn at(uri: &str, line: usize, character: usize) -> Value {
    json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}})
}

/// Applies edits whose positions count UTF-16.
fn edited(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let [line, character] = ["line", "character"]
            .map(|it| usize::try_from(position[it].as_u64().unwrap()).unwrap());
        text.split_inclusive('\n').take(line).flat_map(str::encode_utf16).count() + character
    };
    let mut units: Vec<_> = text.encode_utf16().collect();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn for_every_vector_the_findings_are_those_of_check() {
    let (sandbox, mut texts, mut project) = (Sandbox::new(), Vec::new(), String::new());
    for case in cases()
        .into_iter()
        .filter(|case| matches!(case.operation(), Operation::Check | Operation::CheckProjection))
    {
        let request: Value = serde_json::from_str(&case.request(0)).unwrap();
        let bytes =
            BASE64.decode(request["documents"]["document"].as_str().unwrap().as_bytes()).unwrap();
        // An editor has only text to send.
        let Ok(text) = String::from_utf8(bytes) else { continue };
        let name = format!("{}.json", texts.len());
        if case.operation() == Operation::Check {
            writeln!(project, "[[agent]]\ndescriptor = '{name}'").unwrap();
        }
        sandbox.write(&name, &text);
        texts.push((name, text, case.id()));
    }
    sandbox.write("agent-descriptor.toml", project);
    let names: Vec<_> = texts.iter().map(|(name, ..)| &**name).collect();
    for edition in ["0.26", "0.42"] {
        let flags = format!("--edition {edition} --now 2027-01-01T00:00:00Z");
        let reports =
            sandbox.run(&format!("check {} --format json {flags}", names.join(" "))).reports();
        let capabilities = json!({"general": {"positionEncodings": ["utf-32"]}});
        let mut editor =
            Editor::start(&mut sandbox.command(&format!("lsp {flags}")), &capabilities);
        assert!(reports.len() == texts.len() && texts.len() > 400);
        for ((name, text, id), report) in texts.iter().zip(reports) {
            let uri = uri(&sandbox, name);
            // It has been a Descriptor, so it is served even if nothing now shows what it is.
            editor.open(&uri, r#"{"format": "agent-descriptor-v1"}"#);
            editor.send(change(&uri, 1, text));
            let (shown, expected) =
                (editor.findings(&uri).unwrap(), report["findings"].as_array().unwrap());
            assert_eq!(shown.len(), expected.len(), "{id}");
            for (shown, expected) in shown.iter().zip(expected) {
                let [line, column] =
                    ["line", "column"].map(|it| expected[it].as_u64().unwrap() - 1);
                let start = &shown["range"]["start"];
                let mark =
                    u64::from(line == 0 && text.starts_with('\u{FEFF}') && start["character"] != 0);
                let severity =
                    ["error", "warning", "note"].iter().position(|it| expected["severity"] == *it);
                let (message, help) = shown["message"].as_str().unwrap().rsplit_once('\n').unwrap();
                assert_eq!(
                    json!([
                        shown["code"],
                        shown["severity"],
                        message,
                        start["line"],
                        start["character"]
                    ]),
                    json!([
                        expected["rule"],
                        severity.unwrap() + 1,
                        expected["message"],
                        line,
                        column + mark
                    ]),
                    "{id}"
                );
                assert!(
                    !help.contains("`agent-descriptor ") && !help.contains("`--"),
                    "{id}: {help}"
                );
            }
            editor.send(framed("textDocument/didClose", &json!({"textDocument": {"uri": uri}})));
        }
    }
}

#[test]
fn positions_count_as_the_editor_does() {
    let sandbox = Sandbox::new();
    for (encoding, expected) in [("utf-8", [22, 38]), ("utf-16", [17, 36]), ("utf-32", [16, 35])] {
        let capabilities = json!({"general": {"positionEncodings": ["ebcdic", encoding]}});
        let mut editor = Editor::start(&mut sandbox.command("lsp"), &capabilities);
        let shown = editor.open("untitled:1", FAULTY).unwrap();
        let start = |rule| &shown.iter().find(|it| it["code"] == rule).unwrap()["range"]["start"];
        assert_eq!(*start("member-misspelt"), json!({"line": 0, "character": expected[0]}));
        assert_eq!(*start("member-unreadable"), json!({"line": 1, "character": expected[1]}));

        let position = |more: usize| json!({"line": 1, "character": expected[1] + more});
        let edit = json!({"range": {"start": position(1), "end": position(2)}, "text": "s"});
        let params =
            json!({"textDocument": {"uri": "untitled:1", "version": 1}, "contentChanges": [edit]});
        editor.send(framed("textDocument/didChange", &params));
        assert_eq!(editor.findings("untitled:1").unwrap().len(), shown.len() - 1);
    }
}

#[test]
fn each_fix_is_an_action_and_fix_all_equals_check_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("agent.json", FAULTY);
    let (mut editor, uri) = (start(&sandbox, "lsp --stdio"), uri(&sandbox, "agent.json"));
    editor.open(&uri, FAULTY);
    let range = json!({"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 999}});
    let mut actions = |only: Value| {
        let params =
            json!({"textDocument": {"uri": uri}, "range": range, "context": {"only": only}});
        editor.ask("textDocument/codeAction", &params)["result"].as_array().unwrap().clone()
    };
    let all = actions(Value::Null);
    let titles: Vec<_> =
        all.iter().map(|it| it["title"].as_str().unwrap().split(':').next().unwrap()).collect();
    assert_eq!(titles, ["Fix", "Unsafe fix", "Fix all"]);
    assert_eq!(
        edited(FAULTY, &all[0]["edit"]["changes"][&uri]),
        FAULTY.replace("Service", "service")
    );
    assert_eq!(actions(json!(["source.fixAll"])), all[2..]);
    sandbox.ok("check agent.json --fix");
    assert_eq!(edited(FAULTY, &all[2]["edit"]["changes"][&uri]), sandbox.read("agent.json"));
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn hover_completion_and_the_outline_answer_about_the_latest_text() {
    let mut editor = start(&Sandbox::new(), "lsp");
    editor.open("untitled:1", FAULTY);
    let hover =
        editor.ask("textDocument/hover", &at("untitled:1", 1, 38))["result"]["contents"]["value"]
            .to_string();
    assert!(
        hover.contains("attends the agent") && hover.contains("`member-unreadable`"),
        "{hover}"
    );

    let text = "{\"name\": \"🍮\", \"offerings\": [{\"id\": \"sort\", \"inputs\": [{\"kind\": \"te";
    editor.send(change("untitled:1", 1, text));
    let offered = editor.ask("textDocument/completion", &at("untitled:1", 0, 999));
    let item = offered["result"]["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["label"] == "text")
        .unwrap();
    assert_eq!(edited(text, &json!([item["textEdit"]])), format!("{text}xt\""));
    let outline = editor.ask("textDocument/documentSymbol", &at("untitled:1", 0, 0));
    assert_eq!(outline["result"][0]["name"], "sort");
}

#[test]
fn it_follows_the_project_file_and_outlives_a_broken_one() {
    let sandbox = Sandbox::new();
    let text = r#"{"format": "agent-descriptor-v1", "agent_version": "1", "does": "Sorts.", "interaction": "x", "offerings": []}"#;
    sandbox.write("a b/mail.json", text);
    let (mut editor, uri) = (start(&sandbox, "lsp"), uri(&sandbox, "a b/mail.json"));
    assert_eq!(rules(editor.open(&uri, text)), ["member-unreadable"]);
    for (project, expected) in [
        ("edition = '0.42'", &["draft-lacks-acts-for", "member-unreadable"][..]),
        (
            "edition = '0.42'\n[[agent]]\ndescriptor = 'a b/mail.json'\nacts_for = 'anyone'",
            &["member-unreadable"],
        ),
        ("[rules]\nmember-unreadable = 'allow'", &[]),
        ("edition = ", &["(none)", "member-unreadable"]),
        ("[[waiver]]\nrule = 'member-unreadable'\nreason = 'Later.'\nfile = 'a b/mail.json'", &[]),
    ] {
        sandbox.write("new", project);
        std::fs::rename(sandbox.path("new"), sandbox.path("agent-descriptor.toml")).unwrap();
        // Nothing is sent to the server, which must notice by itself.
        assert_eq!(
            rules(editor.receive()["params"]["diagnostics"].as_array().cloned()),
            expected,
            "{project}"
        );
    }
}

#[test]
fn a_break_with_the_built_site_is_shown_on_its_line_and_no_source_is_run() {
    let sandbox = Sandbox::new();
    let draft = |limit, promise| {
        format!(
            r#"{{"format": "agent-descriptor-v1", "agent_version": "1", "does": "Sorts.", "name": "Mail",
            "offerings": [{{"id": "a", "name": "A", "does": "Sorts.", "inputs": [{{"name": "n", "kind": "text", "required": true,
            "max_bytes": {limit}}}]}}],
            "data_use": {{"retention": {{"max_days": {promise}}}}}}}"#
        )
    };
    sandbox.write("agent.json", draft(90, 7));
    sandbox.write(
        "agent-descriptor.toml",
        "[[agent]]\ndescriptor = 'agent.json'\ndeployment = 'deploy.json'\nout = 'site'\nsource = ['/bin/touch', 'ran']",
    );
    sandbox.write("deploy.json", r#"{"mcp": {"endpoint": "https://mail.example/mcp"}}"#);
    sandbox.ok("keygen -o agent.key");
    sandbox.ok("build --key agent.key");
    let (mut editor, uri) = (start(&sandbox, "lsp"), uri(&sandbox, "agent.json"));
    let before = editor.open(&uri, &draft(90, 7)).unwrap().len();
    editor.send(change(&uri, 1, &draft(10, 30)));
    let shown = editor.findings(&uri).unwrap();
    let places: Vec<_> = shown[before..]
        .iter()
        .map(|it| json!([it["code"], it["range"]["start"]["line"]]))
        .collect();
    assert_eq!(places, [json!(["breaking-change", 2]), json!(["declaration-weakened", 3])]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn other_json_gets_no_word() {
    let sandbox = Sandbox::new();
    let (mut editor, uri) = (start(&sandbox, "lsp"), uri(&sandbox, "package.json"));
    for text in [
        r#"{"name": "x", "version": "1.0.0", "format": "esm"}"#,
        r#"{"name": "x", ""#,
        "\0\u{1}",
        "",
    ] {
        assert_eq!(editor.open(&uri, text), None);
        assert_eq!(editor.ask("textDocument/completion", &at(&uri, 0, 1))["result"], Value::Null);
    }
}

#[test]
fn no_message_stops_it() {
    let mut editor = start(&Sandbox::new(), "lsp");
    editor.open("untitled:1", FAULTY);
    for bad in [
        frame("{not JSON").into_bytes(),
        frame("[]").into(),
        frame(&"[".repeat(100_000)).into(),
        b"Content-Length: many\r\n\r\n{}".into(),
        b"Content-Length: 99999999999999\r\n\r\n{}".into(),
        b"\xff\xfe no header\n\n".into(),
        framed("textDocument/didChange", &json!({"textDocument": 7})).into(),
        change("untitled:never-opened", 1, "{}").into(),
    ] {
        editor.send(bad);
        assert_eq!(editor.ask("textDocument/hover", &json!({}))["error"]["code"], -32602);
    }
    let halved = change(
        "untitled:1",
        1,
        r#"{"format": "agent-descriptor-v1", "agent_version": "1", "does": "HALF\\ud83c."}"#,
    );
    editor.send(frame(
        &halved.split_once("\r\n\r\n").unwrap().1.replace("HALF", r"\ud83c\ud83c\udf6e"),
    ));
    assert_eq!(editor.findings("untitled:1"), Some(Vec::new()));
    assert_eq!(editor.ask("no/such", &json!({}))["error"]["code"], -32601);
    for (text, rule) in
        [(" ".repeat(2 << 20) + "{}", "json-limit"), ("{\"a\": \0\u{FFFD}".into(), "json-")]
    {
        editor.send(change("untitled:1", 1, &text));
        assert!(rules(editor.findings("untitled:1"))[0].starts_with(rule));
        assert!(
            editor.ask("textDocument/completion", &at("untitled:1", 9, 9))["result"].is_object()
        );
    }
    assert_eq!(editor.quit(), Some(0));
}
