//! Finds and checks the cards that an audit compares with.

use agent_descriptor_checker::{
    Finding, Severity,
    json::{self, Node},
};
use agent_descriptor_projections::__private::Card;
use agent_descriptor_projections::Inspector;
use url::Url;

use super::{claim::Claim, log::Log};
use crate::{
    DocumentKind, Error, Found,
    discovery::{Search, means_absent, with_path},
    error::public_part,
    http::Chosen,
    web_url,
};

const CHECK: &str = "a2a.card";

/// How many of the paths above an endpoint are searched for its card, besides the origin.
const MOST_BASES: usize = 4;

/// A card that is in hand.
pub(super) struct LiveCard {
    /// What findings call it.
    pub(super) name: String,
    url: Option<Url>,
    pub(super) bytes: Vec<u8>,
    /// `null` if it is not JSON.
    pub(super) root: Node<'static>,
    warnings: Vec<Finding>,
}

impl LiveCard {
    pub(super) fn new(name: &str, bytes: Vec<u8>) -> Self {
        let root = json::parse_with_limit(&bytes, usize::MAX).map(Node::into_owned);
        let root = root.unwrap_or_else(|_| json::Value::Null.into());
        Self { name: name.into(), url: None, bytes, root, warnings: Vec::new() }
    }

    fn lists(&self, endpoint: Option<&str>) -> bool {
        let interfaces = Card(&self.root).interfaces();
        let is_listed = |endpoint| interfaces.iter().any(|ours| same_address(ours.url, endpoint));
        endpoint.is_none_or(is_listed)
    }
}

impl From<Found> for LiveCard {
    fn from(found: Found) -> Self {
        let card = Self::new(&public_part(&found.url), found.bytes);
        Self { url: Some(found.url), warnings: found.warnings, ..card }
    }
}

/// Whether two URLs, or two of gRPC's `host:port`, are the same.
pub(super) fn same_address(a: &str, b: &str) -> bool {
    let normal = |text: &str| match text.parse::<Url>() {
        Ok(url) => url.as_str().trim_end_matches('/').to_owned(),
        Err(_) => text.to_ascii_lowercase(),
    };
    normal(a) == normal(b)
}

/// The cards that have been read and checked.
pub(super) struct Cards<'a> {
    inspector: &'a Inspector,
    pub(super) read: Vec<LiveCard>,
    /// Whether some claim has a card that could not be read.
    pub(super) is_any_unread: bool,
}

impl<'a> Cards<'a> {
    pub(super) fn new(inspector: &'a Inspector) -> Self {
        Self { inspector, read: Vec::new(), is_any_unread: false }
    }

    /// Checks a card that should be there, and keeps it.
    pub(super) fn add(
        &mut self,
        log: &mut Log<'_>,
        at: &str,
        card: Result<LiveCard, Error>,
    ) -> Option<Card<'_>> {
        let index = self.keep(log, at, card)?;
        Some(Card(&self.read[index].root))
    }

    /// The card that a claim points at, or else the one that is found near its endpoint or under `base`.
    pub(super) fn for_claim(
        &mut self,
        log: &mut Log<'_>,
        claim: &Claim<'_>,
        base: Option<&Url>,
    ) -> Option<Card<'_>> {
        let endpoint = claim.protocol.endpoint.text();
        let named = claim.protocol.card_url.text().and_then(|url| web_url(url).ok());
        let known = self.read.iter().position(|card| match named {
            Some(_) => card.url == named,
            None => card.lists(endpoint),
        });
        let index = match (known, named) {
            (Some(index), _) => {
                log.start_anew();
                index
            }
            (None, Some(url)) => {
                let found = Search::new(log, Chosen::ByAStranger, &[]).exactly(&url);
                self.keep(log, &format!("{}/cardUrl", claim.at), found.map(LiveCard::from))?
            }
            (None, None) => self.search(log, &claim.at, endpoint, base)?,
        };
        Some(Card(&self.read[index].root))
    }

    /// One host may have many agents, so a card that lists the endpoint wins over one that is merely near.
    fn search(
        &mut self,
        log: &mut Log<'_>,
        at: &str,
        endpoint: Option<&str>,
        base: Option<&Url>,
    ) -> Option<usize> {
        let mut bases: Vec<_> = base.into_iter().cloned().collect();
        let above = endpoint
            .and_then(|url| web_url(url).ok())
            .map(|url| bases_of(&url))
            .unwrap_or_default();
        bases.extend(above.into_iter().filter(|above| Some(above) != base));

        let (mut others, mut obstacle) = (Vec::new(), None);
        for base in &bases {
            let found = Search::new(log, Chosen::ByAStranger, &[DocumentKind::Card]).under(base);
            match found.map(LiveCard::from) {
                Ok(card) if card.lists(endpoint) => return self.keep(log, at, Ok(card)),
                Ok(card) => others.push(card),
                Err(Error::Status { status, .. }) if means_absent(status) => {}
                Err(error @ Error::Status { .. }) => obstacle = obstacle.or(Some(error)),
                Err(error) => {
                    obstacle = Some(error);
                    break;
                }
            }
        }
        let nearest = others.into_iter().max_by_key(|card| card.name.matches('/').count());
        match nearest.map(Ok).or(obstacle.map(Err)) {
            Some(card) => return self.keep(log, at, card),
            None if bases.is_empty() => {
                log.not_checked(
                    CHECK,
                    at,
                    "the manifest gives no address at which a card could be",
                );
            }
            None => {
                let detail = "the manifest points at no card, and none is at a well-known path \
                    above its endpoint";
                log.inconclusive(CHECK, Severity::Warning, at, detail);
            }
        }
        None
    }

    fn keep(
        &mut self,
        log: &mut Log<'_>,
        at: &str,
        card: Result<LiveCard, Error>,
    ) -> Option<usize> {
        let card = card.and_then(|card| match &card.url {
            Some(url) if card.root.as_object().is_none() => {
                Err(Error::unreachable(url, "its answer is not a JSON object"))
            }
            _ => Ok(card),
        });
        self.is_any_unread |= card.is_err();
        let card = card.inspect_err(|error| log.no_document(CHECK, at, error)).ok()?;
        if let Some(index) = self.read.iter().position(|known| known.url == card.url) {
            return Some(index);
        }
        let mut report = self.inspector.card(&card.bytes);
        report.findings.extend(card.warnings.iter().cloned());
        log.report(CHECK, Some(&card.name), report);
        self.read.push(card);
        Some(self.read.len() - 1)
    }
}

/// Where an endpoint's card may be: its origin, as A2A has it, and then its own path and those above.
fn bases_of(endpoint: &Url) -> Vec<Url> {
    let mut origin = with_path(endpoint, "/");
    origin.set_query(None);
    let path = endpoint.path().trim_end_matches('/');
    let ends = [path.len()].into_iter().chain(path.rmatch_indices('/').map(|(slash, _)| slash));
    let paths = ends.filter(|end| *end > 0).take(MOST_BASES).map(|end| &path[..end]);
    [origin.clone()].into_iter().chain(paths.map(|path| with_path(&origin, path))).collect()
}
