//! `init`.

use std::{
    collections::HashMap,
    fs,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use agent_descriptor_checker::{
    Edition, Finding, Report, json,
    kinds::Kind,
    model::{Descriptor, Format, Input, Offering, Output, When},
};
use agent_descriptor_client::DocumentKind;
use agent_descriptor_projections::{
    Adoption, Deployment,
    deployment::{Facts, ManifestFacts, Operator},
    draft_from_card,
};
use anyhow::{Context as _, anyhow, ensure};
use serde::Serialize;
use toml_edit::Value;

use crate::{
    context::{Context, OutputArgs},
    git,
    input::as_url,
    outcome::{Outcome, Status},
    output,
    project_file::{self, Source, base_of},
    render,
};

const DRAFT: &str = "agent.json";
const DEPLOYMENT: &str = "deployment.json";
const PROJECT: &str = "agent-descriptor.toml";

#[derive(Debug, clap::Args)]
pub(crate) struct Init {
    /// Adopt an agent: its base URL, an MCP endpoint, or the file or URL of a card, a catalog, a server card, a
    /// server.json or a saved list of MCP tools
    #[arg(long, value_name = "SOURCE", requires = "out", conflicts_with_all = ["from_card", "output"])]
    from: Option<PathBuf>,
    /// With `--from`: the identifier of the catalog's entry to adopt, where it lists several agents
    #[arg(long, value_name = "IDENTIFIER", requires = "from")]
    entry: Option<String>,
    /// Adopt the MCP server that COMMAND starts, over its stdin and stdout. No shell is used
    #[arg(long, requires_all = ["out", "command"], conflicts_with_all = ["from", "from_card", "output"])]
    stdio: bool,
    /// With `--stdio`: the server's program and its arguments
    #[arg(last = true, value_name = "COMMAND", requires = "stdio")]
    command: Vec<String>,
    /// Write a project to this folder: agent.json, deployment.json and agent-descriptor.toml
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out: Option<PathBuf>,
    /// Who answers for the agent, where the source does not say. A capability manifest needs it
    #[arg(long, value_name = "NAME", requires = "out", conflicts_with = "output")]
    operator: Option<String>,
    /// The prefix of each skill's id, such as `example.mail`. A capability manifest needs it
    #[arg(long, value_name = "PREFIX", requires = "out", conflicts_with = "output")]
    namespace: Option<String>,
    /// Start from an A2A card: a file, its URL, or the agent's. Every guess is listed, and no address is carried over
    #[arg(long, value_name = "CARD")]
    from_card: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    /// Write over the draft and the deployment file. The project file keeps its pins, levels and waivers
    #[arg(long)]
    force: bool,
}

impl Init {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match &self.out {
            Some(folder) => self.write_project(folder, context),
            None => self.write_draft(context),
        }
    }

    fn write_draft(&self, context: &Context) -> Outcome {
        let path = self.output.output.as_deref();
        if let Some(path) = path.filter(|path| {
            !self.force && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        }) {
            return Err(anyhow!(
                "{} already exists; pass `--force` to write over it",
                path.display()
            )
            .into());
        }
        let draft = match &self.from_card {
            None => pretty(&starter())?,
            Some(card) => {
                let card = context.find(card, DocumentKind::Card)?;
                let (draft, guesses) = draft_from_card(&card.bytes, &context.options)
                    .map_err(|report| report.with_path(&card.name))?;
                context.tell(&Report::from(guesses).with_path(&card.name));
                draft.bytes().to_vec()
            }
        };
        let status = self.output.write(&draft)?;
        if let Some(path) = path {
            output::remark(&format!(
                "Wrote a draft to {}. Edit it, then run `agent-descriptor check` on it.",
                path.display()
            ));
        }
        Ok(status)
    }

    fn write_project(&self, folder: &Path, context: &Context) -> Outcome {
        self.make_sure_of_room(folder)?;
        let source = self.source()?;
        let adopted =
            source.as_ref().map(|it| it.adopt(self.entry.as_deref(), context)).transpose()?;
        let (adoption, entry) = adopted.map(|it| (it.adoption, it.entry)).unzip();
        let base = adoption.as_ref().map(Adoption::base);
        let (draft, facts) = match &adoption {
            Some(adoption) => {
                (adoption.draft.bytes().to_vec(), adoption.deployment.facts().clone())
            }
            None => (pretty(&starter())?, Facts::new()),
        };
        let deployment = pretty(&self.with_given_facts(facts)?)?;
        Deployment::parse(Some(DEPLOYMENT), &deployment, &context.options)?;
        if let Some(Adoption { guesses, differences, .. }) = adoption {
            list("To confirm:", &guesses, context);
            list("Not carried over as it is:", &differences, context);
            if context.status_of(&[guesses, differences].concat().into()) != Status::Fine {
                output::remark("Wrote nothing, since `--deny-warnings` lets nothing be lost.");
                return Ok(Status::Refused);
            }
        }

        let edition = context.options.edition;
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        // Stdin cannot be read again.
        let lasting = source
            .as_ref()
            .filter(|source| !matches!(source, Source::File(path) if !path.is_file()));
        let recorded = lasting.map(|source| source.as_seen_from(folder)).transpose()?;
        let project = project(edition, recorded.as_ref().and_then(Option::as_ref), entry.flatten());
        let project = project_file::renew::renewed(&folder.join(PROJECT), &project)?;
        git::ignore_keys(folder)?;
        output::replace_file(&folder.join(DRAFT), &draft)?;
        output::replace_file(&folder.join(DEPLOYMENT), &deployment)?;
        if let Some(base) = &base {
            output::replace_file(&base_of(&folder.join(DRAFT)), base)?;
        }
        output::replace_file(&folder.join(PROJECT), project.as_bytes())?;
        output::remark(&format!(
            "Wrote {DRAFT}, {DEPLOYMENT} and {PROJECT} to {}.",
            folder.display()
        ));
        match recorded {
            Some(Some(_)) => output::remark(&format!(
                "`agent-descriptor sync` follows the source when it changes. It needs {}, so commit that too.",
                base_of(Path::new(DRAFT)).display()
            )),
            Some(None) => output::remark(&format!(
                "The source may hold a credential, so {PROJECT} has no `source`. For `sync`, write it there without \
                the credential, and pass that with `--header` or in the environment."
            )),
            None => {}
        }
        let first = if source.is_some() {
            "In that folder"
        } else {
            "Edit the first two. Then, in that folder"
        };
        let acts_for = if edition >= Edition::V0_42 { " --acts-for WHOM" } else { "" };
        output::remark(&format!("{first}, make a key once, and build the site:"));
        output::remark("  agent-descriptor keygen -o agent.key");
        output::remark(&format!("  agent-descriptor build --key agent.key{acts_for}"));
        output::remark(
            "To give the agent a handle, add `--handle NAME` to that first build. None can be added later.",
        );
        Ok(Status::Fine)
    }

    fn source(&self) -> anyhow::Result<Option<Source>> {
        if self.stdio {
            return Ok(Some(Source::Command { words: self.command.clone(), folder: ".".into() }));
        }
        let Some(named) = self.from.as_ref().or(self.from_card.as_ref()) else { return Ok(None) };
        Ok(Some(as_url(named)?.map_or_else(|| Source::File(named.clone()), Source::Url)))
    }

    /// All the files are looked at before any is written.
    fn make_sure_of_room(&self, folder: &Path) -> anyhow::Result<()> {
        let mut taken = Vec::new();
        for path in [DRAFT.into(), DEPLOYMENT.into(), PROJECT.into(), base_of(Path::new(DRAFT))]
            .map(|name| folder.join(name))
        {
            let is_special = path.metadata().is_ok_and(|found| !found.is_file());
            ensure!(!is_special, "cannot write {}: it is there, and is not a file", path.display());
            if !self.force && path.symlink_metadata().is_ok() {
                taken.push(path.display().to_string());
            }
        }
        ensure!(
            taken.is_empty(),
            "already there: {}; pass `--force` to write over",
            taken.join(", ")
        );
        Ok(())
    }

    fn with_given_facts(&self, mut facts: Facts) -> anyhow::Result<Facts> {
        if let Some(name) = &self.operator {
            let mut operator = facts.operator.get().cloned().unwrap_or_else(Operator::new);
            ensure!(
                operator.name.get().is_none_or(|stated| stated == name),
                "the card names another provider; leave `--operator` out, and edit {DEPLOYMENT} afterwards"
            );
            operator.name = name.clone().into();
            facts.operator = operator.into();
        }
        if let Some(namespace) = &self.namespace {
            let mut manifest = ManifestFacts::new();
            manifest.namespace = namespace.clone().into();
            facts.manifest = manifest.into();
        }
        Ok(facts)
    }
}

