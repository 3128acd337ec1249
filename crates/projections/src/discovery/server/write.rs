//! Derives the members that both documents have.

use agent_descriptor_checker::{
    Conforming, Severity,
    json::{Node, Object},
};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::{Access, KeyLocation, Scheme, SchemeType, Transport};

use super::{LONGEST_NAME, LONGEST_TEXT, LONGEST_VERSION, POINTER};
use crate::{
    access::schemes_over,
    address::{UrlUse, web_url},
    discovery::{
        names::{as_uri, cut, reversed_domain, slug},
        version,
    },
    projector::{IMPOSSIBLE, INEXACT, Writing, tree},
};

/// The parts of a document, which each format puts together in its own way.
pub(crate) struct Server {
    /// From `$schema` to `websiteUrl`.
    pub(crate) head: Object<'static>,
    pub(crate) remote: Object<'static>,
    /// The pointer to the Descriptor under its name. A draft has none.
    pub(crate) meta: Option<Object<'static>>,
}

impl Server {
    /// `None` if the agent has no endpoint to describe, which a finding then says.
    pub(crate) fn of(writing: &mut Writing<'_>, schema: &'static str) -> Option<Self> {
        let endpoint = endpoint(writing)?;
        let title = writing.name();
        let name = format!("{}/{}", reversed_domain(&web_url(&endpoint).ok()?), slug(&title));
        if name.len() > LONGEST_NAME {
            let message = "the endpoint's host is too long for a server's `name`";
            writing.on_deployment.report(&IMPOSSIBLE, "/mcp/endpoint", message);
        }
        let mut head = Object::new()
            .with("$schema", schema)
            .with("name", name)
            .with("title", cut(&title, LONGEST_TEXT))
            .with("description", checked_description(writing))
            .with("version", checked_version(writing));
        if let Some(url) = writing.facts.operator.get().and_then(|operator| operator.url.get()) {
            head.insert("websiteUrl", as_uri(&writing.publish(url, UrlUse::Link, "/operator/url")));
        }
        let mut remote =
            Object::new().with("type", "streamable-http").with("url", as_uri(&endpoint));
        let headers = checked_headers(writing);
        if !headers.is_empty() {
            remote.insert("headers", headers);
        }
        let meta = writing.descriptor.subject.get().map(|_| {
            let pointer = writing.pointer(writing.conforming.digest().to_string());
            Object::new().with(POINTER, tree(&pointer))
        });
        Some(Self { head, remote, meta })
    }

    pub(crate) fn into_document(self) -> Node<'static> {
        let mut document = self.head.with("remotes", vec![self.remote.into()]);
        if let Some(meta) = self.meta {
            document.insert("_meta", meta);
        }
        document.into()
    }
}

fn endpoint(writing: &mut Writing<'_>) -> Option<String> {
    let (at, message) = match writing.facts.mcp.get().and_then(|mcp| mcp.endpoint.get()) {
        None => {
            ("/mcp/endpoint", "an MCP server needs an endpoint, and there is no `mcp.endpoint`")
        }
        Some(_) if writing.is_mesh_only() => (
            "/access",
            "the agent is on a mesh and has no `http` scheme, so no file may name an outside endpoint",
        ),
        Some(url) => return Some(writing.publish(url, UrlUse::Endpoint, "/mcp/endpoint")),
    };
    writing.on_deployment.report(&IMPOSSIBLE, at, message);
    None
}

pub(super) fn fits(text: &str) -> bool {
    text.chars().nth(LONGEST_TEXT).is_none()
}

/// `does`, or `summary` if only that fits.
fn whole_description(descriptor: &Conforming) -> Option<&str> {
    let texts = [Some(descriptor.does()), descriptor.descriptor().summary.text()];
    texts.into_iter().flatten().find(|text| fits(text))
}

pub(super) fn description(descriptor: &Conforming) -> String {
    whole_description(descriptor).map_or_else(|| cut(descriptor.does(), LONGEST_TEXT), Into::into)
}

fn checked_description(writing: &mut Writing<'_>) -> String {
    if whole_description(writing.conforming).is_none() {
        let message =
            format!("an MCP server's description has {LONGEST_TEXT} characters, so `does` is cut");
        writing
            .on_descriptor
            .report(&INEXACT, "/does", message)
            .help("add a `summary` that fits, or shorten `does`");
    }
    description(writing.conforming)
}

fn checked_version(writing: &mut Writing<'_>) -> String {
    let text = writing.conforming.agent_version();
    let too_long = text.chars().nth(LONGEST_VERSION).map(|_| "too long");
    if let Some(fault) = version::fault(text).or(too_long) {
        let message = format!("an MCP server needs one version, and {} is {fault}", quoted(text));
        writing.on_descriptor.report(&IMPOSSIBLE, "/agent_version", message);
    }
    text.into()
}

/// The header in which a caller presents a scheme, and what goes into it.
fn header_of(scheme: &Scheme) -> Option<(&str, String)> {
    match scheme.kind {
        SchemeType::Http => Some((
            "Authorization",
            format!("Credentials of the scheme `{}`", scheme.scheme.text()?),
        )),
        SchemeType::ApiKey if scheme.location.get() == Some(&KeyLocation::Header) => {
            Some((scheme.name.text()?, "An API key".into()))
        }
        _ => None,
    }
}

/// Each header by name, and whether it is required. Any one scheme will do, so only a lone header is.
pub(super) fn header_names(access: Option<&Access>) -> Vec<(&str, String, bool)> {
    let schemes = schemes_over(access, Transport::Http);
    let mut headers: Vec<_> = schemes.clone().filter_map(header_of).collect();
    let has_no_other_way = headers.len() == schemes.count();
    headers.sort_by_key(|(name, _)| name.to_ascii_lowercase());
    headers.dedup_by_key(|(name, _)| name.to_ascii_lowercase());
    let is_required = has_no_other_way && headers.len() == 1;
    headers.into_iter().map(|(name, words)| (name, words, is_required)).collect()
}

fn checked_headers(writing: &mut Writing<'_>) -> Vec<Node<'static>> {
    let access = writing.access();
    let headers = header_names(access);
    let mut schemes = schemes_over(access, Transport::Http).peekable();
    // An MCP client learns of OAuth from the server's own 401.
    let is_discovered =
        |it: &Scheme| matches!(it.kind, SchemeType::OAuth2 | SchemeType::OpenIdConnect);
    if headers.is_empty() && schemes.peek().is_some() && !schemes.any(is_discovered) {
        let findings = if writing.descriptor.access.get().is_some() {
            &mut writing.on_descriptor
        } else {
            &mut writing.on_deployment
        };
        let message = "no scheme is a header, so the MCP server reads as needing no credentials";
        findings.report_as(Severity::Warning, &INEXACT, "/access/schemes", message);
    }
    let header = |(name, words, is_required): (&str, String, bool)| {
        let header = Object::new().with("name", name.to_owned()).with("description", words);
        header.with("isRequired", is_required).with("isSecret", true).into()
    };
    headers.into_iter().map(header).collect()
}
