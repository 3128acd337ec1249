//! The Python package, built without optimisation: its tests, the conformance vectors, a whole caller,
//! and each way to install it.

mod caller;
mod installs;

use std::path::Path;

use super::{
    binary::Binary, command, folders, harnesses, programs::Programs, tally::Tally, venv::Venv,
};
use crate::{dist::python::Maturin, root};

/// The environment for the scripts in `xtask/interop/python`, with this wheel in it.
pub(crate) fn environment(name: &str, wheel: &Path) -> anyhow::Result<Venv> {
    let venv = Venv::install(&folders::source("python"), name)?;
    venv.add_wheel(wheel)?;
    Ok(venv)
}

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, maturin) = (Binary::build()?, Maturin::install()?);
    let wheel = maturin.wheel("dev", &folders::scratch("python/wheel")?)?;
    let venv = environment("python/env", &wheel)?;
    let mut tally = Tally::default();
    tally.claim("the scripts pass their linters", [venv.lint()]);
    let in_the_checkout = |line: &str| {
        let mut python = venv.python();
        python.current_dir(root()).env("MYPY_CACHE_DIR", folders::target("python/mypy-cache"));
        command::run(python.arg("-m").args(line.split(' '))).map(drop)
    };
    let linters = [
        "ruff check --no-cache crates/python",
        "ruff format --no-cache --diff crates/python",
        "mypy --strict --python-version=3.10 crates/python/python/agent_descriptor",
        "mypy --strict crates/python/tests",
        "mypy.stubtest agent_descriptor._native",
    ];
    tally.claim("the package passes its linters", linters.map(in_the_checkout));
    let tests = in_the_checkout("pytest -p no:cacheprovider crates/python/tests");
    tally.claim("the package passes its tests", [tests]);

    let cases = harnesses::cases(&binary, venv.python().arg("harness.py"), "latest")?;
    let passes = cases.iter().map(|case| case.expect("passed"));
    tally.claim("a harness on its public API passes the vectors", passes);

    caller::run(&binary, &venv, &mut tally)?;
    Programs::in_python(&venv, "python/programs")?.run(&binary, &mut tally)?;
    installs::run(&binary, &maturin, &wheel, &mut tally)?;
    tally.finish()
}
