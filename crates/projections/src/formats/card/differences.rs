//! Compares a card with the one that is derived from its adoption.
//!
//! Every member of both is visited. The few spellings that mean the same are named here, and all else
//! is a difference. A message never quotes the source, which may hold a credential.

use std::collections::{HashMap, VecDeque};

use agent_descriptor_checker::{
    Conforming, Finding,
    json::{self, Member, Node, Object, Value},
};
use agent_descriptor_diagnostics::{Document, Findings, quoted};
use agent_descriptor_model::Timestamp;

use super::read::{POINTER_EXTENSION, RequirementList};
use crate::{
    adopt::importer::DIFFERENCE, adopt::source::members, deployment::Deployment,
    projector::Projector,
};

/// The flags for which `false` is the same as absence.
const FLAGS: [&str; 7] = [
    "streaming",
    "pushNotifications",
    "extendedAgentCard",
    "stateTransitionHistory",
    "supportsAuthenticatedExtendedCard",
    "required",
    "pkceRequired",
];

/// The members inside which even an empty value says something.
const EXACT: [&str; 4] = ["params", "scopes", "security", "securityRequirements"];

/// The members that tell the entries of a list apart.
const IDENTIFYING: [&str; 5] = ["id", "uri", "url", "protocolBinding", "transport"];

/// A skill's modes, and the card's that it has without them.
const MODES: [(&str, &str); 2] =
    [("inputModes", "defaultInputModes"), ("outputModes", "defaultOutputModes")];

const LOST: &str = "it is not in the built card";
const REPLACED: &str = "the built card has its own in its place";

pub(super) fn list(
    source: &Document<'_>,
    draft: &Conforming,
    deployment: &Deployment,
) -> Vec<Finding> {
    let mut findings = Findings::new(source);
    // A card holds no time.
    let projector = Projector::new(deployment, Timestamp::UNIX_EPOCH);
    match projector.card(draft, projector.card_version()) {
        Ok(card) => {
            let built = json::parse_with_limit(card.text().as_bytes(), usize::MAX);
            let built = built.unwrap_or_else(|_| Object::new().into());
            let mut comparison = Comparison { findings: &mut findings, built: &built };
            comparison.objects(source.root(), &built, Within::Card);
        }
        Err(refusal) => {
            for reason in refusal.findings.iter().filter(|finding| finding.is_decisive()) {
                let message = format!("no card can be built yet: {}", reason.message);
                findings.report(&DIFFERENCE, "", message).help(&reason.help);
            }
        }
    }
    findings.finish()
}

/// What a value is part of, as far as that changes what it means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Card,
    Skill,
    Exact,
    Other,
}

impl Within {
    fn member(self, name: &str) -> Self {
        match self {
            Self::Card if name == "skills" => Self::Skill,
            _ if self == Self::Exact || EXACT.contains(&name) => Self::Exact,
            _ => Self::Other,
        }
    }

    /// Whether the member says no more than its absence would.
    fn is_silence(self, name: &str, value: &Node<'_>) -> bool {
        match value.value() {
            Value::Array(entries) => entries.is_empty() && (self != Self::Exact || name == "list"),
            _ if self == Self::Exact => false,
            Value::Null => true,
            Value::Bool(is_set) => !is_set && FLAGS.contains(&name),
            Value::String(text) if self == Self::Card && name == "preferredTransport" => {
                text == "JSONRPC"
            }
            Value::String(text) => text.is_empty(),
            Value::Object(object) => object.members().is_empty(),
            Value::Number(_) => false,
        }
    }
}

struct Comparison<'c, 'd> {
    findings: &'c mut Findings<'d>,
    built: &'c Node<'c>,
}

impl Comparison<'_, '_> {
    fn differs(&mut self, at: &Node<'_>, message: impl std::fmt::Display) {
        self.findings.report(&DIFFERENCE, at, message);
    }

    fn values(&mut self, source: &Node<'_>, built: &Node<'_>, within: Within) {
        match (source.value(), built.value()) {
            (Value::Object(_), Value::Object(_)) => self.objects(source, built, within),
            (Value::Array(theirs), Value::Array(ours)) => {
                self.lists(source, theirs.iter().collect(), ours.iter().collect(), within);
            }
            _ if source == built => {}
            _ => self.differs(source, format_args!("the built card has {}", shown(built))),
        }
    }

