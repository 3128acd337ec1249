//! Every public item of `agent_descriptor_conformance` 0.1.0.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
};

use agent_descriptor_conformance::{Case, Operation, Outcome, Tag, answer, cases};
use serde::Serialize;

fn pin_top_level() {
    let _: fn(&[u8]) -> String = answer;
    let _: fn() -> Vec<Case> = cases;
}

fn pin_case() {
    let _: fn(&Case) -> String = Case::id;
    let _: fn(&Case) -> Operation = Case::operation;
    let _: fn(&Case) -> &[Tag] = Case::tags;
    let _: fn(&Case, &str) -> Outcome = Case::judge;
    let _: fn(&Case, usize) -> String = Case::request;
    fn traits(value: Case) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_operation() {
    let _: &'static [&'static str] = Operation::WORDS;
    let _: fn(Operation) -> &'static str = Operation::as_str;
    let _: fn(&str) -> Option<Operation> = Operation::from_word;
    fn variants(value: Operation) {
        match value {
            Operation::Check
            | Operation::Schema
            | Operation::Read
            | Operation::Kind
            | Operation::Canonical
            | Operation::Digest
            | Operation::Key
            | Operation::Sign
            | Operation::Verify
            | Operation::Bind
            | Operation::ProjectA2a
            | Operation::ProjectRegistration
            | Operation::ProjectManifest
            | Operation::ProjectAgentdoc
            | Operation::ProjectSow
            | Operation::CheckProjection
            | Operation::ImportCard
            | Operation::Drift
            | Operation::Succession
            | Operation::Diff
            | Operation::Preflight
            | Operation::Meets
            | Operation::Config
            | Operation::Quote => {}
            _ => {}
        }
    }
    fn traits(
        value: Operation,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_outcome() {
    fn variants(value: Outcome) {
        let _: fn(String) -> Outcome = Outcome::Failed;
        match value {
            Outcome::Passed | Outcome::Unsupported => {}
            Outcome::Failed(..) => {}
        }
    }
    fn traits(value: Outcome) -> impl Clone + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_tag() {
    let _: &'static [&'static str] = Tag::WORDS;
    let _: fn(Tag) -> &'static str = Tag::as_str;
    let _: fn(&str) -> Option<Tag> = Tag::from_word;
    fn variants(value: Tag) {
        match value {
            Tag::Interpretation | Tag::Extension => {}
            _ => {}
        }
    }
    fn traits(
        value: Tag,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}
