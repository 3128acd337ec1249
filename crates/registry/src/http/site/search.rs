//! `/`: the form, and its results.

use agent_descriptor_checker::{SignatureState, model::Scope};
use agent_descriptor_diagnostics::render::count;
use axum::{
    extract::State,
    http::{HeaderMap, Uri},
    response::Response,
};
use maud::{Markup, html};

use super::{
    form::{Form, describe},
    layout::{PERHAPS_SHARED, SHARED_HANDLE, clipped, page, respond},
};
use crate::http::{
    directory::{Finder, Hit, Query, Results, pairs},
    problem::Problem,
    reads::Shared,
    state::Registry,
};

const DEFAULT_RESULTS: u64 = 20;
const MAX_RESULTS: u64 = 100;

const MOST_OFFERINGS: usize = 8;
const LONGEST_HANDLE: usize = 320;

/// How many filters are tried for dropping.
const MOST_TRIED: usize = 8;

pub(in crate::http) async fn search(
    State(registry): Shared,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    // A browser sends the fields that are left empty too.
    let form = Form(pairs(&uri).filter(|(_, value)| !value.trim().is_empty()).collect());
    let drawn = outcome(&registry, &form).await;
    let drawn = drawn.map(|outcome| page("Agent directory", &around(&form, &outcome)));
    respond(&registry, &headers, drawn, |alert| around(&form, &alert))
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
            "Agents are listed in the order in which they first published, and are not ranked. "
            a href="openapi.json" { "The API" }
        }
    }
}

async fn outcome(registry: &Registry, form: &Form) -> Result<Markup, Problem> {
    let Query { search, after, limit } = Query::read(form.0.iter().cloned())?;
    let filters =
        Form(search.parameters().map(|(name, value)| (name.into(), value.into())).collect());
    let limit = limit.unwrap_or(DEFAULT_RESULTS).min(MAX_RESULTS);
    let mut finder = Finder::start(registry).await?;
    let results = finder.find(search, after.unwrap_or(0), limit).await?;
    if !results.hits.is_empty() || results.next.is_some() || after.is_some() {
        return Ok(listing(&results, form, after.is_some()));
    }
    if registry.store.last_event().await?.is_none() {
        return Ok(how_to_publish(&registry.origin));
    }
    let advice = what_to_drop(&mut finder, &filters).await?;
    Ok(html! { section { div.heading { h2 { "No agent matches" } } (damage(&results)) (advice) } })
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

/// `None` if the request's bounds were reached first.
async fn finds_any(finder: &mut Finder<'_>, form: &Form) -> Result<Option<bool>, Problem> {
    let Ok(query) = Query::read(form.0.iter().cloned()) else { return Ok(Some(false)) };
    let Results { hits, next, .. } = finder.find(query.search, 0, 1).await?;
    Ok((!hits.is_empty() || next.is_none()).then_some(!hits.is_empty()))
}

/// Names the words and filters without which there are results, or else offers to drop any.
async fn what_to_drop(finder: &mut Finder<'_>, filters: &Form) -> Result<Markup, Problem> {
    let (mut helping, mut others, mut has_tried_all) = (Vec::new(), Vec::new(), true);
    let filters = filters.word_by_word();
    for (index, (name, value)) in filters.0.iter().enumerate() {
        let mut without = filters.clone();
        without.0.remove(index);
        let helps = if index < MOST_TRIED { finds_any(finder, &without).await? } else { None };
        has_tried_all &= helps.is_some();
        let link =
            html! { li { a href=(without.link()) { "Drop " strong { (describe(name, value)) } } } };
        if helps == Some(true) { &mut helping } else { &mut others }.push(link);
    }
    let open_ended = filters.clone().with("scope", Scope::OpenEnded.as_str());
    let has_a_scope = filters.0.iter().any(|(name, _)| name == "scope");
    let is_only_open_ended = !has_a_scope && finds_any(finder, &open_ended).await? == Some(true);
    Ok(html! {
        @if !helping.is_empty() {
            p { "There are results if you drop one filter:" }
            ul { @for link in helping { (link) } }
        } @else if !others.is_empty() {
            p { @if has_tried_all { "Try to drop more than one filter:" } @else { "Try to drop a filter:" } }
            ul { @for link in others { (link) } }
        }
        @if is_only_open_ended {
            p {
                "Open-ended offerings take on any work, so they are listed only when you ask. "
                a href=(open_ended.link()) { "Show those that match" }
            }
        }
    })
}

fn damage(results: &Results) -> Markup {
    html! {
        @if !results.damaged.is_empty() {
            p.alert role="note" {
                (count(results.damaged.len(), "agent")) " could not be searched, because the store is damaged."
            }
        }
    }
}

fn listing(results: &Results, form: &Form, is_a_later_page: bool) -> Markup {
    let agents = count(results.hits.len(), if is_a_later_page { "more agent" } else { "agent" });
    html! {
        section {
            div.heading {
                h2 { (agents) @if results.next.is_some() { " so far" } }
                p.from { "self-declared" }
            }
            (damage(results))
            @for hit in &results.hits { (result(hit)) }
            @if let Some(next) = results.next {
                p { a href=(form.clone().with("after", next.to_string()).link()) rel="next" { "Next page" } }
            }
        }
    }
}

fn result(hit: &Hit) -> Markup {
    let address = |page| format!("v1/agents/{}/{page}", hit.subject);
    let title = hit.name.as_ref().or(hit.handle.as_ref()).filter(|title| !title.trim().is_empty());
    let title = title.map_or("Unnamed agent".into(), |title| clipped(title, 100));
    html! {
        article {
            h3 dir="auto" { a href=(address("agentdoc.html")) { (title) } }
            @if hit.reach.is_retired() { p.alert role="note" { "This agent has retired." } }
            p dir="auto" { (clipped(&hit.does, 400)) }
            dl {
                @if !hit.offerings.is_empty() { div { dt { "Offerings" } dd { (offerings(hit)) } } }
                div {
                    dt { @if hit.handle.is_some() { "Handle, key" } @else { "Key" } }
                    dd { (identity(hit)) }
                }
                div {
                    dt { "Version" }
                    dd {
                        bdi { (clipped(&hit.agent_version, 60)) } " · "
                        @if hit.signature == SignatureState::Verified { "signed by its key" }
                        @else { strong.caution { "unsigned" } }
                        " · " a href=(address("history.html")) { "History" }
                    }
                }
            }
        }
    }
}

fn offerings(hit: &Hit) -> Markup {
    html! {
        @for (index, id) in hit.offerings.iter().take(MOST_OFFERINGS).enumerate() {
            @if index > 0 { ", " }
            code { bdi { (clipped(id, 80)) } }
            @if let Some(scope) = hit.scopes.get(id) { " " strong.caution { (scope) } }
        }
        @if hit.offerings.len() > MOST_OFFERINGS { " and " (hit.offerings.len() - MOST_OFFERINGS) " more" }
    }
}

fn identity(hit: &Hit) -> Markup {
    html! {
        @if let Some(handle) = &hit.handle { bdi { (clipped(handle, LONGEST_HANDLE)) } }
        small { code { (hit.subject) } }
        @match (&hit.handle, hit.handle_shared) {
            (Some(handle), Some(true)) => {
                strong.caution { (SHARED_HANDLE) } " "
                @if handle.len() <= LONGEST_HANDLE {
                    a href=(Form(Vec::new()).with("handle", handle).link()) { "See which" }
                }
            },
            (Some(_), None) => small { (PERHAPS_SHARED) },
            _ => {},
        }
    }
}
