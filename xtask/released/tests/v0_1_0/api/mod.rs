//! An outside program that uses every public item of 0.1.0. Compiling is the test.
//!
//! Each type has one `pin_` function. A plain function is pinned by a pointer of its exact type, and
//! a generic or `async` one by a caller with the same signature. A trait that another implies, as
//! `Copy` implies `Clone`, is not named again.

// Nothing here is called, and a later release may deprecate what it must still keep.
#![allow(dead_code, deprecated, unused_imports, clippy::all, clippy::pedantic)]

mod caller;
mod checker;
mod cli;
mod client;
mod conformance;
mod json;
mod kinds;
mod model;
mod paths;
mod projections;
mod registry;
mod signing;
