//! What all the pages share.

use agent_descriptor_checker::diagnostics::shortened;
use agent_descriptor_diagnostics::render::printable;
use agent_descriptor_projections::PAGE_STYLE;
use axum::{
    body::Body,
    http::{HeaderMap, HeaderName, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use url::form_urlencoded::Serializer;

use crate::http::{page_cache::Sharing, problem::Problem, state::Registry};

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

pub(super) const LONGEST_HANDLE: usize = 320;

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

/// The query of a search for all who claim a handle, unless it is too long to be asked for.
pub(super) fn claimants(handle: &str) -> Option<String> {
    let pairs = [("handle", handle), ("retired", "true")];
    let query = Serializer::new(String::new()).extend_pairs(pairs).finish();
    (handle.len() <= LONGEST_HANDLE).then_some(query)
}

/// What stands above an AgentDoc, as HTML.
pub(in crate::http) fn banner(handle: Option<&str>, sharing: Sharing) -> String {
    let banner = html! {
        (links())
        @match (handle, sharing) {
            (Some(handle), Sharing::With(other)) => p.alert role="note" {
                (SHARED_HANDLE) " Only the key says which agent this is. See "
                a href={ "../" (other) "/agentdoc.html" } { "the other agent" }
                @if let Some(query) = claimants(handle) {
                    ", or " a href={ (DIRECTORY) "?" (query) } { "all that claim it" }
                }
                "."
            },
            (Some(_), Sharing::Unknown) => p.notice { (PERHAPS_SHARED) },
            _ => {},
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

/// A browser gets a refusal as the page which `draw` makes of it, and any other client as JSON.
fn refuse(request: &HeaderMap, problem: Problem, draw: impl FnOnce(Markup) -> Markup) -> Response {
    let accepted = request.get(header::ACCEPT).and_then(|types| types.to_str().ok());
    if !accepted.is_some_and(|types| types.contains("text/html")) {
        return problem.into_response();
    }
    let body = draw(html! { p.alert role="alert" { (sentence(problem.message())) } });
    let response = problem.into_response().map(|_| Body::from(page("Not shown", &body)));
    (HEADERS, response).into_response()
}

/// The page, or its refusal.
pub(super) fn respond(
    registry: &Registry,
    request: &HeaderMap,
    drawn: Result<String, Problem>,
    refusal: impl FnOnce(Markup) -> Markup,
) -> Response {
    match drawn.and_then(|page| registry.answers.keep(page.into())) {
        Ok(page) => (HEADERS, page).into_response(),
        Err(problem) => refuse(request, problem, refusal),
    }
}

/// A page that is not shown, and the way to the directory at this relative address.
fn dead_end(status: StatusCode, directory: &str, alert: &Markup) -> Markup {
    html! {
        header {
            p.kicker { "Agent Descriptor registry" }
            h1 { @if status == StatusCode::NOT_FOUND { "Nothing is at this address" } @else { "Not shown" } }
        }
        main { (alert) section { a href=(directory) { "Search the directory" } } }
    }
}

pub(in crate::http) fn refuse_for_an_agent(request: &HeaderMap, problem: Problem) -> Response {
    let status = problem.status();
    refuse(request, problem, |alert| dead_end(status, DIRECTORY, &alert))
}

/// As [`respond`], for one of an agent's pages.
pub(super) fn respond_for_an_agent(
    registry: &Registry,
    request: &HeaderMap,
    drawn: Result<String, Problem>,
) -> Response {
    let status = drawn.as_ref().map_or_else(Problem::status, |_| StatusCode::OK);
    respond(registry, request, drawn, |alert| dead_end(status, DIRECTORY, &alert))
}

/// The answer for a path that no route has.
pub(in crate::http) async fn not_found(uri: Uri, request: HeaderMap) -> Response {
    let depth = uri.path().matches('/').count().saturating_sub(1);
    let directory = format!("./{}", "../".repeat(depth));
    let problem = Problem::not_found("there is no such route; see /openapi.json");
    refuse(&request, problem, |alert| dead_end(StatusCode::NOT_FOUND, &directory, &alert))
}
