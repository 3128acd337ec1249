//! The one way to judge what is published beside a Descriptor: its listing, and any revocation.
//!
//! Fetching, searching, watching, showing, publishing and every decision come through [`Standing::of`].

use agent_descriptor_checker::{
    Conforming, Finding, Options, Place, Report, Severity, json::Digest,
    refusal::DESCRIPTOR_IS_DRAFT, signing::PublicKey,
};
use agent_descriptor_diagnostics::{declare_rules, quoted};
use agent_descriptor_model::Timestamp;
use url::Url;

use crate::{
    address::URL_PRIVATE,
    formats::{
        DocumentKind,
        listing::{reach::Reach, signed::Listing, wire::Endpoint},
        revocation::signed::{REVOCATION_INVALID, Revocation},
    },
};

declare_rules! {
    /// The agent has retired, or has named its last day.
    ///
    /// Its listing says so. Once it has retired, a decision such as `meets` or `preflight` is no. Before
    /// that day this is a note.
    ///
    /// Example: a listing with `"retires_on": "2020-06-30"`.
    ///
    /// Use instead: the agent that `replaced_by` names, after checking it as you would a new one.
    pub AGENT_RETIRED("agent-retired", "agent-descriptor", Warning, Decides::ByCase)
        => "find another agent";

    /// The listing names another version of the Descriptor.
    ///
    /// Its endpoints are the last that the agent's key signed, and may have changed since.
    ///
    /// Example: a new version that was published without its listing.
    ///
    /// Use instead: `publish` from the project, which sends both.
    pub LISTING_OUT_OF_DATE("listing-out-of-date", "agent-descriptor", Warning, Decides::Never)
        => "the operator should build with the agent's key, and publish the listing too";
}

/// A document that was found beside a Descriptor. Nothing in it has been checked.
#[derive(Clone, Debug)]
pub struct Unchecked {
    /// The path or URL by which findings refer to it.
    pub name: String,
    /// Its exact bytes.
    pub bytes: Vec<u8>,
}

/// What is published beside a Descriptor.
#[derive(Clone, Debug, Default)]
pub struct Beside {
    /// The listing.
    pub listing: Option<Unchecked>,
    /// The revocation.
    pub revocation: Option<Unchecked>,
}

impl Beside {
    /// Where the listing and the revocation of the Descriptor at `url` are. One at a path of its own shares its
    /// origin with other agents, so only a revocation is looked for there, which can harm no agent but its own.
    pub fn urls(url: &Url) -> (Option<Url>, Url) {
        let at = |path: &[&str]| {
            let mut url = url.clone();
            url.set_path(&path.concat());
            url
        };
        if let Some(agent) =
            url.path().strip_suffix("/descriptor").filter(|it| it.contains("/v1/agents/"))
        {
            return (Some(at(&[agent, "/listing"])), at(&[agent, "/revocation"]));
        }
        let site = url.path().rsplit_once("/.well-known/").map(|(site, _)| site);
        let file = |kind: DocumentKind| at(&[site.unwrap_or_default(), &kind.paths().concat()]);
        (site.map(|_| file(DocumentKind::Listing)), file(DocumentKind::Revocation))
    }
}

/// How an agent is reached, now that its key is not known to be revoked. The default knows nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Standing {
    /// The listing, if there is one.
    pub listing: Option<Listing>,
    /// What the listing says. A private endpoint is left out unless those were allowed.
    pub reach: Reach,
    /// What a reader should know. None is an error.
    pub findings: Vec<Finding>,
}

