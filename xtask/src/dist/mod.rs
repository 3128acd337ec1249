//! Builds what is published for other languages, in release mode, into `target/dist/`.

pub(crate) mod js;
mod notices;
pub(crate) mod python;
pub(crate) mod vscode;

use std::{fs, path::Path};

use anyhow::Context;
use clap::builder::PossibleValuesParser;

use crate::root;

/// Writes one part's files into the folder.
type Build = fn(&Path) -> anyhow::Result<()>;

const PARTS: &[(&str, Build)] = &[
    ("notices", |_| python::notices()),
    ("wheel", python::wheel),
    ("sdist", python::sdist),
    ("js", js::build),
    ("vscode", |out| vscode::build(out).map(drop)),
];

pub(crate) fn part_names() -> PossibleValuesParser {
    PARTS.iter().map(|(name, _)| *name).into()
}

/// Builds the chosen parts. Without a choice it builds all, in an emptied folder.
pub(crate) fn run(chosen: &[String]) -> anyhow::Result<()> {
    let out = root().join("target/dist");
    if chosen.is_empty() && out.exists() {
        fs::remove_dir_all(&out).with_context(|| format!("cannot remove {}", out.display()))?;
    }
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    for (name, build) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            println!("dist: {name}");
            build(&out).with_context(|| format!("cannot build {name}"))?;
        }
    }
    println!("the results are in {}", out.display());
    Ok(())
}
