//! The requests that knock at an A2A endpoint without starting work.
//!
//! The official SDKs run the agent for any valid message, whatever the card says of security. So an audit's only
//! requests are for a task that does not exist, a send that has no message, and a method that does not exist.

use agent_descriptor_checker::json::Digest;
use agent_descriptor_projections::__private::{Interface, major_minor};
use serde_json::{Value, json};
use ureq::http::Method;
use url::Url;

use crate::http::{Chosen, Request};
use crate::web_url;

#[derive(Clone)]
pub(super) struct Endpoint<'i> {
    pub(super) url: Url,
    pub(super) is_json_rpc: bool,
    /// `None` for 0.3 and earlier, which have no version header and other names.
    version: Option<&'i str>,
    tenant: Option<&'i str>,
}

impl<'i> Endpoint<'i> {
    /// `None` for gRPC, a custom binding, or an address that is not an HTTP URL.
    pub(super) fn of(interface: &Interface<'i>) -> Option<Self> {
        let is_json_rpc = match interface.binding.unwrap_or("JSONRPC") {
            "JSONRPC" => true,
            "HTTP+JSON" => false,
            _ => return None,
        };
        let version =
            interface.version.and_then(major_minor).filter(|version| !version.starts_with("0."));
        let tenant = interface.tenant.filter(|_| version.is_some());
        Some(Self { url: web_url(interface.url).ok()?, is_json_rpc, version, tenant })
    }

    /// The same address in the words of 0.3 if it is declared as later, and otherwise of 1.0; and which.
    pub(super) fn in_the_other_generation(&self) -> (Self, &'static str) {
        let version = self.version.is_none().then_some("1.0");
        (Self { version, tenant: None, ..self.clone() }, version.unwrap_or("0.3"))
    }

    fn request(&self, method: Method, segments: &[&str]) -> Request {
        let mut url = self.url.clone();
        if let (false, Ok(mut path)) = (self.is_json_rpc, url.path_segments_mut()) {
            path.pop_if_empty()
                .extend(self.tenant)
                .extend(self.version.is_none().then_some("v1"))
                .extend(segments);
        }
        let request = Request::to_endpoint(method, url, Chosen::ByAStranger);
        self.version
            .into_iter()
            .fold(request, |request, version| request.header("a2a-version", version))
    }

    fn call(&self, [current, legacy]: [&str; 2], mut params: Value, media_type: &str) -> Request {
        const ID: u64 = 1;
        if let Some(tenant) = self.tenant {
            params["tenant"] = tenant.into();
        }
        let method = if self.version.is_some() { current } else { legacy };
        let message = json!({"jsonrpc": "2.0", "id": ID, "method": method, "params": params});
        self.request(Method::POST, &[]).body(media_type, message.to_string()).awaiting(ID)
    }

    /// A call with no content, by its names in JSON-RPC or its path in HTTP+JSON.
    fn post_nothing(&self, methods: [&str; 2], path: &str, media_type: &str) -> Request {
        if self.is_json_rpc {
            self.call(methods, json!({}), media_type)
        } else {
            self.request(Method::POST, &[path]).body(media_type, "{}")
        }
    }

    pub(super) fn get_unknown_task(&self) -> Request {
        let hex = Digest::of(&getrandom::u64().unwrap_or_default().to_le_bytes()).to_hex();
        let id = format!(
            "{}-{}-4{}-8{}-{}",
            &hex[..8],
            &hex[8..12],
            &hex[12..15],
            &hex[15..18],
            &hex[18..30]
        );
        if self.is_json_rpc {
            self.call(["GetTask", "tasks/get"], json!({"id": id}), self.usual_media_type())
        } else {
            self.request(Method::GET, &["tasks", &id])
        }
    }

    pub(super) fn send_nothing(&self, media_type: &str) -> Request {
        self.post_nothing(["SendMessage", "message/send"], "message:send", media_type)
    }

    /// The one request that may start work, for a probe. Each input is a member of one data part.
    pub(super) fn send(&self, offering: &str, inputs: &Value) -> Request {
        let id = Digest::of(&getrandom::u64().unwrap_or_default().to_le_bytes()).to_hex();
        let metadata = json!({
            "https://agentmessaging.ai/extensions/offering/v1": {"offering": offering},
            "agentmesh.offering": offering,
        });
        let mut message = match (self.version, self.is_json_rpc) {
            (Some(_), _) => json!({"role": "ROLE_USER", "parts": [{"data": inputs}]}),
            (None, true) => {
                json!({"kind": "message", "role": "user", "parts": [{"kind": "data", "data": inputs}]})
            }
            (None, false) => json!({"role": "ROLE_USER", "content": [{"data": {"data": inputs}}]}),
        };
        (message["messageId"], message["metadata"]) = (id.into(), metadata);
        let (params, media_type) = (json!({"message": message}), self.usual_media_type());
        if self.is_json_rpc {
            self.call(["SendMessage", "message/send"], params, media_type)
        } else {
            self.request(Method::POST, &["message:send"]).body(media_type, params.to_string())
        }
    }

    pub(super) fn call_unknown_method(&self) -> Request {
        let methods = ["NoSuchMethod", "no/such/method"];
        self.post_nothing(methods, "no-such-method", self.usual_media_type())
    }

    pub(super) fn usual_media_type(&self) -> &'static str {
        if self.is_json_rpc || self.version.is_none() {
            "application/json"
        } else {
            "application/a2a+json"
        }
    }
}
