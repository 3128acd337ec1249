//! The one judgement of a pin. `pin check`, `pin update` and every `resolve` come through it.

use std::collections::HashMap;

use agent_descriptor_caller::{DiffOptions, Requirements, diff, meets};
use agent_descriptor_checker::{
    Conforming, Finding, Latest, Options, Origin, Place, Report, Severity, Wanted,
    json::{Digest, Pointer},
    model::Timestamp,
    signing::PublicKey,
};
use agent_descriptor_diagnostics::{declare_rules, listed, quoted};
use agent_descriptor_projections::{Beside, Listing, Reach, Standing, Unchecked};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::Agent,
    pin::Pin,
    source::{Addresses, Source, unusable},
};

declare_rules! {
    /// A pinned agent has changed in a way that only a person can judge.
    ///
    /// That is a change of a price or of a need, of a member that is not understood, of which endpoint comes first,
    /// or the loss of the listing.
    ///
    /// Example: a new version in which a revision costs more.
    ///
    /// Use instead: `pin update --accept`, once you have read the change.
    pub NEEDS_REVIEW("pin-needs-review", "agent-descriptor", Error, Decides::Always)
        => "read the change, and accept it if you agree";

    /// The definition of a pinned agent's MCP tool has changed.
    ///
    /// A model reads a tool's description as instructions, so even a change of wording needs a look.
    ///
    /// Example: a `tool_digest` that differs from the pinned one.
    ///
    /// Use instead: `pin update --accept`, once you have read the tool's new definition.
    pub TOOL_CHANGED("pin-tool-changed", "agent-descriptor", Error, Decides::Always)
        => "read the tool's new definition, and accept it if you agree";

    /// A pinned agent has a new version or listing, and nothing in it needs a look.
    ///
    /// Example: 1.2.1 after 1.2.0, with a reworded `does`.
    ///
    /// Use instead: `pin update`, which moves the pin to it.
    BEHIND("pin-behind", "agent-descriptor", Note, Decides::Never)
        => "`pin update` moves the pin";
}

/// What an agent is held to: a pin, or the little that is known before there is one.
#[derive(Clone, Debug)]
pub struct Expectation {
    source: Source,
    subject: Option<PublicKey>,
    requirements: Option<Requirements>,
    held: Option<Pin>,
}

/// What a source serves now. Nothing in it has been checked.
#[derive(Clone, Debug)]
pub struct Served {
    /// The Descriptor. It is empty if the source says that it is gone.
    pub descriptor: Unchecked,
    /// The listing and the revocation.
    pub beside: Beside,
}

/// How what is published stands to a pin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PinVerdict {
    /// There was no pin, and the agent can be relied on.
    New,
    /// It is what was pinned.
    Unchanged,
    /// It has changed, and nobody needs to look.
    Harmless,
    /// A person must look, and may accept the change.
    Changed,
    /// It has retired or does not meet the requirements, which accepting does not mend.
    Unfit,
    /// It is not signed by the pinned key, or that key is revoked. No pin moves to it.
    Untrusted,
}

/// What a judgement's report has beyond its findings.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// How what is published stands to the pin.
    pub verdict: PinVerdict,
    /// The agent's key, if it is known.
    #[schemars(with = "Option<String>")]
    pub subject: Option<PublicKey>,
    /// The `agent_version` that is pinned.
    pub pinned_version: Option<String>,
    /// The `agent_version` that is published, if it can be trusted.
    pub agent_version: Option<String>,
    /// What the listing says.
    #[serde(flatten)]
    pub reach: Reach,
}

/// The outcome for one agent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// An error for each thing that a person must look at. As JSON it has the members of `summary` too.
    pub report: Report,
    /// The verdict, and what is known of the agent.
    pub summary: Summary,
    published: Option<Pin>,
}

impl From<Pin> for Expectation {
    fn from(pin: Pin) -> Self {
        let held = Self::new(pin.source.clone(), Some(pin.subject), pin.requirements.clone());
        Self { held: Some(pin), ..held }
    }
}

impl Expectation {
    /// Without a `subject`, whichever key signed what is served is taken.
    pub fn new(
        source: Source,
        subject: Option<PublicKey>,
        requirements: Option<Requirements>,
    ) -> Self {
        Self { source, subject, requirements, held: None }
    }

    /// Where to read what is published.
    pub fn addresses(&self) -> Result<Addresses, Report> {
        self.source.addresses(self.subject)
    }

