//! Trying an offering before hiring it (edition 0.42, 7.7).

use agent_descriptor_json::Node;

use crate::{
    List, Stated,
    macros::{record, vocabulary},
    reader::{Read, Reader},
};

record! {
    /// A free, smaller run of an offering.
    pub struct Trial as "trial" {
        required {
            /// Who may ask for one.
            who: TrialAudience { diff: InCode, shown: BY_PARENT },
            /// How many are given.
            limits: TrialLimits => Reader::closed { diff: InCode, shown: BY_PARENT },
        }
        optional {
            /// How it differs from the real thing.
            shape: TrialShape { diff: InCode, shown: BY_PARENT },
        }
    }
}

/// Half of a trial's terms would promise more than the operator gives.
pub(crate) fn read_trial(node: &Node<'_>, reader: &mut Reader) -> Option<Trial> {
    reader.whole("trial", |reader| Trial::read(node, reader))
}

vocabulary! {
    /// Who may ask for a trial, most people first.
    pub enum TrialAudience {
        /// Anybody.
        Anyone = "anyone",
        /// Those with an account.
        SignedIn = "signed_in",
        /// Those whose identity has been checked.
        Verified = "verified",
    }
}

record! {
    /// How many trials are given. It has one count or more, and nothing else.
    #[schemars(deny_unknown_fields, extend("minProperties" = 1))]
    pub struct TrialLimits as "trial's limits" {
        optional {
            /// To one requester in a day.
            per_requester_per_day: u64 { diff: InCode, shown: BY_PARENT },
            /// To everybody in a day.
            per_day: u64 { diff: InCode, shown: BY_PARENT },
            /// To one requester in all.
            per_requester_ever: u64 { diff: InCode, shown: BY_PARENT },
        }
        check { has_a_count }
    }
}

impl TrialLimits {
    /// Each count, by its member's name.
    pub fn counts(&self) -> [(&'static str, &Stated<u64>); 3] {
        [
            ("per_requester_per_day", &self.per_requester_per_day),
            ("per_day", &self.per_day),
            ("per_requester_ever", &self.per_requester_ever),
        ]
    }

    fn has_a_count(&self) -> Result<(), &'static str> {
        if self.counts().iter().all(|(_, count)| count.is_absent()) {
            return Err(
                "one or more of `per_requester_per_day`, `per_day` and `per_requester_ever`",
            );
        }
        Ok(())
    }
}

record! {
    /// How a trial differs from the real thing.
    pub struct TrialShape as "trial's shape" {
        optional {
            /// The inputs of which less is taken.
            inputs: List<TrialInput> { diff: InCode, shown: BY_PARENT },
            /// The names of the outputs that are left out.
            omits: List<String> { diff: InCode, shown: BY_PARENT },
            /// How long a live session lasts, in seconds.
            live_seconds: u64 { diff: InCode, shown: BY_PARENT },
            /// How many days the result is kept.
            keeps_days: u64 { diff: InCode, shown: BY_PARENT },
            /// Whether the result is marked as a trial's.
            marked: bool { diff: InCode, shown: BY_PARENT },
        }
    }
}

record! {
    /// An input of which a trial takes less.
    pub struct TrialInput as "trial's input" {
        required {
            /// The name of one of the offering's inputs.
            name: String { diff: Key, shown: BY_PARENT },
        }
        optional {
            /// How much is taken.
            limit: InputLimit => Reader::closed { diff: InCode, shown: BY_PARENT },
        }
    }
}

record! {
    /// How much of an input a trial takes.
    #[schemars(deny_unknown_fields)]
    pub struct InputLimit as "input's limit" {
        optional {
            /// The most characters.
            max_chars: u64 { diff: InCode, shown: BY_PARENT },
            /// The most bytes.
            max_bytes: u64 { diff: InCode, shown: BY_PARENT },
            /// The most pages.
            max_pages: u64 { diff: InCode, shown: BY_PARENT },
            /// The most seconds of sound or film.
            max_seconds: u64 { diff: InCode, shown: BY_PARENT },
            /// The most entries.
            max_items: u64 { diff: InCode, shown: BY_PARENT },
        }
    }
}

impl InputLimit {
    /// Each measure, by its member's name.
    pub fn measures(&self) -> [(&'static str, &Stated<u64>); 5] {
        [
            ("max_chars", &self.max_chars),
            ("max_bytes", &self.max_bytes),
            ("max_pages", &self.max_pages),
            ("max_seconds", &self.max_seconds),
            ("max_items", &self.max_items),
        ]
    }
}
