#![doc = include_str!("../README.md")]

mod completion;
mod guide;
mod hover;
mod outline;
mod recognition;
mod sketch;
mod spot;
mod tokens;

pub use completion::{Completion, Completions, Role};
pub use hover::Hover;
pub use outline::Symbol;
pub use sketch::Sketch;
