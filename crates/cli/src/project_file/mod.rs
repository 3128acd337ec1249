//! `agent-descriptor.toml`: an author's edition, levels, waivers and agents.

mod keys;
mod read;
pub(crate) mod renew;
mod table;

use std::{
    env, fs,
    ops::Range,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::{
    Edition,
    diagnostics::{Levels, Waiver},
    model::ActsFor,
    signing::PublicKey,
};
use agent_descriptor_client::Url;
pub(crate) use keys::schema;

pub(crate) const FILE_NAME: &str = "agent-descriptor.toml";

/// A project file that was read. Every path in it is ready to open from the working folder.
#[derive(Debug)]
pub(crate) struct ProjectFile {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    /// The edition in force: that of the flag, or else the file's, or else the default.
    pub(crate) edition: Edition,
    pub(crate) levels: Levels,
    pub(crate) waivers: Vec<ListedWaiver>,
    pub(crate) agents: Vec<Agent>,
}

/// One `[[waiver]]`.
#[derive(Debug)]
pub(crate) struct ListedWaiver {
    pub(crate) waiver: Waiver,
    /// Without one, it holds in every file.
    pub(crate) file: Option<PathBuf>,
    /// Where its `rule` is in the project file.
    pub(crate) span: Range<usize>,
}

/// One `[[agent]]`.
#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub(crate) descriptor: PathBuf,
    pub(crate) deployment: Option<PathBuf>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) source: Option<Source>,
    /// Which entry is the agent's, where the source is a catalog.
    pub(crate) source_entry: Option<String>,
    pub(crate) subject: Option<PublicKey>,
    pub(crate) handle: Option<String>,
    pub(crate) acts_for: Option<ActsFor>,
    pub(crate) organization_name: Option<String>,
}

/// What an agent was adopted from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Url(Url),
    File(PathBuf),
    /// An MCP server that speaks over stdio, and the folder that it runs in.
    Command {
        words: Vec<String>,
        folder: PathBuf,
    },
}

/// Where `sync` keeps what the source last said: `agent.sync` beside `agent.json`.
pub(crate) fn base_of(descriptor: &Path) -> PathBuf {
    descriptor.with_extension("sync")
}

/// The nearest project file, from the working folder upward, as a relative path.
pub(crate) fn find() -> Option<PathBuf> {
    let depth = env::current_dir().ok()?.ancestors().count();
    (0..depth)
        .map(|steps| std::iter::repeat_n("..", steps).chain([FILE_NAME]).collect::<PathBuf>())
        // A link that leads nowhere is a broken project file, and not a missing one.
        .find(|path| path.symlink_metadata().is_ok())
}

impl ProjectFile {
    /// The listed agent whose Descriptor is this file, however its path is spelt.
    pub(crate) fn agent_of(&self, descriptor: &Path) -> Option<&Agent> {
        let wanted = fs::canonicalize(descriptor).ok()?;
        let is_wanted = |path| fs::canonicalize(path).is_ok_and(|path| path == wanted);
        self.agents.iter().find(|agent| is_wanted(&agent.descriptor))
    }

    /// Whether this file is listed as a deployment file, and not as a Descriptor too.
    pub(crate) fn has_deployment(&self, file: &Path) -> bool {
        let Ok(wanted) = fs::canonicalize(file) else { return false };
        let mut listed = self.agents.iter().filter_map(|agent| agent.deployment.as_ref());
        listed.any(|path| fs::canonicalize(path).is_ok_and(|path| path == wanted))
            && self.agent_of(file).is_none()
    }
}

/// The line and the column of a byte, each from 1.
pub(crate) fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let start_of_line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, start_of_line.chars().count() + 1)
}
