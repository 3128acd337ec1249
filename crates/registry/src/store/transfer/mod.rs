//! A whole store as JSON Lines: a header that counts the entries, then each entry in event order.

mod export;
mod import;
mod lines;
