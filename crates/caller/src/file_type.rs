//! Whether a file is of the type that an input asks for.

use std::collections::HashSet;

use agent_descriptor_checker::kinds::{Kind, MediaType};
use agent_descriptor_model::{Input, Offering};

/// The types of file that an input takes, beyond what its kind says.
pub(crate) enum DocumentTypes<'d> {
    /// Nothing narrows its kind.
    Any,
    /// It is a `document`, and takes the offering's own modes.
    Modes,
    /// It is a `document`, and takes those of its `accepts` that the offering's own modes allow.
    Accepted(Vec<&'d MediaType>),
}

/// An offering's own input modes.
pub(crate) struct Modes<'d> {
    pub(crate) types: Vec<&'d MediaType>,
    names: HashSet<&'d str>,
    /// Modes that cannot be read narrow too, since a limit that is lost is not no limit.
    pub(crate) narrows: bool,
}

impl<'d> Modes<'d> {
    pub(crate) fn of(offering: &'d Offering) -> Self {
        let types: Vec<_> = offering.input_modes.readable().collect();
        let names: HashSet<_> = types.iter().map(|mode| mode.usual_name()).collect();
        let is_stated = !types.is_empty() || offering.input_modes.lost_any();
        let narrows = is_stated && !names.contains(MediaType::octet_stream().as_str());
        Self { types, names, narrows }
    }

    pub(crate) fn types_of(&self, input: &'d Input) -> DocumentTypes<'d> {
        if !input.accepts.is_absent() {
            let is_a_mode =
                |one: &&MediaType| !self.narrows || self.names.contains(one.usual_name());
            DocumentTypes::Accepted(input.accepts.readable().filter(is_a_mode).collect())
        } else if input.kind == Kind::Document && self.narrows {
            DocumentTypes::Modes
        } else {
            DocumentTypes::Any
        }
    }
}

/// A text file can supply a text. A `.json` file may be of any `+json` type, which its name cannot say.
pub(crate) fn takes_file(kind: &Kind, file: &MediaType) -> bool {
    match kind {
        Kind::Text => file.essence().starts_with("text/"),
        Kind::File(wanted) => is_of_type(file, wanted),
        _ => kind.accepts_file(file),
    }
}

pub(crate) fn is_of_type(file: &MediaType, wanted: &MediaType) -> bool {
    includes(wanted, file)
        || wanted.essence().ends_with("+json") && file.essence() == "application/json"
}

fn includes(wide: &MediaType, narrow: &MediaType) -> bool {
    wide.usual_name() == narrow.usual_name() || *wide == MediaType::octet_stream()
}
