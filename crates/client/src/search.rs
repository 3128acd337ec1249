//! Searches a registry, and takes its word for nothing but where to look.

use std::collections::{HashSet, VecDeque};

use agent_descriptor_checker::{Finding, Pins, Place, Trusted, json::Digest, signing::PublicKey};
use agent_descriptor_diagnostics::{declare_rules, listed};
use agent_descriptor_model::Timestamp;
use agent_descriptor_projections::{Beside, Standing};
use serde::{Deserialize, de::IgnoredAny};
use ureq::http::Method;
use url::Url;

use crate::{
    Client, Error, Policy, Registry, Search, Wanted,
    error::public_part,
    home::Home,
    http::{Chosen, Request},
};

declare_rules! {
    /// A registry listed an agent whose Descriptor does not match the search.
    ///
    /// Each result is fetched, verified and held to the search again, so the agent is left out.
    ///
    /// Example: a result for `promise=no_training` whose Descriptor makes no such promise.
    ///
    /// Use instead: a registry that reports what its Descriptors say.
    pub HIT_WRONG("search-hit-wrong", "6.9", Error, Decides::Always)
        => "check this machine's clock, and then tell whoever runs the registry";
}

/// How many times the size limit of one document a page of results may have.
const PAGE_SIZE_FACTOR: usize = 8;

/// After so many pages in a row with no new result, the registry is taken to have no end.
const MAX_FRUITLESS_PAGES: u32 = 2000;

/// An agent whose Descriptor has been fetched and checked, and matches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The agent's key.
    pub subject: PublicKey,
    /// The version that the registry calls current. What it says is the operator's own word.
    pub descriptor: Trusted,
    /// The ids of the offerings that match.
    pub offerings: Vec<String>,
    /// The words of the query that the agent has.
    pub matched: Vec<String>,
    /// Whether it has none of them. The registry's model finds its meaning alike, and only the filters
    /// have been checked here.
    pub by_meaning: bool,
    /// How well the words fit, on the registry's word. It says nothing of how good the agent is.
    pub score: Option<f64>,
    /// Whether another agent claims the same handle, on the registry's word. `None` if it does not say.
    pub handle_shared: Option<bool>,
    /// Where the agent is called, by its listing, which has been fetched and verified too.
    pub standing: Standing,
}

impl Hit {
    /// The agent's name, from its Descriptor or else from its listing.
    pub fn name(&self) -> Option<&str> {
        self.descriptor
            .descriptor()
            .name
            .text()
            .or_else(|| self.standing.listing.as_ref()?.agent_name())
    }

    /// The handle that the agent claims.
    pub fn handle(&self) -> Option<&str> {
        self.descriptor.descriptor().subject.get()?.handle.text()
    }
}

#[derive(Deserialize)]
struct Page {
    results: Vec<Listed>,
    next: Option<String>,
    #[serde(default)]
    damaged: Vec<String>,
}

#[derive(Deserialize)]
struct Listed {
    subject: String,
    digest: String,
    #[serde(flatten)]
    remarks: Remarks,
}

/// What the registry says beside where to look.
#[derive(Clone, Debug, Deserialize)]
struct Remarks {
    handle_shared: Option<bool>,
    score: Option<f64>,
    #[serde(default)]
    by_meaning: bool,
    status: Option<IgnoredAny>,
    #[serde(default)]
    endpoints: Vec<IgnoredAny>,
}

/// What the registry says of one result.
#[derive(Clone, Debug)]
struct Claim {
    subject: PublicKey,
    digest: Digest,
    remarks: Remarks,
}

/// The results of a search in the registry's order, fetched as they are asked for.
///
/// [`Error::Refused`] and [`Error::Missed`] stand for results that are left out, and more may follow.
/// After any other error there are no more.
#[derive(Debug)]
pub struct Hits<'a> {
    client: &'a Client,
    registry: &'a Registry,
    search: &'a Search,
    wanted: Wanted,
    now: Timestamp,
    listed: VecDeque<Result<Claim, Error>>,
    /// The next page, unless the last has been read.
    next: Option<Url>,
    pages: HashSet<String>,
    subjects: HashSet<PublicKey>,
    fruitless_pages: u32,
}

impl Client {
    /// The agents of `registry` that match `search` at `now`. Each is fetched as by [`Self::fetch`], and
    /// held to `search` again. A registry can still leave an agent out, or list an earlier version.
    pub fn search<'a>(
        &'a self,
        registry: &'a Registry,
        search: &'a Search,
        wanted: &Wanted,
        now: Timestamp,
    ) -> Hits<'a> {
        Hits {
            client: self,
            registry,
            search,
            wanted: *wanted,
            now,
            listed: VecDeque::new(),
            next: Some(page_url(registry, search, None)),
            pages: HashSet::new(),
            subjects: HashSet::new(),
            fruitless_pages: 0,
        }
    }
}

fn page_url(registry: &Registry, search: &Search, after: Option<&str>) -> Url {
    let mut url = registry.route("search");
    for (name, value) in search.parameters().chain(after.map(|after| ("after", after))) {
        url.query_pairs_mut().append_pair(name, value);
    }
    url
}

