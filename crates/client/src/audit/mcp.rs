//! The manifest's MCP claims against the server.

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::{listed, quoted};
use url::Url;

use super::{
    claim::Claim,
    door::Door,
    log::Log,
    rules::{EXTENSION, VERSION},
};
use crate::{
    Error,
    http::Chosen,
    mcp::{self, Catalog, Entry, HANDSHAKE_REVISIONS, Opening, Server, Session, Shortfall},
    reply::Reply,
    web_url,
};

const VERSION_CHECK: &str = "mcp.version";

/// What a server shows an anonymous caller.
#[derive(Default)]
pub(super) struct Listing {
    /// Where the manifest names the server.
    pub(super) at: String,
    pub(super) tools: Vec<Entry>,
    /// The names of its resources and resource templates.
    pub(super) resources: Vec<String>,
    /// Whether every list was read, and no credential is said to show more.
    pub(super) is_whole: bool,
}

/// An extension's id has a prefix, which manifests often leave out.
fn extension_id(claimed: &str) -> String {
    match claimed {
        "skills-over-mcp" => "io.modelcontextprotocol/skills".into(),
        _ if claimed.contains('/') => claimed.into(),
        _ => format!("io.modelcontextprotocol/{claimed}"),
    }
}

pub(super) fn audit(log: &mut Log<'_>, claim: &Claim<'_>, agent_version: Option<&str>) -> Listing {
    let (at, protocol) = (&claim.at, claim.protocol);
    let mut listing = Listing { at: at.clone(), ..Listing::default() };
    let url = protocol.endpoint.text().and_then(|url| web_url(url).ok());
    let revision = protocol.version.text().filter(|text| mcp::is_revision(text));
    let server = match (url, revision) {
        _ if matches!(protocol.transport.text(), Some("sse" | "stdio")) => {
            log.not_checked(VERSION_CHECK, at, "only streamable HTTP is probed");
            None
        }
        (Some(url), Some(revision)) => converse(log, claim, &url, revision, &mut listing),
        _ => {
            log.not_checked(
                VERSION_CHECK,
                at,
                "the manifest gives no usable endpoint and revision",
            );
            None
        }
    };
    log.start_anew();
    compare_agent_version(log, at, server.as_ref(), agent_version);
    listing
}

fn converse(
    log: &mut Log<'_>,
    claim: &Claim<'_>,
    url: &Url,
    revision: &str,
    listing: &mut Listing,
) -> Option<Server> {
    let extensions = claim.protocol.extensions.readable().map(|claimed| extension_id(claimed));
    let mut session =
        Session::new(url.clone(), Chosen::ByAStranger, log.policy(), revision, extensions);
    let server = match session.open(log) {
        Ok(Opening::Open { server, is_discovery_guarded }) => {
            compare_revision(log, &claim.at, revision, &server, is_discovery_guarded);
            compare_extensions(log, claim, &server);
            let door = Door::of(None, Some(claim));
            if door.is_required {
                let detail = "authentication is declared, and the server answered without any; a \
                    tool call may still need it";
                log.inconclusive("mcp.authentication", Severity::Warning, &claim.at, detail);
            }
            listing.is_whole = !door.has_schemes() && !is_discovery_guarded;
            read_lists(log, &mut session, &server, listing);
            Some(server)
        }
        Ok(Opening::Refused(reply)) => {
            judge_refusal(log, claim, url, revision, &reply);
            None
        }
        Err(error) => {
            log.no_answer(VERSION_CHECK, &claim.at, &error);
            None
        }
    };
    session.close(log);
    server
}

fn judge_refusal(log: &mut Log<'_>, claim: &Claim<'_>, url: &Url, revision: &str, reply: &Reply) {
    let at = &claim.at;
    match reply.status {
        _ if mcp::refuses_the_revision(reply) => {
            let detail =
                format!("the server refuses {}, or the method that opens it", quoted(revision));
            log.failed(VERSION_CHECK, &VERSION, &format!("{at}/version"), detail);
        }
        401 if claim.protocol.authentication.is_silent() => {
            let detail = "the server asks for credentials, and the manifest names no scheme";
            log.inconclusive(VERSION_CHECK, Severity::Warning, at, detail);
        }
        401 => {
            let door = Door::of(None, Some(claim));
            door.judge_refusal(log, "mcp.authentication", at, reply.challenge.as_deref());
            let detail =
                "authentication comes first, so the revision, extensions and tools were not seen";
            log.inconclusive(VERSION_CHECK, Severity::Note, at, detail);
        }
        200 => log.no_answer(VERSION_CHECK, at, &Error::unreachable(url, "its answer is not MCP")),
        status => {
            let detail = format!("the answer was {status}, and not MCP's");
            log.inconclusive(VERSION_CHECK, Severity::Warning, at, detail);
        }
    }
}

