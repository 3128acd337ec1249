//! An A2A interface's version, authentication and media type, against what its endpoint answers.

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::__private::{Interface, major_minor};

use super::{
    a2a_answer::Meaning,
    a2a_endpoint::Endpoint,
    door::Door,
    log::Log,
    rules::{AUTHENTICATION, MEDIA_TYPE, VERSION},
};
use crate::{
    Error,
    http::Request,
    reply::{Reply, Transport},
};

const VERSION_CHECK: &str = "a2a.version";
const DOOR_CHECK: &str = "a2a.authentication";
const MEDIA_TYPE_CHECK: &str = "a2a.media_type";

/// What is declared of an interface, beyond the card's entry for it.
pub(super) struct Declared<'a> {
    /// Where in the manifest.
    pub(super) at: &'a str,
    pub(super) door: &'a Door,
    pub(super) media_type: Option<&'a str>,
    /// False if the manifest names another version, for which the check has failed already.
    pub(super) is_version_agreed: bool,
}

pub(super) fn probe(log: &mut Log<'_>, interface: &Interface<'_>, declared: &Declared<'_>) {
    let at = declared.at;
    let Some(endpoint) = Endpoint::of(interface) else {
        let detail = format!(
            "{} is not probed: only JSON-RPC and HTTP+JSON interfaces with an HTTP URL are",
            quoted(interface.url)
        );
        if declared.is_version_agreed {
            log.not_checked(VERSION_CHECK, at, &detail);
        }
        return log.not_checked(DOOR_CHECK, at, &detail);
    };
    match Probe::knock(log, endpoint) {
        Ok(probe) => {
            if declared.is_version_agreed {
                probe.judge_version(log, at, interface.version);
            }
            probe.judge_door(log, at, declared.door);
            probe.judge_media_type(log, at, declared.media_type);
        }
        Err(error) => {
            log.no_answer(DOOR_CHECK, at, &error);
            if declared.is_version_agreed {
                log.not_checked(VERSION_CHECK, at, "the endpoint gave no answer");
            }
        }
    }
}

/// An endpoint, and its answers to a request for an unknown task and to an empty send.
struct Probe<'i> {
    endpoint: Endpoint<'i>,
    get: Meaning,
    send: Meaning,
    send_reply: Reply,
}

impl<'i> Probe<'i> {
    fn knock(log: &mut Log<'_>, endpoint: Endpoint<'i>) -> Result<Self, Error> {
        let get_reply = log.ask(endpoint.get_unknown_task())?;
        let send_reply = log.ask(endpoint.send_nothing(endpoint.usual_media_type()))?;
        let [get, send] =
            [&get_reply, &send_reply].map(|reply| Meaning::of(reply, endpoint.is_json_rpc));
        Ok(Self { endpoint, get, send, send_reply })
    }

    fn ask(&self, log: &mut Log<'_>, request: Request) -> Result<Meaning, Error> {
        log.ask(request).map(|reply| Meaning::of(&reply, self.endpoint.is_json_rpc))
    }

    fn either(&self, meaning: Meaning) -> bool {
        self.get == meaning || self.send == meaning
    }

    fn reached_the_handler(&self) -> bool {
        self.get.reached_the_handler() || self.send.reached_the_handler()
    }

    /// Some servers call any request's parameters invalid, so such an answer shows that the method is known
    /// only if an invented method gets another.
    fn knows_a_method(&self, log: &mut Log<'_>) -> bool {
        self.get == Meaning::NoSuchTask
            || self.reached_the_handler()
                && self
                    .ask(log, self.endpoint.call_unknown_method())
                    .is_ok_and(|meaning| !meaning.reached_the_handler())
    }

    /// Why the endpoint is known not to speak its version, if it is.
    fn contradiction(&self, log: &mut Log<'_>) -> Option<String> {
        const NO_METHOD: &str = "the endpoint knows none of its methods";
        let is_lost = |meaning| matches!(meaning, Meaning::NoSuchMethod | Meaning::NotUnderstood);
        if self.either(Meaning::VersionRefused) {
            return Some("the endpoint refuses it".into());
        }
        if !is_lost(self.get) || !is_lost(self.send) {
            return None;
        }
        if self.get == Meaning::NoSuchMethod && self.send == Meaning::NoSuchMethod {
            return Some(NO_METHOD.into());
        }
        // A bare 404 is the agent's own answer if the agent is there under other names.
        let (other, version) = self.endpoint.in_the_other_generation();
        let other = Self::knock(log, other).ok()?;
        other.knows_a_method(log).then(|| format!("{NO_METHOD}, and answers those of {version}"))
    }

