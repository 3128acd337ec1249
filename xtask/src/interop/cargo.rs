//! Runs Cargo from inside `cargo xtask`.

use std::{env, process::Command};

/// Cargo at the root of the workspace, sharing what a developer's own commands have built.
pub(super) fn command() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(crate::root());
    // `cargo run` sets these for xtask. The build script of ring watches them, and would run again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    cargo
}
