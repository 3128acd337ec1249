//! Holds a capability manifest against the live agent.
//!
//! Apart from a probe, an audit sends nothing that could start a task or call a tool. Past the search for its first document,
//! every address is a stranger's choice, and gets no credential.

mod a2a;
mod a2a_answer;
mod a2a_endpoint;
mod a2a_probe;
mod arguments;
mod cards;
mod catalog;
mod check;
mod claim;
mod descriptor;
mod digests;
mod door;
mod evidence;
mod log;
mod mcp;
mod probe;
mod recorder;
mod ruled_out;
mod rules;
mod skills;

use agent_descriptor_checker::{Conforming, Finding, Report};
use agent_descriptor_diagnostics::{Document, Findings};
use agent_descriptor_projections::{
    __private::{Manifest, tool_digest},
    Adoption, Inspector,
};
use cards::{Cards, LiveCard};
pub use check::{Check, CheckOutcome, Exchange};
use claim::{Claim, MOST};
use log::Log;
use recorder::Recorder;
pub use rules::NOT_CHECKED;
use url::Url;

use crate::{
    Client, DocumentKind, Error, Found,
    discovery::{Search, kind_of, names_a_file},
    error::public_part,
    http::Chosen,
    trail::Held,
};

/// The result of an audit. It has no score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// A finding for each check that did not pass. As JSON it also has `checks`.
    pub report: Report,
    /// Every check, in the order in which it ran.
    pub checks: Vec<Check>,
}

/// What an audit starts from.
#[derive(Default)]
struct Start<'a> {
    /// What the report is called.
    name: &'a str,
    manifest: Option<&'a [u8]>,
    /// Where there is no manifest: the card, or why there is none.
    card: Option<Result<LiveCard, Error>>,
    descriptor: Option<Found>,
    /// Where there is neither: a catalog, a server card or a `server.json`.
    leads: Option<Held>,
    /// The URL that the agent's well-known paths are under.
    base: Option<Url>,
}

impl Client {
    /// Audits the agent that `url` leads to: see [`Self::discover`]. The audit starts from its manifest, or
    /// else from its card, or else from its catalog. It takes in the Descriptor and the catalog if there are any.
    pub fn audit_url(&self, url: &Url) -> Result<Audit, Error> {
        const SOUGHT: &[DocumentKind] = &[DocumentKind::Manifest, DocumentKind::Card];
        let mut recorder = Recorder::new(self);
        let mut found = Search::new(&mut recorder, Chosen::ByTheUser, SOUGHT).anywhere(url);
        let mut descriptor = None;
        if let Ok(own) = &found
            && own.kind == Some(DocumentKind::Descriptor)
        {
            // A Descriptor holds no address, so the agent is looked for beside it.
            let base = own.base().or_else(|| own.url.join(".").ok()).unwrap_or_else(|| url.clone());
            let beside = Search::new(&mut recorder, Chosen::ByTheUser, SOUGHT).under(&base);
            descriptor = std::mem::replace(&mut found, beside).ok();
        }

        let name = public_part(url);
        let base = found.as_ref().ok().and_then(Found::base);
        let start = Start { name: &name, descriptor, base, ..Start::default() };
        let start = match found {
            Ok(card) if card.kind == Some(DocumentKind::Card) => {
                Start { card: Some(Ok(card.into())), ..start }
            }
            Ok(other)
                if leads_elsewhere(
                    DocumentKind::of_file(other.url.path(), None).or(other.kind),
                ) =>
            {
                Start { leads: Some(Held::at(other.url, other.bytes)), ..start }
            }
            Ok(manifest) => {
                let name = public_part(&manifest.url);
                let start = Start { name: &name, manifest: Some(&manifest.bytes), ..start };
                return Ok(self.run(Recorder::new(self), start));
            }
            Err(error @ Error::Status { status: status @ ..500, .. })
                if status != 429 && !names_a_file(url) =>
            {
                let start = Start { base: Some(url.clone()), ..start };
                match catalog::find(&mut recorder, Chosen::ByTheUser, url) {
                    Some(catalog) => Start { leads: Some(catalog), ..start },
                    None if url.path() == "/" => Start { card: Some(Err(error)), ..start },
                    None => return Err(error),
                }
            }
            Err(error) => return Err(error),
        };
        Ok(self.run(recorder, start))
    }

    /// Audits a manifest, a card, a catalog, a server card or a `server.json` that is already in hand. Findings refer to it by `name`.
    pub fn audit(&self, name: &str, manifest: &[u8]) -> Audit {
        let start = Start { name, ..Start::default() };
        let start = match kind_of(manifest) {
            Some(DocumentKind::Card) => {
                Start { card: Some(Ok(LiveCard::new(name, manifest.into()))), ..start }
            }
            kind if leads_elsewhere(kind) => {
                let held = Held { name: name.into(), url: None, bytes: manifest.into() };
                Start { leads: Some(held), ..start }
            }
            _ => Start { manifest: Some(manifest), ..start },
        };
        self.run(Recorder::new(self), start)
    }

