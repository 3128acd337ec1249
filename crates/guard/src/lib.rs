#![doc = include_str!("../README.md")]

mod body;
mod call;
mod fit;
mod guard;
mod message;
mod refusal;
mod routes;
mod site;

pub use agent_descriptor_checker as checker;
pub use guard::{Guard, Request, Settings, Verdict};
pub use refusal::{Excess, Refusal};
pub use site::{is_read_at_the_start, served_as};
