//! The generated files in the repository are what `cargo xtask codegen` writes.
#![cfg(test)]

use std::process::Command;

#[test]
fn generated_files_are_current() {
    let run =
        Command::new(env!("CARGO_BIN_EXE_xtask")).args(["codegen", "--check"]).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
