//! Release 0.1.0, which is commit 8104a85.

mod api;
mod program;
mod stored;
