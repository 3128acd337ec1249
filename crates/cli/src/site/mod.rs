//! The folder that an operator publishes.

mod changes;
mod files;
mod history;
pub(crate) mod layout;
mod list;
mod lock;
mod source;

pub(crate) use changes::Changes;
pub(crate) use history::History;
pub(crate) use lock::Lock;
pub(crate) use source::Site;
