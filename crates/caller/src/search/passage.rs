//! The words of an agent or of an offering, and how much each of them counts.
//!
//! This is the half of BM25 that depends on the text alone, so an index works it out once. It is changed
//! so that no stuffing pays.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use agent_descriptor_model::{__private::Read, Descriptor, Offering};

use super::{
    handle::handle,
    words::{Role, words},
};

/// BM25's usual constants.
const K1: f64 = 1.2;
const B: f64 = 0.75;

/// The most that a word counts for.
pub const FULL_WEIGHT: f64 = K1 + 1.0;

/// It stands in for the mean length, which a few huge Descriptors would move.
const USUAL_LENGTH: f64 = 25.0;

/// A longer name is a list of words, which count no more than others.
const MOST_WORDS_OF_A_NAME: usize = 5;

const MOST_MENTIONS: usize = 3;

/// An offering's id, name and `does` may well say the same. Further copies are repetition.
const FREE_COPIES: usize = 3;

/// In ordinary prose, at least this share of the words are different ones.
const USUAL_VARIETY: f64 = 0.75;

/// With more different words than this, a Descriptor is taken to pile them up.
pub(super) const MOST_WORDS_OF_AN_AGENT: usize = 400;

/// One member's text, or one entry of a list.
#[derive(PartialEq, Eq, Hash)]
struct Text {
    /// Those that tell something, in order.
    words: Vec<String>,
    /// The rest, by which it is found too.
    others: Vec<String>,
}

impl Text {
    fn new(text: &str) -> Self {
        let (plain, others) = words(text).into_iter().partition(|word| word.role == Role::Plain);
        let [words, others] =
            [plain, others].map(|all: Vec<_>| all.into_iter().map(|word| word.term).collect());
        Self { words, others }
    }

    fn terms(&self) -> impl Iterator<Item = &str> {
        self.words.iter().chain(&self.others).map(String::as_str)
    }

    /// Prose comes back to its subject, so a second mention counts. More than that, or the same word
    /// twice running, counts as one.
    fn mentions(&self) -> HashMap<&str, usize> {
        let mut places = HashMap::<_, Vec<_>>::new();
        for (place, word) in self.words.iter().enumerate() {
            places.entry(word.as_str()).or_default().push(place);
        }
        let count = |places: &[usize]| match places {
            [first, second] if second - first > 1 => 2,
            _ => 1,
        };
        places.into_iter().map(|(word, places)| (word, count(&places))).collect()
    }
}

/// The searched text of an agent itself, or of one offering.
pub(super) struct Passage {
    name: Text,
    texts: Vec<Text>,
}

/// The member table says which members are `searched`.
pub(super) fn searched(record: &impl Read) -> Vec<&str> {
    let mut texts = Vec::new();
    record.add_searched(&mut texts);
    texts
}

impl Passage {
    /// An agent without a name goes by the one in its listing, or else by the start of its handle.
    pub(super) fn of_agent(descriptor: &Descriptor, listed_name: Option<&str>) -> Self {
        let nickname = listed_name.or_else(|| handle(descriptor)?.split('@').next());
        let nickname = nickname.filter(|_| descriptor.name.text().is_none());
        let texts = searched(descriptor).into_iter().chain(nickname);
        Self::new(descriptor.name.text().or(nickname).unwrap_or_default(), texts)
    }

    pub(super) fn of_offering(offering: &Offering) -> Self {
        Self::new(&offering.name, searched(offering).into_iter())
    }

    fn new<'t>(name: &str, texts: impl Iterator<Item = &'t str>) -> Self {
        Self { name: Text::new(name), texts: texts.map(Text::new).collect() }
    }

    /// With repeats.
    pub(super) fn terms(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().flat_map(Text::terms)
    }

    pub(super) fn vocabulary(&self) -> BTreeSet<&str> {
        self.terms().collect()
    }

    /// Those of its terms that tell something, with repeats.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().flat_map(|text| &text.words).map(String::as_str)
    }
}

#[expect(clippy::cast_precision_loss, reason = "no text has that many words")]
fn real(count: usize) -> f64 {
    count as f64
}

/// What is left of a match, from 1 down, when a whole Descriptor has so many different words.
pub(super) fn focus(different_words: usize) -> f64 {
    (real(different_words) / real(MOST_WORDS_OF_AN_AGENT)).hypot(1.0).recip()
}

/// Passages that are matched as one text.
pub(super) struct Weighed<'p> {
    /// Each term's weight, which is at most [`FULL_WEIGHT`].
    pub(super) weights: BTreeMap<&'p str, f64>,
    /// What is left of a match, from 1 down, after repetition and piling up.
    pub(super) credit: f64,
}

pub(super) fn weigh<'p>(passages: &[&'p Passage], focus: f64) -> Weighed<'p> {
    let (mut mentions, mut copies) = (BTreeMap::<&str, usize>::new(), HashMap::<_, usize>::new());
    let (mut length, mut varied) = (0, 0);
    for text in passages.iter().flat_map(|passage| &passage.texts) {
        let copy = copies.entry(&text.words).or_default();
        *copy += 1;
        if *copy == 1 {
            for (word, count) in text.mentions() {
                *mentions.entry(word).or_default() += count;
                varied += 1;
            }
        }
        if *copy == 1 || *copy > FREE_COPIES {
            length += text.words.len();
        }
        for other in &text.others {
            mentions.entry(other).or_default();
        }
    }
    let names = passages.iter().map(|passage| &passage.name);
    let named: BTreeSet<_> = names
        .filter(|name| name.words.len() <= MOST_WORDS_OF_A_NAME)
        .flat_map(Text::terms)
        .collect();
    let credit = focus * (real(varied.max(1)) / real(length.max(1)) / USUAL_VARIETY).min(1.0);
    let dilution = K1 * (1.0 - B + B * real(length) / USUAL_LENGTH);
    let weight = |(term, count): (&'p str, usize)| {
        let count = real(count.clamp(1, MOST_MENTIONS) + usize::from(named.contains(term)));
        (term, credit * FULL_WEIGHT * count / (count + dilution))
    };
    Weighed { weights: mentions.into_iter().map(weight).collect(), credit }
}
