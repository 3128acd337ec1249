//! `sync`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agent_descriptor_caller::{NotNumbered, needed_version};
use agent_descriptor_checker::{
    Conforming, Report,
    diagnostics::{Document, quoted},
};
use agent_descriptor_projections::{Deployment, SyncFiles, SyncOptions, Synced};
use anyhow::anyhow;
use serde_json::json;

use crate::{
    agents,
    context::{Context, Input},
    input::read_limited,
    outcome::Outcome,
    output,
    project_file::{Agent, Source, base_of},
    render::FormatArgs,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Sync {
    /// Write nothing, and exit with 1 if a file is behind its source
    #[arg(long)]
    check: bool,
    /// Raise `agent_version` by what changed: major for a break, minor for an addition, patch for wording
    #[arg(long, conflicts_with = "check")]
    bump: bool,
    /// Settle each conflict for the value that you wrote
    #[arg(long, conflicts_with = "check")]
    keep_mine: bool,
    #[command(flatten)]
    format: FormatArgs,
}

impl Sync {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        agents::for_each_source(context, |agent, source| {
            context.judge(self.format.format, self.sync(agent, source, context))
        })
    }

    fn sync(&self, agent: &Agent, source: &Source, context: &Context) -> Outcome<(Report, String)> {
        let live = source.adopt(agent.source_entry.as_deref(), context)?.adoption;
        let options = &context.options;
        let draft = context.read(&agent.descriptor)?;
        let before = context.conforming(&draft)?;
        let deployment = context.read_optional(agent.deployment.as_ref())?;
        let base_path = base_of(&agent.descriptor);
        // It holds both files, indented one step further.
        let base_limit = options.max_bytes.saturating_mul(4);
        let base = base_path.exists().then(|| read_limited(&base_path, base_limit)).transpose()?;
        let base = base.map(|bytes| context.remember(base_path.display().to_string(), &bytes));

        let parsed_draft = parse(&draft, options.max_bytes)?;
        let parsed_deployment =
            deployment.as_ref().map(|file| parse(file, options.max_bytes)).transpose()?;
        let parsed_base = base.as_ref().map(|file| parse(file, base_limit)).transpose()?;
        let files = SyncFiles {
            descriptor: &parsed_draft,
            deployment: parsed_deployment.as_ref(),
            base: parsed_base.as_ref(),
        };
        let mut how = SyncOptions::default();
        (how.check, how.keep_mine) = (self.check, self.keep_mine);
        let mut synced = live.sync(files, how, options)?;
        if self.bump {
            bump(&mut synced, &before, agent, context)?;
        }

        let outputs = [
            (Some(&agent.descriptor), Some(&draft), Some(synced.descriptor.bytes())),
            (
                agent.deployment.as_ref(),
                deployment.as_ref(),
                synced.deployment.as_ref().map(Deployment::bytes),
            ),
        ];
        let changed = outputs
            .into_iter()
            .filter_map(|(path, old, new)| (*old?.bytes != *new?).then_some((path?, new?)));
        let changed: Vec<_> = changed.collect();
        if !self.check {
            // The base goes last. If a write fails, the next sync finds the same changes again.
            for (path, bytes) in &changed {
                output::replace_file(path, bytes)?;
            }
            let next_base = Document::reparse(None, &synced.base);
            if parsed_base.is_none_or(|base| base.root() != next_base.root()) {
                output::replace_file(&base_path, &synced.base)?;
            }
        }
        let paths: Vec<_> = changed.into_iter().map(|(path, _)| path).collect();
        let summary = self.summary(&agent.descriptor, &paths, &before, &synced);
        let details = json!({
            "changed_files": paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>(),
            "changed_offerings": synced.changed_offerings,
            "conflicts": synced.conflicts,
            "agent_version": synced.descriptor.agent_version(),
        });
        Ok((Report::from(synced.findings).with_path(&draft.name).with_details(&details), summary))
    }

    fn summary(
        &self,
        descriptor: &Path,
        changed: &[&PathBuf],
        before: &Conforming,
        synced: &Synced,
    ) -> String {
        let mut lines = Vec::new();
        if !synced.changed_offerings.is_empty() {
            // Every id, since the findings above may have been shortened.
            let ids: Vec<_> = synced.changed_offerings.iter().map(|id| quoted(id)).collect();
            lines.push(format!("Changed at the source: {}.", ids.join(", ")));
        }
        let files: Vec<_> = changed.iter().map(|path| path.display().to_string()).collect();
        let (was, is) = (before.agent_version(), synced.descriptor.agent_version());
        match (files.is_empty(), self.check) {
            (true, _) if synced.conflicts > 0 => {}
            (true, _) => lines.push(format!("{} is up to date.", descriptor.display())),
            (false, true) => lines.push(format!("Behind the source: {}. Run `agent-descriptor sync`.", files.join(", "))),
            (false, false) if was != is => {
                lines.push(format!("Updated {}. `agent_version` was {was}, and is {is}.", files.join(", ")));
            }
            (false, false) if self.bump => lines.push(format!("Updated {}.", files.join(", "))),
            (false, false) => lines.push(format!(
                "Updated {}. `agent_version` is still {is}; `sync --bump` raises it past the built site's.",
                files.join(", ")
            )),
        }
        if synced.conflicts > 0 {
            lines.push(format!(
                "{} left in {}.",
                crate::render::count(synced.conflicts, "conflict"),
                descriptor.display()
            ));
        }
        lines.join("\n") + "\n"
    }
}

fn parse(file: &Input, max_bytes: usize) -> Result<Document<'_>, Report> {
    Document::parse(Some(&file.name), &file.bytes, max_bytes)
        .map_err(|report| report.with_path(&file.name))
}

/// The new version must follow both the draft as it was and the version that was last built.
fn bump(synced: &mut Synced, before: &Conforming, agent: &Agent, context: &Context) -> Outcome<()> {
    let built = agents::built_descriptor(agent).and_then(|path| fs::read(path).ok());
    let built = built.and_then(|bytes| Conforming::check(bytes, &context.options).ok());
    for old in [before].into_iter().chain(&built) {
        let needed = needed_version(old, &synced.descriptor).map_err(|NotNumbered { .. }| {
            anyhow!(
                "cannot raise the version {}, which is not made of numbers; leave `--bump` out, and set it yourself",
                quoted(old.agent_version())
            )
        })?;
        if let Some(version) = needed {
            synced.set_version(&version, &context.options)?;
        }
    }
    Ok(())
}
