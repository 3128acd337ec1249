//! Sends an audit's requests, and keeps each with its answer, in short and without any secret.

use agent_descriptor_checker::{json, redact};
use agent_descriptor_diagnostics::{quoted, shown};

use super::check::Exchange;
use crate::{
    Client, Error,
    error::public_part,
    http::Request,
    reply::{Reply, Transport},
};

pub(super) struct Recorder<'a> {
    pub(super) client: &'a Client,
    pub(super) exchanges: Vec<Exchange>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(client: &'a Client) -> Self {
        Self { client, exchanges: Vec::new() }
    }
}

impl Transport for Recorder<'_> {
    fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        let sent = sent(&request);
        let reply = self.client.ask(request);
        let received = reply.as_ref().map_or_else(ToString::to_string, received);
        self.exchanges.push(Exchange { sent, received });
        reply
    }
}

fn sent(request: &Request) -> String {
    // An event id often holds the session's.
    let is_shown = |name: &str| !matches!(name, "accept" | "mcp-session-id" | "last-event-id");
    let headers = request.headers.iter().filter(|(name, _)| is_shown(name));
    let mut parts = vec![format!("{} {}", request.method, public_part(&request.url))];
    parts.extend(headers.map(|(name, value)| format!("{name}: {}", redact(value))));
    parts.extend(json::parse(&request.body).ok().map(|body| shown("", &body)));
    parts.join(", ")
}

fn received(reply: &Reply) -> String {
    let challenge = reply.challenge.as_deref().map(quoted);
    let challenge = challenge.map(|challenge| format!(", WWW-Authenticate: {challenge}"));
    let body = match reply.json() {
        _ if reply.interruption.is_some() => "an event stream that closed with no response".into(),
        _ if reply.body.is_empty() => "no body".into(),
        root if root.as_object().is_some() => shown("", &root),
        _ if reply.is_web_page() => "HTML".into(),
        _ => format!("{} bytes that are not a JSON object", reply.body.len()),
    };
    format!("{}{}, {body}", reply.status, challenge.unwrap_or_default())
}
