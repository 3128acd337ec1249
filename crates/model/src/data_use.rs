//! What happens to a buyer's content (6.9).

use std::{borrow::Cow, collections::BTreeSet, num::NonZeroU64};

use agent_descriptor_json::Node;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use crate::{
    Edition, Fault, List, Reading, Stated, list,
    macros::{formatted_text, record, vocabulary},
    reader::{Read, Reader},
    spelling,
};

record! {
    /// What happens to content that a buyer hands over, on the operator's word.
    pub struct DataUse as "data-use declaration" {
        optional {
            /// The promises made. One that is left out is not made.
            promises: Promises {
                diff: InCode,
                version: Free,
                shown: drawn(Drawing::Promises).later_at(Section::Handling, "promises"),
            },
            /// How long content is kept. A number under `retention_max_days` is read in its place.
            retention or "retention_max_days": Retention => read_retention {
                diff: InCode,
                version: Free,
                shown: drawn(Drawing::Retention).later_at(Section::Handling, "retention_max_days"),
            },
            /// The services that content passes through. An empty list says that there are none.
            #[schemars(with = "Vec<WrittenProcessor>")]
            processors: List<Processor> => read_processors {
                diff: Weakens(Widened),
                version: Free,
                shown: row("Processors").later_at(Section::Handling, "processors"),
            },
            /// Where content may be processed and stored.
            #[schemars(length(min = 1))]
            processed_in: List<Jurisdiction> => read_jurisdictions {
                diff: Weakens(Widened),
                version: Free,
                shown: row("Processed in").styled(Style::OneLine).later_at(Section::Handling, "processed_in"),
            },
            /// Whether one job can bear on the next.
            memory: JobMemory {
                diff: Weakens(Widened),
                version: OnceStated,
                shown: row("Between jobs").at(Section::Handling, "memory").styled(Style::Explained(&[
                    ("starts-clean-each-job", "nothing is carried over"),
                    ("remembers-across-jobs", "one job can bear on the next"),
                ])),
                since: V0_42,
            },
            /// Whose jobs bear on a caller's, where the agent remembers. `memory_pool` is read in its place.
            learns_from or "memory_pool": LearnsFrom {
                diff: InCode,
                version: OnceStated,
                shown: drawn(Drawing::Learning).at(Section::Handling, "learns_from"),
                since: V0_42,
            },
        }
        settle { without_learning_unless_it_remembers }
    }
}

vocabulary! {
    /// Whether one job can bear on the next, least first.
    pub enum JobMemory {
        /// Nothing is carried over.
        StartsCleanEachJob = "starts-clean-each-job",
        /// Something is.
        RemembersAcrossJobs = "remembers-across-jobs",
    }
}

vocabulary! {
    /// Whose jobs bear on a caller's, fewest first.
    pub enum LearnsFrom {
        /// Only that caller's own.
        EachCaller = "each-caller",
        /// Everybody's.
        EveryCaller = "every-caller",
    }
}

impl DataUse {
    fn without_learning_unless_it_remembers(mut self) -> Self {
        if self.memory != Stated::Is(JobMemory::RemembersAcrossJobs) {
            self.learns_from = Stated::Absent;
        }
        self
    }

    /// Reads a declaration that stands alone, as the one behind `handling_ref` does.
    pub fn read(root: &Node<'_>) -> Reading<Self> {
        Reader::default().finish(root, read_data_use)
    }
}

/// Reads the whole declaration, or nothing.
pub fn read_data_use(node: &Node<'_>, reader: &mut Reader) -> Option<DataUse> {
    reader.whole("data_use", |reader| {
        let mut data_use = <DataUse as Read>::read(node, reader)?;
        let days = node.get("retention").and_then(|retention| retention.get("max_days"));
        if disagree(days, node.get("retention_max_days"), reader) {
            data_use.retention = Stated::Unreadable;
        }
        if disagree(node.get("learns_from"), node.get("memory_pool"), reader) {
            data_use.learns_from = Stated::Unreadable;
        }
        Some(data_use)
    })
}

/// Whether two spellings of one fact differ. To pick either would be a guess.
fn disagree(first: Option<&Node<'_>>, second: Option<&Node<'_>>, reader: &mut Reader) -> bool {
    let Some((_, second)) = first.zip(second).filter(|(first, second)| first != second) else {
        return false;
    };
    let fault = Fault::Invalid {
        expected: "only one of `retention` and `retention_max_days`, \
            and only one of `learns_from` and `memory_pool`",
    };
    reader.since(Edition::V0_42, |reader| reader.report(second.span(), fault));
    true
}

