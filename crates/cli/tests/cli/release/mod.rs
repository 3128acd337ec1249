//! Releases: identity, history, breaks, one writer, and the published key.

mod breaks;
mod history;
mod hosting;
pub(crate) mod identity;
mod listing;
mod live;
mod projections;
#[cfg(unix)]
mod writers;

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde_json::Value;
use testkit::mock::{Mock, Reply};

use crate::sandbox::Sandbox;

const DRAFT: &str = "clause-reviewer.json";
const BUILD: &str = "build clause-reviewer.json --deployment deployment.json --key agent.key \
    --now 2027-01-01T00:00:00Z";
pub(crate) const CURRENT: &str = ".well-known/agent-descriptor.json";
const MANIFEST: &str = ".well-known/capability-manifest.json";

/// A folder with `agent.key`, and `site` built for version 1.2.0.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    sandbox.ok(&format!("{BUILD} --out site --handle reviewer"));
    sandbox
}

pub(crate) fn json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

pub(crate) fn edit(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut Value)) {
    let mut value = json(sandbox, name);
    change(&mut value);
    sandbox.write(name, value.to_string());
}

pub(crate) fn set_version(sandbox: &Sandbox, version: &str) {
    edit(sandbox, DRAFT, |draft| draft["agent_version"] = version.into());
}

/// Every file below a folder, by its path from there.
fn files(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let root = sandbox.path(folder);
    let entries = ignore::WalkBuilder::new(&root).standard_filters(false).build().flatten();
    let file = |entry: ignore::DirEntry| {
        let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        Some((name, fs::read(entry.path()).ok()?))
    };
    entries.filter_map(file).collect()
}

/// The listed version numbers. Each must have its file.
pub(crate) fn versions(sandbox: &Sandbox, site: &str) -> Vec<String> {
    let list = json(sandbox, &format!("{site}/v1/versions.json"));
    let version = |entry: &Value| {
        let hex = entry["digest"].as_str().unwrap().trim_start_matches("sha256:");
        let kept = json(sandbox, &format!("{site}/v1/descriptors/{hex}"));
        assert_eq!(kept["agent_version"], entry["agent_version"]);
        entry["agent_version"].as_str().unwrap().to_owned()
    };
    list["versions"].as_array().unwrap().iter().map(version).collect()
}

/// A static host for a folder.
pub(crate) fn host(folder: PathBuf) -> Mock {
    Mock::start(move |request, _| {
        match fs::read(folder.join(request.target().trim_start_matches('/'))) {
            Ok(bytes) => Reply::text(200, bytes),
            Err(_) => Reply::text(404, ""),
        }
    })
}
