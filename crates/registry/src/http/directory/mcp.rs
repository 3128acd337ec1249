//! `POST /mcp`: the directory as an MCP server. It keeps no session, and answers each request with JSON.

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::tools;
use crate::http::{
    body,
    client::Client,
    limit,
    problem::{Problem, json_text},
    queue::LIGHT_BYTES,
    reads::{Answer, Shared, list},
    state::Registry,
};

/// The version that has no `initialize`, and names itself in each request.
const CURRENT: &str = "2026-07-28";

/// The versions that start with `initialize`, the latest first.
const EARLIER: [&str; 3] = ["2025-11-25", "2025-06-18", "2025-03-26"];

/// How long a client may keep the list of tools, in milliseconds.
const FRESH_FOR: u64 = 3_600_000;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const HEADER_MISMATCH: i32 = -32020;
const UNSUPPORTED_VERSION: i32 = -32022;

enum Refusal {
    Protocol {
        code: i32,
        message: String,
        data: Option<Value>,
    },
    /// A limit was reached or the store failed, and the answer is that of any other route.
    Registry(Problem),
}

fn refuse<T>(code: i32, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::Protocol { code, message: message.into(), data: None })
}

pub(in crate::http) async fn post(
    State(registry): Shared,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
    body: Body,
) -> Answer {
    let bytes = body::read(&registry, client, body, (limit::SEARCH_BYTES, LIGHT_BYTES)).await?;
    let message = body::parse::<Value>(&bytes, "JSON");
    let id = message.as_ref().map_or(Value::Null, |message| message["id"].clone());
    let is_current = header(&headers, "mcp-protocol-version") == Some(CURRENT);
    let outcome = match &message {
        Ok(message) => respond(&registry, &headers, message).await,
        Err(problem) => refuse(PARSE_ERROR, problem.message()),
    };
    match outcome {
        Ok(None) => Ok(StatusCode::ACCEPTED.into_response()),
        Ok(Some(mut result)) => {
            if is_current {
                result["resultType"] = "complete".into();
                result["_meta"] = json!({"io.modelcontextprotocol/serverInfo": server_info()});
            }
            list(&registry, json!({"jsonrpc": "2.0", "id": id, "result": result}), Vec::new())
        }
        Err(Refusal::Protocol { code, message, data }) => {
            let mut error = json!({"code": code, "message": message});
            if let Some(data) = data {
                error["data"] = data;
            }
            Ok(failure(code, is_current, &json!({"jsonrpc": "2.0", "id": id, "error": error})))
        }
        Err(Refusal::Registry(problem)) => Err(problem),
    }
}

/// An earlier client takes a 404 to mean that its session has ended.
fn failure(code: i32, is_current: bool, body: &Value) -> Response {
    let status = match code {
        METHOD_NOT_FOUND | INVALID_PARAMS if !is_current => StatusCode::OK,
        METHOD_NOT_FOUND => StatusCode::NOT_FOUND,
        _ => StatusCode::BAD_REQUEST,
    };
    json_text(status, body.to_string())
}

fn header<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

fn server_info() -> Value {
    json!({"name": "agent-descriptor-registry", "version": env!("CARGO_PKG_VERSION")})
}

/// A proxy may route by these headers, so each that is there must say what the body does.
fn check_headers(headers: &HeaderMap, method: &str, params: &Value) -> Result<(), Refusal> {
    let named = params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
    for (name, said) in [
        ("mcp-protocol-version", named),
        ("mcp-method", Some(method)),
        ("mcp-name", params["name"].as_str()),
    ] {
        if header(headers, name).zip(said).is_some_and(|(header, said)| header != said) {
            return refuse(HEADER_MISMATCH, format!("the header `{name}` disagrees with the body"));
        }
    }
    match named.or(header(headers, "mcp-protocol-version")) {
        Some(version)
            if version != CURRENT && !EARLIER.contains(&version) && method != "initialize" =>
        {
            Err(Refusal::Protocol {
                code: UNSUPPORTED_VERSION,
                message: "this version of MCP is not supported".into(),
                data: Some(
                    json!({"supported": ([&[CURRENT][..], &EARLIER].concat()), "requested": version}),
                ),
            })
        }
        _ => Ok(()),
    }
}

/// `None` for a notification.
async fn respond(
    registry: &Registry,
    headers: &HeaderMap,
    message: &Value,
) -> Result<Option<Value>, Refusal> {
    let Some(method) = message["method"].as_str().filter(|_| message["jsonrpc"] == "2.0") else {
        return refuse(INVALID_REQUEST, "the body must be one JSON-RPC 2.0 request");
    };
    let params = &message["params"];
    check_headers(headers, method, params)?;
    match message.get("id") {
        None => return Ok(None),
        Some(Value::String(_) | Value::Number(_)) => {}
        Some(_) => return refuse(INVALID_REQUEST, "`id` must be a string or a number"),
    }
    let capabilities = json!({"tools": {}});
    Ok(Some(match method {
        "initialize" => json!({
            "protocolVersion": EARLIER.into_iter().find(|it| params["protocolVersion"] == *it).unwrap_or(EARLIER[0]),
            "capabilities": capabilities, "serverInfo": server_info(), "instructions": tools::NOTICE,
        }),
        "server/discover" => json!({
            "supportedVersions": [CURRENT], "capabilities": capabilities, "instructions": tools::NOTICE,
            "cacheScope": "public", "ttlMs": FRESH_FOR,
        }),
        "ping" => json!({}),
        "tools/list" => json!({"tools": tools::list(), "cacheScope": "public", "ttlMs": FRESH_FOR}),
        "tools/call" => call(registry, params).await?,
        _ => return refuse(METHOD_NOT_FOUND, "this server has only tools"),
    }))
}

/// What the model can put right is told to it as the tool's result.
async fn call(registry: &Registry, params: &Value) -> Result<Value, Refusal> {
    let arguments = match &params["arguments"] {
        Value::Null => serde_json::Map::new(),
        Value::Object(arguments) => arguments.clone(),
        _ => return refuse(INVALID_PARAMS, "`arguments` must be an object"),
    };
    let outcome = match params["name"].as_str() {
        Some(tools::SEARCH) => tools::search(registry, arguments).await,
        Some(tools::DESCRIBE) => tools::describe(registry, &arguments).await,
        _ => {
            let error = format!("the tools are `{}` and `{}`", tools::SEARCH, tools::DESCRIBE);
            return refuse(INVALID_PARAMS, error);
        }
    };
    let text = |text: &str| json!([{"type": "text", "text": text}]);
    match outcome {
        Ok(answer) => {
            Ok(json!({"content": text(&answer.to_string()), "structuredContent": answer}))
        }
        Err(problem) if problem.status().is_client_error() => {
            Ok(json!({"content": text(problem.message()), "isError": true}))
        }
        Err(problem) => Err(Refusal::Registry(problem)),
    }
}
