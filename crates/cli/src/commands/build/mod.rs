//! `build`: which agents it acts on, and with which files and keys.

mod options;
mod terminal;

use std::path::{Path, PathBuf};

use agent_descriptor_checker::signing::SecretKey;
use agent_descriptor_projections::Deployment;
use agent_descriptor_site::Release;
use anyhow::{Context as _, bail, ensure};
use options::ReleaseArgs;
use terminal::Terminal;

use crate::{
    agents,
    context::Context,
    identity::IdentityArgs,
    keyring::{Keyring, KeyringArgs},
    outcome::{Outcome, Status},
    output,
    project_file::Agent,
    render::printable,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Build {
    /// A draft, which needs a key, or a bound Descriptor. Without it, each of the project's agents
    file: Option<PathBuf>,
    /// The connection facts that a Descriptor may not hold
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    /// The folder to publish. If it has no history yet, the live site's versions are taken over
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    keys: KeyringArgs,
    #[command(flatten)]
    identity: IdentityArgs,
    #[command(flatten)]
    release: ReleaseArgs,
}

impl Build {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let keyring = self.keys.read()?;
        if let Some(file) = &self.file {
            let fits = |agent: &Agent| match (&self.out, &agent.out, self.identity.subject) {
                (.., Some(subject)) => agent.subject == Some(subject),
                (Some(given), Some(listed), _) => agents::is_same_path(given, listed),
                _ => keyring.find(agent.subject).is_some(),
            };
            let agent = agents::of_file(file, context, fits)?;
            let status = self.build(file, agent, &[], &keyring, context)?;
            return if agent.is_some() { share_catalogs(context) } else { Ok(status) };
        }
        let chosen = self.chosen(context)?;
        let status = agents::for_each(&chosen, context, |agent| {
            self.build(&agent.descriptor, Some(agent), &chosen, &keyring, context)
        });
        Ok(status.max(share_catalogs(context)?))
    }

    /// Every listed agent, or among several the one that `--subject` names.
    fn chosen<'a>(&self, context: &'a Context) -> anyhow::Result<Vec<&'a Agent>> {
        let mut chosen: Vec<_> = agents::all(context)?.iter().collect();
        if let Some(subject) = self.identity.subject.filter(|_| chosen.len() > 1) {
            chosen.retain(|agent| agent.subject == Some(subject));
            ensure!(!chosen.is_empty(), "none of the project's agents has the subject {subject}");
        }
        let for_one_agent = [
            ("--out", self.out.is_some()),
            ("--deployment", self.deployment.is_some()),
            ("--handle", self.identity.handle.is_some()),
            ("--source", !self.release.sources.is_empty()),
            ("--previous", self.release.previous.is_some()),
        ];
        match for_one_agent.iter().find(|(_, is_given)| *is_given && chosen.len() > 1) {
            Some((flag, _)) => bail!(
                "`{flag}` is for one agent, and the project has {}; name its Descriptor",
                chosen.len()
            ),
            None => Ok(chosen),
        }
    }

    /// `batch` is all the agents that this run builds from the project file.
    fn build(
        &self,
        file: &Path,
        agent: Option<&Agent>,
        batch: &[&Agent],
        keyring: &Keyring,
        context: &Context,
    ) -> Outcome {
        let missing = |name: &str| {
            format!("{} needs `--{name}`, or `{name}` in the project file", file.display())
        };
        let deployment = self.deployment.as_ref().or(agent.and_then(|it| it.deployment.as_ref()));
        let deployment = deployment.with_context(|| missing("deployment"))?;
        let out = self.out.as_ref().or(agent.and_then(|agent| agent.out.as_ref()));
        let out = out.with_context(|| missing("out"))?;

        let (input, identity) = (context.read(file)?, self.identity.of(agent, context));
        let claimed = agents::claimed_subject(&input.bytes);
        let subject = identity.subject.or(claimed).or_else(|| agents::built_subject(out));
        // One key must never become the identity of two agents. A pinned agent refuses a wrong key by itself.
        let unpinned = batch.iter().filter(|agent| agent.subject.is_none()).count();
        let may_stand_in = identity.subject.is_some() || unpinned <= 1;
        let key = keyring.choose(&input.name, subject, may_stand_in)?;

        if let Some(signer) = key.map(SecretKey::public_key).or(claimed) {
            identity.admit_key(signer, &input.name)?;
        }

        let sources = self.release.sources.read(context)?;
        let deployment = context.parse(deployment, Deployment::parse)?;
        let mut release = Release::new(&input, &deployment, out);
        (release.key, release.subject, release.binding) = (key, identity.subject, identity.binding);
        release.sources = &sources;
        release.policy = context.client.policy().clone();
        release.deny_warnings = context.deny_warnings;
        self.release.apply(&mut release)?;
        let terminal = Terminal { context, file: Path::new(&input.name) };
        let built = release.build(&terminal).map_err(|error| terminal.failure(error))?;
        terminal.show(&built);

        let descriptor = built.descriptor;
        let (out, version) = (out.display(), descriptor.agent_version());
        output::remark(&format!("Built {out} for version {version}"));
        if agent.is_some() && identity.subject.is_none() {
            output::remark(&format!(
                "To refuse any other key, add to its `[[agent]]`: subject = \"{}\"",
                descriptor.subject().id
            ));
        }
        let whose = if batch.len() > 1 { format!(" {out}") } else { String::new() };
        output::print(&format!("{}{}\n", descriptor.digest(), printable(&whose)))?;
        Ok(Status::Fine)
    }
}

/// Gives the project's agents that share a site one catalog.
pub(super) fn share_catalogs(context: &Context) -> Outcome {
    let Some(project) = &context.project else { return Ok(Status::Fine) };
    let outs: Vec<_> = project.agents.iter().filter_map(|agent| agent.out.as_deref()).collect();
    let folder = project.path.parent().unwrap_or(Path::new(""));
    let terminal = Terminal { context, file: &project.path };
    let notes =
        agent_descriptor_site::share_catalogs(&outs, folder, context.client.policy(), &terminal);
    for note in notes.map_err(|error| terminal.failure(error))? {
        output::remark(&note.to_string());
    }
    Ok(Status::Fine)
}
