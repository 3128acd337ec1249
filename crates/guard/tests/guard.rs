//! Requests as the protocols frame them, against one small agent.
#![cfg(test)]

use std::io::Write;

use agent_descriptor_caller::{Payload, preflight};
use agent_descriptor_checker::{Conforming, Options, model::Timestamp};
use agent_descriptor_guard::{Excess, Guard, Request, Settings, Verdict};
use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;
use serde_json::{Value, json};
use testkit::documents::{key, listed, listing, revocation};

const DESCRIPTOR: &str = "/.well-known/agent-descriptor.json";

fn descriptor() -> Vec<u8> {
    let close = json!([
        {"name": "ticket", "kind": "text", "required": true, "json_schema": {"type": "integer", "minimum": 1}},
        {"name": "reason", "kind": "text", "required": false, "json_schema": {"enum": ["fixed", "stale"]}},
        {"name": "note", "kind": "text", "required": false, "max_bytes": 8},
        {"name": "link", "kind": "url", "required": false},
    ]);
    let review = json!([
        {"name": "contract", "kind": "application/pdf", "required": false, "one_of": "source", "max_bytes": 6},
        {"name": "words", "kind": "text", "required": false, "one_of": "source", "max_bytes": 20},
        {"name": "party", "kind": "identifier", "required": true},
    ]);
    let offering = |id, inputs| json!({"id": id, "name": id, "inputs": inputs});
    listed(
        &key(1),
        None,
        &json!({"offerings": [offering("close", close), offering("review", review)]}),
    )
}

fn files(mut members: Value) -> Vec<(String, Vec<u8>)> {
    members["endpoints"] = json!([
        {"protocol": "mcp", "url": "https://a.example/mcp"},
        {"protocol": "a2a", "url": "https://a.example/a2a", "binding": "JSONRPC"},
        {"protocol": "a2a", "url": "https://a.example/rest/", "binding": "HTTP+JSON"},
    ]);
    let listing = listing(&key(1), 1, &descriptor(), &members);
    vec![(DESCRIPTOR.into(), descriptor()), ("/.well-known/agent-listing.json".into(), listing)]
}

fn open(files: &[(String, Vec<u8>)]) -> Guard {
    Guard::new(files, &Settings::default(), Timestamp::now()).unwrap()
}

thread_local!(static GUARD: Guard = open(&files(json!({}))));

/// The status and the body of the refusal, if there is one.
fn judged(request: Request<'_>) -> Option<(u16, Value)> {
    match GUARD.with(|guard| guard.judge(&request, None, Timestamp::now())) {
        Verdict::Pass(_) => None,
        Verdict::Refuse(refusal) => {
            Some((refusal.status, serde_json::from_str(&refusal.body).unwrap()))
        }
    }
}

fn post(path: &str, body: &impl ToString) -> Option<(u16, Value)> {
    judged(Request { path, body: body.to_string().as_bytes(), ..Request::default() })
}

fn call(method: &str, params: &Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})
}

fn tool(name: &str, arguments: &Value) -> Value {
    call("tools/call", &json!({"name": name, "arguments": arguments}))
}

fn message(offering: Option<&str>, parts: &Value) -> Value {
    let metadata =
        json!({"https://agentmessaging.ai/extensions/offering/v1": {"offering": offering}});
    json!({"message": {"messageId": "1", "role": "ROLE_USER", "parts": parts, "metadata": metadata}})
}

/// The mesh's code for the refusal of a message, which both bindings must agree on.
fn code(message: &Value) -> Option<String> {
    let by_rpc = post("/a2a", &call("SendMessage", message))
        .map(|(_, body)| body["error"]["data"]["agentmesh_code"].clone());
    let by_rest = post("/rest/message:send", message)
        .map(|(_, body)| body["error"]["details"][0]["metadata"]["agentmesh_code"].clone());
    assert_eq!(by_rpc, by_rest);
    by_rpc.map(|code| code.as_str().unwrap().into())
}

fn inputs() -> impl Strategy<Value = serde_json::Map<String, Value>> {
    let given = |name: &'static str, values: Value| {
        let values = prop::sample::select(values.as_array().unwrap().clone());
        prop::option::weighted(if name == "other" { 0.1 } else { 0.7 }, values)
            .prop_map(move |it| Some((name.to_owned(), it?)))
    };
    let all = [
        given("ticket", json!([1, 7, 7.0, 9, 12, 0, "7", null])),
        given("reason", json!(["fixed", "stale", "fixed", "banana", ["fixed"]])),
        given("note", json!(["", "eight by", "ééé", "nine byte", 3])),
        given("link", json!(["https://a.example/", "https://b.example/x", "a.example"])),
        given("other", json!(["x"])),
    ];
    all.prop_map(|all| all.into_iter().flatten().collect())
}

