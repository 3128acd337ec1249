//! The files to check when no path is given.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::ensure;

use super::{
    items::{Item, Items},
    search,
};
use crate::{
    input::refuse_special,
    project_file::{FILE_NAME, ProjectFile},
};

pub(crate) struct Listing {
    pub(crate) items: Items,
    /// Those of the items that are deployment files, and not Descriptors.
    pub(crate) deployments: HashSet<PathBuf>,
}

impl Listing {
    /// The project's agents. If it lists none, or there is no project, the Descriptors that can be found.
    pub(crate) fn new(project: Option<&ProjectFile>, max_bytes: usize) -> anyhow::Result<Self> {
        if let Some(project) = project.filter(|project| !project.agents.is_empty()) {
            let files = project
                .agents
                .iter()
                .flat_map(|agent| [Some(&agent.descriptor), agent.deployment.as_ref()]);
            let mut deployments = deployments_of(project).cloned().collect::<HashSet<_>>();
            for agent in &project.agents {
                ensure!(
                    !deployments.remove(&agent.descriptor),
                    "{} is listed both as a Descriptor and as a deployment file",
                    agent.descriptor.display()
                );
            }
            return Ok(Self { items: each_once(files.flatten()), deployments });
        }
        let folder = project.and_then(|project| project.path.parent());
        let folder = folder.filter(|folder| !folder.as_os_str().is_empty());
        let found = search::descriptors(folder.unwrap_or(Path::new(".")), max_bytes);
        ensure!(
            !found.is_empty(),
            "found no Descriptor under {}; name a file, or list it as an `[[agent]]` in {FILE_NAME}",
            folder.map_or("the working folder".into(), Path::to_string_lossy)
        );
        Ok(Self { items: found.into_iter().map(item).collect(), deployments: HashSet::new() })
    }

    /// Only the project's deployment files.
    pub(crate) fn deployments(project: Option<&ProjectFile>) -> anyhow::Result<Self> {
        let files: Vec<_> = project.into_iter().flat_map(deployments_of).collect();
        ensure!(!files.is_empty(), "no {FILE_NAME} lists a deployment file; name one");
        Ok(Self { deployments: files.iter().copied().cloned().collect(), items: each_once(files) })
    }
}

fn deployments_of(project: &ProjectFile) -> impl Iterator<Item = &PathBuf> {
    project.agents.iter().filter_map(|agent| agent.deployment.as_ref())
}

/// Agents may share a file.
fn each_once<'p>(files: impl IntoIterator<Item = &'p PathBuf>) -> Items {
    let mut seen = HashSet::new();
    let files = files.into_iter().filter(|file| seen.insert(*file));
    files.map(|file| item(refuse_special(file).map(|()| file.clone()))).collect()
}

fn item(file: anyhow::Result<PathBuf>) -> Item {
    file.map_or_else(Item::Failed, Item::File)
}
