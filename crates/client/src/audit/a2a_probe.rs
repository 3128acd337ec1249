//! Knocks at an A2A endpoint without starting work.
//!
//! The official SDKs run the agent for any valid message, whatever the card says of security. So the only
//! requests are for a task that does not exist, and a send that has no message.

use agent_descriptor_checker::{Severity, json::Digest};
use agent_descriptor_diagnostics::listed;
use serde_json::json;
use ureq::http::Method;
use url::Url;

use super::{
    Card, Interface, Protocol,
    log::{Log, Reply},
    major_minor,
    rules::{AUTHENTICATION, MEDIA_TYPE, VERSION},
};
use crate::{
    Error,
    http::{Chosen, Request},
};

/// What is declared about an endpoint's authentication.
pub(super) struct Door {
    pub(super) is_required: bool,
    /// In lower case: `bearer`, `apikey`, `oauth2`.
    schemes: Vec<String>,
}

impl Door {
    pub(super) fn of(card: Option<Card<'_>>, claim: Option<&Protocol>) -> Self {
        let claimed: Vec<_> =
            claim.into_iter().flat_map(|claim| claim.authentication.readable()).cloned().collect();
        let is_required = !claimed.is_empty() || card.is_some_and(Card::requires_credentials);
        let schemes = card
            .into_iter()
            .flat_map(Card::schemes)
            .filter_map(|scheme| scheme.label())
            .chain(claimed);
        let mut schemes: Vec<_> = schemes.map(|scheme| scheme.to_lowercase()).collect();
        schemes.dedup();
        Self { is_required, schemes }
    }

    /// Judges a 401 with this `WWW-Authenticate`.
    pub(super) fn judge_refusal(
        &self,
        log: &mut Log<'_>,
        check: &'static str,
        at: &str,
        challenge: Option<&str>,
    ) {
        let declared = listed(&self.schemes);
        let names = challenge
            .into_iter()
            .flat_map(|challenge| challenge.split(','))
            .filter_map(|part| part.split_whitespace().next());
        let asked: Vec<_> =
            names.filter(|name| !name.contains('=')).map(str::to_lowercase).collect();
        let answers = |scheme: &str| match scheme {
            "oauth2" | "openidconnect" => asked.iter().any(|name| name == "bearer"),
            // No standard names their challenge, so any will do that is not another scheme's.
            "apikey" | "mutualtls" => asked
                .iter()
                .all(|name| !matches!(&**name, "basic" | "bearer" | "digest" | "negotiate")),
            _ => asked.iter().any(|name| name == scheme),
        };
        if self.schemes.iter().any(|scheme| answers(scheme)) {
            log.passed(
                check,
                format_args!("an anonymous caller is refused with 401, which fits {declared}"),
            );
        } else if asked.is_empty() && !self.schemes.is_empty() {
            log.inconclusive(
                check,
                Severity::Warning,
                at,
                "an anonymous caller is refused with a 401 that names no scheme",
            );
        } else {
            log.failed(
                check,
                &AUTHENTICATION,
                at,
                format_args!(
                    "an anonymous caller is asked for {}, and what is declared is {declared}",
                    listed(&asked)
                ),
            );
        }
    }
}

/// What an answer to a probe means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Unauthorized,
    /// The handler answered. That does not show that it would accept work.
    Reached,
    VersionRefused,
    MediaTypeRefused,
    /// A 200 that is not the protocol's.
    Foreign,
    Unclear,
}

struct Endpoint<'i> {
    url: Url,
    is_json_rpc: bool,
    /// `None` for 0.3 and earlier, which have no version header and other names.
    version: Option<&'i str>,
    tenant: Option<&'i str>,
}

impl Endpoint<'_> {
    fn request(&self, method: Method, segments: &[&str]) -> Request {
        let mut url = self.url.clone();
        if let (false, Ok(mut path)) = (self.is_json_rpc, url.path_segments_mut()) {
            path.pop_if_empty()
                .extend(self.tenant)
                .extend(self.version.is_none().then_some("v1"))
                .extend(segments);
        }
        self.version
            .into_iter()
            .fold(Request::new(method, url, Chosen::ByAStranger), |request, version| {
                request.header("a2a-version", version)
            })
    }

    fn call(
        &self,
        [method, legacy_method]: [&str; 2],
        mut params: serde_json::Value,
        media_type: &str,
    ) -> Request {
        if let Some(tenant) = self.tenant {
            params["tenant"] = tenant.into();
        }
        let method = if self.version.is_some() { method } else { legacy_method };
        self.request(Method::POST, &[]).body(
            media_type,
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        )
    }

    fn get_unknown_task(&self) -> Request {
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

    fn send_nothing(&self, media_type: &str) -> Request {
        if self.is_json_rpc {
            self.call(["SendMessage", "message/send"], json!({}), media_type)
        } else {
            self.request(Method::POST, &["message:send"]).body(media_type, "{}")
        }
    }

    fn usual_media_type(&self) -> &'static str {
        if self.is_json_rpc || self.version.is_none() {
            "application/json"
        } else {
            "application/a2a+json"
        }
    }

    fn meaning(&self, reply: &Reply) -> Meaning {
        let is_json = reply.json().as_object().is_some();
        let says = |words: &[&str]| {
            is_json
                && !self.is_json_rpc
                && words.iter().any(|word| String::from_utf8_lossy(&reply.body).contains(word))
        };
        match (reply.status, reply.error_code()) {
            (401, _) => Meaning::Unauthorized,
            (415, _) | (_, Some(-32005)) => Meaning::MediaTypeRefused,
            (400, _) if says(&["CONTENT_TYPE_NOT_SUPPORTED"]) => Meaning::MediaTypeRefused,
            (_, Some(-32009)) => Meaning::VersionRefused,
            (400, _) if says(&["FAILED_PRECONDITION", "VERSION_NOT_SUPPORTED"]) => {
                Meaning::VersionRefused
            }
            (200 | 400 | 404, Some(-32001 | -32602)) => Meaning::Reached,
            (404, _) if says(&["TASK_NOT_FOUND", "Task not found"]) => Meaning::Reached,
            (400, _) if says(&["INVALID_ARGUMENT"]) => Meaning::Reached,
            (200, _) if !is_json => Meaning::Foreign,
            _ => Meaning::Unclear,
        }
    }
}

