#![doc = include_str!("../README.md")]

mod address;
mod assignment;
mod blocks;
mod context;
mod embedded;
mod hit;
mod host;
mod label;
mod names;
mod network;
mod pem;
mod placeholder;
mod profile;
mod random;
mod tables;
mod text;
mod texture;
mod token;
mod tree;
mod trigger;
mod unparsed;
mod word;

pub use agent_descriptor_json as json;
pub use blocks::is_printable_ascii;
pub use context::Context;
pub use hit::{Class, Hit};
pub use host::is_host;
pub use names::Name;
pub use network::is_private_ip;
pub use text::{find, has_credential, redact, without_addresses};
pub use tree::{credentials, may_be_secret, secret_spans, suspects};
pub use trigger::is_plain_name;
