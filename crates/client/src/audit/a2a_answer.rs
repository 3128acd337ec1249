//! What an A2A endpoint's answer to a probe means.

use agent_descriptor_checker::json::Node;

use crate::reply::Reply;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Unauthorized,
    /// The handler looked for the task, which only one that knows the method does.
    NoSuchTask,
    /// The handler turned the request down. That does not show that it would accept work.
    Declined,
    VersionRefused,
    MediaTypeRefused,
    /// The server says that it has no such method.
    NoSuchMethod,
    /// A bare 404 or the like, which may also come from something in front of the agent.
    NotUnderstood,
    /// A 200 that is not the protocol's.
    Foreign,
    Unclear,
}

impl Meaning {
    pub(super) fn reached_the_handler(self) -> bool {
        matches!(self, Self::NoSuchTask | Self::Declined)
    }

    pub(super) fn of(reply: &Reply, is_json_rpc: bool) -> Self {
        let root = reply.json();
        // Over HTTP+JSON, 0.3 has no envelope around an error.
        let error = root.get("error").unwrap_or(&root);
        let stated = match error_info(error) {
            Some(info) if info.text("domain").is_some_and(|domain| domain != DOMAIN) => {
                Some(Self::Unclear)
            }
            info => info.and_then(|info| Self::of_reason(info.text("reason")?)),
        };
        let stated = stated.or_else(|| Self::of_code(error));
        let says_no_such_task = || {
            let body = String::from_utf8_lossy(&reply.body).to_lowercase().replace(['_', '-'], " ");
            root.as_object().is_some() && body.contains("task not found")
        };
        match (reply.status, stated) {
            (401, _) => Self::Unauthorized,
            (300..=399 | 403, _) => Self::Unclear,
            (415, _) => Self::MediaTypeRefused,
            (500.., Some(meaning)) if meaning.reached_the_handler() => Self::Unclear,
            (_, Some(meaning)) => meaning,
            (404, _) if !is_json_rpc && says_no_such_task() => Self::NoSuchTask,
            (400, _) if !is_json_rpc && error.text("status") == Some("INVALID_ARGUMENT") => {
                Self::Declined
            }
            (404 | 405 | 501, _) => Self::NotUnderstood,
            // A redirect may have led to a login page.
            (200, _) if root.as_object().is_none() && !reply.was_redirected => Self::Foreign,
            _ => Self::Unclear,
        }
    }

    /// Several errors share a status such as `FAILED_PRECONDITION`, so only the reason tells them apart.
    fn of_reason(reason: &str) -> Option<Self> {
        Some(match reason {
            "TASK_NOT_FOUND" => Self::NoSuchTask,
            "VERSION_NOT_SUPPORTED" => Self::VersionRefused,
            "CONTENT_TYPE_NOT_SUPPORTED" => Self::MediaTypeRefused,
            "METHOD_NOT_FOUND" => Self::NoSuchMethod,
            "INVALID_PARAMS"
            | "TASK_NOT_CANCELABLE"
            | "PUSH_NOTIFICATION_NOT_SUPPORTED"
            | "UNSUPPORTED_OPERATION"
            | "EXTENDED_AGENT_CARD_NOT_CONFIGURED"
            | "EXTENSION_SUPPORT_REQUIRED" => Self::Declined,
            _ => return None,
        })
    }

    fn of_code(error: &Node<'_>) -> Option<Self> {
        Some(match error.get("code")?.as_number()?.literal().parse().ok()? {
            -32001 => Self::NoSuchTask,
            -32009 => Self::VersionRefused,
            -32005 => Self::MediaTypeRefused,
            -32601 => Self::NoSuchMethod,
            -32600 => Self::NotUnderstood,
            -32602 | -32002 | -32003 | -32004 | -32007 | -32008 => Self::Declined,
            _ => return None,
        })
    }
}

/// An `ErrorInfo` of any other domain is a gateway's.
const DOMAIN: &str = "a2a-protocol.org";

/// An error's `google.rpc.ErrorInfo`: among its `details` over HTTP+JSON, and its `data` over JSON-RPC.
fn error_info<'n>(error: &'n Node<'n>) -> Option<&'n Node<'n>> {
    let details = ["details", "data"].into_iter().filter_map(|member| error.get(member));
    let entries = details.flat_map(|node| node.as_array().unwrap_or(std::slice::from_ref(node)));
    let is_error_info = |entry: &&Node<'_>| {
        let is_typed_so = entry.text("@type").is_none_or(|name| name.ends_with(".ErrorInfo"));
        is_typed_so && entry.text("reason").is_some()
    };
    entries.filter(is_error_info).min_by_key(|info| info.text("domain") != Some(DOMAIN))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{DOMAIN, Meaning};
    use crate::reply::Reply;

    fn error(status: &str, reason: &str, domain: &str) -> Value {
        let info = json!({
            "@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason, "domain": domain,
        });
        json!({"error": {"status": status, "message": "not VERSION_NOT_SUPPORTED", "details": [info]}})
    }

    #[test]
    fn an_error_is_known_by_its_reason_and_not_by_its_status() {
        let precondition = |reason| error("FAILED_PRECONDITION", reason, DOMAIN);
        let in_data =
            json!({"error": {"code": -32000, "data": [{"reason": "VERSION_NOT_SUPPORTED"}]}});
        for (status, body, meaning) in [
            (400, precondition("VERSION_NOT_SUPPORTED"), Meaning::VersionRefused),
            (400, precondition("EXTENSION_SUPPORT_REQUIRED"), Meaning::Declined),
            (400, precondition("UNSUPPORTED_OPERATION"), Meaning::Declined),
            (400, precondition("BILLING_DISABLED"), Meaning::Unclear),
            (400, json!({"error": {"status": "FAILED_PRECONDITION"}}), Meaning::Unclear),
            (
                400,
                error("INVALID_ARGUMENT", "CONTENT_TYPE_NOT_SUPPORTED", DOMAIN),
                Meaning::MediaTypeRefused,
            ),
            (400, error("INVALID_ARGUMENT", "INVALID_REQUEST", DOMAIN), Meaning::Declined),
            (
                400,
                error("INVALID_ARGUMENT", "API_KEY_INVALID", "gateway.example"),
                Meaning::Unclear,
            ),
            (404, error("NOT_FOUND", "TASK_NOT_FOUND", DOMAIN), Meaning::NoSuchTask),
            (404, error("NOT_FOUND", "METHOD_NOT_FOUND", DOMAIN), Meaning::NoSuchMethod),
            (404, json!({"code": -32001}), Meaning::NoSuchTask),
            (404, json!({"detail": "Not Found"}), Meaning::NotUnderstood),
            (403, json!({"error": {"code": -32001}}), Meaning::Unclear),
            (200, in_data, Meaning::VersionRefused),
        ] {
            let reply = Reply { status, body: body.to_string().into(), ..Reply::default() };
            assert_eq!(Meaning::of(&reply, false), meaning, "{status} {body}");
        }
    }
}
