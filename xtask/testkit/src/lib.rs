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
pub mod editor;
pub mod endpoint;
pub mod http;
pub mod members;
pub mod mock;
pub mod model;
pub mod proxy;
pub mod relay;
pub mod replica;
pub mod schemas;

/// Waits for something that must come about, for much longer than it should take.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !has_happened() {
        assert!(started.elapsed().as_secs() < 90, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
