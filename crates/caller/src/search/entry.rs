//! What a registry's index holds of one Descriptor.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use agent_descriptor_checker::Conforming;
use agent_descriptor_model::{Descriptor, Offering, Scope, Timestamp};

use super::{
    handle::{handle, handle_term, key_term, title_term},
    passage::{FULL_WEIGHT, MOST_WORDS_OF_AN_AGENT, Passage, focus, searched, weigh},
};
use crate::{
    bearing,
    decision::decide,
    meets::facts::{self, fact},
};

/// Past either of these, a part has several offerings. Each part repeats the agent's own terms.
const MOST_PARTS: usize = 128;
const MOST_REPEATED_TERMS: usize = 16_384;

/// How much of a part's text is kept for its meaning.
const LONGEST_GIST: usize = 2000;

/// Everything that a Descriptor can be found by.
#[derive(Debug)]
pub struct Entry<'d> {
    /// One for each offering as a rule, and never none. The agent matches as well as its best part.
    pub parts: Vec<Part<'d>>,
    /// The terms that this agent makes commoner. A pile of words has none, so it changes no other's rank.
    pub counted: BTreeSet<String>,
    /// The facts that end, each with its last moment.
    pub lapses: Vec<(String, Timestamp)>,
}

/// An agent's own words and facts, together with those of some offerings of one scope.
#[derive(Debug)]
pub struct Part<'d> {
    /// The offerings, each with its own terms.
    pub offerings: Vec<(&'d Offering, Vec<String>)>,
    /// How much each term counts: at most [`FULL_WEIGHT`].
    pub weights: BTreeMap<String, f64>,
    /// What conditions are held against.
    pub facts: BTreeSet<String>,
    /// Whether the offerings are open-ended.
    pub is_open_ended: bool,
    /// Whether the facts may meet a filter that the Descriptor does not.
    pub is_approximate: bool,
    /// The start of its text.
    pub gist: String,
    /// What is left of a match, from 1 down, after repetition and piling up. `weights` include it.
    pub credit: f64,
}

impl<'d> Entry<'d> {
    /// The entry of a Descriptor, and of the name that its listing gives.
    pub fn of(conforming: &'d Conforming, listed_name: Option<&str>) -> Self {
        let descriptor = conforming.descriptor();
        let own = Passage::of_agent(descriptor, listed_name);
        let offerings: Vec<_> =
            descriptor.offerings.readable().map(|one| (one, Passage::of_offering(one))).collect();
        let passages = || offerings.iter().map(|(_, passage)| passage).chain([&own]);
        let different_words = passages().flat_map(Passage::words).collect::<HashSet<_>>().len();
        let focus = focus(different_words);

        let mut own_facts = facts::of_the_agent(conforming);
        own_facts.extend(handle(descriptor).map(handle_term));
        let (titles, is_in_doubt) =
            (titles(descriptor, listed_name, focus), is_in_doubt(conforming));
        let part = |offerings: &[&(&'d Offering, Passage)]| {
            let passages: Vec<_> = offerings.iter().map(|(_, it)| it).chain([&own]).collect();
            let weighed = weigh(&passages, focus);
            let weights = weighed.weights.into_iter().map(|(term, weight)| (term.into(), weight));
            let models = || offerings.iter().map(|(offering, _)| *offering);
            let kinds: HashSet<_> = models().map(facts::of_kinds).collect();
            let terms =
                |passage: &Passage| passage.vocabulary().into_iter().map(Into::into).collect();
            Part {
                offerings: offerings.iter().map(|(it, passage)| (*it, terms(passage))).collect(),
                weights: weights.chain(titles.clone()).collect(),
                facts: models().flat_map(facts::of_offering).chain(own_facts.clone()).collect(),
                is_open_ended: models().any(|it| it.effective_scope() == Scope::OpenEnded),
                is_approximate: is_in_doubt || kinds.len() > 1,
                gist: gist(searched(descriptor).into_iter().chain(models().flat_map(searched))),
                credit: weighed.credit,
            }
        };

        let repeated = own.terms().count() + own_facts.len();
        let most_parts = (MOST_REPEATED_TERMS / repeated.max(1)).clamp(1, MOST_PARTS);
        let mut in_order: Vec<_> = offerings.iter().collect();
        let at_once = in_order.len().div_ceil(most_parts).max(1);
        if at_once > 1 {
            in_order.sort_by_key(|(offering, _)| offering.effective_scope());
        }
        let alike =
            in_order.chunk_by(|one, next| one.0.effective_scope() == next.0.effective_scope());
        let mut parts: Vec<_> = alike.flat_map(|alike| alike.chunks(at_once)).map(part).collect();
        if parts.is_empty() {
            parts.push(part(&[]));
        }
        let counted = passages().filter(|_| different_words <= MOST_WORDS_OF_AN_AGENT);
        let counted = counted.flat_map(Passage::terms).map(String::from).collect();
        Self { parts, counted, lapses: lapses(descriptor) }
    }
}

/// A name is anyone's to take, so it counts half, and less in a pile of words. So does a handle that could pass for
/// a word.
fn titles(descriptor: &Descriptor, listed_name: Option<&str>, focus: f64) -> Vec<(String, f64)> {
    let name = descriptor.name.text().or(listed_name).map(|name| (title_term(name), focus / 2.0));
    let handle = handle(descriptor)
        .map(|it| (title_term(it), if it.contains('@') { 1.0 } else { focus / 2.0 }));
    let key = descriptor.subject.get().map(|subject| (key_term(&subject.id), 1.0));
    let all = [name, handle, key].into_iter().flatten();
    all.map(|(term, share)| (term, share * FULL_WEIGHT)).collect()
}

/// Whether one of its own findings could make `meets` say no, whatever its facts are.
fn is_in_doubt(conforming: &Conforming) -> bool {
    let decision = decide(conforming, |findings| {
        bearing::recall(conforming, &[""], findings);
        None::<()>
    });
    !decision.report.conforms()
}

fn gist<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    let mut seen = HashSet::new();
    let texts = texts.filter(|text| seen.insert(*text));
    texts.flat_map(|text| text.chars().chain([' '])).take(LONGEST_GIST).collect()
}

fn lapses(descriptor: &Descriptor) -> Vec<(String, Timestamp)> {
    let claims = descriptor.compliance.readable();
    claims
        .filter_map(|claim| {
            let expiry = claim.attestation.get()?.expires_at.get()?;
            Some((fact("compliance", &claim.standard), expiry.last_moment()))
        })
        .collect()
}