    /// Holds each `tool_digest` of a Descriptor against an MCP server that was just adopted as `live`.
    pub fn audit_tools(&self, descriptor: &Conforming, live: &Adoption) -> Audit {
        let document = Document::reparse(None, descriptor.bytes());
        let mut log = Log::new(Recorder::new(self), Findings::new(&document));
        let offerings = live.draft.descriptor().offerings.readable();
        let tools: Vec<_> =
            offerings.filter_map(|one| Some((&*one.id, *one.tool_digest.get()?))).collect();
        digests::audit(&mut log, "/offerings", &tools, true, descriptor);
        Audit::of(log, descriptor.report().path.as_deref().unwrap_or_default())
    }

    fn run(&self, recorder: Recorder<'_>, start: Start<'_>) -> Audit {
        let (options, base) = (&self.policy.options, start.base.as_ref());
        let inspector = Inspector::new(options).allow_private(self.policy.allow_private);
        let readable = start.manifest.filter(|bytes| bytes.len() <= options.max_bytes);
        let document = Document::reparse(None, readable.unwrap_or_default());
        let mut log = Log::new(recorder, Findings::new(&document));
        match start.manifest {
            Some(bytes) => log.report("manifest", None, inspector.manifest(bytes)),
            None => log.not_checked("manifest", "", "no capability manifest was read"),
        }
        let manifest = Manifest::of(document.root());
        let manifest = manifest.as_ref();
        let [a2a, mcp] = ["a2a", "mcp"].map(|name| {
            manifest.map(|manifest| Claim::all(manifest, document.root(), name)).unwrap_or_default()
        });

        let (mut cards, has_been_asked) = (Cards::new(&inspector), start.leads.is_none());
        if let Some(card) = start.card.and_then(|card| cards.add(&mut log, "", card)) {
            a2a::audit_card(&mut log, card);
        }
        a2a::audit_claims(&mut log, &mut cards, &a2a, base);
        let agent_version = manifest.and_then(|manifest| manifest.agent_version.text());
        let listings: Vec<_> =
            mcp.iter().map(|claim| mcp::audit(&mut log, claim, agent_version)).collect();

        log.start_anew();
        let found =
            start.descriptor.or_else(|| descriptor::find(&mut log, manifest, &cards.read, base));
        let descriptor = found.and_then(|found| {
            descriptor::audit(&mut log, &inspector, found, manifest.zip(readable), &cards.read)
        });

        if let Some(manifest) = manifest {
            let others = manifest.protocols.readable().count() - a2a.len() - mcp.len();
            if others > 0 {
                let detail = format!(
                    "{others} more protocol(s) are not A2A or MCP, or are past the first {MOST}"
                );
                log.not_checked("protocols", "/protocols", detail);
            }
            a2a::compare_agent_version(&mut log, manifest, &cards.read);
            for listing in &listings {
                arguments::audit(&mut log, listing, descriptor.as_ref());
            }
            if let (Some(descriptor), Some(first)) = (&descriptor, listings.first()) {
                let tools = listings.iter().flat_map(|listing| &listing.tools);
                let tools: Vec<_> =
                    tools.map(|tool| (&*tool.name, tool_digest(&tool.definition))).collect();
                let is_whole = listings.iter().all(|listing| listing.is_whole);
                digests::audit(&mut log, &first.at, &tools, is_whole, descriptor);
            }
            skills::audit(&mut log, manifest, &cards, &listings);
            evidence::audit(&mut log);
        }
        log.require_an_answer();
        log.start_anew();
        if let Some(leads) =
            start.leads.or_else(|| catalog::find(&mut log, Chosen::ByAStranger, base?))
        {
            let (cards, descriptor) = (&*cards.read, descriptor.as_ref());
            let known = catalog::Known { inspector: &inspector, cards, descriptor, has_been_asked };
            catalog::audit(&mut log, &leads, &known);
        }
        Audit::of(log, start.name)
    }
}

fn leads_elsewhere(kind: Option<DocumentKind>) -> bool {
    matches!(
        kind,
        Some(DocumentKind::Catalog | DocumentKind::ServerCard | DocumentKind::ServerJson)
    )
}

impl Audit {
    /// This audit, followed by another.
    #[must_use]
    pub fn and(self, next: Self) -> Self {
        let name = self.report.path.unwrap_or_default();
        Self::new(
            [self.report.findings, next.report.findings].concat(),
            [self.checks, next.checks].concat(),
            &name,
        )
    }

    fn of(log: Log<'_>, name: &str) -> Self {
        let (findings, checks) = log.finish();
        Self::new(findings, checks, name)
    }

    fn new(findings: Vec<Finding>, checks: Vec<Check>, name: &str) -> Self {
        let details = serde_json::json!({"checks": checks});
        Self { report: Report::from(findings).with_path(name).with_details(&details), checks }
    }
}
