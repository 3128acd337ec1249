//! Opens a session, makes calls in it, and closes it.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde_json::{Map, Value, json};
use ureq::http::Method;
use url::Url;

use super::{
    protocol::{FIRST_STATELESS, HANDSHAKE_REVISIONS, is_revision, is_stateless, offered_instead},
    server::Server,
};
use crate::{
    Error, Policy,
    http::{Chosen, Request},
    reply::{Reply, Transport},
};

/// How often one call's stream is resumed, and after how long if the server does not say.
const MOST_RESUMPTIONS: usize = 10;
const USUAL_RETRY: Duration = Duration::from_millis(250);

pub(crate) struct Session {
    pub(super) url: Url,
    chosen: Chosen,
    /// How long one request may take.
    pub(super) timeout: Duration,
    /// How large one answer may be.
    pub(super) max_bytes: usize,
    capabilities: Value,
    revision: String,
    is_stateless: bool,
    id: Option<String>,
    /// How many calls were made, which is the last one's id.
    calls: u64,
}

/// How a server answered the requests that open a session.
pub(crate) enum Opening {
    Open {
        server: Server,
        /// Discovery wanted credentials, so the handshake may not show the newest revision.
        is_discovery_guarded: bool,
    },
    /// The reply that says most about why not.
    Refused(Reply),
}

fn client_info() -> Value {
    json!({"name": "agent-descriptor", "version": env!("CARGO_PKG_VERSION")})
}

impl Session {
    /// A session that will ask for `revision`. It names `extensions`, since both sides must name one.
    pub(crate) fn new(
        url: Url,
        chosen: Chosen,
        policy: &Policy,
        revision: &str,
        extensions: impl IntoIterator<Item = String>,
    ) -> Self {
        let extensions: Map<_, _> = extensions.into_iter().map(|id| (id, json!({}))).collect();
        let capabilities =
            if extensions.is_empty() { json!({}) } else { json!({"extensions": extensions}) };
        Self {
            url,
            chosen,
            timeout: policy.timeout,
            max_bytes: policy.options.max_bytes,
            capabilities,
            revision: revision.into(),
            is_stateless: is_stateless(revision),
            id: None,
            calls: 0,
        }
    }

    /// Opens the session as its revision says. If discovery fails in any way, the handshake is tried.
    pub(crate) fn open(&mut self, transport: &mut impl Transport) -> Result<Opening, Error> {
        if !self.is_stateless {
            return self.shake_hands(transport, false);
        }
        let discovery = self.discover(transport);
        let is_guarded = match &discovery {
            Ok(Opening::Open { .. }) | Err(Error::NotPermitted { .. }) => return discovery,
            Ok(Opening::Refused(reply)) => matches!(reply.status, 401 | 403),
            Err(_) => false,
        };
        let [.., newest] = HANDSHAKE_REVISIONS;
        self.revision = newest.into();
        match self.shake_hands(transport, is_guarded) {
            Ok(opening @ (Opening::Open { .. } | Opening::Refused(Reply { status: 401, .. }))) => {
                Ok(opening)
            }
            _ => discovery,
        }
    }

    /// Opens a session whose handshake was refused, by discovery.
    pub(crate) fn open_stateless(
        &mut self,
        transport: &mut impl Transport,
    ) -> Result<Opening, Error> {
        (self.revision, self.is_stateless) = (FIRST_STATELESS.into(), true);
        self.discover(transport)
    }

    /// A server that lacks our revision names its own, and is asked again in the newest of them.
    fn discover(&mut self, transport: &mut impl Transport) -> Result<Opening, Error> {
        let reply = self.call(transport, "server/discover", json!({}))?;
        let mut server = Server::of(&reply, true);
        let offered = match &server {
            Some(server) => server.revisions().into_iter().map(str::to_owned).collect(),
            None => offered_instead(&reply),
        };
        if !offered.contains(&self.revision) {
            let usable = |revision: &String| is_revision(revision) && is_stateless(revision);
            let Some(newest) = offered.into_iter().filter(usable).max() else {
                return Ok(Opening::Refused(reply));
            };
            self.revision = newest;
            server = Server::of(&self.call(transport, "server/discover", json!({}))?, true);
        }
        Ok(match server {
            Some(server) => Opening::Open { server, is_discovery_guarded: false },
            None => Opening::Refused(reply),
        })
    }

