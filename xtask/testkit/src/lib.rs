//! What the crates' tests share. It is never published.
#![allow(
    clippy::missing_panics_doc,
    clippy::unwrap_used,
    missing_docs,
    reason = "only tests call it, and a panic is how they fail"
)]

pub mod agent;
pub mod database;
pub mod documents;
pub mod endpoint;
pub mod http;
pub mod members;
pub mod mock;
pub mod proxy;
pub mod replica;
