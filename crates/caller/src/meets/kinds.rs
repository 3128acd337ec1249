//! The kinds that an offering takes or returns, ready for any number of look-ups.

use std::collections::{BTreeSet, HashMap};

use agent_descriptor_checker::kinds::{Kind, MediaType};
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::Offering;

use super::evidence::{Evidence, lacking, verdict};
use crate::{file_type::DocumentTypes, formats::DocumentModes};

/// As a declared input, this takes a file of any type. As a required output, any type serves it.
const ANY_TYPE: &str = "application/octet-stream";

/// Required kinds, each once.
pub(super) struct Wanted<'r> {
    types: BTreeSet<&'r str>,
    others: BTreeSet<&'r str>,
}

impl<'r> Wanted<'r> {
    pub(super) fn new(kinds: impl Iterator<Item = &'r Kind>) -> Self {
        let (types, others) = kinds.map(Kind::usual_name).partition(|key| key.contains('/'));
        Self { types, others }
    }
}

/// One side of one offering, or of several.
pub(super) struct Kinds<'d> {
    /// For each kind that is served, the declaration that serves it.
    served: HashMap<&'d str, &'d str>,
    /// The declaration that takes a file of any type.
    any_type: Option<&'d str>,
    /// What is said of any other kind.
    otherwise: Evidence,
}

impl<'d> Kinds<'d> {
    pub(super) fn taken_by(offering: &'d Offering) -> Self {
        let mut served = HashMap::new();
        let modes = DocumentModes::of(offering);
        let (mut is_complete, mut in_words) = (true, Vec::new());
        for input in offering.inputs.readable() {
            let declared = input.kind.as_str();
            match DocumentTypes::of(input, &modes) {
                DocumentTypes::Any if input.kind == Kind::Document => {
                    served.extend([(declared, declared), (ANY_TYPE, declared)]);
                    in_words.push(declared);
                }
                DocumentTypes::Any => {
                    served.entry(input.kind.usual_name()).or_insert(declared);
                    in_words.push(declared);
                }
                // The modes are added below, once for all such inputs.
                DocumentTypes::Modes => is_complete &= !offering.input_modes.lost_any(),
                DocumentTypes::Accepted(types) => {
                    served.extend(types.iter().map(|one| (one.usual_name(), one.as_str())));
                    in_words.extend(types.into_iter().map(MediaType::as_str));
                    is_complete &= !input.accepts.lost_any();
                }
            }
        }
        // The offering's own modes may name a type that none of its kinds does, unless `accepts` says all.
        let documents = || offering.inputs.readable().filter(|input| input.kind == Kind::Document);
        if documents().next().is_none() || documents().any(|input| input.accepts.is_absent()) {
            served.extend(
                offering.input_modes.readable().map(|mode| (mode.usual_name(), mode.as_str())),
            );
            in_words.extend(
                documents()
                    .take(1)
                    .flat_map(|_| offering.input_modes.readable())
                    .map(MediaType::as_str),
            );
        }
        let is_complete = is_complete && offering.inputs.complete().is_some();
        let any_type = served.get(ANY_TYPE).copied();
        Self { served, any_type, otherwise: is_complete.then(|| (false, listed(in_words))) }
    }

    pub(super) fn returned_by(offering: &'d Offering) -> Self {
        let mut served = HashMap::new();
        for mode in offering.output_modes.readable() {
            for name in mode.covered_by().into_iter().chain([Kind::Document.as_str()]) {
                served.entry(name).or_insert(mode.as_str());
            }
        }
        for output in offering.outputs.readable() {
            for name in output.kind.covered_by() {
                served.entry(name).or_insert(output.kind.as_str());
            }
        }
        Self {
            served,
            any_type: None,
            otherwise: lacking(&offering.outputs, |output| output.kind.as_str()),
        }
    }

    /// What the best of several offerings says to each kind.
    pub(super) fn best_of<'k>(all: impl Iterator<Item = &'k Self> + Clone) -> Self
    where
        'd: 'k,
    {
        Self {
            served: all.clone().flat_map(|kinds| kinds.served.clone()).collect(),
            any_type: all.clone().find_map(|kinds| kinds.any_type),
            otherwise: all
                .map(|kinds| &kinds.otherwise)
                .max_by_key(|evidence| verdict(evidence))
                .cloned()
                .flatten(),
        }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'d str> {
        self.served.keys().copied()
    }

    pub(super) fn evidence(&self, kind: &Kind) -> Evidence {
        let by_any_type = self.any_type.filter(|_| matches!(kind, Kind::File(_)));
        match self.served.get(kind.usual_name()).copied().or(by_any_type) {
            Some(declared) => Some((true, listed([declared]))),
            None => self.otherwise.clone(),
        }
    }

    /// It stops at the first kind that is not served, so it costs no more than the offering is long.
    pub(super) fn evidence_for_all(&self, wanted: &Wanted<'_>) -> Evidence {
        let serves = |keys: &BTreeSet<&str>| keys.iter().all(|key| self.served.contains_key(key));
        if serves(&wanted.others) && (self.any_type.is_some() || serves(&wanted.types)) {
            return Some((true, String::new()));
        }
        self.otherwise.clone()
    }
}
