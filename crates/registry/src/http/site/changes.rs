//! What one entry of a history changed, as `diff` reports it.

use agent_descriptor_caller::{Change, Diff, DiffOptions, diff};
use agent_descriptor_checker::{Conforming, Report, json::Node};
use agent_descriptor_diagnostics::shown;
use axum::{
    body::Bytes,
    extract::State,
    http::{HeaderMap, Uri},
    response::Response,
};
use maud::{Markup, html};
use tokio::time::Instant;

use super::{
    history::{bytes_link, sequence},
    layout::{clipped, links, page, respond_for_an_agent, sentence},
};
use crate::http::{
    problem::Problem,
    queue::LIGHT_BYTES,
    reads::{Segment, Shared, listed, subject, unknown_subject},
    state::Registry,
};

/// The most bytes of two versions that are compared here.
const MAX_COMPARED_BYTES: usize = 8 * LIGHT_BYTES;

/// How many changes, and how many findings, are shown.
const MOST_SHOWN: usize = 200;

const ELSEWHERE: &str = "Fetch both, and run `agent-descriptor diff OLD NEW`.";

pub(in crate::http) async fn changes(
    State(registry): Shared,
    Segment(key): Segment,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    respond_for_an_agent(&registry, &headers, draw(&registry, &key, &uri).await)
}

async fn draw(registry: &Registry, key: &str, uri: &Uri) -> Result<String, Problem> {
    let (subject, store) = (subject(key)?, &registry.store);
    let sequence = match sequence(uri)? {
        Some(sequence) => sequence,
        None => store.head(subject).await?.ok_or_else(unknown_subject)?.sequence,
    };
    let entries = store.history(subject, sequence.saturating_sub(2), 2).await?.rows;
    let (old, new) = match &entries[..] {
        [old, new] if new.sequence == sequence => (old.digest, new.digest),
        _ => return Err(Problem::not_found("that agent's history has no such pair of entries")),
    };
    let size = store.size(old).await? + store.size(new).await?;
    let comparison = if size > MAX_COMPARED_BYTES {
        not_compared("They are too large to be compared here.")
    } else {
        let mut turn = registry.queues.for_size(size).turn(Instant::now()).await?;
        let versions = [listed(registry, old).await?, listed(registry, new).await?];
        turn.run(move || compare(versions)).await?
    };
    let body = html! {
        (links())
        header {
            p.kicker { "Agent Descriptor registry" }
            h1 { "What changed" }
            p.notice {
                "From " a href=(bytes_link(old)) { "entry " (sequence - 1) }
                " to " a href=(bytes_link(new)) { "entry " (sequence) } " of " code { (subject) }
                ". Both are self-declared."
            }
        }
        main { (comparison) }
    };
    Ok(page("What changed", &body))
}

fn not_compared(reason: &str) -> Markup {
    html! { p.alert role="note" { (reason) " " (sentence(ELSEWHERE)) } }
}

fn compare(versions: [Bytes; 2]) -> Markup {
    let [Ok(old), Ok(new)] = versions.map(Conforming::accepted_earlier) else {
        return not_compared("One of them does not conform to today's rules.");
    };
    let decision = diff(&old, &new, DiffOptions::default());
    let Some(diff) = decision.answer else { return not_compared("They cannot be compared.") };
    html! {
        p.lead {
            "Version " bdi { (clipped(old.agent_version(), 60)) } " to " bdi { (clipped(new.agent_version(), 60)) }
        }
        (meaning(&diff, &decision.report))
        section.changes {
            div.heading { h2 { "Changes" } }
            @if diff.changes.is_empty() { p { "They differ only in layout, order or signatures." } }
            dl { @for one in diff.changes.iter().take(MOST_SHOWN) { (change(one)) } }
            (left_out(diff.changes.len()))
        }
    }
}

/// It never says that nothing breaks, since not every change can be judged.
fn meaning(diff: &Diff, report: &Report) -> Markup {
    let verdicts = [
        (diff.breaking, "It may break callers."),
        (diff.weakened, "It weakens a declaration."),
        (!diff.unjudged.is_empty(), "Some changes are to unknown members, and were not judged."),
        (!diff.to_review.is_empty(), "Some changes can be judged only by a person."),
    ];
    html! {
        @for (_, verdict) in verdicts.iter().filter(|(holds, _)| *holds) { p.alert role="note" { (verdict) } }
        @if !report.findings.is_empty() {
            section {
                div.heading { h2 { "What it means for a caller" } }
                ul { @for finding in report.findings.iter().take(MOST_SHOWN) { li { (sentence(&finding.message)) } } }
                (left_out(report.findings.len()))
            }
        }
    }
}

fn left_out(all: usize) -> Markup {
    html! { @if all > MOST_SHOWN { p { "And " (all - MOST_SHOWN) " more. " (sentence(ELSEWHERE)) } } }
}

fn change(change: &Change) -> Markup {
    let side = |label: &str, value: Option<&Node<'_>>| {
        html! {
            @if let Some(value) = value { dd { span { (label) } code { bdi { (clipped(&shown("", value), 400)) } } } }
        }
    };
    html! {
        div {
            dt { strong { bdi { (clipped(&change.path, 200)) } } @if change.new.is_none() { " is removed" } }
            (side("Was", change.old.as_ref()))
            (side("Now", change.new.as_ref()))
        }
    }
}
