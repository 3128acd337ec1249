#![doc = include_str!("../README.md")]

mod alias;
mod error;
mod extension;
mod kind;
mod media_type;
#[cfg(feature = "serde")]
mod serialize;

pub use error::{KindError, KindFault};
pub use kind::Kind;
pub use media_type::MediaType;
