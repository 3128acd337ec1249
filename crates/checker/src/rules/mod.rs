//! The rules, each declared beside the code that applies it.

pub(crate) mod access;
pub(crate) mod bytes;
pub(crate) mod declarations;
pub(crate) mod evidence;
pub(crate) mod floor;
pub(crate) mod hidden;
pub(crate) mod leaks;
pub(crate) mod members;
pub(crate) mod offerings;
pub(crate) mod other_formats;
mod position;
pub(crate) mod run_config;
pub(crate) mod signature;

use agent_descriptor_model::__private::{Read, read_leniently, read_strictly, table};
