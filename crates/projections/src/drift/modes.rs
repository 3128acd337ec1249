//! Modes, which other tools coarsen in their own ways.

use std::collections::BTreeSet;

use agent_descriptor_checker::{
    Severity,
    json::Node,
    kinds::{Kind, MediaType},
};
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::{Descriptor, List, ModeSource, Offering, Stated};

use super::comparison::{Comparison, Pair};
use crate::protocol::mode;

/// The reference platform adds these two to every list.
const ALWAYS_ALLOWED: [&str; 2] = ["application/json", "text/plain"];

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Input,
    Output,
}

/// What a list of modes must and may hold.
#[derive(Default)]
pub(crate) struct Expected {
    /// The media types that the Descriptor names. A value kind names none.
    declared: BTreeSet<String>,
    allowed: BTreeSet<String>,
    ours: String,
}

impl Side {
    fn word(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
        }
    }

    fn defaults(self, descriptor: &Descriptor) -> &Stated<List<MediaType>> {
        match self {
            Self::Input => &descriptor.default_input_modes,
            Self::Output => &descriptor.default_output_modes,
        }
    }

    fn of_offering(self, descriptor: &Descriptor, index: usize, offering: &Offering) -> Expected {
        let (modes, kinds): (_, Vec<&Kind>) = match self {
            Self::Input => (
                descriptor.input_modes(offering),
                offering.inputs.readable().map(|input| &input.kind).collect(),
            ),
            Self::Output => (
                descriptor.output_modes(offering),
                offering.outputs.readable().map(|output| &output.kind).collect(),
            ),
        };
        let mut allowed: BTreeSet<_> =
            modes.iter().flat_map(|modes| &modes.types).map(ToString::to_string).collect();
        let (declared, ours) = match modes.map(|modes| modes.source) {
            Some(ModeSource::Offering) => {
                (allowed.clone(), format!("/offerings/{index}/{}_modes", self.word()))
            }
            Some(ModeSource::Agent) => (allowed.clone(), format!("/default_{}_modes", self.word())),
            _ => {
                let files = kinds.iter().filter(|kind| matches!(kind, Kind::File(_)));
                (
                    files.map(|kind| kind.mode().to_string()).collect(),
                    format!("/offerings/{index}/{}s", self.word()),
                )
            }
        };
        allowed.extend(
            kinds.contains(&&Kind::Document).then(|| MediaType::octet_stream().to_string()),
        );
        Expected { declared, allowed, ours }
    }
}

impl Comparison<'_, '_> {
    /// The agent-wide list, which may gather what all offerings have.
    pub(crate) fn default_modes(&mut self, side: Side, member: &str) {
        let declared: BTreeSet<_> = side
            .defaults(self.descriptor)
            .readable()
            .map(|mode| mode.essence().to_owned())
            .collect();
        let of_offerings = self.descriptor.offerings.indexed().flat_map(|(index, offering)| {
            side.of_offering(self.descriptor, index, offering).allowed
        });
        let allowed = of_offerings.chain(declared.iter().cloned()).collect();
        let expected =
            Expected { declared, allowed, ours: format!("/default_{}_modes", side.word()) };
        if let Some(list) = self.root().get(member) {
            self.modes(member, list, &expected, true);
        }
    }

    /// One offering's list under `member`, or else the agent-wide one under `default`.
    pub(crate) fn offering_modes(
        &mut self,
        side: Side,
        pair: &Pair<'_, '_>,
        member: &str,
        default: &str,
    ) {
        let expected = side.of_offering(self.descriptor, pair.index, pair.offering);
        let has_entries =
            |list: &&Node<'_>| list.as_array().is_none_or(|entries| !entries.is_empty());
        match (pair.entry.get(member).filter(has_entries), self.root().get(default)) {
            (Some(own), _) => self.modes(member, own, &expected, true),
            // What it has beyond this offering's is for `default_modes` to judge, unless the offering
            // states no modes, and would seem to have its neighbours'.
            (None, Some(shared)) => {
                self.modes(default, shared, &expected, expected.allowed.is_empty());
            }
            (None, None) if expected.declared.is_empty() => {}
            (None, None) => {
                let message = format!(
                    "`{member}` is not stated here, and the Descriptor has {}",
                    listed(&expected.declared)
                );
                self.disagree(Severity::Warning, pair.entry, &expected.ours, message);
            }
        }
    }

    fn modes(&mut self, member: &str, list: &Node<'_>, expected: &Expected, judge_additions: bool) {
        let entries = list.as_array().unwrap_or_default().iter().filter_map(Node::as_str);
        let found: BTreeSet<_> = entries
            .map(|text| mode(text).map_or_else(|| text.to_owned(), |mode| mode.to_string()))
            .collect();
        let lacks_one = !expected.declared.is_subset(&found);
        let adds_one = judge_additions
            && found
                .difference(&expected.allowed)
                .any(|added| !ALWAYS_ALLOWED.contains(&added.as_str()));
        if lacks_one || adds_one {
            let message = format!(
                "`{member}` has {} here, and the Descriptor has {}",
                listed(&found),
                listed(&expected.allowed)
            );
            self.disagree(Severity::Error, list, &expected.ours, message);
        }
    }
}