fn compare_revision(
    log: &mut Log<'_>,
    at: &str,
    claimed: &str,
    server: &Server,
    is_discovery_guarded: bool,
) {
    let (at, spoken) = (format!("{at}/version"), server.revisions());
    let how = if server.is_stateless { "discovery" } else { "the handshake" };
    let detail =
        format!("the manifest says {}, and {how} gives {}", quoted(claimed), listed(&spoken));
    // No server that needs the handshake speaks a revision that has none, whatever it answers.
    let agrees = spoken.contains(&claimed) && server.is_stateless == mcp::is_stateless(claimed);
    let doubt = if is_discovery_guarded {
        "discovery is closed to an anonymous caller"
    } else if agrees && !server.is_stateless && !HANDSHAKE_REVISIONS.contains(&claimed) {
        "no such revision was published, so the server may only repeat what it is asked for"
    } else {
        return log.compare(VERSION_CHECK, &VERSION, &at, agrees, detail);
    };
    log.inconclusive(VERSION_CHECK, Severity::Warning, &at, format_args!("{detail}; {doubt}"));
}

fn compare_extensions(log: &mut Log<'_>, claim: &Claim<'_>, server: &Server) {
    let offered = server.extensions();
    for (index, extension) in claim.protocol.extensions.indexed().take(64) {
        let is_offered =
            offered.contains(&&*extension_id(extension)) || offered.contains(&extension.as_str());
        let detail = format!(
            "the manifest claims {}, and the server offers {}",
            quoted(extension),
            listed(&offered)
        );
        let at = format!("{}/extensions/{index}", claim.at);
        log.compare("mcp.extension", &EXTENSION, &at, is_offered, detail);
    }
}

/// A difference contradicts nothing for certain: some SDKs give their own version when the author sets none.
fn compare_agent_version(
    log: &mut Log<'_>,
    at: &str,
    server: Option<&Server>,
    claimed: Option<&str>,
) {
    const CHECK: &str = "mcp.agent_version";
    let Some((server, stated)) = server.and_then(|server| Some((server, server.version()?))) else {
        return log.not_checked(CHECK, at, "the server stated no version of its own");
    };
    let Some(claimed) = claimed else {
        return log.not_checked(CHECK, at, "the manifest states no version of the agent");
    };
    let name = server.name().map(|name| format!(" {}", quoted(name))).unwrap_or_default();
    let detail = format!(
        "the manifest says {}, and the server{name} says {}",
        quoted(claimed),
        quoted(stated)
    );
    if claimed == stated {
        log.passed(CHECK, detail);
    } else {
        let detail = format!("{detail}: another release of the agent, or the version of its SDK");
        log.inconclusive(CHECK, Severity::Warning, "/agentVersion", detail);
    }
}

fn read_lists(log: &mut Log<'_>, session: &mut Session, server: &Server, listing: &mut Listing) {
    let [has_tools, has_resources] =
        ["tools", "resources"].map(|name| server.capability(name).is_some());
    let mut read = |catalog, check, what: &str, is_promised: bool| {
        let (mut entries, shortfall) = session.list(log, catalog);
        entries.retain(|entry| !entry.name.is_empty());
        let is_absent = !is_promised && matches!(shortfall, Some(Shortfall::NoSuchList));
        listing.is_whole &= shortfall.is_none() || is_absent;
        match shortfall {
            None => {
                let names = listed(entries.iter().map(|entry| &entry.name));
                log.passed(check, format_args!("an anonymous caller is shown {names}"));
            }
            Some(Shortfall::NoAnswer(error)) => log.no_answer(check, &listing.at, &error),
            Some(refusal) => {
                let is_expected = !is_promised
                    || matches!(refusal, Shortfall::Refused(reply) if reply.status == 401);
                let severity = if is_expected { Severity::Note } else { Severity::Warning };
                let detail = format!("the server did not list its {what}");
                log.inconclusive(check, severity, &listing.at, detail);
            }
        }
        entries
    };
    listing.tools = read(Catalog::Tools, "mcp.tools", "tools", has_tools);
    if has_resources {
        let resources = read(Catalog::Resources, "mcp.resources", "resources", true);
        let templates =
            read(Catalog::ResourceTemplates, "mcp.resource_templates", "resource templates", false);
        listing.resources =
            resources.into_iter().chain(templates).map(|entry| entry.name).collect();
    }
}
