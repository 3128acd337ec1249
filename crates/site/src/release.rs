//! What a build is asked to do.

use std::path::{Path, PathBuf};

use agent_descriptor_caller::DiffOptions;
use agent_descriptor_checker::{
    Binding, Report,
    signing::{PublicKey, SecretKey},
};
use agent_descriptor_client::{Policy, Url};
use agent_descriptor_operations::Input;
use agent_descriptor_projections::{CardVersion, Deployment};

/// Where the published versions come from. Those in the folder being built are always kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Previous {
    /// The live site, if the deployment names one that is no example. A folder that has a history is built
    /// even if that site cannot be read.
    #[default]
    LiveIfNeeded,
    /// The live site, which must answer whatever the folder holds.
    Live,
    /// Another built folder.
    Folder(PathBuf),
    /// A site's URL, or the URL of anything in its `.well-known`.
    Served(Url),
    /// Nowhere else. Nothing is asked.
    None,
}

/// One version of one agent, and how to build its site. Set the fields, then call [`Self::build`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Release<'a> {
    /// A draft, which needs a key, or a bound Descriptor. One that is signed keeps its exact bytes.
    pub descriptor: &'a Input,
    /// Where the agent is reached.
    pub deployment: &'a Deployment,
    /// The folder to publish.
    pub out: &'a Path,
    /// The key that signs the Descriptor and the card.
    pub key: Option<&'a SecretKey>,
    /// The agent's public key. Any other is refused.
    pub subject: Option<PublicKey>,
    /// What binding adds to a draft. Without a handle, the published one is kept.
    pub binding: Binding<'a>,
    /// Where the published versions come from.
    pub previous: Previous,
    /// Whether a 403, or a named previous site that has nothing, means a first release.
    pub allow_first_release: bool,
    /// Whether unsigned versions are taken over, and whether a published signature may be dropped.
    pub allow_unsigned: bool,
    /// Whether a warning stops the build.
    pub deny_warnings: bool,
    /// How the new version is compared with the published one.
    pub changes: DiffOptions,
    /// The card's layout, in place of the deployment's.
    pub card_version: Option<CardVersion>,
    /// Cards, registration manifests or proposals for the AgentDoc to draw on.
    pub sources: &'a [Input],
    /// The edition, the clock and the limits, and what requests are held to. Its `timeout` also limits the wait
    /// for another build, and its `allow_rollback` lets an earlier version follow the previous site's.
    pub policy: Policy,
}

impl<'a> Release<'a> {
    /// A release with no key, and the safe choice for everything else.
    pub fn new(descriptor: &'a Input, deployment: &'a Deployment, out: &'a Path) -> Self {
        Self {
            descriptor,
            deployment,
            out,
            key: None,
            subject: None,
            binding: Binding::default(),
            previous: Previous::default(),
            allow_first_release: false,
            allow_unsigned: false,
            deny_warnings: false,
            changes: DiffOptions::default(),
            card_version: None,
            sources: &[],
            policy: Policy::default(),
        }
    }
}

/// What a front end can do while a build runs. `()` does nothing.
pub trait Observer {
    /// Gets each document that the build read or made, so that a finding in it can be shown with its source.
    fn opened(&self, _name: &str, _bytes: &[u8]) {}

    /// Is told once that another build holds the folder.
    fn waits_for(&self, _folder: &Path) {}

    /// Applies the author's levels and waivers to the findings, before anything is written.
    fn select(&self, _report: &mut Report) {}
}

impl Observer for () {}
