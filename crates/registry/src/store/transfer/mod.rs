//! A whole store as JSON Lines: a header that counts the entries, then each entry in event order.

mod continuation;
mod export;
mod import;
mod lines;

pub use continuation::Loss;
