//! The manifest's MCP claims against the server.

use agent_descriptor_checker::{
    Severity,
    json::{Member, Node, Object},
};
use agent_descriptor_diagnostics::{listed, quoted};
use serde_json::{Map, json};

use super::{
    Protocol,
    a2a_probe::Door,
    log::{Log, Reply},
    mcp_session::{FIRST_STATELESS, Session},
    rules::{EXTENSION, VERSION},
};
use crate::Error;

const UNSUPPORTED_VERSION: i32 = -32022;

/// What a server shows an anonymous caller.
pub(super) struct Listing {
    pub(super) tools: Vec<String>,
    pub(super) resources: Vec<String>,
}

/// An extension's id has a prefix, which manifests often leave out.
fn extension_id(claimed: &str) -> String {
    match claimed {
        "skills-over-mcp" => "io.modelcontextprotocol/skills".into(),
        _ if claimed.contains('/') => claimed.into(),
        _ => format!("io.modelcontextprotocol/{claimed}"),
    }
}

pub(super) fn audit(log: &mut Log<'_>, at: &str, claim: &Protocol) -> Option<Listing> {
    let is_revision =
        |version: &&str| version.len() <= 32 && version.bytes().all(|byte| byte.is_ascii_graphic());
    let (Some(url), Some(version)) = (
        claim.endpoint.text().and_then(|url| url.parse().ok()),
        claim.version.text().filter(is_revision),
    ) else {
        log.not_checked("mcp.version", at, "the manifest gives no usable endpoint and revision");
        return None;
    };
    if claim.transport.text().is_some_and(|transport| matches!(transport, "sse" | "stdio")) {
        log.not_checked("mcp.version", at, "only streamable HTTP is probed");
        return None;
    }
    let extensions: Map<_, _> =
        claim.extensions.readable().map(|claimed| (extension_id(claimed), json!({}))).collect();
    let capabilities =
        if extensions.is_empty() { json!({}) } else { json!({"extensions": extensions}) };
    let mut session = Session {
        url,
        version: version.into(),
        capabilities,
        is_stateless: version >= FIRST_STATELESS,
        id: None,
    };
    let listing = converse(log, at, claim, &mut session);
    session.close(log);
    listing
}

/// The reply that states the server's capabilities, if any does.
fn open(log: &mut Log<'_>, session: &mut Session) -> Result<Reply, Error> {
    if !session.is_stateless {
        return session.initialize(log);
    }
    let reply = session.call(log, "server/discover", json!({}))?;
    let root = reply.json();
    if root.get("result").is_some() || matches!(reply.status, 300..=399 | 401 | 403 | 500..) {
        return Ok(reply);
    }
    let supported = root
        .get("error")
        .and_then(|error| error.get("data"))
        .map(|data| data.items("supported"))
        .unwrap_or_default();
    match supported.iter().filter_map(Node::as_str).max().filter(|latest| {
        *latest >= FIRST_STATELESS && reply.error_code() == Some(UNSUPPORTED_VERSION)
    }) {
        Some(latest) => {
            latest.clone_into(&mut session.version);
            session.call(log, "server/discover", json!({}))
        }
        None => session.initialize(log),
    }
}

fn converse(
    log: &mut Log<'_>,
    at: &str,
    claim: &Protocol,
    session: &mut Session,
) -> Option<Listing> {
    let (claimed, version_at) = (session.version.clone(), format!("{at}/version"));
    let reply =
        open(log, session).inspect_err(|error| log.no_answer("mcp.version", at, error)).ok()?;
    let (root, door) = (reply.json(), Door::of(None, Some(claim)));
    let states_a_version = |result: &&Node<'_>| {
        !result.items("supportedVersions").is_empty() || result.text("protocolVersion").is_some()
    };
    let Some(result) = root.get("result").filter(states_a_version) else {
        match reply.status {
            _ if reply.error_code() == Some(UNSUPPORTED_VERSION) => log.failed(
                "mcp.version",
                &VERSION,
                &version_at,
                format_args!("the server refuses {}", quoted(&claimed)),
            ),
            401 if claim.authentication.is_silent() => log.inconclusive(
                "mcp.version",
                Severity::Warning,
                at,
                "the server asks for credentials, and the manifest names no scheme",
            ),
            401 => {
                door.judge_refusal(log, "mcp.authentication", at, reply.challenge.as_deref());
                log.inconclusive(
                    "mcp.version",
                    Severity::Note,
                    at,
                    "authentication comes first, so the revision, extensions and \
                    tools were not seen",
                );
            }
            200 => log.no_answer(
                "mcp.version",
                at,
                &Error::unreachable(&session.url, "its answer is not MCP"),
            ),
            status => log.inconclusive(
                "mcp.version",
                Severity::Warning,
                at,
                format_args!("the answer was {status}, and not MCP's"),
            ),
        }
        return None;
    };

    let spoken: Vec<_> = result
        .items("supportedVersions")
        .iter()
        .filter_map(Node::as_str)
        .chain(result.text("protocolVersion"))
        .collect();
    // No server that needs the handshake speaks a revision that has none, whatever it echoes.
    let agrees =
        spoken.contains(&&*claimed) && session.is_stateless == (*claimed >= *FIRST_STATELESS);
    let how = if session.is_stateless { "discovery" } else { "the handshake" };
    log.compare(
        "mcp.version",
        &VERSION,
        &version_at,
        agrees,
        format_args!("the manifest says {}, and {how} gives {}", quoted(&claimed), listed(spoken)),
    );

    let capabilities = result.get("capabilities").unwrap_or(result);
    compare_extensions(log, at, claim, capabilities);
    if door.is_required {
        log.inconclusive(
            "mcp.authentication",
            Severity::Warning,
            at,
            "authentication is declared, and the server answered without any; a \
            tool call may still need it",
        );
    }

    Some(listing(log, at, session, capabilities))
}

fn compare_extensions(log: &mut Log<'_>, at: &str, claim: &Protocol, capabilities: &Node<'_>) {
    let offered: Vec<_> = capabilities
        .get("extensions")
        .and_then(Node::as_object)
        .into_iter()
        .flat_map(Object::members)
        .map(Member::name)
        .collect();
    for (index, extension) in claim.extensions.indexed().take(64) {
        let is_offered =
            offered.contains(&&*extension_id(extension)) || offered.contains(&extension.as_str());
        let detail = format!(
            "the manifest claims {}, and the server offers {}",
            quoted(extension),
            listed(&offered)
        );
        log.compare(
            "mcp.extension",
            &EXTENSION,
            &format!("{at}/extensions/{index}"),
            is_offered,
            detail,
        );
    }
}

fn listing(log: &mut Log<'_>, at: &str, session: &mut Session, capabilities: &Node<'_>) -> Listing {
    let mut list = |check, what: &str| match session.list(log, what) {
        Ok(Ok(names)) => {
            log.passed(check, format_args!("an anonymous caller is shown {}", listed(&names)));
            names
        }
        Ok(Err(refused)) => {
            let severity = if capabilities.get(what).is_some() && refused.status != 401 {
                Severity::Warning
            } else {
                Severity::Note
            };
            log.inconclusive(
                check,
                severity,
                at,
                format_args!("the server did not list its {what}"),
            );
            Vec::new()
        }
        Err(error) => {
            log.no_answer(check, at, &error);
            Vec::new()
        }
    };
    let tools = list("mcp.tools", "tools");
    let resources = capabilities
        .get("resources")
        .map(|_| list("mcp.resources", "resources"))
        .unwrap_or_default();
    Listing { tools, resources }
}