    /// Judges what is `served` at `now`. A private endpoint is left out unless those are allowed.
    pub fn judge(
        &self,
        served: &Served,
        allow_private: bool,
        now: Timestamp,
        options: &Options,
    ) -> Judgement {
        let mut summary = Summary {
            verdict: PinVerdict::Untrusted,
            subject: self.subject,
            pinned_version: self.held.as_ref().map(|pin| pin.descriptor.agent_version().into()),
            agent_version: None,
            reach: Reach::default(),
        };
        let (new, standing) = match self.open(served, allow_private, now, options) {
            Ok(opened) => opened,
            Err(refusal) => {
                return Judgement {
                    report: refusal.with_details(&summary),
                    summary,
                    published: None,
                };
            }
        };
        summary.reach = standing.reach.clone();
        let mut findings = standing.for_a_decision();
        if let Some(requirements) = &self.requirements {
            findings.extend(meets(&new.descriptor, requirements, None, now).report.findings);
        }
        let is_unfit = findings.iter().any(Finding::is_error);
        let changes = self.held.as_ref().map(|old| changes(old, &new, now));
        summary.verdict = match (&self.held, changes.as_deref()) {
            _ if is_unfit => PinVerdict::Unfit,
            (_, Some([_, ..])) => PinVerdict::Changed,
            (Some(old), _) => {
                let notice = behind(old, &new);
                let verdict =
                    if notice.is_some() { PinVerdict::Harmless } else { PinVerdict::Unchanged };
                findings.extend(notice);
                verdict
            }
            (None, _) => PinVerdict::New,
        };
        findings.extend(changes.into_iter().flatten());
        summary.subject = Some(new.subject);
        summary.agent_version = Some(new.descriptor.agent_version().into());
        let report = new.descriptor.report_with(findings).with_details(&summary);
        Judgement { report, summary, published: Some(new) }
    }

    fn open(
        &self,
        Served { descriptor, beside }: &Served,
        allow_private: bool,
        now: Timestamp,
        options: &Options,
    ) -> Result<(Pin, Standing), Report> {
        // Whoever stole a key could serve anything beside its revocation, or nothing.
        if let Some((revocation, subject)) = beside.revocation.as_ref().zip(self.subject) {
            revocation.refuse_if_it_revokes(subject, options)?;
        }
        let Unchecked { name, bytes } = descriptor;
        let descriptor =
            Wanted::of(self.subject).open(Some(name), &**bytes, Origin::Network, options)?;
        let standing = Standing::of(&descriptor, beside, allow_private, now, options)?;
        let subject = descriptor.subject_key().ok_or_else(|| unusable("the subject is no key"))?;
        let same_number = self
            .held
            .iter()
            .filter(|old| old.descriptor.agent_version() == descriptor.agent_version());
        let replaced = same_number
            .flat_map(|old| old.replaced.iter().copied().chain([content(&old.descriptor)]));
        let own = content(&descriptor);
        let pin = Pin {
            source: self.source.clone(),
            subject,
            digest: descriptor.digest(),
            replaced: replaced.filter(|digest| *digest != own).collect(),
            requirements: self.requirements.clone(),
            listing: standing.listing.clone(),
            descriptor,
        };
        Ok((pin, standing))
    }
}

impl Judgement {
    /// The pin for what is published, if the lock file may take it. `accept` is a person's word that they looked.
    pub fn pin(&self, accept: bool) -> Option<&Pin> {
        let is_a_first_pin = self.summary.pinned_version.is_none();
        self.published.as_ref().filter(|_| self.report.ok() || accept && !is_a_first_pin)
    }

    /// The exact bytes of the Descriptor and of the listing, if they can be trusted.
    pub fn documents(&self) -> Option<(&[u8], Option<&[u8]>)> {
        let pin = self.published.as_ref()?;
        Some((pin.descriptor.bytes(), pin.listing.as_ref().map(Listing::bytes)))
    }

    /// The agent, unless a person must look.
    pub fn into_agent(self) -> Result<Agent, Report> {
        match self.published {
            Some(Pin { descriptor, .. }) if self.report.ok() => {
                Ok(Agent { descriptor, reach: self.summary.reach, report: self.report })
            }
            _ => Err(self.report),
        }
    }
}

