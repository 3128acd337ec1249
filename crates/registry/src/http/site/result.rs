//! One result on the search page.

use maud::{Markup, html};

use super::layout::{LONGEST_HANDLE, PERHAPS_SHARED, SHARED_HANDLE, claimants, clipped};
use crate::http::directory::Hit;

const MOST_OFFERINGS: usize = 8;

pub(super) fn result(hit: &Hit) -> Markup {
    let card = &hit.card;
    let address = |page| format!("v1/agents/{}/{page}", card.subject);
    html! {
        article {
            h3 dir="auto" { a href=(address("agentdoc.html")) { (clipped(card.title(), 100)) } }
            @if card.is_retired() { p.alert role="note" { "This agent has retired." } }
            p dir="auto" { (clipped(&card.does, 400)) }
            dl {
                @if !hit.matched.is_empty() || hit.by_meaning { div { dt { "Matched" } dd { (matched(hit)) } } }
                @if !hit.offerings.is_empty() { div { dt { "Offerings" } dd { (offerings(hit)) } } }
                div {
                    dt { @if card.handle.is_some() { "Handle, key" } @else { "Key" } }
                    dd { (identity(hit)) }
                }
                div {
                    dt { "Version" }
                    dd {
                        bdi { (clipped(&card.agent_version, 60)) } " · "
                        @if card.is_signed() { "signed by its key" } @else { strong.caution { "unsigned" } }
                        " · " a href=(address("history.html")) { "History" }
                    }
                }
            }
        }
    }
}

fn matched(hit: &Hit) -> Markup {
    html! {
        @for word in &hit.matched { mark { bdi { (clipped(word, 40)) } } " " }
        @if hit.by_meaning { "none of your words, but a like meaning" }
    }
}

fn offerings(hit: &Hit) -> Markup {
    html! {
        @for (index, offering) in hit.offerings.iter().take(MOST_OFFERINGS).enumerate() {
            @if index > 0 { " · " }
            bdi { (clipped(&offering.name, 80)) }
            @if let Some(scope) = &offering.scope { " " strong.caution { (scope) } }
        }
        @if hit.offerings.len() > MOST_OFFERINGS { " and more" }
    }
}

fn identity(hit: &Hit) -> Markup {
    html! {
        @if let Some(handle) = &hit.card.handle { bdi { (clipped(handle, LONGEST_HANDLE)) } }
        small { code { (hit.card.subject) } }
        @match (&hit.card.handle, hit.handle_shared) {
            (Some(handle), Some(true)) => {
                strong.caution { (SHARED_HANDLE) } " "
                @if let Some(query) = claimants(handle) { a href={ "./?" (query) } { "See which" } }
            },
            (Some(_), None) => small { (PERHAPS_SHARED) },
            _ => {},
        }
    }
}
