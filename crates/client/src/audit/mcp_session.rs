//! The few MCP requests that an audit makes, in either generation of the protocol. None calls a tool.

use std::time::Instant;

use serde_json::{Value, json};
use ureq::http::Method;
use url::Url;

use super::log::{Log, Reply};
use crate::{
    Error,
    http::{Chosen, Request},
};

/// The first revision without a handshake. Revisions are dates, so they order as text.
pub(super) const FIRST_STATELESS: &str = "2026-07-28";

/// The most pages and names of one list, and how many requests' time limits it may take in all.
const MOST_PAGES: usize = 50;
const MOST_NAMES: usize = 10_000;
const LIST_TIMEOUTS: u32 = 3;

pub(super) struct Session {
    pub(super) url: Url,
    pub(super) version: String,
    /// What we say that we support: the claimed extensions, since both sides must name one.
    pub(super) capabilities: Value,
    pub(super) is_stateless: bool,
    pub(super) id: Option<String>,
}

impl Session {
    fn request(&self, method: Method) -> Request {
        let request = Request::new(method, self.url.clone(), Chosen::ByAStranger)
            .header("accept", "application/json, text/event-stream");
        self.id.iter().fold(request, |request, id| request.header("mcp-session-id", id))
    }

    fn post(&self, log: &mut Log<'_>, method: &str, message: &Value) -> Result<Reply, Error> {
        let mut request = self.request(Method::POST).body("application/json", message.to_string());
        if method != "initialize" {
            request = request.header("mcp-protocol-version", &self.version);
        }
        log.send(if self.is_stateless { request.header("mcp-method", method) } else { request })
    }

    pub(super) fn call(
        &self,
        log: &mut Log<'_>,
        method: &str,
        mut params: Value,
    ) -> Result<Reply, Error> {
        if self.is_stateless {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": self.version,
                "io.modelcontextprotocol/clientCapabilities": self.capabilities,
            });
        }
        self.post(
            log,
            method,
            &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
        )
    }

    /// The older handshake. The session then speaks whichever revision the server answered with.
    pub(super) fn initialize(&mut self, log: &mut Log<'_>) -> Result<Reply, Error> {
        self.is_stateless = false;
        let client = json!({"name": "agent-descriptor", "version": env!("CARGO_PKG_VERSION")});
        let reply = self.call(log, "initialize", json!({"protocolVersion": self.version, "capabilities": self.capabilities, "clientInfo": client}))?;
        if let Some(version) =
            reply.json().get("result").and_then(|result| result.text("protocolVersion"))
        {
            (self.version, self.id) = (version.to_owned(), reply.session.clone());
            self.post(
                log,
                "notifications/initialized",
                &json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            )?;
        }
        Ok(reply)
    }

    /// The names under `tools` or `resources`, page after page. `Err(reply)` is a page that was refused.
    pub(super) fn list(
        &self,
        log: &mut Log<'_>,
        what: &str,
    ) -> Result<Result<Vec<String>, Reply>, Error> {
        let (started, mut names, mut params) = (Instant::now(), Vec::new(), json!({}));
        for _ in 0..MOST_PAGES {
            let reply = self.call(log, &format!("{what}/list"), params)?;
            let root = reply.json();
            let Some(result) = root.get("result") else { return Ok(Err(reply)) };
            let name = |entry: &agent_descriptor_checker::json::Node<'_>| {
                Some(entry.text("name")?.chars().take(256).collect())
            };
            names.extend(result.items(what).iter().filter_map(name));
            let Some(cursor) = result.text("nextCursor").filter(|cursor| !cursor.is_empty()) else {
                return Ok(Ok(names));
            };
            params = json!({"cursor": cursor});
            if names.len() > MOST_NAMES
                || started.elapsed() > log.client.policy.timeout.saturating_mul(LIST_TIMEOUTS)
            {
                break;
            }
        }
        Err(Error::unreachable(
            &self.url,
            format_args!(
                "its list of {what} does not end within {MOST_PAGES} pages, {MOST_NAMES} names and the time limit"
            ),
        ))
    }

    pub(super) fn close(self, log: &Log<'_>) {
        if self.id.is_some() {
            // A courtesy: a server that refuses it times the session out.
            let _ = log.client.send(self.request(Method::DELETE));
        }
    }
}
