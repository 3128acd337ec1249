//! A refusal, in the words of each protocol.

use std::fmt::Display;

use agent_descriptor_caller::refusal::{INPUT_MISSING, INPUT_TOO_LARGE, OFFERING_UNKNOWN};
use agent_descriptor_checker::{
    Finding, Rule,
    json::Node,
    model::{Descriptor, Input},
};
use serde_json::{Map, Value, json};

use crate::call::{Method, Objection};

/// How many faults of one call are put into words.
const MOST_FAULTS: usize = 10;

/// The answer that a request gets in place of the agent's. Its media type is `application/json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub body: String,
    /// Why, in one line for a log. It holds no value of the request.
    pub reason: String,
}

/// A limit that a caller has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    /// The requests in an hour. The next may come after so many seconds.
    Rate(u32),
    /// The requests at one time.
    Concurrency,
}

impl Excess {
    /// For bindings, in which a wait of 0 seconds stands for [`Self::Concurrency`].
    pub fn of_a_wait(seconds: u32) -> Self {
        if seconds == 0 { Self::Concurrency } else { Self::Rate(seconds) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    OfferingUnknown,
    OfferingUnclear,
    Missing,
    Invalid,
    MediaType,
    TooLarge,
    BodyTooLarge,
    Unreadable,
    Encoding,
    RateLimited,
    /// The agent has retired, or its key is revoked.
    Gone,
    /// Another call of the batch is refused.
    NotRun,
}

impl Code {
    /// The mesh's word, the JSON-RPC code, and the HTTP status under HTTP+JSON.
    fn spelling(self) -> (&'static str, i32, u16) {
        match self {
            Self::OfferingUnknown => ("OFFERING_NOT_FOUND", -32602, 400),
            Self::OfferingUnclear | Self::Missing => ("INPUT_NOT_UNDERSTOOD", -32602, 400),
            Self::Invalid => ("INPUT_INVALID", -32602, 400),
            Self::MediaType => ("CONTENT_TYPE_NOT_SUPPORTED", -32005, 400),
            Self::TooLarge => ("CONTEXT_TOO_LARGE", -32602, 400),
            Self::BodyTooLarge => ("CONTEXT_TOO_LARGE", -32600, 413),
            Self::Unreadable => ("INPUT_NOT_UNDERSTOOD", -32700, 400),
            Self::Encoding => ("CONTENT_TYPE_NOT_SUPPORTED", -32600, 415),
            Self::RateLimited => ("RATE_LIMITED", -32603, 429),
            Self::Gone => ("OFFERING_NOT_FOUND", -32603, 410),
            Self::NotRun => ("INPUT_NOT_UNDERSTOOD", -32600, 400),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) code: Code,
    pub(crate) rule: Option<&'static Rule>,
    pub(crate) words: String,
}

impl Fault {
    pub(crate) fn new(code: Code, words: impl Display) -> Self {
        Self { code, rule: None, words: words.to_string() }
    }

    pub(crate) fn of(finding: &Finding) -> Self {
        let code = match finding.rule {
            rule if *rule == OFFERING_UNKNOWN => Code::OfferingUnknown,
            rule if *rule == INPUT_MISSING => Code::Missing,
            rule if *rule == INPUT_TOO_LARGE => Code::TooLarge,
            _ => Code::Invalid,
        };
        Self {
            code,
            rule: Some(finding.rule),
            words: format!("{}; {}", finding.message, finding.help),
        }
    }
}

impl From<Excess> for Fault {
    fn from(excess: Excess) -> Self {
        let words = match excess {
            Excess::Rate(seconds) => format!(
                "this caller has used up its requests for the hour; try again in {seconds} s"
            ),
            Excess::Concurrency => {
                "this caller has too many requests running; try again when one has ended".into()
            }
        };
        Self::new(Code::RateLimited, words)
    }
}

impl Objection<'_> {
    fn code(&self) -> Code {
        self.faults.first().map_or(Code::Invalid, |fault| fault.code)
    }

    pub(crate) fn words(&self) -> String {
        self.faults
            .iter()
            .take(MOST_FAULTS)
            .map(|fault| &*fault.words)
            .collect::<Vec<_>>()
            .join(". ")
    }

    /// JSON-RPC answers a call with 200, unless HTTP has something of its own to say.
    pub(crate) fn json_rpc_status(&self, has_an_id: bool) -> u16 {
        match self.code().spelling() {
            (_, _, 400) if has_an_id => 200,
            (_, _, status) => status,
        }
    }

    /// What a program or a model needs to send a better request.
    fn details(&self, descriptor: &Descriptor) -> Map<String, Value> {
        let expected = |input: &Input| {
            let mut all = json!(input);
            if let Some(members) = all.as_object_mut() {
                let is_needed =
                    ["name", "kind", "required", "one_of", "max_bytes", "accepts", "json_schema"];
                members.retain(|name, _| is_needed.contains(&name.as_str()));
            }
            all
        };
        let mut details =
            Map::from_iter([("agentmesh_code".into(), self.code().spelling().0.into())]);
        let reason = match self.code() {
            Code::Missing => Some("missing_input"),
            Code::OfferingUnclear => Some("offering_unclear"),
            Code::Unreadable | Code::NotRun => Some("not_a_request"),
            _ => None,
        };
        details.extend(reason.map(|reason| ("reason".into(), reason.into())));
        if let Some(offering) = self.offering {
            details.insert("offering".into(), offering.id.as_str().into());
            details.insert("expected".into(), offering.inputs.readable().map(expected).collect());
        } else if matches!(self.code(), Code::OfferingUnknown | Code::OfferingUnclear) {
            details.insert(
                "offerings".into(),
                descriptor.offerings.readable().map(|it| it.id.as_str()).collect(),
            );
        }
        details
    }

    pub(crate) fn as_json_rpc(
        &self,
        method: Method,
        id: Option<&Node<'_>>,
        descriptor: &Descriptor,
    ) -> Value {
        let (words, details) = (self.words(), self.details(descriptor));
        // MCP shows a model a tool's result, and keeps the protocol's errors from it.
        if method == Method::CallTool && id.is_some() && self.offering.is_some() {
            let content = [json!({"type": "text", "text": words})];
            let meta = json!({"agent-descriptor/refusal": details});
            let result = json!({"resultType": "complete", "isError": true, "content": content, "_meta": meta});
            return json!({"jsonrpc": "2.0", "id": id, "result": result});
        }
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": self.code().spelling().1, "message": words, "data": details}})
    }

    /// A `google.rpc.Status`, whose metadata holds only strings.
    pub(crate) fn as_rest(&self, descriptor: &Descriptor) -> (u16, Value) {
        let (_, code, status) = self.code().spelling();
        let (name, reason) = match (status, code) {
            (429, _) => ("RESOURCE_EXHAUSTED", "RATE_LIMITED"),
            (410, _) => ("FAILED_PRECONDITION", "UNSUPPORTED_OPERATION"),
            (415, _) | (_, -32005) => ("INVALID_ARGUMENT", "CONTENT_TYPE_NOT_SUPPORTED"),
            _ => ("INVALID_ARGUMENT", "INVALID_PARAMS"),
        };
        let as_text = |(name, value): (String, Value)| {
            (name, if value.is_string() { value } else { value.to_string().into() })
        };
        let info = json!({
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "reason": reason,
            "domain": "a2a-protocol.org",
            "metadata": self.details(descriptor).into_iter().map(as_text).collect::<Map<_, _>>(),
        });
        (
            status,
            json!({"error": {"code": status, "status": name, "message": self.words(), "details": [info]}}),
        )
    }
}
