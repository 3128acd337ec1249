#![doc = include_str!("../README.md")]

mod answer;
mod arguments;
mod call;
mod error;
#[doc(hidden)]
pub mod judging;
mod operation;
mod operations;
mod schema;
mod values;

pub use agent_descriptor_checker as checker;
pub use answer::Reply;
pub use call::Call;
pub use error::Error;
pub use schema::schema;