fn read_retention(node: &Node<'_>, reader: &mut Reader) -> Option<Retention> {
    if reader.member() == "retention" {
        return Retention::read(node, reader);
    }
    reader.since(Edition::V0_42, |reader| NonZeroU64::read(node, reader).map(Retention::new))
}

/// A processor, or only its name.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
enum WrittenProcessor {
    Name(String),
    Whole(Processor),
}

impl Read for WrittenProcessor {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        match node.as_str() {
            Some(_) => String::read(node, reader).map(Self::Name),
            None => Processor::read(node, reader).map(Self::Whole),
        }
    }
}

fn read_processors(node: &Node<'_>, reader: &mut Reader) -> Option<List<Processor>> {
    let written: List<WrittenProcessor> = list::read_every_entry(node, reader)?;
    let processors = written.readable().map(|processor| match processor {
        WrittenProcessor::Name(name) => Processor::new(name),
        WrittenProcessor::Whole(processor) => processor.clone(),
    });
    Some(processors.collect())
}

fn read_jurisdictions(node: &Node<'_>, reader: &mut Reader) -> Option<List<Jurisdiction>> {
    // The empty set is a subset of every buyer's list, so it would pass every requirement.
    let list = List::read(node, reader)?;
    reader.valid(node, (!list.is_empty()).then_some(list), "one jurisdiction or more")
}

record! {
    /// How long content is kept.
    pub struct Retention as "retention" {
        required {
            /// The most days.
            max_days: NonZeroU64 { diff: InCode, shown: BY_PARENT },
        }
    }
}

record! {
    /// A service that content passes through.
    pub struct Processor as "processor" {
        required {
            /// The service's name.
            service: String { diff: Key, shown: BY_PARENT },
        }
        optional {
            /// The service's domain name.
            domain: String { diff: Review, shown: detail("{}"), holds: Holds::Pointer },
            /// What it does with the content.
            purpose: String { diff: Review, shown: detail("{}") },
        }
    }
}

formatted_text! {
    /// A country's two-letter code, in lower case.
    pub struct Jurisdiction {
        expected: "two lower-case letters",
        pattern: "^[a-z]{2}$",
        valid: |text| text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_lowercase()),
    }
}

vocabulary! {
    /// A promise about a buyer's content.
    pub enum Promise {
        /// It trains no model.
        NoTraining = "no_training",
        /// It goes to nobody but the named processors.
        NoThirdPartySharing = "no_third_party_sharing",
        /// No person reads it.
        NoHumanReading = "no_human_reading",
    }
}

/// The promises that are made. A document spells each as a member whose value is `true`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Promises(BTreeSet<Promise>);

impl Promises {
    /// Whether this promise is made.
    pub fn contains(&self, promise: Promise) -> bool {
        self.0.contains(&promise)
    }

    /// Each promise that is made.
    pub fn made(&self) -> impl Iterator<Item = Promise> {
        self.0.iter().copied()
    }
}

impl FromIterator<Promise> for Promises {
    fn from_iter<I: IntoIterator<Item = Promise>>(promises: I) -> Self {
        Self(promises.into_iter().collect())
    }
}

impl Read for Promises {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let mut made = BTreeSet::new();
        for member in reader.expect(node, node.as_object(), "an object")?.members() {
            match (Promise::from_word(member.name()), member.value().as_bool()) {
                (Some(promise), Some(true)) => drop(made.insert(promise)),
                (Some(_), _) => {
                    let expected = "`true`; leave out a promise that is not made";
                    reader.report(member.value().span(), Fault::Invalid { expected });
                }
                (None, _) => {
                    let nearest = spelling::meant(member.name(), Promise::WORDS);
                    reader.report(
                        member.name_span(),
                        Fault::OutsideVocabulary { words: Promise::WORDS, nearest },
                    );
                }
            }
        }
        Some(Self(made))
    }
}

impl Serialize for Promises {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.made().map(|promise| (promise, true)))
    }
}

impl JsonSchema for Promises {
    fn schema_name() -> Cow<'static, str> {
        "Promises".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let made = serde_json::json!({ "description": "Present only when the promise is made.", "const": true });
        let properties: serde_json::Map<_, _> =
            Promise::WORDS.iter().map(|&word| (word.into(), made.clone())).collect();
        json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
    }
}
