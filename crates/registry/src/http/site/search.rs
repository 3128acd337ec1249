//! `/`: the form, and its results.

use agent_descriptor_caller::Search;
use agent_descriptor_diagnostics::render::count;
use axum::{
    extract::State,
    http::{HeaderMap, HeaderValue, Uri, header},
    response::Response,
};
use maud::{Markup, html};

use super::{
    advice::{open_ended, what_to_drop},
    form::Form,
    layout::{page, respond},
    result::result,
};
use crate::http::{
    directory::{Finder, Query, Results, pairs},
    problem::Problem,
    reads::Shared,
    state::Registry,
};

const DEFAULT_RESULTS: u64 = 20;
const MAX_RESULTS: u64 = 100;

const PAGING: [&str; 3] = ["after", "before", "limit"];

pub(in crate::http) async fn search(
    State(registry): Shared,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    // A browser sends the fields that are left empty too, and a shared link gains parameters of others'.
    let is_ours = |name: &str| Search::takes(name) || PAGING.contains(&name);
    let typed = pairs(&uri).filter(|(name, value)| is_ours(name) && !value.trim().is_empty());
    let mut form = Form(typed.collect());
    let drawn = outcome(&registry, &mut form).await;
    let drawn = drawn.map(|outcome| page("Agent directory", &around(&form, &outcome)));
    let mut response = respond(&registry, &headers, drawn, |alert| around(&form, &alert));
    keep_from_back(response.headers_mut());
    response
}

/// A browser that kept the page for Back would keep what has since been typed into its form. Chromium keeps
/// even a page that says `no-store`, unless a cookie changes. So one is set and at once removed.
fn keep_from_back(headers: &mut HeaderMap) {
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    for cookie in
        ["searched=1; HttpOnly; SameSite=Strict", "searched=; Max-Age=0; HttpOnly; SameSite=Strict"]
    {
        headers.append(header::SET_COOKIE, HeaderValue::from_static(cookie));
    }
}

fn around(form: &Form, outcome: &Markup) -> Markup {
    html! {
        header {
            p.kicker { "Agent Descriptor registry" }
            h1 { a href="./" { "Agent directory" } }
            (form.draw())
            p.notice {
                "Everything here is self-declared: each agent's operator says it, and nobody has checked it. "
                "A handle is only a claim, so go by the key."
            }
        }
        main { (outcome) }
        footer {
            "Agents are ranked by how well their words fit yours, and never by how good they are. "
            a href="openapi.json" { "The API" }
        }
    }
}

async fn outcome(registry: &Registry, form: &mut Form) -> Result<Markup, Problem> {
    let mut finder = Finder::start(registry).await?;
    *form = Form(finder.as_meant(form.0.clone()));
    let query = Query::read(form.0.iter().cloned())?;
    let filters = query.search.parameters().map(|(name, value)| (name.into(), value.into()));
    let (filters, size) = (Form(filters.collect()).with_one_query(), query.limit);
    let results = finder.find(query, size.unwrap_or(DEFAULT_RESULTS).min(MAX_RESULTS)).await?;
    let notes =
        html! { (gaps(&results)) (open_ended(&mut finder, &filters, results.hidden).await?) };
    if !results.hits.is_empty() || results.next.is_some() || results.previous.is_some() {
        let pages =
            size.into_iter().fold(filters, |form, size| form.with("limit", size.to_string()));
        return Ok(listing(&results, &pages, &notes));
    }
    if registry.store.last_event().await?.is_none() {
        return Ok(how_to_publish(&registry.origin));
    }
    let advice = what_to_drop(&mut finder, &filters).await?;
    Ok(html! { section { div.heading { h2 { "No agent matches" } } (notes) (advice) } })
}

fn how_to_publish(origin: &str) -> Markup {
    html! {
        section {
            div.heading { h2 { "No agent is published here yet" } }
            p { "To publish one, write its Descriptor, sign it, and hand it to this registry:" }
            pre { code {
                "agent-descriptor init -o agent.json\n"
                "agent-descriptor keygen -o agent.key\n"
                "agent-descriptor sign agent.json --key agent.key -o signed.json\n"
                "agent-descriptor publish signed.json --key agent.key --registry " (origin)
            } }
        }
    }
}

/// What the search could not look at.
fn gaps(results: &Results) -> Markup {
    html! {
        @if !results.damaged.is_empty() {
            p.alert role="note" {
                (count(results.damaged.len(), "agent")) " could not be searched, because the store is damaged."
            }
        }
        @if results.indexing > 0 { p.notice { "The latest versions of some agents are still being indexed." } }
    }
}

fn listing(results: &Results, filters: &Form, notes: &Markup) -> Markup {
    let Results { hits, total, at_most, earlier, previous, next, .. } = results;
    let link = |name, position: String| filters.clone().with(name, position).link();
    html! {
        section {
            div.heading {
                h2 {
                    @if let Some(total) = total { (count(*total, "agent")) } @else { "At most " (count(*at_most, "agent")) }
                }
                p.from {
                    @if total.is_some_and(|total| total > hits.len()) && !hits.is_empty() {
                        (earlier + 1) " to " (earlier + hits.len()) " · "
                    }
                    "self-declared"
                }
            }
            (notes)
            @for hit in hits { (result(hit)) }
            @if previous.is_some() || next.is_some() {
                nav.pages aria-label="Pages" {
                    @if let Some(it) = previous { a href=(link("before", it.to_string())) rel="prev" { "Previous page" } }
                    @if let Some(it) = next { a href=(link("after", it.to_string())) rel="next" { "Next page" } }
                }
            }
        }
    }
}
