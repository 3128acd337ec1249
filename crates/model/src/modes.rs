//! The media types that an offering takes and returns, resolved in the order of 6.9.

use std::collections::HashSet;

use agent_descriptor_kinds::MediaType;

use crate::{Descriptor, List, Offering, Stated};

/// The modes of one side of an offering.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modes {
    /// The media types, without parameters or repeats, in the order written. Never empty.
    pub types: Vec<MediaType>,
    /// Where they come from.
    pub source: ModeSource,
    /// False when the list that they come from lost an entry.
    pub complete: bool,
}

/// Where an offering's modes are stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModeSource {
    /// The offering's `input_modes` or `output_modes`.
    Offering,
    /// The kinds of its inputs or outputs, coarsened.
    Kinds,
    /// The agent's `default_input_modes` or `default_output_modes`.
    Agent,
}

impl Modes {
    fn of<T>(
        list: &Stated<List<T>>,
        source: ModeSource,
        mode: impl Fn(&T) -> MediaType,
    ) -> Option<Self> {
        let mut seen = HashSet::new();
        let types: Vec<_> =
            list.readable().map(mode).filter(|mode| seen.insert(mode.clone())).collect();
        (!types.is_empty()).then(|| Self { types, source, complete: !list.lost_any() })
    }

    fn declared(list: &Stated<List<MediaType>>, source: ModeSource) -> Option<Self> {
        Self::of(list, source, MediaType::without_parameters)
    }
}

/// An offering's own `input_modes`, which limit the files that its `document` inputs take.
#[derive(Debug)]
pub struct DocumentModes<'d> {
    /// Those that can be read.
    pub types: Vec<&'d MediaType>,
    names: HashSet<&'d str>,
    /// Modes that cannot be read narrow too, since a limit that is lost is not no limit.
    pub narrows: bool,
}

impl<'d> DocumentModes<'d> {
    /// Those of `offering`.
    pub fn of(offering: &'d Offering) -> Self {
        let types: Vec<_> = offering.input_modes.readable().collect();
        let names: HashSet<_> = types.iter().map(|mode| mode.usual_name()).collect();
        let is_stated = !types.is_empty() || offering.input_modes.lost_any();
        let narrows = is_stated && !names.contains(MediaType::octet_stream().as_str());
        Self { types, names, narrows }
    }

    /// Whether they let a `document` take this type.
    pub fn allow(&self, media_type: &MediaType) -> bool {
        !self.narrows || media_type.covered_by().iter().any(|name| self.names.contains(name))
    }
}

impl Descriptor {
    /// What `offering` takes. `None` means not stated: a caller reads that as text, and not as a
    /// refusal of anything else.
    pub fn input_modes(&self, offering: &Offering) -> Option<Modes> {
        Modes::declared(&offering.input_modes, ModeSource::Offering)
            .or_else(|| Modes::of(&offering.inputs, ModeSource::Kinds, |input| input.kind.mode()))
            .or_else(|| Modes::declared(&self.default_input_modes, ModeSource::Agent))
    }

    /// What `offering` returns. `None` means not stated.
    pub fn output_modes(&self, offering: &Offering) -> Option<Modes> {
        Modes::declared(&offering.output_modes, ModeSource::Offering)
            .or_else(|| {
                Modes::of(&offering.outputs, ModeSource::Kinds, |output| output.kind.mode())
            })
            .or_else(|| Modes::declared(&self.default_output_modes, ModeSource::Agent))
    }
}
