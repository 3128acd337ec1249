//! The catalog, the server card and `server.json`.

mod adopt;
mod build;
mod recognise;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const A2A: &str = "application/a2a-agent-card+json";
const MCP: &str = "application/mcp-server-card+json";
const NESTED: &str = "application/ai-catalog+json";

fn read(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

fn edit(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut Value)) {
    let mut value = read(sandbox, name);
    change(&mut value);
    sandbox.write(name, format!("{value:#}"));
}

fn entry(name: &str, media_type: &str, url: &str) -> Value {
    json!({
        "identifier": format!("urn:air:mail.example:{name}"), "displayName": name, "type": media_type, "url": url,
        "representativeQueries": ["sort my mail", "count my mail"],
    })
}

fn catalog(entries: &[Value]) -> Value {
    json!({"specVersion": "0.9", "entries": entries})
}

fn server(members: &Value) -> Value {
    let mut server =
        json!({"name": "example.mail/sorter", "description": "Sorts.", "version": "1.0.0"});
    server.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    server
}

fn remote(url: &str) -> Value {
    server(&json!({"remotes": [{"type": "streamable-http", "url": url}]}))
}
