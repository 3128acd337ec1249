//! The language server. It asks `operations`, and translates the answers.

mod answers;
mod client;
mod document;
mod findings;
mod frames;
mod positions;
mod projects;
mod server;

pub(crate) use server::serve;