impl Standing {
    /// Judges what is `beside` a Descriptor, at `now`. It refuses a revoked key, and a listing that the
    /// Descriptor's subject did not sign.
    pub fn of(
        descriptor: &Conforming,
        beside: &Beside,
        allow_private: bool,
        now: Timestamp,
        options: &Options,
    ) -> Result<Self, Report> {
        let mut standing = Self::default();
        let Some(subject) = descriptor.subject_key() else {
            let message = "a listing is an agent's, and this Descriptor is bound to no key";
            let finding = Finding::new(&DESCRIPTOR_IS_DRAFT, Place::whole(None), message);
            let refusal = || Err(descriptor.report_with(vec![finding]));
            return if beside.listing.is_some() { refusal() } else { Ok(standing) };
        };
        if let Some(revocation) = &beside.revocation {
            standing.findings.push(revocation.refuse_if_it_revokes(subject, options)?);
        }
        if let Some(Unchecked { name, bytes }) = &beside.listing {
            let listing = Listing::open(name, bytes, Some(subject), options)?;
            let passed_over = standing.findings;
            standing = Self::of_listing(listing, descriptor.digest(), allow_private, now);
            standing.findings.extend(passed_over);
        }
        Ok(standing)
    }

    /// What a listing says at `now`, to a reader whose Descriptor has the digest `current`.
    pub fn of_listing(
        listing: Listing,
        current: Digest,
        allow_private: bool,
        now: Timestamp,
    ) -> Self {
        let mut standing = Self { reach: listing.reach(current, now), ..Self::default() };
        standing.review(listing.name(), allow_private);
        Self { listing: Some(listing), ..standing }
    }

    /// Adds a warning for each way in which a caller that followed `earlier` may now fail.
    pub fn note_breaks_since(&mut self, earlier: &Listing, now: Timestamp) {
        let Some(listing) = &self.listing else { return };
        let [new, old] = [listing, earlier].map(|one| one.reach(one.descriptor(), now));
        self.findings.extend(new.breaks_since(&old, Some(listing.name())));
    }

    /// The findings, as a report about `descriptor` that also has the members of [`Reach`].
    pub fn report(&self, descriptor: &Conforming) -> Report {
        descriptor.report_with(self.findings.clone()).with_details(&self.reach)
    }

    fn review(&mut self, name: &str, allow_private: bool) {
        let finding = |rule, message: String| Finding::new(rule, Place::whole(Some(name)), message);
        let reach = &mut self.reach;
        if reach.is_retired() || reach.retires_on.is_some() {
            let tense = if reach.is_retired() { "has retired" } else { "will retire" };
            let day = reach.retires_on.as_ref().map(|day| format!(", with {day} as its last day"));
            let next = reach.replaced_by.as_ref().map(|it| format!("; {} replaces it", quoted(it)));
            let [day, next] = [day, next].map(Option::unwrap_or_default);
            let mut notice = finding(&AGENT_RETIRED, format!("the agent {tense}{day}{next}"));
            notice.severity = if reach.is_retired() { Severity::Warning } else { Severity::Note };
            self.findings.push(notice);
        }
        if reach.listing_out_of_date {
            let message = "the listing is out of date: it names another version of the Descriptor";
            self.findings.push(finding(&LISTING_OUT_OF_DATE, message.into()));
        }
        if !allow_private && reach.endpoints.iter().any(Endpoint::is_private) {
            reach.endpoints.retain(|endpoint| !endpoint.is_private());
            let message = "an endpoint is left out, because its address is a private one";
            self.findings.push(finding(&URL_PRIVATE, message.into()).into_advice());
        }
    }

    /// The findings that bear on a decision. No request to a retired agent is in order.
    pub fn for_a_decision(self) -> Vec<Finding> {
        let is_retired = self.reach.is_retired();
        let weigh = |finding: Finding| {
            let ends_it = is_retired && *finding.rule == AGENT_RETIRED;
            if ends_it { finding.into_refusal() } else { finding }
        };
        self.findings.into_iter().map(weigh).collect()
    }
}

impl Unchecked {
    /// Refuses `subject` if this is its revocation. Otherwise it gives a warning that it was passed over.
    pub fn refuse_if_it_revokes(
        &self,
        subject: PublicKey,
        options: &Options,
    ) -> Result<Finding, Report> {
        match Revocation::open(&self.name, &self.bytes, Some(subject), options) {
            Ok(revocation) => Err(revocation.refusal()),
            Err(fault) => {
                let message = format!("this revocation is passed over: {fault}");
                let place = Place::whole(Some(&self.name));
                let finding = Finding::new(&REVOCATION_INVALID, place, message);
                Ok(finding.with_help("tell whoever serves it").into_advice())
            }
        }
    }
}