/// Checks one interface's door, and whether it takes `media_type`.
pub(super) fn probe(
    log: &mut Log<'_>,
    at: &str,
    interface: &Interface<'_>,
    door: &Door,
    media_type: Option<&str>,
) {
    const CHECK: &str = "a2a.authentication";
    let (Ok(url), binding @ ("JSONRPC" | "HTTP+JSON")) =
        (interface.url.parse::<Url>(), interface.binding.unwrap_or("JSONRPC"))
    else {
        return log.not_checked(
            CHECK,
            at,
            "only JSON-RPC and HTTP+JSON interfaces with an absolute URL are probed",
        );
    };
    let version =
        interface.version.and_then(major_minor).filter(|version| !version.starts_with("0."));
    let endpoint = Endpoint {
        url,
        is_json_rpc: binding == "JSONRPC",
        version,
        tenant: interface.tenant.filter(|_| version.is_some()),
    };
    let ask = |log: &mut Log<'_>, request| {
        log.send(request).map(|reply| (endpoint.meaning(&reply), reply))
    };

    let both = ask(log, endpoint.get_unknown_task())
        .and_then(|task| Ok([task, ask(log, endpoint.send_nothing(endpoint.usual_media_type()))?]));
    let answers = match both {
        Ok(answers) => answers,
        Err(error) => return log.no_answer(CHECK, at, &error),
    };
    let any =
        |wanted| answers.iter().find(|(meaning, _)| *meaning == wanted).map(|(_, reply)| reply);
    let [_, (send_meaning, send_reply)] = &answers;
    if any(Meaning::VersionRefused).is_some() {
        log.failed(
            "a2a.version",
            &VERSION,
            &format!("{at}/version"),
            "the endpoint refuses the version that is declared for it",
        );
    }
    match (any(Meaning::Reached), send_meaning) {
        (Some(_), _) if door.is_required => {
            let detail = "credentials are declared as required, and a request without any \
                reached the handler";
            log.failed(CHECK, &AUTHENTICATION, at, detail);
        }
        (_, Meaning::Unauthorized) => {
            door.judge_refusal(log, CHECK, at, send_reply.challenge.as_deref());
        }
        (Some(_), _) => log.passed(
            CHECK,
            "no credentials are required, and a request without any reached the handler",
        ),
        (_, Meaning::Foreign) => {
            log.no_answer(CHECK, at, &Error::unreachable(&endpoint.url, "its answer is not A2A"));
        }
        _ => log.inconclusive(
            CHECK,
            Severity::Warning,
            at,
            format_args!(
                "the answer was {}, which is neither the handler's nor a scheme's",
                send_reply.status
            ),
        ),
    }

    let Some(media_type) = media_type else {
        return log.not_checked("a2a.media_type", at, "no media type is declared");
    };
    let at = format!("{at}/mediaType");
    let meaning = if media_type == endpoint.usual_media_type() {
        Ok(*send_meaning)
    } else {
        ask(log, endpoint.send_nothing(media_type)).map(|(meaning, _)| meaning)
    };
    match meaning {
        Ok(Meaning::Reached) => log.passed(
            "a2a.media_type",
            format_args!("the handler read a request of type `{media_type}`"),
        ),
        Ok(Meaning::MediaTypeRefused) => log.failed(
            "a2a.media_type",
            &MEDIA_TYPE,
            &at,
            format_args!("the endpoint refuses `{media_type}`"),
        ),
        Ok(Meaning::Unauthorized) => log.inconclusive(
            "a2a.media_type",
            Severity::Note,
            &at,
            "authentication comes first, so the type was never looked at",
        ),
        Ok(_) => log.inconclusive(
            "a2a.media_type",
            Severity::Warning,
            &at,
            "the answer does not say whether the type is taken",
        ),
        Err(error) => log.no_answer("a2a.media_type", &at, &error),
    }
}