proptest! {
    #[test]
    fn the_guard_refuses_exactly_what_preflight_refuses(
        inputs in inputs(),
        offering in prop::sample::select(&["close", "close", "close", "review", "other"]),
    ) {
        let payloads: Vec<_> = inputs.iter().map(|(name, value)| (name.as_str(), Payload::from(value.clone()))).collect();
        let descriptor = Conforming::check(descriptor(), &Options::new()).unwrap();
        let is_refused = !preflight(&descriptor, offering, &payloads).report.conforms();
        prop_assert_eq!(post("/mcp", &tool(offering, &json!(inputs))).is_some(), is_refused);
        let named = inputs.iter().map(|(name, value)| json!({"data": value, "metadata": {"input": name}}));
        for parts in [named.collect(), json!([{"data": inputs}])] {
            prop_assert_eq!(code(&message(Some(offering), &parts)).is_some(), is_refused, "{}", parts);
        }
    }
}

#[test]
fn a_message_is_refused_only_if_no_reading_of_its_parts_fits() {
    let party = json!({"text": "Acme", "metadata": {"input": "party"}});
    let file = |base64, media_type: Value| json!({"raw": base64, "mediaType": media_type});
    let (pdf, long) = (file("AAAAAAAA", "application/pdf".into()), "x".repeat(21));
    for (offering, parts, expected) in [
        (None, json!([{"text": "Close ticket 7, please, since it is fixed."}]), None),
        (None, json!([{"data": {"ticket": 7}}]), None),
        (None, json!([{"data": {"ticket": 0, "reason": "fixed"}}]), Some("INPUT_NOT_UNDERSTOOD")),
        (None, json!([file("AAAA", "image/png".into())]), Some("INPUT_NOT_UNDERSTOOD")),
        (Some("other"), json!([{"text": "Hello"}]), Some("OFFERING_NOT_FOUND")),
        (Some("review"), json!([party, pdf]), None),
        (Some("review"), json!([{"text": "Acme"}, pdf]), None),
        (Some("review"), json!([{"text": "A contract"}, {"text": "Acme"}]), None),
        (Some("review"), json!([party, file("AAAA", Value::Null)]), None),
        (Some("review"), json!([party, {"url": "https://a.example/c.pdf"}]), None),
        (
            Some("review"),
            json!([party, {"kind": "file", "file": {"bytes": "AAAA", "mimeType": "application/pdf"}}]),
            None,
        ),
        (Some("review"), json!([pdf]), Some("INPUT_NOT_UNDERSTOOD")),
        (Some("review"), json!([{"text": "A contract"}]), Some("INPUT_NOT_UNDERSTOOD")),
        (Some("review"), json!([party, {"text": long}]), Some("CONTEXT_TOO_LARGE")),
        (
            Some("review"),
            json!([party, {"text": long[1..]}, {"text": "x"}]),
            Some("CONTEXT_TOO_LARGE"),
        ),
        (
            Some("review"),
            json!([party, file("AAAAAAAAAA==", "application/pdf".into())]),
            Some("CONTEXT_TOO_LARGE"),
        ),
        (
            Some("review"),
            json!([party, {"raw": "AAAA", "media_type": "image/png"}]),
            Some("CONTENT_TYPE_NOT_SUPPORTED"),
        ),
        (Some("review"), json!([party, party, pdf]), Some("INPUT_INVALID")),
        (Some("review"), json!([party, pdf, pdf]), Some("INPUT_INVALID")),
        (Some("review"), json!([party, pdf, {"text": [long]}]), Some("INPUT_INVALID")),
        (Some("review"), json!([party, {"text": "A contract", "raw": null}]), None),
    ] {
        assert_eq!(code(&message(offering, &parts)).as_deref(), expected, "{offering:?} {parts}");
    }
    let mut answer = message(Some("review"), &json!([party]));
    answer["message"]["taskId"] = "1".into();
    assert_eq!(code(&answer), None);
    answer["metadata"] = json!({"agentmesh.offering": "close"});
    assert_eq!(code(&answer).as_deref(), Some("INPUT_NOT_UNDERSTOOD"));
}

#[test]
fn a_refusal_is_the_protocols_own_and_says_what_to_send() {
    let (status, body) =
        post("/mcp", &tool("close", &json!({"ticket": 7, "reason": "banana"}))).unwrap();
    let text = body["result"]["content"][0]["text"].as_str().unwrap();
    assert_eq!((status, &body["id"], &body["result"]["isError"]), (200, &json!(7), &json!(true)));
    assert!(text.contains("stale") && !text.contains("banana"), "{text}");

    let error = post("/mcp", &tool("open", &json!({}))).unwrap().1["error"].take();
    assert_eq!(
        [&error["code"], &error["data"]["offerings"]],
        [&json!(-32602), &json!(["close", "review"])]
    );

    let png = message(Some("review"), &json!([{"raw": "AAAA", "mediaType": "image/png"}]));
    let error = post("/a2a", &call("message/stream", &png)).unwrap().1["error"].take();
    assert_eq!(
        [&error["code"], &error["data"]["expected"][0]["kind"]],
        [&json!(-32005), &json!("application/pdf")]
    );
    let (status, body) = post("/rest/tenant/v1/message:stream", &png).unwrap();
    assert_eq!(
        (status, &body["error"]["details"][0]["reason"]),
        (400, &json!("CONTENT_TYPE_NOT_SUPPORTED"))
    );
}

