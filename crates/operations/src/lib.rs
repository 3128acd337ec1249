#![doc = include_str!("../README.md")]

mod answer;
mod arguments;
mod call;
mod error;
mod input;
mod list;
mod operation;
mod operations;
mod schema;
mod settings;
mod values;

pub use agent_descriptor_assist as assist;
pub use agent_descriptor_checker as checker;
pub use answer::{Produced, Reply};
pub use call::Call;
pub use error::Error;
pub use input::Input;
pub use operation::Operation;
pub use operations::*;
pub use schema::schema;
