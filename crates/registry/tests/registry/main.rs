//! The store, and the service over loopback. `cargo xtask interop postgres` runs the same tests on PostgreSQL.
#![cfg(test)]

mod limits;
mod routes;
mod store;
mod writes;