/// The digest of what is signed. Anyone can change a version's layout or add a signature, and it stays the same.
fn content(descriptor: &Conforming) -> Digest {
    let mut root = descriptor.document().root().clone();
    if let Some(members) = root.as_object_mut() {
        members.remove("signatures");
    }
    Digest::of(root.to_canonical().as_bytes())
}

/// An error for each difference that a person must look at.
fn changes(old: &Pin, new: &Pin, now: Timestamp) -> Vec<Finding> {
    let mut findings = Vec::new();
    let own = content(&new.descriptor);
    if content(&old.descriptor) != own {
        let has_returned = old.replaced.contains(&own).then_some(new.digest);
        let advanced = Latest::new(&old.descriptor, has_returned).advance(&new.descriptor);
        findings.extend(advanced.err().into_iter().flat_map(|rollback| rollback.findings));
        findings.extend(of_the_descriptor(&old.descriptor, &new.descriptor));
        findings.extend(of_the_tools(&old.descriptor, &new.descriptor));
    }
    match (&old.listing, &new.listing) {
        (Some(old), Some(new)) => {
            findings.extend(
                new.may_follow(old).err().into_iter().flat_map(|rollback| rollback.findings),
            );
            let [is, was] = [new, old].map(|one| one.reach(one.descriptor(), now));
            findings.extend(is.breaks_since(&was, Some(new.name())));
            findings.extend(is.ahead_of(&was).into_iter().map(|endpoint| {
                let message = format!(
                    "{} now comes before the pinned endpoint, and would get the calls",
                    quoted(&endpoint.url)
                );
                Finding::new(&NEEDS_REVIEW, Place::whole(Some(new.name())), message)
            }));
        }
        (Some(_), None) => {
            let message = "the listing is no longer served, so no endpoint is signed";
            findings.push(Finding::new(&NEEDS_REVIEW, Place::whole(None), message));
        }
        (None, _) => {}
    }
    findings.into_iter().map(Finding::into_refusal).collect()
}

fn of_the_descriptor(old: &Conforming, new: &Conforming) -> Vec<Finding> {
    let compared = diff(old, new, DiffOptions::default());
    let mut findings = compared.report.findings;
    findings.retain(|finding| finding.severity >= Severity::Warning);
    let members =
        compared.answer.into_iter().flat_map(|diff| [diff.to_review, diff.unjudged].concat());
    let members: Vec<_> = members.collect();
    if let Some(first) = members.first() {
        let names = listed(members.iter().map(Pointer::as_str));
        let message = format!("only a person can judge the change of {names}");
        findings.push(Finding::new(&NEEDS_REVIEW, new.document().place(first), message));
    }
    findings
}

fn of_the_tools(old: &Conforming, new: &Conforming) -> Vec<Finding> {
    let pinned = old.descriptor().offerings.readable();
    let pinned: HashMap<_, &Digest> =
        pinned.filter_map(|it| Some((&it.id, it.tool_digest.get()?))).collect();
    let (document, offerings) = (new.document(), new.descriptor().offerings.indexed());
    let changed = offerings
        .filter(|(_, it)| pinned.get(&it.id).is_some_and(|&was| it.tool_digest.get() != Some(was)));
    let findings = changed.map(|(index, offering)| {
        let place = document.place(&format!("/offerings/{index}/tool_digest"));
        Finding::new(
            &TOOL_CHANGED,
            place,
            format_args!("the tool {} has another definition", quoted(&offering.id)),
        )
    });
    findings.collect()
}

fn behind(old: &Pin, new: &Pin) -> Option<Finding> {
    let [was, is] = [old, new].map(|pin| quoted(pin.descriptor.agent_version()));
    let [old_listing, new_listing] =
        [old, new].map(|pin| pin.listing.as_ref().map(Listing::sequence));
    let message = if old.digest != new.digest {
        let ids = new.descriptor.descriptor().offerings.readable().map(|offering| &offering.id);
        let added: Vec<_> =
            ids.filter(|id| old.descriptor.descriptor().offering(id).is_none()).collect();
        let added =
            if added.is_empty() { String::new() } else { format!("; it adds {}", listed(added)) };
        format!("there is a harmless new version: {is}, where {was} is pinned{added}")
    } else if old_listing != new_listing {
        "there is a harmless new listing".into()
    } else {
        return None;
    };
    Some(Finding::new(&BEHIND, Place::whole(None), message))
}
