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
pub use import::{IMPORT_IMPOSSIBLE, draft_from_card};
pub(crate) use read::mode;
pub use read::{Card, Interface};
pub(crate) use security::label;
pub use signature::SIGNATURE_UNCHECKED;
pub(crate) use signature::verify;
pub use write::CardVersion;

/// The extension under which a card points at its Descriptor. It is ours.
const POINTER_EXTENSION: &str = "urn:agent-descriptor:pointer:v1";
