//! The binary, run as a user runs it.
#![cfg(test)]

mod build;
mod check;
mod sandbox;
mod sign;
