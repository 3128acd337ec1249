#![doc = include_str!("../README.md")]

mod address;
mod assignment;
mod context;
mod hit;
mod host;
mod names;
mod network;
mod tables;
mod text;
mod token;
mod tree;
mod trigger;
mod unparsed;
mod word;

pub use agent_descriptor_json as json;
pub use context::Context;
pub use hit::{Class, Hit};
pub use host::is_host;
pub use names::Name;
pub use network::is_private_ip;
pub use text::{find, has_credential, redact, without_addresses};
pub use tree::{credentials, secret_spans};
pub use trigger::is_plain_name;
