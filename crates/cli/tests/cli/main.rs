//! The binary, run as a user runs it.
#![cfg(test)]

mod audit;
mod build;
mod callers;
mod check;
#[cfg(unix)]
mod conformance;
mod diff;
mod discovery;
mod docs;
mod fetch;
mod fixes;
mod init;
mod keys;
mod locations;
mod lsp;
mod mcp;
mod page;
mod pins;
mod probe;
mod project_file;
mod projections;
#[cfg(unix)]
mod registry;
mod release;
mod sandbox;
mod saved_files;
mod sign;
#[cfg(unix)]
mod special_files;
mod stored;
mod trust;
mod vectors;
