//! The A2A agent card.

mod check;
mod import;
mod layout;
mod read;
mod remedies;
mod requirements;
mod rules;
mod security;
mod signature;
mod versions;
mod wire;
mod write;

pub(crate) use check::check;
pub(crate) use import::{
    IMPORT_GUESS, Imported, Importer, can_name_something, is_fit_for_a_descriptor,
};
pub use import::{IMPORT_IMPOSSIBLE, draft_from_card};
pub use read::{Card, Interface};
pub(crate) use read::{CardScheme, MESH_EXTENSION, RequirementList, mode};
pub(crate) use security::label;
pub use signature::SIGNATURE_UNCHECKED;
pub(crate) use signature::verify;
pub(crate) use versions::Layout;
pub use write::CardVersion;

/// The extension under which a card points at its Descriptor. It is ours.
pub(crate) const POINTER_EXTENSION: &str = "urn:agent-descriptor:pointer:v1";
