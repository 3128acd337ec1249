//! An agent's versions, the latest first.

use agent_descriptor_checker::json::{self, Digest};
use agent_descriptor_diagnostics::render::count;
use axum::{
    extract::State,
    http::{HeaderMap, Uri},
    response::Response,
};
use maud::{Markup, html};
use tokio::time::Instant;

use super::layout::{clipped, links, page, respond_for_an_agent};
use crate::{
    http::{
        bars::refuse_if_taken_down,
        directory::pairs,
        problem::Problem,
        queue::{LIGHT_BYTES, Turn},
        reads::{Segment, Shared, subject, unknown_subject},
        state::Registry,
    },
    store::{Entry, Found},
};

const ENTRIES: u64 = 20;

/// The query's `sequence`, which names an entry of the history.
pub(super) fn sequence(uri: &Uri) -> Result<Option<u64>, Problem> {
    let given = pairs(uri).find(|(name, _)| name == "sequence");
    let number = given.map(|(_, number)| number.parse()).transpose();
    number.map_err(|_| Problem::bad_request("`sequence` must be a number"))
}

pub(super) fn bytes_link(digest: Digest) -> String {
    format!("../../descriptors/{}", digest.to_hex())
}

pub(in crate::http) async fn history(
    State(registry): Shared,
    Segment(key): Segment,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    respond_for_an_agent(&registry, &headers, draw(&registry, &key, &uri).await)
}

async fn draw(registry: &Registry, key: &str, uri: &Uri) -> Result<String, Problem> {
    let (subject, wanted) = (subject(key)?, sequence(uri)?);
    let bars = registry.store.bars(subject).await?;
    refuse_if_taken_down(&bars, None)?;
    let mut turn = registry.queues.searches.turn(Instant::now()).await?;
    let length = registry.store.head(subject).await?.ok_or_else(unknown_subject)?.sequence;
    let last = wanted.unwrap_or(length).min(length);
    let earlier = last.saturating_sub(ENTRIES);
    let entries = registry.store.history(subject, earlier, last - earlier).await?;
    let mut articles = Vec::new();
    for entry in entries.rows.iter().rev() {
        let version = match bars.takedown(Some(entry.digest)) {
            Some(_) => None,
            None => agent_version(registry, &mut turn, entry.digest).await?,
        };
        articles.push(article(entry, version.as_deref(), entry.sequence == length));
    }
    let body = html! {
        (links())
        header {
            p.kicker { "Agent Descriptor registry" }
            h1 { "History" }
            @if bars.is_revoked { p.alert role="note" { "This key is revoked. Trust nothing that it signed." } }
            p.notice { "Every version that this key has published: " code { (subject) } }
        }
        main {
            section {
                div.heading {
                    h2 { (count(length.try_into().unwrap_or(usize::MAX), "version")) }
                    p.from { "self-declared; the times are this registry's" }
                }
                @for row in &entries.damaged { p.alert role="note" { "Damaged: " (row) } }
                @for article in articles { (article) }
                @if earlier > 0 {
                    p { a href={ "history.html?sequence=" (earlier) } rel="next" { "Earlier versions" } }
                }
            }
        }
    };
    Ok(page("History", &body))
}

/// A large or damaged version goes without.
async fn agent_version(
    registry: &Registry,
    turn: &mut Turn,
    digest: Digest,
) -> Result<Option<String>, Problem> {
    let Ok(Found::Bytes(bytes)) = registry.store.bytes_up_to(LIGHT_BYTES, digest).await else {
        return Ok(None);
    };
    turn.run(move || Some(clipped(json::parse(&bytes).ok()?.text("agent_version")?, 60))).await
}

fn article(entry: &Entry, version: Option<&str>, is_current: bool) -> Markup {
    html! {
        article {
            h3 {
                @if let Some(version) = version { "Version " bdi { (version) } } @else { "Entry " (entry.sequence) }
                @if is_current { " (current)" }
            }
            dl {
                div { dt { "Published" } dd { (entry.stored_at.strftime("%Y-%m-%d %H:%M UTC")) } }
                div { dt { "Digest" } dd { code { (entry.digest.to_hex()) } } }
            }
            nav aria-label={ "Entry " (entry.sequence) } {
                a href=(bytes_link(entry.digest)) { "Exact bytes" }
                @if entry.sequence > 1 { a href={ "changes.html?sequence=" (entry.sequence) } { "What changed" } }
            }
        }
    }
}
