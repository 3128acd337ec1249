#![doc = include_str!("../README.md")]

mod config;
mod http;
mod index;
mod store;

pub use config::{Config, Limits, PlatformToken};
pub use http::{Server, openapi};
pub use index::{Model, ModelError};
pub use ipnet::IpNet;
pub use store::{Loss, Store, StoreError, TakedownError, Target};
