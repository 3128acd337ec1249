//! A site's catalog, against the documents and the servers that it leads to.

use agent_descriptor_checker::{Conforming, Severity};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::{
    __private::{Card, Entry, Leads},
    Inspector,
};
use url::Url;

use super::{a2a, cards::LiveCard, claim::MOST, descriptor::drift, log::Log, rules::DEAD_POINTER};
use crate::{
    DocumentKind, Error,
    discovery::{Search, kind_of, means_absent},
    http::Chosen,
    mcp::{FIRST_STATELESS, Opening, Session},
    reply::Transport,
    trail::{Held, Listed, Trail},
};

/// An agent has up to three.
const MOST_ENTRIES: usize = MOST * 3;

const CHECK: &str = "catalog";
const ENTRY: &str = "catalog.entry";
const SESSION: &str = "mcp.session";

/// The catalog at a well-known path under `base`, if it shows one.
pub(super) fn find(transport: &mut impl Transport, chosen: Chosen, base: &Url) -> Option<Held> {
    let found = Search::new(transport, chosen, &[DocumentKind::Catalog]).under(base).ok()?;
    Some(Held::at(found.url, found.bytes))
}

/// What the other checks have seen of the agent.
pub(super) struct Known<'a> {
    pub(super) inspector: &'a Inspector,
    pub(super) cards: &'a [LiveCard],
    pub(super) descriptor: Option<&'a Conforming>,
    /// Whether a manifest or a card has led to the agent's endpoints. If not, those that are listed are asked.
    pub(super) has_been_asked: bool,
}

/// Audits a catalog, a server card or a `server.json`.
pub(super) fn audit(log: &mut Log<'_>, held: &Held, known: &Known<'_>) {
    let kind = DocumentKind::of_file(&held.name, None).or(kind_of(&held.bytes));
    if kind != Some(DocumentKind::Catalog) {
        return server(log, held, known);
    }
    match held.leads(log.policy()) {
        // Some servers answer every path with the same JSON, which says nothing about the agent.
        Err(error) if known.has_been_asked => {
            log.inconclusive(CHECK, Severity::Warning, "", format_args!("{}: {error}", held.name));
        }
        leads => {
            log.report(
                CHECK,
                Some(&held.name),
                known.inspector.check(DocumentKind::Catalog, &held.bytes),
            );
            if let Ok(Some(Leads::Entries(entries))) = leads {
                follow(log, held, entries, known);
            }
        }
    }
}

fn follow(log: &mut Log<'_>, catalog: &Held, entries: Vec<Entry>, known: &Known<'_>) {
    let trail = Trail { policy: log.policy(), named: None };
    let contents = trail.list((catalog, entries), None, log);
    for note in contents.notes() {
        log.not_checked(ENTRY, "", &note.message);
    }
    if !known.has_been_asked && !contents.entries.iter().any(Listed::is_an_agent) {
        let detail = "the catalog lists no A2A card and no MCP server, so no agent was asked";
        log.unanswered(ENTRY, detail);
    }
    let mut is_listed = false;
    for listed in contents.entries.iter().take(MOST_ENTRIES) {
        log.start_anew();
        let held = match trail.open(listed, log) {
            Ok(held) => held,
            Err(Error::Refused(report)) => {
                log.report(ENTRY, Some(&catalog.name), report);
                continue;
            }
            Err(error) => {
                log.no_document(ENTRY, "", &error);
                continue;
            }
        };
        let how = if listed.entry.digest.as_ref().is_some_and(|it| it.starts_with("sha256:"))
            && listed.url().is_some()
        {
            "is there, and has its digest"
        } else {
            "is there"
        };
        log.passed(ENTRY, format_args!("{} {how}", quoted(&listed.entry.identifier)));
        match listed.entry.kind.into() {
            DocumentKind::Card => card(log, held, known),
            DocumentKind::ServerCard => server(log, &held, known),
            _ => is_listed |= known.descriptor.is_some_and(|ours| ours.bytes() == held.bytes),
        }
    }
    if contents.entries.len() > MOST_ENTRIES {
        log.not_checked(
            ENTRY,
            "",
            format_args!("only the first {MOST_ENTRIES} entries are followed"),
        );
    }
    if let Some(descriptor) = known.descriptor.filter(|_| is_listed) {
        drift(
            log,
            known.inspector,
            descriptor,
            ("drift.catalog", Some(&catalog.name)),
            &catalog.bytes,
        );
    }
}

fn card(log: &mut Log<'_>, held: Held, known: &Known<'_>) {
    if known.cards.iter().any(|card| card.bytes == held.bytes) {
        return;
    }
    let card = LiveCard::new(&held.name, held.bytes);
    log.report("a2a.card", Some(&card.name), known.inspector.card(&card.bytes));
    if !known.has_been_asked {
        a2a::audit_card(log, Card(&card.root));
    }
}

fn server(log: &mut Log<'_>, held: &Held, known: &Known<'_>) {
    let kind = kind_of(&held.bytes).filter(|kind| *kind == DocumentKind::ServerJson);
    let report = known.inspector.check(kind.unwrap_or(DocumentKind::ServerCard), &held.bytes);
    log.report("mcp.card", Some(&held.name), report);
    // A site may have other agents, so only a card that names this Descriptor is held against it.
    let is_named =
        |ours: &&Conforming| String::from_utf8_lossy(&held.bytes).contains(&ours.digest().to_hex());
    if let Some(descriptor) = known.descriptor.filter(is_named) {
        drift(
            log,
            known.inspector,
            descriptor,
            ("drift.server-card", Some(&held.name)),
            &held.bytes,
        );
    }
    match held.leads(log.policy()) {
        _ if known.has_been_asked => {}
        Ok(Some(Leads::Endpoint { url, is_sse: false })) => open_a_session(log, url),
        _ => log.unanswered(
            SESSION,
            "the server names no streamable HTTP endpoint, so it was not asked",
        ),
    }
}

fn open_a_session(log: &mut Log<'_>, url: Url) {
    let mut session = Session::new(url, Chosen::ByAStranger, log.policy(), FIRST_STATELESS, []);
    match session.open(log) {
        Ok(Opening::Open { .. }) => {
            log.passed(SESSION, format_args!("the endpoint speaks MCP {}", session.revision()));
        }
        Ok(Opening::Refused(reply)) if reply.status == 401 => {
            log.inconclusive(SESSION, Severity::Warning, "", "the endpoint asks for credentials");
        }
        Ok(Opening::Refused(reply)) => {
            let detail = format!("the endpoint opens no MCP session: it answered {}", reply.status);
            if means_absent(reply.status) {
                log.failed(SESSION, &DEAD_POINTER, "", detail);
            } else {
                log.unanswered(SESSION, detail);
            }
        }
        Err(error) => log.no_answer(SESSION, "", &error),
    }
    session.close(log);
}
