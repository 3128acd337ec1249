#![doc = include_str!("../README.md")]

mod compare;
mod difference;
mod engine;
mod fault;
mod lockstep;
mod lookahead;
mod misfit;
mod multiples;
mod schema;
mod vet;
mod words;

pub use agent_descriptor_json as json;
pub use compare::{Arguments, Comparer, Containment};
pub use difference::Difference;
pub use fault::{Cause, Fault};
pub use misfit::{Matcher, Misfit};
pub use schema::Schema;
pub use vet::Vetter;
