//! The binary, run as a user runs it.
#![cfg(test)]

mod build;
mod check;
#[cfg(unix)]
mod conformance;
mod docs;
mod sandbox;
mod sign;
