//! The HTTP service.

mod bars;
mod body;
mod client;
mod connections;
mod cursor;
mod directory;
mod events;
mod feed;
mod gate;
mod health;
mod index_state;
mod judge;
mod limit;
mod memory;
mod metrics;
mod pace;
mod page_cache;
mod page_size;
mod pages;
mod problem;
mod queue;
mod reads;
mod routes;
mod server;
mod shares;
mod site;
mod socket;
mod state;
mod statements;
mod status;
mod uploads;
mod versions;
mod writes;

pub use routes::openapi;
pub use server::Server;