impl Iterator for Hits<'_> {
    type Item = Result<Hit, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.listed.is_empty() {
            let url = self.next.take()?;
            if let Err(error) = self.read_page(&url) {
                return Some(Err(error));
            }
        }
        let hit = self.listed.pop_front()?.and_then(|claim| self.confirm(claim));
        if !matches!(hit, Ok(_) | Err(Error::Refused(_) | Error::Missed { .. })) {
            (self.next, self.listed) = (None, VecDeque::new());
        }
        Some(hit)
    }
}

impl Hits<'_> {
    fn download(&self, url: &Url) -> Result<Vec<u8>, Error> {
        let request = match self.search.requirements() {
            None => Request::document(url.clone(), Chosen::AsRegistry),
            Some(requirements) => {
                Request::to_endpoint(Method::POST, url.clone(), Chosen::AsRegistry)
                    .body("application/json", serde_json::json!(requirements).to_string())
            }
        };
        let most = self.client.policy.options.max_bytes.saturating_mul(PAGE_SIZE_FACTOR);
        let response = self.client.send(request.header("accept", "application/json"))?;
        response.ok()?.with_max_bytes(most).bytes()
    }

    fn read_page(&mut self, url: &Url) -> Result<(), Error> {
        let missed = |reason: String| Error::Missed { url: public_part(url), reason };
        let page: Page = serde_json::from_slice(&self.download(url)?)
            .map_err(|_| Error::unreachable(url, "its answer is not a page of results"))?;
        self.fruitless_pages += 1;
        for Listed { subject, digest, remarks } in page.results {
            match subject.parse().ok().zip(digest.parse().ok()) {
                Some((subject, _)) if !self.subjects.insert(subject) => {}
                Some((subject, digest)) => {
                    self.fruitless_pages = 0;
                    self.listed.push_back(Ok(Claim { subject, digest, remarks }));
                }
                None => {
                    self.listed.push_back(Err(missed("a result names no key and digest".into())));
                }
            }
        }
        if !page.damaged.is_empty() {
            let reason = format!("it could not search what is damaged: {}", listed(page.damaged));
            self.listed.push_back(Err(missed(reason)));
        }
        let Some(after) = page.next else { return Ok(()) };
        let next = page_url(self.registry, self.search, Some(&after));
        if self.pages.insert(Digest::of(after.as_bytes()).to_hex())
            && self.fruitless_pages < MAX_FRUITLESS_PAGES
        {
            self.next = Some(next);
        } else {
            self.listed.push_back(Err(Error::unreachable(url, "its pages do not come to an end")));
        }
        Ok(())
    }

    fn confirm(&self, Claim { subject, digest, remarks }: Claim) -> Result<Hit, Error> {
        let (url, pins) = (self.registry.by_digest(digest), Pins::new(Some(digest), Some(subject)));
        let fetched = self.client.fetch_pointed(&url, Chosen::AsRegistry, pins, &self.wanted);
        let descriptor = fetched.map_err(|error| match error {
            Error::Status { url, status: status @ (404 | 410), .. } => {
                Error::Missed { url, reason: format!("it is listed, and answered {status}") }
            }
            // A registry that is only busy says when to come back. This version is damaged.
            Error::Status { url, status: 503, retry_after: None, detail } => {
                Error::Missed { url, reason: format!("it is listed, and answered 503{detail}") }
            }
            error => error,
        })?;
        let Remarks { handle_shared, score, by_meaning, status, endpoints } = remarks;
        let has_a_listing = status.is_some() || !endpoints.is_empty();
        let standing =
            if has_a_listing { self.standing(subject, &descriptor)? } else { Standing::default() };
        let search =
            self.search.for_one_listed_as(standing.listing.as_ref().and_then(|it| it.agent_name()));
        let by_words = search.matches(&descriptor, self.now);
        let by_meaning = by_meaning && by_words.is_none();
        let offerings = if by_meaning { search.admits(&descriptor, self.now) } else { by_words };
        let Some(offerings) = offerings else {
            let message = format!("the registry listed {subject}, which does not match the search");
            let finding = Finding::new(&HIT_WRONG, Place::whole(None), message);
            return Err(descriptor.report_with(vec![finding]).into());
        };
        let matched = search.words_in(descriptor.descriptor(), &offerings);
        let matched = matched.into_iter().map(String::from).collect();
        let offerings = offerings.iter().map(|offering| offering.id.clone()).collect();
        if standing.reach.is_retired() && !self.search.includes_retired() {
            return Err(descriptor.report_with(standing.for_a_decision()).into());
        }
        Ok(Hit {
            subject,
            descriptor,
            offerings,
            matched,
            by_meaning,
            score,
            handle_shared,
            standing,
        })
    }

    /// A registry withholds the listing of a revoked key, so only then is the revocation asked for.
    fn standing(&self, subject: PublicKey, descriptor: &Trusted) -> Result<Standing, Error> {
        let (client, home) = (self.client, Home::at(self.registry, subject));
        let listing = client.listing_at(&home)?;
        let revocation = if listing.is_none() { client.revocation_at(&home)? } else { None };
        let Policy { allow_private, options, .. } = &client.policy;
        let beside = Beside { listing, revocation };
        Ok(Standing::of(descriptor, &beside, *allow_private, self.now, options)?)
    }
}
