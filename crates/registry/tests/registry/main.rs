//! The store, and the service over loopback. `cargo xtask interop postgres` runs the same tests on PostgreSQL.
#![cfg(test)]

mod agents;
mod bars;
mod connections;
mod damage;
mod index;
mod limits;
mod listings;
mod overload;
mod postgres;
mod ranking;
mod rewind;
mod routes;
mod search;
mod search_properties;
mod site;
mod stalls;
mod store;
mod writes;
