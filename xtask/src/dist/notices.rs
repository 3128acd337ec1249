//! The licences of other people's crates, for an artifact that is compiled from them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::{
    cargo,
    interop::{command, folders},
};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
    version: String,
    license: Option<String>,
    /// Absent for the workspace's own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// The licence texts of all that `package` links for `target`. Crates with the same text share one copy.
pub(super) fn of(package: &str, target: &str) -> anyhow::Result<String> {
    let mut tree = cargo();
    tree.args(["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"]);
    let tree = command::run(tree.args(["--package", package, "--target", target]))?;
    let linked: BTreeSet<Vec<_>> =
        tree.lines().map(|line| line.split(' ').take(2).collect()).collect();

    let mut metadata = cargo();
    metadata.args(["metadata", "--locked", "--format-version=1", "--filter-platform", target]);
    let Metadata { packages } = serde_json::from_str(&command::run(&mut metadata)?)?;

    let mut users = BTreeMap::<_, Vec<_>>::new();
    for one in packages.iter().filter(|one| one.source.is_some()) {
        if linked.contains(&vec![&*one.name, &format!("v{}", one.version)]) {
            for text in one.licences()? {
                users.entry(text).or_default().push(format!("{} {}", one.name, one.version));
            }
        }
    }
    ensure!(!users.is_empty(), "Cargo lists no crate that {package} links");
    let mut notices = "==== The Rust standard library\n\n\
        Copyright The Rust Project Developers, under MIT OR Apache-2.0. Both texts are below.\n\n"
        .to_owned();
    for (text, users) in users {
        writeln!(notices, "==== {}\n\n{text}\n", users.join("\n==== "))?;
    }
    Ok(notices)
}

impl Crate {
    /// The texts that it ships, or else the name of its licence.
    fn licences(&self) -> anyhow::Result<Vec<String>> {
        let mut texts = Vec::new();
        for entry in fs::read_dir(self.manifest_path.with_file_name(""))? {
            let path = entry?.path();
            if is_a_notice(&path) {
                texts.push(folders::read(&path)?.trim().to_owned());
            }
        }
        if texts.is_empty() {
            let licence = self.license.as_ref();
            let licence = licence.with_context(|| format!("{} states no licence", self.name))?;
            texts.push(format!("Under {licence}. The crate ships no text of it."));
        }
        Ok(texts)
    }
}

fn is_a_notice(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    path.is_file()
        && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start))
}
