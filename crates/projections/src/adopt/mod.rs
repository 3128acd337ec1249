//! A draft and a deployment file for an agent that is already running.

pub(crate) mod importer;
pub(crate) mod mcp;
pub(crate) mod other_files;
mod prose;
pub(crate) mod prune;
pub(crate) mod source;

use agent_descriptor_checker::{Conforming, Finding, Options, Report, json::Node};
use agent_descriptor_model::Descriptor;
use importer::Importer;

use crate::deployment::{Deployment, Facts};

/// The two files that describe a running agent, and what its operator should know about them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adoption {
    /// What the agent does.
    pub draft: Conforming,
    /// Where it is reached.
    pub deployment: Deployment,
    /// What the operator should confirm, placed in the source.
    pub guesses: Vec<Finding>,
    /// What the source says and the two files do not, or the other way round, placed in the source.
    pub differences: Vec<Finding>,
    /// For each MCP tool, digests of the text that the draft does not show as it is.
    pub(crate) unshown: Option<Node<'static>>,
}

impl Adoption {
    pub(crate) fn settle(
        mut importer: Importer<'_>,
        draft: &Descriptor,
        facts: &Facts,
        options: &Options,
    ) -> Result<Self, Report> {
        let draft = prune::draft(&mut importer, draft, options)?;
        let deployment = prune::deployment(&mut importer, facts, options)?;
        let mut guesses = importer.findings.finish();
        // Every skill that has the card's default modes makes the same guess about them.
        guesses.dedup();
        Ok(Self { draft, deployment, guesses, differences: Vec::new(), unshown: None })
    }
}