    /// The session then speaks whichever revision the server answered with.
    fn shake_hands(
        &mut self,
        transport: &mut impl Transport,
        is_discovery_guarded: bool,
    ) -> Result<Opening, Error> {
        self.is_stateless = false;
        let params = json!({
            "protocolVersion": self.revision,
            "capabilities": self.capabilities,
            "clientInfo": client_info(),
        });
        let reply = self.call(transport, "initialize", params)?;
        let Some(server) = Server::of(&reply, false) else { return Ok(Opening::Refused(reply)) };
        if let Some(revision) = server.revisions().into_iter().find(|text| is_revision(text)) {
            revision.clone_into(&mut self.revision);
        }
        let method = "notifications/initialized";
        transport.ask(self.post(method, &json!({"jsonrpc": "2.0", "method": method})))?;
        Ok(Opening::Open { server, is_discovery_guarded })
    }

    pub(crate) fn call(
        &mut self,
        transport: &mut impl Transport,
        method: &str,
        mut params: Value,
    ) -> Result<Reply, Error> {
        if self.is_stateless {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": self.revision,
                "io.modelcontextprotocol/clientCapabilities": self.capabilities,
                "io.modelcontextprotocol/clientInfo": client_info(),
            });
        }
        self.calls += 1;
        let message =
            json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params});
        let reply = transport.ask(self.post(method, &message).awaiting(self.calls))?;
        if method == "initialize" {
            self.id.clone_from(&reply.session);
        }
        let reply = self.resume(transport, reply)?;
        if reply.status == 200 && reply.body.len() > self.max_bytes {
            let what = format!("its answer to `{method}`");
            return Err(Error::too_large(&self.url, what, self.max_bytes));
        }
        Ok(reply)
    }

    /// A server may close a stream once it has sent an event id, and answer when asked for the rest.
    fn resume(&self, transport: &mut impl Transport, mut reply: Reply) -> Result<Reply, Error> {
        let (started, mut last_event_id, mut retry) = (Instant::now(), None, USUAL_RETRY);
        let mut resumptions = 0;
        while let Some(interruption) = reply.interruption.take() {
            last_event_id = interruption.last_event_id.or(last_event_id);
            retry = interruption.retry.unwrap_or(retry);
            let Some(id) = last_event_id.as_deref().filter(|id| !id.is_empty()) else {
                return Err(Error::unreachable(&self.url, "its event stream holds no response"));
            };
            let is_too_late = started.elapsed().saturating_add(retry) > self.timeout;
            if is_too_late || resumptions == MOST_RESUMPTIONS {
                let reason = format!(
                    "its event stream gives no response within {MOST_RESUMPTIONS} resumptions and {:?}",
                    self.timeout
                );
                return Err(Error::unreachable(&self.url, reason));
            }
            thread::sleep(retry);
            resumptions += 1;
            let request = self.versioned(Method::GET).header("last-event-id", id);
            reply = transport.ask(request.awaiting(self.calls))?;
        }
        Ok(reply)
    }

    /// The revision that the session speaks.
    pub(crate) fn revision(&self) -> &str {
        &self.revision
    }

    pub(crate) fn close(self, transport: &mut impl Transport) {
        if self.id.is_some() {
            // A courtesy: a server that refuses it times the session out.
            let _ = transport.ask(self.versioned(Method::DELETE));
        }
    }

    fn request(&self, method: Method) -> Request {
        let request = Request::to_endpoint(method, self.url.clone(), self.chosen)
            .header("accept", "application/json, text/event-stream");
        self.id.iter().fold(request, |request, id| request.header("mcp-session-id", id))
    }

    fn versioned(&self, method: Method) -> Request {
        self.request(method).header("mcp-protocol-version", &self.revision)
    }

    fn post(&self, method: &str, message: &Value) -> Request {
        let request = match method {
            "initialize" => self.request(Method::POST),
            _ if self.is_stateless => {
                let request = self.versioned(Method::POST).header("mcp-method", method);
                let name = message["params"]["name"].as_str();
                name.into_iter().fold(request, |request, name| request.header("mcp-name", name))
            }
            _ => self.versioned(Method::POST),
        };
        request.body("application/json", message.to_string())
    }
}
