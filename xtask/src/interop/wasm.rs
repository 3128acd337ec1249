//! The crates that do no I/O build for the browser.

use std::{
    env, iter,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Context;

use super::{command, folders, tally::Tally};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

/// The toolchain that is taken from conda-forge when the one in use lacks the target.
const CONDA_RUST: &str = "1.96.0";

/// Each crate, with the features to turn on.
const CRATES: [(&str, &[&str]); 4] =
    [("signing", &["jose"]), ("checker", &[]), ("caller", &[]), ("projections", &[])];

pub(super) fn run() -> anyhow::Result<()> {
    let mut tally = Tally::default();
    for (name, features) in CRATES {
        tally.claim(&format!("{name} builds for {TARGET}"), [build(name, features)]);
    }
    tally.finish()
}

/// Whether the toolchain in use has the target's standard library, as after `rustup target add`.
fn has_target() -> anyhow::Result<bool> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(crate::root()).args(["--print", "target-libdir", "--target", TARGET]);
    Ok(Path::new(command::run(&mut rustc)?.trim_end()).is_dir())
}

/// Returns the folder of the toolchain's programs.
fn install_from_conda() -> anyhow::Result<PathBuf> {
    let dir = folders::target("wasm/toolchain");
    let prefix = dir.join("env");
    let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
    folders::install_once(&dir, &packages.join("\n"), || {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--override-channels", "--channel", "conda-forge"]);
        command::run(micromamba.arg("--prefix").arg(&prefix).args(&packages)).map(drop)
    })
    .with_context(|| {
        format!(
            "Rust's {TARGET} target is not installed, and micromamba could not supply it; \
             run `rustup target add {TARGET}`"
        )
    })?;
    Ok(prefix.join("bin"))
}

/// Each crate is built alone, so that no other one turns on a feature that it needs.
fn build(name: &str, features: &[&str]) -> anyhow::Result<()> {
    let mut cargo = cargo("build")?;
    cargo.arg(format!("--package=agent-descriptor-{name}"));
    cargo.args(features.iter().map(|feature| format!("--features={feature}")));
    command::run(&mut cargo).map(drop)
}

/// Where [`cargo`] builds. Another compiler would make the workspace's own build stale.
pub(crate) fn build_folder() -> PathBuf {
    folders::target("wasm/build")
}

/// A subcommand of Cargo that builds for the target, with a toolchain that has it.
pub(crate) fn cargo(subcommand: &str) -> anyhow::Result<Command> {
    let mut cargo = crate::cargo();
    cargo.args([subcommand, "--quiet", "--locked", "--target", TARGET]);
    cargo.arg("--target-dir").arg(build_folder());
    if !has_target()? {
        let programs = install_from_conda()?;
        cargo.env("RUSTC", programs.join("rustc"));
        // That compiler links build scripts with a C compiler that is installed beside it.
        let path = env::var_os("PATH").unwrap_or_default();
        cargo.env("PATH", env::join_paths(iter::once(programs).chain(env::split_paths(&path)))?);
    }
    Ok(cargo)
}
