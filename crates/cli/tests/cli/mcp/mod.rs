//! Adopting MCP servers, and following them when they change.

mod import;
mod output;
mod server;
#[cfg(unix)]
mod stdio;
mod sync;
