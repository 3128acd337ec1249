#![doc = include_str!("../README.md")]

mod canonical;
mod diagnose;
mod digest;
mod error;
mod name_filter;
mod number;
mod parse;
mod pointer;
mod pretty;
mod serde_bridge;
mod span;
mod tree;

pub use digest::{Digest, DigestError};
pub use error::{Cause, ParseError};
pub use number::Number;
pub use parse::{DEFAULT_MAX_BYTES, MAX_DEPTH, parse, parse_with_limit};
pub use pointer::{Pointer, PointerError};
pub use serde_bridge::{ConvertError, to_node};
pub use span::{BYTE_ORDER_MARK, Position, Span};
pub use tree::{Member, Node, Object, Value};