#[test]
fn no_framing_is_a_way_around() {
    let [good, bad] = [7, 0].map(|ticket| tool("close", &json!({"ticket": ticket})));
    assert_eq!(post("/mcp", &json!([good, good])), None);
    assert_eq!(post("/mcp", &json!([good, bad])).unwrap().1.as_array().unwrap().len(), 2);
    assert_eq!(post("/mcp", &json!(vec![&good; 65])).unwrap().0, 413);
    let twice = good.to_string().replace(r#""ticket":7"#, r#""ticket":7,"\u0074icket":0"#);
    assert_eq!(post("/mcp", &twice).unwrap().1["error"]["code"], -32700);
    for path in ["/mcp/", "//MCP", "/%6dcp", "/mcp\n"] {
        assert!(post(path, &bad).is_some(), "{path}");
    }

    for path in ["/tenant/rest/message:send", "/rest/a%2Fb%2Fc/message:send"] {
        assert!(post(path, &message(Some("other"), &json!([]))).is_some(), "{path}");
    }
    let crowd = tool("close", &json!({"note": vec![0; 300_000]}));
    assert_eq!(post("/mcp", &crowd).unwrap().0, 413);

    let gzip = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
    };
    let (good, bad) = (good.to_string().into_bytes(), bad.to_string().into_bytes());
    for (content_type, content_encoding, body, status) in [
        ("application/json; charset=\"UTF-8\"", "GZIP", gzip(&good), None),
        ("", "gzip", gzip(&bad), Some(200)),
        ("", "gzip", [gzip(&good), gzip(&bad)].concat(), Some(400)),
        ("", "gzip", gzip(&vec![b' '; 5 << 20]), Some(413)),
        ("", "gzip", good.clone(), Some(400)),
        ("", "br", good.clone(), Some(415)),
        ("application/json; charset=utf-7", "", good, Some(415)),
    ] {
        let refusal = judged(Request { path: "/mcp", content_type, content_encoding, body: &body });
        assert_eq!(refusal.map(|(status, _)| status), status, "{content_type} {content_encoding}");
    }
}

#[test]
fn what_starts_no_work_passes_uncounted_and_the_rest_can_be_barred() {
    let verdict = |guard: &Guard, path, body: Value, excess| {
        guard.judge(
            &Request { path, body: body.to_string().as_bytes(), ..Request::default() },
            excess,
            Timestamp::now(),
        )
    };
    let (good, mut revoked) = (tool("close", &json!({"ticket": 7})), files(json!({})));
    revoked.push(("/.well-known/agent-revocation.json".into(), revocation(&key(1))));
    for (files, excess, status) in [
        (files(json!({})), Some(Excess::Rate(9)), 429),
        (files(json!({"retires_on": "2001-01-01"})), None, 410),
        (revoked, None, 410),
    ] {
        let guard = open(&files);
        assert!(
            matches!(verdict(&guard, "/mcp", good.clone(), excess), Verdict::Refuse(it) if it.status == status)
        );
        assert_eq!(
            verdict(&guard, "/a2a", call("CancelTask", &json!({"id": "1"})), excess),
            Verdict::Pass(0)
        );
        assert!(
            !["/other", "/rest/tasks/1:cancel", "/mcp/x"].iter().any(|path| guard.watches(path))
        );
    }
    assert_eq!(
        verdict(&open(&files(json!({}))), "/mcp", json!([good, good]), None),
        Verdict::Pass(2)
    );
}

#[test]
fn a_site_that_is_changed_or_names_no_endpoint_does_not_open() {
    let refusal = |files: &[_]| {
        Guard::new(files, &Settings::default(), Timestamp::now()).unwrap_err().to_string()
    };
    for (index, from, to) in [(0, "stale", "later"), (1, "/mcp", "/new")] {
        let mut files = files(json!({}));
        files[index].1 = String::from_utf8_lossy(&files[index].1).replace(from, to).into();
        assert!(refusal(&files).contains("signature"));
    }
    assert!(refusal(&files(json!({}))[..1]).contains("nothing would be guarded"));
    assert!(refusal(&[]).contains("has no"));
}

#[test]
fn a_tool_takes_a_file_as_a_data_url() {
    for (contract, is_taken) in [
        ("data:application/pdf;base64,AAAAAAAA", true),
        ("data:application/pdf;base64,AAAAAAAAAA==", false),
        ("data:image/png;base64,AAAA", false),
        ("A contract", false),
    ] {
        let refusal =
            post("/mcp", &tool("review", &json!({"party": "Acme", "contract": contract})));
        assert_eq!(refusal.is_none(), is_taken, "{contract}");
    }
}