/// One line for each finding, or for each message that many have. A long list is cut short.
fn list(heading: &str, findings: &[Finding], context: &Context) {
    const MANY: usize = 5;
    let most_lines = if context.all_findings { usize::MAX } else { render::MOST_LINES / 2 };
    if findings.is_empty() {
        return;
    }
    let mut counts = HashMap::<_, usize>::new();
    for finding in findings {
        *counts.entry(&finding.message).or_default() += 1;
    }
    let mut groups = Vec::new();
    for finding in findings {
        match counts[&finding.message] {
            0 => {}
            count if count < MANY || context.all_findings => groups.push((finding, 0)),
            count => {
                groups.push((finding, count - 1));
                counts.insert(&finding.message, 0);
            }
        }
    }
    let shown = groups.len().min(most_lines - 1);
    output::remark(heading);
    for (Finding { place, message, .. }, more) in &groups[..shown] {
        output::remark(&match (place.pointer.as_str(), more) {
            ("", _) => format!("  {message}"),
            (pointer, 0) => format!("  {pointer}: {message}"),
            (pointer, _) => format!("  {pointer} and {more} more: {message}"),
        });
    }
    if shown < findings.len() {
        output::remark(&format!("  `--all-findings` lists all {}.", findings.len()));
    }
}

/// The default edition goes unnamed, as a later one needs facts that only the operator has.
fn project(edition: Edition, source: Option<&Source>, entry: Option<String>) -> String {
    let text = |path: &Path| Value::from(path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
    let entry = entry.filter(|_| source.is_some());
    let entry = entry.map(|it| format!("source_entry = {}\n", Value::from(it))).unwrap_or_default();
    let source = match source {
        None => String::new(),
        Some(Source::Url(url)) => format!("source = {}\n", Value::from(url.as_str())),
        Some(Source::File(path)) => format!("source = {}\n", text(path)),
        Some(Source::Command { words, folder }) if folder.as_os_str().is_empty() => {
            format!("source = {}\n", Value::from_iter(words))
        }
        Some(Source::Command { words, folder }) => {
            format!("source = {}\nsource_dir = {}\n", Value::from_iter(words), text(folder))
        }
    };
    let agent = format!(
        "[[agent]]\ndescriptor = \"{DRAFT}\"\ndeployment = \"{DEPLOYMENT}\"\nout = \"site\"\n{source}{entry}"
    );
    if edition == Edition::default() {
        agent
    } else {
        format!("edition = \"{edition}\"\n\n{agent}")
    }
}

fn pretty(value: &impl Serialize) -> anyhow::Result<Vec<u8>> {
    Ok(json::to_node(value)?.to_pretty().into_bytes())
}

/// It states only what an operator is sure to rewrite, and so makes no claim on their behalf.
fn starter() -> Descriptor {
    let mut request = Input::new("request", Kind::Text);
    request.required = true.into();
    let mut answer = Output::new("answer", Kind::Text);
    answer.when = When::PerTask.into();

    let mut offering = Offering::new("answer", "Answer a request");
    offering.does = "Say in one sentence what this offering does.".into();
    offering.inputs = [request].into();
    offering.outputs = [answer].into();

    let mut draft =
        Descriptor::new(Format::V1, "0.1.0", "Say in one sentence what the agent does.");
    draft.offerings = [offering].into();
    draft.refusals = "Say what the agent will not do.".into();
    draft
}
