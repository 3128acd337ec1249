//! What all the pages share.

use agent_descriptor_checker::diagnostics::shortened;
use agent_descriptor_diagnostics::render::printable;
use agent_descriptor_projections::PAGE_STYLE;
use axum::{
    body::Body,
    http::{HeaderMap, HeaderName, header},
    response::{IntoResponse, Response},
};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::http::{problem::Problem, state::Registry};

pub(in crate::http) const HEADERS: [(HeaderName, &str); 3] = [
    (header::CONTENT_TYPE, "text/html; charset=utf-8"),
    (header::CACHE_CONTROL, "no-cache"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'",
    ),
];

/// The search page, from one of an agent's.
pub(super) const DIRECTORY: &str = "../../../";

pub(super) const SHARED_HANDLE: &str = "Another key claims this handle too.";

pub(super) const PERHAPS_SHARED: &str =
    "It is not yet known whether another key claims this handle.";

/// The start of a stranger's text, with its invisible characters made visible.
pub(super) fn clipped(text: &str, characters: usize) -> String {
    printable(&shortened(text, characters)).into_owned()
}

/// A message of ours, with what it has between backticks as code.
pub(super) fn sentence(message: &str) -> Markup {
    html! {
        @for (index, part) in printable(message).split('`').enumerate() {
            @if index % 2 == 0 { (part) } @else { code { (part) } }
        }
    }
}

/// The links above each of an agent's pages.
pub(super) fn links() -> Markup {
    html! {
        nav aria-label="Registry" {
            a href=(DIRECTORY) { "Directory" }
            a href="agentdoc.html" { "Agent" }
            a href="history.html" { "History" }
            a href="descriptor" { "Current bytes" }
        }
    }
}

/// What stands above an AgentDoc, as HTML.
pub(in crate::http) fn banner(shares_handle: Option<bool>) -> String {
    let banner = html! {
        (links())
        @match shares_handle {
            Some(true) => p.alert role="note" { (SHARED_HANDLE) " Only the key says which agent this is." },
            Some(false) => {},
            None => p.notice { (PERHAPS_SHARED) },
        }
    };
    banner.into_string()
}

pub(super) fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(PAGE_STYLE)) (PreEscaped(include_str!("site.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

/// The page, or its refusal. A browser gets that as the page which `refusal` draws, and any other
/// client as JSON.
pub(super) fn respond(
    registry: &Registry,
    request: &HeaderMap,
    drawn: Result<String, Problem>,
    refusal: impl FnOnce(Markup) -> Markup,
) -> Response {
    let problem = match drawn.and_then(|page| registry.answers.keep(page.into())) {
        Ok(page) => return (HEADERS, page).into_response(),
        Err(problem) => problem,
    };
    let accepted = request.get(header::ACCEPT).and_then(|types| types.to_str().ok());
    if !accepted.is_some_and(|types| types.contains("text/html")) {
        return problem.into_response();
    }
    let body = refusal(html! { p.alert role="alert" { (sentence(problem.message())) } });
    let response = problem.into_response().map(|_| Body::from(page("Not shown", &body)));
    (HEADERS, response).into_response()
}

/// As [`respond`], for one of an agent's pages.
pub(super) fn respond_for_an_agent(
    registry: &Registry,
    request: &HeaderMap,
    drawn: Result<String, Problem>,
) -> Response {
    respond(registry, request, drawn, |alert| html! { (links()) main { (alert) } })
}
