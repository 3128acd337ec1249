//! What one entry of a history changed: in the words of the agent's page, and then member by member.

use std::{
    collections::{HashMap, HashSet},
    time::{self, Duration},
};

use agent_descriptor_caller::{Change, Diff, DiffOptions, diff};
use agent_descriptor_checker::{Conforming, Report, SignatureState, json::Node};
use agent_descriptor_projections::{Statement, statements};
use agent_descriptor_scan::may_be_secret;
use axum::{
    body::Bytes,
    extract::State,
    http::{HeaderMap, Uri},
    response::Response,
};
use jiff::Timestamp;
use maud::{Markup, html};
use tokio::time::Instant;

use super::{
    difference::{marked, whole},
    history::{bytes_link, sequence},
    layout::{clipped, links, page, respond_for_an_agent, sentence},
};
use crate::http::{
    bars::refuse_if_taken_down,
    page_size::{LIGHT_PAGE_BYTES, estimate},
    problem::Problem,
    queue::LIGHT_BYTES,
    reads::{Segment, Shared, listed, subject, unknown_subject},
    state::Registry,
};

/// The most bytes of two versions that are compared here.
const MAX_COMPARED_BYTES: usize = 8 * LIGHT_BYTES;

/// How many changes, and how many findings, are shown.
const MOST_SHOWN: usize = 200;

/// How long one page may search for the smallest differences between texts.
const MARKING_TIME: Duration = Duration::from_millis(200);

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
    refuse_if_taken_down(&store.bars(subject).await?, None)?;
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
        let sized = versions.clone();
        let pages: usize =
            turn.run(move || sized.iter().map(|bytes| estimate(bytes)).sum()).await?;
        let has_pages = pages <= registry.config.limits.max_page_bytes;
        if has_pages && size <= LIGHT_BYTES && pages > LIGHT_PAGE_BYTES {
            drop(turn);
            turn = registry.queues.heavy.turn(Instant::now()).await?;
        }
        turn.run(move || compare(versions, has_pages)).await?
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

/// `has_pages` says whether the two AgentDocs are small enough to be assembled.
fn compare(versions: [Bytes; 2], has_pages: bool) -> Markup {
    let [Ok(old), Ok(new)] = versions.map(Conforming::accepted_earlier) else {
        return not_compared("One of them does not conform to today's rules.");
    };
    let decision = diff(&old, &new, DiffOptions::default());
    let Some(diff) = decision.answer else { return not_compared("They cannot be compared.") };
    let now = Timestamp::now();
    let pages = [&old, &new].map(|version| has_pages.then(|| statements(version, now).ok())?);
    let deadline = time::Instant::now() + MARKING_TIME;
    html! {
        p.lead {
            "Version " bdi { (clipped(old.agent_version(), 60)) } " to " bdi { (clipped(new.agent_version(), 60)) }
        }
        (signature([&old, &new]))
        (meaning(&diff, &decision.report))
        @if let [Some(old), Some(new)] = &pages { (on_the_page(old, new, deadline)) }
        section.changes {
            div.heading { h2 { "In the Descriptor" } p.from { "every member that differs, as it is written" } }
            @if diff.changes.is_empty() { p { "No member differs, apart from layout, order and signatures." } }
            dl { @for one in diff.changes.iter().take(MOST_SHOWN) { (change(one, deadline)) } }
            (left_out(diff.changes.len()))
        }
    }
}

fn signature(versions: [&Conforming; 2]) -> Markup {
    html! {
        @match versions.map(|version| version.signature() == SignatureState::Verified) {
            [true, true] => {},
            [true, false] => p.alert role="note" {
                "The signature is lost. The earlier version was signed by the agent's key, and this one is unsigned."
            },
            [false, false] => p.alert role="note" { "Both versions are unsigned." },
            [false, true] => p { "This version is signed by the agent's key. The earlier one was unsigned." },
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

/// The rows of the AgentDoc that differ.
fn on_the_page(old: &[Statement], new: &[Statement], deadline: time::Instant) -> Markup {
    let [was, is] = [old, new].map(|rows| {
        let entries = rows.iter().map(|row| ((&*row.place, row.label), &*row.entries));
        entries.collect::<HashMap<_, _>>()
    });
    let names = new.iter().chain(old).map(|row| (&*row.place, row.label));
    let mut seen = HashSet::new();
    let rows: Vec<_> = (names.filter(|name| seen.insert(*name)))
        .map(|name| (name, [&was, &is].map(|rows| rows.get(&name).copied())))
        .filter(|(_, [old, new])| old != new)
        .collect();
    html! {
        @if !rows.is_empty() {
            section.changes {
                div.heading { h2 { "On the agent's page" } }
                dl {
                    @for ((place, label), entries) in rows.iter().take(MOST_SHOWN) {
                        div {
                            dt { bdi { (whole(place)) } ": " strong { (label) } }
                            (row(*entries, deadline))
                        }
                    }
                }
                (left_out(rows.len()))
            }
        }
    }
}

fn row(entries: [Option<&[String]>; 2], deadline: time::Instant) -> Markup {
    let texts = entries.map(|entries| entries.map(|entries| entries.join(" · ")));
    let [old, new] = compared(&texts, deadline).map(
        |text| html! { @if let Some(text) = text { bdi { (text) } } @else { em { "not stated" } } },
    );
    html! { dd { span { "Was" } (old) } dd { span { "Now" } (new) } }
}

fn change(change: &Change, deadline: time::Instant) -> Markup {
    let values = [&change.old, &change.new].map(|value| value.as_ref().map(written));
    html! {
        div {
            dt { strong { bdi { (whole(&change.path)) } } @if change.new.is_none() { " is removed" } }
            @for (label, value) in ["Was", "Now"].into_iter().zip(compared(&values, deadline)) {
                @if let Some(value) = value { dd { span { (label) } code { bdi { (value) } } } }
            }
        }
    }
}

fn compared(texts: &[Option<String>; 2], deadline: time::Instant) -> [Option<Markup>; 2] {
    match texts {
        [Some(old), Some(new)] => marked([old, new], deadline).map(Some),
        _ => texts.each_ref().map(|text| text.as_deref().map(whole)),
    }
}

/// An earlier release may have stored a credential.
fn written(value: &Node<'_>) -> String {
    if may_be_secret("", value) { "[redacted]".into() } else { value.to_canonical() }
}
