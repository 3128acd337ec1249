//! The A2A agent card.

mod check;
mod import;
mod jwk;
mod layout;
mod read;
mod security;
mod signature;
mod write;

pub(crate) use check::{RULES as CHECK_RULES, check};
pub(crate) use import::RULES as IMPORT_RULES;
pub use import::draft_from_card;
pub use jwk::Jwks;
pub use read::{Card, Interface, major_minor};
pub(crate) use read::{is_binding, mode};
pub(crate) use security::label;
pub(crate) use signature::{RULES as SIGNATURE_RULES, verify};
pub use write::CardVersion;

/// The extension under which a card points at its Descriptor. It is ours.
const POINTER_EXTENSION: &str = "urn:agent-descriptor:pointer:v1";
