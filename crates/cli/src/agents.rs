//! Finds the project's agents that a command acts on.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::{json, signing::PublicKey};
use agent_descriptor_site::layout;
use anyhow::{Context as _, anyhow, bail, ensure};

use crate::{
    context::Context,
    outcome::{Failure, Outcome, Status},
    output,
    project_file::{self, Agent, Source},
};

pub(crate) fn listed(context: &Context) -> &[Agent] {
    context.project.as_ref().map_or(&[], |project| &project.agents)
}

/// The agents for a command that is given no path.
pub(crate) fn all(context: &Context) -> anyhow::Result<&[Agent]> {
    let project = context.project.as_ref().with_context(|| {
        format!("name a Descriptor, or list your agents in {}", project_file::FILE_NAME)
    })?;
    ensure!(
        !project.agents.is_empty(),
        "name a Descriptor, or add an `[[agent]]` to {}",
        project.path.display()
    );
    Ok(&project.agents)
}

/// The listed agent whose Descriptor is `file`, as written or as built. Where several share one draft, `fits`
/// must tell them apart.
pub(crate) fn of_file<'a>(
    file: &Path,
    context: &'a Context,
    fits: impl Fn(&Agent) -> bool,
) -> anyhow::Result<Option<&'a Agent>> {
    let has_it = |agent: &&Agent| {
        is_same_path(&agent.descriptor, file)
            || built_descriptor(agent).is_some_and(|built| is_same_path(&built, file))
    };
    let mut found: Vec<_> = listed(context).iter().filter(has_it).collect();
    if found.len() > 1 {
        found.retain(|agent| fits(agent));
        if found.len() != 1 {
            bail!(
                "several of the project's agents share {}; give each a `subject`, and choose one \
                with its key",
                file.display()
            );
        }
    }
    Ok(found.pop())
}

pub(crate) fn is_same_path(a: &Path, b: &Path) -> bool {
    let resolved = |path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    resolved(a).is_some_and(|a| Some(a) == resolved(b))
}

/// Acts on each agent in turn. No failure stops the rest, and the worst status wins.
pub(crate) fn for_each(
    agents: &[&Agent],
    context: &Context,
    mut act: impl FnMut(&Agent) -> Outcome,
) -> Status {
    let (mut worst, mut failed) = (Status::Fine, Vec::new());
    for agent in agents {
        let status = act(agent).unwrap_or_else(|failure| match failure {
            Failure::Refused(report) => {
                context.tell(&report);
                Status::Refused
            }
            Failure::CannotRun(error) => {
                output::complain(&error);
                Status::CannotRun
            }
        });
        context.forget_inputs();
        if status != Status::Fine {
            failed.push(agent.descriptor.display().to_string());
        }
        worst = worst.max(status);
    }
    if agents.len() > 1 && !failed.is_empty() {
        let (count, all) = (failed.len(), agents.len());
        output::remark(&format!("{count} of {all} agents failed: {}", failed.join(", ")));
    }
    worst
}

/// Acts on each of the project's agents that has a `source`.
pub(crate) fn for_each_source(
    context: &Context,
    mut act: impl FnMut(&Agent, &Source) -> Outcome,
) -> Outcome {
    let agents: Vec<_> = listed(context).iter().filter(|agent| agent.source.is_some()).collect();
    if agents.is_empty() {
        let file = project_file::FILE_NAME;
        return Err(anyhow!(
            "no `[[agent]]` in {file} has a `source`; `init --from` and `init --stdio` write one"
        )
        .into());
    }
    Ok(for_each(&agents, context, |agent| {
        agent.source.as_ref().map_or(Ok(Status::Fine), |source| act(agent, source))
    }))
}

pub(crate) fn built_descriptor(agent: &Agent) -> Option<PathBuf> {
    agent.out.as_ref().map(|out| out.join(layout::DESCRIPTOR))
}

/// The key that the site in `out` was last built for, if it can be read.
pub(crate) fn built_subject(out: &Path) -> Option<PublicKey> {
    let path = Some(out.join(layout::DESCRIPTOR)).filter(|path| path.is_file())?;
    claimed_subject(&fs::read(path).ok()?)
}

/// The key that a document names as its subject. Nothing is checked, so it only serves to choose a key.
pub(crate) fn claimed_subject(bytes: &[u8]) -> Option<PublicKey> {
    json::parse_with_limit(bytes, usize::MAX).ok()?.get("subject")?.text("id")?.parse().ok()
}
