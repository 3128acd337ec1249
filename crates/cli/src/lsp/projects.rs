//! What a document's surroundings say about it: its project file, and the sites that were built from it.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use agent_descriptor_checker::Options;
use agent_descriptor_operations::{DiffRequest, Input};
use agent_descriptor_projections::DocumentKind;
use jiff::Timestamp;

use crate::{
    agents::{built_descriptor, is_same_path},
    context::Context,
    input::{read_limited, refuse_special},
    project_file::{Agent, FILE_NAME, ProjectFile},
    selection::Selection,
};

/// Enough about a file to tell that it has changed, come or gone.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let found = path.metadata().or_else(|_| path.symlink_metadata()).ok()?;
    Some((found.modified().ok()?, found.len()))
}

#[derive(Default)]
pub(super) struct Surroundings {
    project: Option<ProjectFile>,
    /// Why the project file could not be read.
    pub(super) fault: Option<String>,
    pub(super) selection: Selection,
    /// The document's kind, if the project file lists it.
    pub(super) listed_as: Option<DocumentKind>,
    /// Each agent that is built from the document, with the Descriptor in its site.
    built: Vec<(Agent, Input)>,
    /// The files that all this was read from, and those that would have been read if they were there.
    stamps: Vec<(PathBuf, Stamp)>,
}

impl Surroundings {
    /// `file` is `None` for a text that was never saved.
    pub(super) fn of(file: Option<&Path>, context: &Context) -> Self {
        let mut this = Self::default();
        let Some(file) = file.filter(|_| !context.flags.no_project) else { return this };
        // A waiver holds only for a file that exists.
        this.watch(file);
        let mut places = file.ancestors().skip(1).map(|folder| folder.join(FILE_NAME));
        let Some(path) = places.find(|path| this.watch(path)) else { return this };
        match ProjectFile::read(&path, context.flags.edition) {
            Ok(project) => this.adopt(project, file, context.options.max_bytes),
            Err(error) => this.fault = Some(format!("{error:#}")),
        }
        this
    }

    /// Says whether the file is there.
    fn watch(&mut self, path: &Path) -> bool {
        let stamp = stamp(path);
        self.stamps.push((path.into(), stamp));
        stamp.is_some()
    }

    fn adopt(&mut self, project: ProjectFile, file: &Path, max_bytes: usize) {
        for agent in project.agents.iter().filter(|agent| is_same_path(&agent.descriptor, file)) {
            self.listed_as = Some(DocumentKind::Descriptor);
            let Some(path) = built_descriptor(agent).filter(|path| self.watch(path)) else {
                continue;
            };
            if let Ok(bytes) = refuse_special(&path).and_then(|()| read_limited(&path, max_bytes)) {
                let name = path.to_string_lossy().into_owned();
                self.built.push((agent.clone(), Input { name, ..Input::new(bytes) }));
            }
        }
        if project.has_deployment(file) {
            self.listed_as = Some(DocumentKind::Deployment);
        }
        self.selection = Selection::of(Some(&project));
        self.project = Some(project);
    }

    pub(super) fn have_changed(&self) -> bool {
        self.stamps.iter().any(|(path, was)| stamp(path) != *was)
    }

    pub(super) fn options(&self, context: &Context) -> Options {
        let edition =
            self.project.as_ref().map_or(context.options.edition, |project| project.edition);
        let now = context.flags.now.unwrap_or_else(Timestamp::now);
        let mut options = context.options.clone().with_edition(edition).with_now(now);
        options.lists_unknown_members = self.selection.lists_unknown_members();
        options
    }

    pub(super) fn has_a_site(&self) -> bool {
        !self.built.is_empty()
    }

    /// The requests that compare a draft with what was last built from it.
    pub(super) fn comparisons(&self, draft: &Input) -> impl Iterator<Item = DiffRequest> {
        self.built.iter().map(|(agent, built)| DiffRequest {
            old: built.clone(),
            new: draft.clone(),
            subject: agent.subject,
            handle: agent.handle.clone(),
            acts_for: agent.acts_for,
            organization_name: agent.organization_name.clone(),
            ..DiffRequest::default()
        })
    }
}
