//! What the index keeps to show a result, so that a search reads no Descriptor. Each text has a bound.

use agent_descriptor_caller::index;
use agent_descriptor_checker::{
    Conforming, SignatureState,
    diagnostics::shortened,
    model::{Expiry, Offering, Scope},
    signing::PublicKey,
};
use agent_descriptor_projections::{ListingStatus, Reach};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const LONGEST_NAME: usize = 320;
const LONGEST_SENTENCE: usize = 2000;

/// An offering with a longer id is not listed, since part of an id is of no use.
const LONGEST_ID: usize = 1024;

/// So many of an offering's terms tell whether it is the one that was meant.
const MOST_TERMS: usize = 256;

/// All but its first three members and its signature is the operator's own word.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Card {
    pub(crate) subject: String,
    pub(crate) digest: String,
    /// The length of the Descriptor.
    pub(crate) bytes: usize,
    pub(crate) name: Option<String>,
    pub(crate) handle: Option<String>,
    pub(crate) does: String,
    pub(crate) agent_version: String,
    signature: String,
    /// The members of a [`Reach`].
    #[serde(flatten)]
    pub(crate) reach: Map<String, Value>,
}

fn name(text: &str) -> String {
    shortened(text, LONGEST_NAME).into()
}

impl Card {
    pub(super) fn of(
        subject: PublicKey,
        conforming: &Conforming,
        reach: &Reach,
        listed_name: Option<&str>,
    ) -> Self {
        let descriptor = conforming.descriptor();
        Self {
            subject: subject.to_string(),
            digest: conforming.digest().to_hex(),
            bytes: conforming.bytes().len(),
            name: descriptor.name.text().or(listed_name).map(name),
            handle: index::handle(descriptor).map(name),
            does: shortened(conforming.does(), LONGEST_SENTENCE).into(),
            agent_version: name(conforming.agent_version()),
            signature: conforming.signature().as_str().into(),
            reach: json!(reach).as_object().cloned().unwrap_or_default(),
        }
    }

    /// An agent retires once its last day has passed, without any write.
    pub(super) fn at(mut self, now: Timestamp) -> Self {
        if self.text("retires_on").and_then(Expiry::new).is_some_and(|day| day.has_passed(now)) {
            self.reach.insert("status".into(), json!(ListingStatus::Retired));
        }
        self
    }

    fn text(&self, member: &str) -> Option<&str> {
        self.reach.get(member)?.as_str()
    }

    pub(crate) fn is_retired(&self) -> bool {
        self.reach.get("status") == Some(&json!(ListingStatus::Retired))
    }

    fn endpoints(&self, protocol: &str) -> impl Iterator<Item = &Value> {
        let all = self.reach.get("endpoints").and_then(Value::as_array).into_iter().flatten();
        all.filter(move |endpoint| endpoint["protocol"] == protocol)
    }

    /// Where the site of an agent that speaks A2A has its card.
    pub(crate) fn a2a_card(&self) -> Option<String> {
        let site = self.endpoints("a2a").next().and(self.text("site"))?;
        Some(format!("{}/.well-known/agent-card.json", site.trim_end_matches('/')))
    }

    pub(crate) fn mcp_endpoints(&self) -> impl Iterator<Item = &str> {
        self.endpoints("mcp").filter_map(|endpoint| endpoint["url"].as_str())
    }

    pub(crate) fn is_signed(&self) -> bool {
        self.signature == SignatureState::Verified.as_str()
    }

    pub(crate) fn text_bytes(&self) -> usize {
        let texts = self.name.iter().chain(&self.handle).chain([&self.does, &self.agent_version]);
        texts.map(String::len).sum::<usize>()
            + serde_json::to_vec(&self.reach).map_or(0, |json| json.len())
    }

    /// What a person is shown as its name.
    pub(crate) fn title(&self) -> &str {
        let mut titles = [&self.name, &self.handle].into_iter().flatten();
        titles.find(|title| !title.trim().is_empty()).map_or("Unnamed agent", String::as_str)
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Offered {
    pub(crate) id: String,
    pub(crate) name: String,
    /// Unless it is task-specific.
    pub(crate) scope: Option<String>,
}

impl Offered {
    /// The most that one result lists.
    pub(crate) const MOST: usize = 128;

    pub(crate) fn of(offering: &Offering) -> Option<Self> {
        let scope = Some(offering.effective_scope()).filter(|scope| *scope != Scope::TaskSpecific);
        (offering.id.len() <= LONGEST_ID).then(|| Self {
            id: offering.id.clone(),
            name: name(&offering.name),
            scope: scope.map(|scope| scope.to_string()),
        })
    }

    /// A part's offerings as they are stored, each with its terms.
    pub(super) fn of_part<'p>(part: &'p index::Part<'_>) -> Vec<(Self, Vec<&'p str>)> {
        let stored = part.offerings.iter().filter_map(|(offering, terms)| {
            let terms = terms.iter().map(String::as_str).filter(|it| it.len() <= LONGEST_NAME);
            Some((Self::of(offering)?, terms.take(MOST_TERMS).collect()))
        });
        stored.take(2 * Self::MOST).collect()
    }
}
