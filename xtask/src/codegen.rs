//! Writes or checks every generated file.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use agent_descriptor::catalog::SCHEMAS;
use agent_descriptor_conformance::__private::vector_files;
use anyhow::{Context, ensure};

use crate::{coverage_page, python_package, root, rules_page};

const VECTORS: &str = "conformance/vectors";

/// Folders that hold nothing but generated files, so that any other file in them is stale.
const GENERATED_FOLDERS: [&str; 2] = ["schemas", VECTORS];

/// Each generated file's content, by its path in the workspace.
fn generate() -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for schema in SCHEMAS.iter() {
        files.insert(Path::new("schemas").join(schema.file), (schema.text)().into_bytes());
    }
    files.insert("docs/rules.md".into(), rules_page::render().into_bytes());
    files.insert("docs/coverage.md".into(), coverage_page::render().into_bytes());
    files.extend(python_package::files());
    files.extend(
        vector_files().into_iter().map(|(path, content)| (Path::new(VECTORS).join(path), content)),
    );
    files
}

/// The files that differ from what is generated, each with its content, or `None` if it should go.
fn stale() -> anyhow::Result<Vec<(PathBuf, Option<Vec<u8>>)>> {
    let files = generate();
    let mut stale = Vec::new();
    let mut folders: Vec<_> = GENERATED_FOLDERS.iter().map(PathBuf::from).collect();
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root().join(&folder)).into_iter().flatten() {
            let path = folder.join(entry?.file_name());
            if root().join(&path).is_dir() {
                folders.push(path);
            } else if !files.contains_key(&path) {
                stale.push((path, None));
            }
        }
    }
    let differs = |(path, content): &(PathBuf, Vec<u8>)| {
        !fs::read(root().join(path)).is_ok_and(|found| found == *content)
    };
    stale.extend(files.into_iter().filter(differs).map(|(path, content)| (path, Some(content))));
    Ok(stale)
}

pub(crate) fn check() -> anyhow::Result<()> {
    let stale: Vec<_> = stale()?.into_iter().map(|(path, _)| path.display().to_string()).collect();
    ensure!(
        stale.is_empty(),
        "generated files are stale; run `cargo xtask codegen`:\n  {}",
        stale.join("\n  ")
    );
    Ok(())
}

pub(crate) fn write() -> anyhow::Result<()> {
    let stale = stale()?;
    for (path, content) in &stale {
        let path = root().join(path);
        let done = match content {
            Some(content) => {
                fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, content))
            }
            None => fs::remove_file(&path),
        };
        done.with_context(|| format!("cannot update {}", path.display()))?;
    }
    eprintln!("updated {} generated file(s)", stale.len());
    Ok(())
}