    fn objects(&mut self, source: &Node<'_>, built: &Node<'_>, within: Within) {
        let mut ours: HashMap<_, _> =
            members(built).map(|ours| (ours.name(), ours.value())).collect();
        if within == Within::Card {
            self.further_interfaces(source, built);
        }
        let is_compared = |name| within != Within::Card || name != "additionalInterfaces";
        for member in members(source).filter(|member| is_compared(member.name())) {
            let (name, value) = (member.name(), member.value());
            match ours.get(name) {
                Some(same) if *same == value => drop(ours.remove(name)),
                _ if within.is_silence(name, value) => {}
                Some(other) => {
                    self.values(value, other, within.member(name));
                    ours.remove(name);
                }
                None => self.lost(member, built, within),
            }
        }
        for member in members(built).filter(|member| ours.contains_key(member.name())) {
            let (name, value) = (member.name(), member.value());
            // The two cards' defaults are compared once, and not for each skill that has them.
            let is_the_default = MODES.iter().any(|(own, default)| {
                within == Within::Skill && name == *own && self.built.get(default) == Some(value)
            });
            if is_compared(name) && !within.is_silence(name, value) && !is_the_default {
                let message = format!("the built card adds {}: {}", quoted(name), shown(value));
                self.differs(source, message);
            }
        }
    }

    fn lost(&mut self, member: &Member<'_>, built: &Node<'_>, within: Within) {
        let (name, value) = (member.name(), member.value());
        let has_requirements = || RequirementList::of(built, false).is_some();
        match (within, name, value.as_array()) {
            (Within::Card, "signatures", _) => self.differs(value, REPLACED),
            (Within::Card | Within::Skill, "security", _) if has_requirements() => {
                self.differs(value, "the built card has `securityRequirements` in its place");
            }
            (Within::Other, "extensions", Some(entries)) => {
                self.lists(value, entries.iter().collect(), Vec::new(), within);
            }
            _ => self.differs(value, LOST),
        }
    }

    /// A 0.3 card may repeat its main endpoint among the additional ones, or not.
    fn further_interfaces(&mut self, source: &Node<'_>, built: &Node<'_>) {
        fn further<'n>(card: &'n Node<'n>) -> Vec<&'n Node<'n>> {
            let transport = card.text("preferredTransport").or(Some("JSONRPC"));
            let is_the_main_one = |one: &Node<'_>| {
                (one.text("url"), one.text("transport")) == (card.text("url"), transport)
                    && members(one).count() == 2
            };
            card.items("additionalInterfaces").iter().filter(|one| !is_the_main_one(one)).collect()
        }
        let list = source.get("additionalInterfaces");
        if let Some(other) =
            list.filter(|list| list.as_array().is_none() && *list.value() != Value::Null)
        {
            self.differs(other, LOST);
        }
        self.lists(list.unwrap_or(source), further(source), further(built), Within::Other);
    }

    fn lists(
        &mut self,
        at: &Node<'_>,
        theirs: Vec<&Node<'_>>,
        ours: Vec<&Node<'_>>,
        within: Within,
    ) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (index, entry) in ours.iter().enumerate() {
            waiting.entry(identity(entry)).or_default().push_back(index);
        }
        let mut matched = Vec::new();
        for entry in theirs {
            match waiting.get_mut(&identity(entry)).and_then(VecDeque::pop_front) {
                Some(index) => {
                    self.values(entry, ours[index], within);
                    matched.push(index);
                }
                None if entry.text("uri") == Some(POINTER_EXTENSION) => {
                    self.differs(entry, REPLACED);
                }
                None => self.differs(entry, LOST),
            }
        }
        if !matched.is_sorted() {
            self.differs(at, "the built card has these in another order");
        }
        matched.sort_unstable();
        for (index, entry) in ours.into_iter().enumerate() {
            if matched.binary_search(&index).is_err() {
                self.differs(at, format_args!("the built card adds {}", shown(entry)));
            }
        }
    }
}

/// Entries with the same identity are paired in their order.
fn identity(entry: &Node<'_>) -> Vec<Option<String>> {
    match entry.as_object() {
        Some(_) => IDENTIFYING.iter().map(|name| entry.text(name).map(str::to_owned)).collect(),
        None => vec![Some(entry.to_canonical())],
    }
}

fn shown(node: &Node<'_>) -> String {
    node.as_str().map_or_else(|| quoted(&node.to_canonical()), quoted)
}