    fn judge_version(&self, log: &mut Log<'_>, at: &str, declared: Option<&str>) {
        let at = format!("{at}/version");
        let Some(version) = declared.and_then(major_minor) else {
            return log.not_checked(VERSION_CHECK, &at, "no version that can be read is declared");
        };
        let says = |what: &str| format!("A2A {} is declared, and {what}", quoted(version));
        if let Some(contradiction) = self.contradiction(log) {
            return log.failed(VERSION_CHECK, &VERSION, &at, says(&contradiction));
        }
        let (severity, doubt) = match self.knows_a_method(log) {
            true if matches!(version, "0.3" | "1.0") => {
                return log.passed(VERSION_CHECK, says("the endpoint answers its methods"));
            }
            true => (Severity::Warning, "an audit knows only the methods of 0.3 and 1.0"),
            false if self.either(Meaning::Unauthorized) => {
                (Severity::Note, "authentication comes first, so no method was reached")
            }
            false => (Severity::Warning, "no answer shows that the endpoint knows its methods"),
        };
        log.inconclusive(VERSION_CHECK, severity, &at, says(doubt));
    }

    fn judge_door(&self, log: &mut Log<'_>, at: &str, door: &Door) {
        let is_reached = self.reached_the_handler();
        match self.send {
            _ if is_reached && door.is_required => {
                let detail = "credentials are declared as required, and a request without any \
                    reached the handler";
                log.failed(DOOR_CHECK, &AUTHENTICATION, at, detail);
            }
            Meaning::Unauthorized => {
                door.judge_refusal(log, DOOR_CHECK, at, self.send_reply.challenge.as_deref());
            }
            _ if is_reached && door.guards_a_skill => {
                let detail = "a request without credentials reached the handler, and a skill requires \
                    some; only running that skill would show whether they are asked for";
                log.inconclusive(DOOR_CHECK, Severity::Note, at, detail);
            }
            _ if is_reached => log.passed(
                DOOR_CHECK,
                "no credentials are required, and a request without any reached the handler",
            ),
            Meaning::Foreign => {
                let error = Error::unreachable(&self.endpoint.url, "its answer is not A2A");
                log.no_answer(DOOR_CHECK, at, &error);
            }
            _ => {
                let status = self.send_reply.status;
                let detail = format!(
                    "the answer was {status}, which is neither the handler's nor a scheme's"
                );
                log.inconclusive(DOOR_CHECK, Severity::Warning, at, detail);
            }
        }
    }

    fn judge_media_type(&self, log: &mut Log<'_>, at: &str, declared: Option<&str>) {
        let Some(media_type) = declared else {
            return log.not_checked(MEDIA_TYPE_CHECK, at, "no media type is declared");
        };
        let at = format!("{at}/mediaType");
        let meaning = if media_type == self.endpoint.usual_media_type() {
            Ok(self.send)
        } else {
            self.ask(log, self.endpoint.send_nothing(media_type))
        };
        match meaning {
            Ok(meaning) if meaning.reached_the_handler() => {
                let detail = format!("the handler read a request of type `{media_type}`");
                log.passed(MEDIA_TYPE_CHECK, detail);
            }
            Ok(Meaning::MediaTypeRefused) => {
                let detail = format!("the endpoint refuses `{media_type}`");
                log.failed(MEDIA_TYPE_CHECK, &MEDIA_TYPE, &at, detail);
            }
            Ok(Meaning::Unauthorized) => {
                let detail = "authentication comes first, so the type was never looked at";
                log.inconclusive(MEDIA_TYPE_CHECK, Severity::Note, &at, detail);
            }
            Ok(_) => {
                let detail = "the answer does not say whether the type is taken";
                log.inconclusive(MEDIA_TYPE_CHECK, Severity::Warning, &at, detail);
            }
            Err(error) => log.no_answer(MEDIA_TYPE_CHECK, &at, &error),
        }
    }
}
