//! Asks an MCP server who it is and what it offers, in either generation of the protocol.
//!
//! Nothing here judges what the server says. Only `audit --probe` calls a tool.

mod list;
mod process;
mod protocol;
mod server;
mod session;
mod stdio;

pub(crate) use list::{Catalog, Entry, Shortfall};
pub(crate) use protocol::{
    FIRST_STATELESS, HANDSHAKE_REVISIONS, is_revision, is_stateless, refuses_the_revision,
};
pub(crate) use server::Server;
pub(crate) use session::{Opening, Session};
pub(crate) use stdio::Stdio;
