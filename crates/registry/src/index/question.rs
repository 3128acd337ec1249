//! A search with the weights of its words, which together decide every score.

use agent_descriptor_caller::index::{Entry, FULL_WEIGHT, Part, Plan};
use tantivy::Result;

use super::{
    model::{Meaning, Model},
    snapshot::Snapshot,
    terms::{ANY_AGENT, ONE, level, value},
};

/// A word's rarity is kept in these parts of one.
const RARITY_ONE: u16 = 256;

/// These bound a score, so that it fits its 32 bits.
const MOST_RARITY: u16 = 16 * RARITY_ONE;
const MOST_WEIGHED: usize = 30;

/// A query's commonest words are passed over once the others occur this often in all. They tell the least
/// and cost the most.
const MOST_OCCURRENCES: u64 = 600_000;

/// Among the bits that say which terms matched, those of the title and of the key.
pub(super) const NAMED: u32 = 0b11 << MOST_WEIGHED;

/// What a likeness of 1 would add to a score. Any two texts have the least likeness, which adds nothing.
const MEANING_WEIGHT: u16 = 50;
const LEAST_LIKENESS: f64 = 0.1;

/// A part that is this like the query is found even if it has none of its words.
const CLOSE_LIKENESS: f64 = 0.2;

/// How rare each of a query's words is, or 0 for one that is passed over. Rarity changes with every write,
/// so later pages use the weights of the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Weights(Vec<u16>);

impl Weights {
    /// Of a long query, only the rarest words that any agent has are weighed.
    pub(crate) fn of(plan: &Plan, snapshot: &Snapshot) -> Result<Self> {
        let agents = f64::from(snapshot.count(ANY_AGENT)?);
        let counts = plan.words.iter().map(|(term, _)| snapshot.count(term));
        let mut counts: Vec<_> =
            counts.zip(0..).map(|(count, at)| Ok((count?, at))).collect::<Result<_>>()?;
        counts.sort_by_key(|(count, _)| (*count == 0, *count));
        let (mut weights, mut occurrences) = (vec![0; counts.len()], 0);
        for (count, at) in counts.into_iter().take(MOST_WEIGHED) {
            if count > 0 && occurrences >= MOST_OCCURRENCES {
                continue;
            }
            occurrences += u64::from(count);
            let count = f64::from(count).min(agents);
            let rarity =
                whole(((agents - count + 0.5) / (count + 0.5)).ln_1p() * f64::from(RARITY_ONE));
            weights[at] = u16::try_from(rarity).unwrap_or(MOST_RARITY).clamp(1, MOST_RARITY);
        }
        Ok(Self(weights))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|weight| weight.to_be_bytes()).collect()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (pairs, []) = bytes.as_chunks() else { return None };
        let weights: Vec<_> = pairs.iter().map(|pair| u16::from_be_bytes(*pair)).collect();
        let is_sound = weights.iter().all(|weight| *weight <= MOST_RARITY)
            && weights.iter().filter(|weight| **weight > 0).count() <= MOST_WEIGHED;
        is_sound.then_some(Self(weights))
    }

    pub(crate) fn fit(&self, plan: &Plan) -> bool {
        self.0.len() == plan.words.len()
    }
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
fn whole(number: f64) -> u32 {
    number as u32
}

/// A score on the scale of BM25.
pub(crate) fn as_number(score: u32) -> f64 {
    f64::from(score) / ONE / f64::from(RARITY_ONE)
}

pub(crate) struct Question {
    pub(crate) plan: Plan,
    pub(crate) weights: Weights,
    model: Option<(Model, Meaning)>,
}

impl Question {
    pub(crate) fn new(plan: Plan, weights: Weights, model: Option<&Model>) -> Self {
        let model = model.filter(|_| !plan.words.is_empty());
        let model = model.map(|model| (model.clone(), model.of(&plan.text, 1.0)));
        Self { plan, weights, model }
    }

    pub(crate) fn has_text(&self) -> bool {
        !self.plan.text.is_empty()
    }

    fn weighed(&self) -> impl Iterator<Item = (&(String, String), u32)> {
        let words = self.plan.words.iter().zip(&self.weights.0);
        words.filter(|(_, weight)| **weight > 0).map(|(word, weight)| (word, u32::from(*weight)))
    }

    /// Each term, with its weight and its bit. A whole title outweighs all else, and a key outweighs that.
    pub(super) fn terms(&self) -> impl Iterator<Item = (&str, u32, u32)> {
        let of_meaning = whole(f64::from(MEANING_WEIGHT) / FULL_WEIGHT) * u32::from(RARITY_ONE);
        let all_else = self.weighed().map(|(_, weight)| weight).sum::<u32>()
            + if self.model.is_some() { of_meaning } else { RARITY_ONE.into() };
        let words =
            self.weighed().zip(0..).map(|(((term, _), weight), at)| (&**term, weight, 1 << at));
        let [title, key] = &self.plan.naming;
        words.chain([
            (&**title, 4 * all_else, 1 << MOST_WEIGHED),
            (key, 6 * all_else, 2 << MOST_WEIGHED),
        ])
    }

    /// The words that these bits stand for, as they were typed.
    pub(super) fn words(&self, bits: u32) -> Vec<String> {
        let matched = self.weighed().zip(0..).filter(|(_, at)| bits & (1 << at) != 0);
        matched.map(|(((_, typed), _), _)| typed.clone()).collect()
    }

    /// A part's score, unless the query does not find it. `of_terms` and `bits` are from its terms.
    #[inline]
    pub(super) fn score(
        &self,
        (of_terms, bits): (u32, u32),
        meaning: Option<&Meaning>,
    ) -> Option<u32> {
        let Some(((_, asked), meaning)) = self.model.as_ref().zip(meaning) else {
            return (bits != 0).then_some(of_terms.max(1));
        };
        let likeness = asked.likeness(meaning);
        let scale = f64::from(MEANING_WEIGHT) * ONE * f64::from(RARITY_ONE);
        let score = of_terms.saturating_add(whole((likeness - LEAST_LIKENESS) * scale));
        (bits != 0 || likeness >= CLOSE_LIKENESS).then_some(score.max(1))
    }

    /// The score that the index would give this entry, or 0 if it would not find it.
    pub(crate) fn score_of(&self, entry: &Entry<'_>) -> u32 {
        let score = |part: &Part<'_>| {
            let (mut sum, mut bits) = (0, 0);
            for (term, weight, bit) in self.terms() {
                if let Some(own) = part.weights.get(term) {
                    (sum, bits) = (sum + weight * value(level(*own)), bits | bit);
                }
            }
            let is_met = |facts: &Vec<String>| facts.iter().any(|fact| part.facts.contains(fact));
            let is_hidden = self.plan.hides_open_ended && part.is_open_ended && bits & NAMED == 0;
            let meaning = self.model.as_ref().map(|(model, _)| model.of_part(part));
            let score = self.score((sum, bits), meaning.as_ref());
            score.filter(|_| !is_hidden && self.plan.conditions.iter().all(is_met))
        };
        entry.parts.iter().filter_map(score).max().unwrap_or(0)
    }
}
