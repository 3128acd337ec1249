//! The pages for people. They load nothing and run no script, and maud escapes all their text.
//!
//! Every link is relative, so they work under any path of a proxy.

mod advice;
mod changes;
mod difference;
mod form;
mod history;
mod layout;
mod result;
mod search;

pub(super) use changes::changes;
pub(super) use history::history;
pub(super) use layout::{HEADERS, banner, not_found, refuse_for_an_agent};
pub(super) use search::search;
