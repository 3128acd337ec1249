//! The handle by which an agent is looked up.

use agent_descriptor_model::Descriptor;

use super::words::folded;
use crate::meets::facts::fact;

/// The handle that a Descriptor claims.
pub fn handle(descriptor: &Descriptor) -> Option<&str> {
    descriptor.subject.get()?.handle.text()
}

/// The same for handles that differ only in case, accents or invisible characters.
pub fn handle_term(handle: &str) -> String {
    fact("handle", folded(handle.trim()))
}
