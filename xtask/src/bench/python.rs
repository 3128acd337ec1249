//! The Python package beside what a user would write without it, and on two threads beside one.

use std::fs;

use super::{
    check::many,
    documents::{large, small},
    measure::alternate,
};
use crate::{
    dist::python::Maturin,
    interop::{command, folders, python::environment},
    root,
};

/// What `bench.py` times, and on how many threads.
const SUBJECTS: [[&str; 2]; 3] = [["package", "1"], ["reference", "1"], ["package", "2"]];

pub(super) fn run() -> anyhow::Result<()> {
    let folder = folders::scratch("bench/python")?;
    let venv = environment("bench/python-env", &Maturin::install()?.wheel("release", &folder)?)?;
    let (schema, file) =
        (root().join("schemas/agent-descriptor-v1.schema.json"), folder.join("documents"));
    for (draft, count) in [(small()?, 2000), (large()?, 500)] {
        let documents = many(&draft, count)?;
        fs::write(&file, documents.join("\0"))?;
        let [ours, reference, on_two] = alternate(11, |subject| {
            let mut python = venv.python();
            python.arg("bench.py").args(SUBJECTS[subject]).arg(&schema).arg(&file);
            Ok(command::run(&mut python)?.trim().parse::<f64>()? / 1000.0)
        })?;
        println!(
            "  {} bytes: {ours:.0} µs; {:.2} times as fast as jsonschema-rs, rfc8785 and cryptography \
                ({reference:.0} µs); two threads do {:.2} times as much as one",
            documents[0].len(),
            reference / ours,
            ours / on_two
        );
    }
    Ok(())
}
