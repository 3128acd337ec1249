//! Derives the catalog of one agent.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Conforming, Report,
    json::{Digest, Node, Object, Value},
};
use agent_descriptor_model::Offering;

use super::entry::{PREFIX, ROLES, Role};
use crate::{
    address::{UrlUse, web_url},
    discovery::{
        leads::Target,
        names::{as_uri, domain, slug},
        version,
    },
    format::Format,
    formats::{card::CardFormat, server_card::ServerCardFormat},
    projector::{FACT_MISSING, IMPOSSIBLE, Projection, Projector, Writing, is_impossible, tree},
};

const SPEC_VERSION: &str = "0.9";
const FEWEST_QUERIES: usize = 2;
const MOST_QUERIES: usize = 5;

/// The catalog that lists the card and the server card as this projector derives them.
pub(super) fn with_its_cards(
    projector: &Projector<'_>,
    descriptor: &Conforming,
) -> Result<Projection, Report> {
    let mut warnings = Vec::new();
    let mut derive = |format: &dyn Format| match format.write(projector, descriptor) {
        Ok(card) => Ok(Some(card.text)),
        Err(refusal) if is_impossible(&refusal) => Ok(None),
        Err(refusal) => {
            let decisive = refusal.findings.iter().filter(|finding| finding.is_decisive());
            if decisive.clone().any(|finding| *finding.rule != FACT_MISSING) {
                return Err(refusal);
            }
            warnings.extend(decisive.map(|finding| finding.clone().into_advice()));
            Ok(None)
        }
    };
    let (card, server_card) = (derive(&CardFormat)?, derive(&ServerCardFormat)?);
    let mut catalog = projector.catalog(descriptor, card.as_deref(), server_card.as_deref())?;
    catalog.warnings.extend(warnings);
    Ok(catalog)
}

impl Projector<'_> {
    /// The catalog of one agent. The cards are the exact texts that are served, where it has them. A draft is not
    /// listed itself.
    pub fn catalog(
        &self,
        descriptor: &Conforming,
        card: Option<&str>,
        server_card: Option<&str>,
    ) -> Result<Projection, Report> {
        let own = descriptor.descriptor().subject.get().map(|_| descriptor.bytes());
        let served = [own, card.map(str::as_bytes), server_card.map(str::as_bytes)];
        let served = ROLES.into_iter().zip(served).filter_map(|(role, bytes)| Some((role, bytes?)));
        let served: Vec<_> = served.collect();
        self.run(descriptor, |writing| {
            write(writing, self.deployment.site_url(), &served)
                .unwrap_or_else(|| Value::Null.into())
        })
    }
}

fn write(
    writing: &mut Writing<'_>,
    site: Option<&str>,
    served: &[(Role, &[u8])],
) -> Option<Node<'static>> {
    let facts = writing.facts;
    let Some(home) = facts.descriptor_url.text().and_then(|url| web_url(url).ok()) else {
        let message =
            "a catalog names its entries after their site, and there is no `descriptor_url`";
        writing.on_deployment.report(&IMPOSSIBLE, "/descriptor_url", message);
        return None;
    };
    if served.is_empty() {
        let message =
            "there is nothing to list: the Descriptor is a draft, and the agent has no card";
        writing.on_descriptor.report(&IMPOSSIBLE, "", message);
    }
    let name = writing.name();
    let stem = format!("{PREFIX}{}:{}", domain(&home), slug(&name));
    let site = site.map_or_else(|| home.origin().ascii_serialization(), Into::into);
    let mut entries = Vec::new();
    for &(role, bytes) in served {
        let mut entry = Object::new()
            .with("identifier", format!("{stem}:{}", role.ending))
            .with("displayName", name.clone())
            .with("type", role.media_type)
            .with("url", as_uri(&url_of(writing, role, &site)))
            .with("digest", Digest::of(bytes).to_string());
        for (member, _, value) in described(writing.conforming, Some(&name)) {
            if let Some(value) = value {
                entry.insert(member, value);
            }
        }
        entries.push(Node::from(entry));
    }
    let mut catalog = Object::new().with("specVersion", SPEC_VERSION);
    if let Some(operator) = facts.operator.get().and_then(|operator| operator.name.get()) {
        catalog.insert("host", Object::new().with("displayName", operator.clone()));
    }
    Some(catalog.with("entries", entries).into())
}

/// Where the deployment file says that the document is, or else where `build` puts it.
fn url_of(writing: &mut Writing<'_>, role: Role, site: &str) -> String {
    let facts = writing.facts;
    let built =
        |format: &dyn Format| format!("{}{}", site.trim_end_matches('/'), format.paths()[0]);
    let card_url = facts.a2a.get().and_then(|a2a| a2a.card_url.get());
    match (role.kind, facts.descriptor_url.get(), card_url) {
        (Target::Descriptor, Some(url), _) => writing.publish(url, UrlUse::Link, "/descriptor_url"),
        (Target::Card, _, Some(url)) => writing.publish(url, UrlUse::Link, "/a2a/card_url"),
        (Target::Card, ..) => built(&CardFormat),
        _ => built(&ServerCardFormat),
    }
}

/// The members of each entry that come from the Descriptor, each with its place there. The agent's `name` is the
/// last resort for a query.
pub(super) fn described(
    descriptor: &Conforming,
    name: Option<&str>,
) -> [(&'static str, &'static str, Option<Node<'static>>); 5] {
    let offerings = || descriptor.descriptor().offerings.readable();
    let list = |texts: Vec<&str>| (!texts.is_empty()).then(|| tree(&texts));
    let release = Some(descriptor.agent_version()).filter(|text| version::fault(text).is_none());
    let tags = offerings().flat_map(|offering| offering.tags.readable()).map(String::as_str);
    [
        ("description", "/does", Some(tree(&descriptor.does()))),
        ("version", "/agent_version", release.map(|text| tree(&text))),
        ("capabilities", "/offerings", list(offerings().map(|offering| &*offering.id).collect())),
        ("tags", "/offerings", list(distinct(tags).collect())),
        ("representativeQueries", "/offerings", list(queries(descriptor, name))),
    ]
}

fn distinct<'t>(texts: impl Iterator<Item = &'t str>) -> impl Iterator<Item = &'t str> {
    let mut seen = HashSet::new();
    texts.filter(move |text| seen.insert(*text))
}

/// The offerings take turns, so that one with many examples does not crowd the others out.
fn queries<'d>(descriptor: &'d Conforming, name: Option<&'d str>) -> Vec<&'d str> {
    let query = |offering: &'d Offering, turn: usize| {
        let example = offering.examples.readable().nth(turn);
        example.or((turn == 0).then_some(&offering.name)).map(String::as_str)
    };
    let offerings = &descriptor.descriptor().offerings;
    let turns = (0..MOST_QUERIES)
        .flat_map(|turn| offerings.readable().filter_map(move |offering| query(offering, turn)));
    let mut queries: Vec<_> = distinct(turns).take(MOST_QUERIES).collect();
    for spare in [Some(descriptor.does()), name].into_iter().flatten() {
        if queries.len() < FEWEST_QUERIES && !queries.contains(&spare) {
            queries.push(spare);
        }
    }
    queries
}
