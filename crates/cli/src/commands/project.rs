//! `project`.

use std::path::PathBuf;

use agent_descriptor_checker::{Report, json::Pointer, signing::SecretKey};
use agent_descriptor_operations::{
    self as operations, AgentdocFormat, Operation, Produced, ProjectA2aRequest,
    ProjectAgentdocRequest, ProjectRequest, ProjectSowRequest,
};
use agent_descriptor_projections::{
    CardVersion, DocumentKind,
    refusal::{DEPLOYMENT_FACT_MISSING, PROJECTION_IMPOSSIBLE},
};
use anyhow::anyhow;
use clap::{ArgMatches, Args, Command, FromArgMatches, error::ErrorKind};

use crate::{
    context::{Context, Input, OutputArgs},
    key::KeyArgs,
    outcome::{Failure, Outcome},
};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Project {
    /// The A2A card, signed as a JWS with `--key`
    #[command(alias = "card")]
    A2a {
        #[command(flatten)]
        inputs: Inputs,
        /// The card's layout [default: the deployment file's `a2a.card_version`, else 1.0]
        #[arg(long, value_enum, value_name = "VERSION")]
        a2a_version: Option<A2aVersion>,
    },
    #[command(flatten)]
    Plain(Plain),
    /// The AgentDoc, signed by its assembler with `--key`
    Agentdoc {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        sources: SourceArgs,
        /// Write one self-contained page, and not JSON. A draft is previewed
        #[arg(long)]
        html: bool,
    },
    /// A SoW reference, or a signed proposal that carries it
    Sow(Sow),
}

/// One subcommand for each format that has no options of its own.
#[derive(Debug)]
pub(crate) struct Plain(DocumentKind, Inputs);

impl Plain {
    fn kinds() -> impl Iterator<Item = DocumentKind> {
        let have_options = [DocumentKind::Card, DocumentKind::AgentDoc, DocumentKind::Sow];
        DocumentKind::projections().filter(move |kind| !have_options.contains(kind))
    }
}

impl clap::Subcommand for Plain {
    fn augment_subcommands(command: Command) -> Command {
        command.subcommands(Self::kinds().map(|kind| {
            Inputs::augment_args(Command::new(kind.as_str()))
                .about(kind.summary().trim_end_matches('.'))
        }))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        Self::kinds().any(|kind| kind.as_str() == name)
    }
}

impl FromArgMatches for Plain {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let chosen = matches
            .subcommand()
            .and_then(|(name, own)| Some((DocumentKind::from_word(name)?, own)));
        let (kind, own) = chosen.ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))?;
        Ok(Self(kind, Inputs::from_arg_matches(own)?))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum A2aVersion {
    #[value(name = "1.0")]
    V1,
    #[value(name = "0.3")]
    V0_3,
}

impl From<A2aVersion> for CardVersion {
    fn from(version: A2aVersion) -> Self {
        match version {
            A2aVersion::V1 => Self::V1,
            A2aVersion::V0_3 => Self::V0_3,
        }
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Inputs {
    /// The Descriptor
    file: PathBuf,
    /// The connection facts that a Descriptor may not hold
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    #[command(flatten)]
    key: KeyArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Debug, clap::Args)]
pub(crate) struct SourceArgs {
    /// A card, registration manifest or proposal for the AgentDoc to draw on
    #[arg(long, value_name = "FILE")]
    source: Vec<PathBuf>,
}

impl SourceArgs {
    pub(crate) fn is_empty(&self) -> bool {
        self.source.is_empty()
    }

    pub(crate) fn read(&self, context: &Context) -> Outcome<Vec<Input>> {
        self.source.iter().map(|path| Ok(context.read(path)?)).collect()
    }
}

impl Project {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::A2a { inputs, a2a_version } => {
                let version = a2a_version.map(|version| match version {
                    A2aVersion::V1 => operations::A2aVersion::V1,
                    A2aVersion::V0_3 => operations::A2aVersion::V0_3,
                });
                inputs.project(context, |descriptor, deployment, seed| ProjectA2aRequest {
                    descriptor,
                    deployment,
                    seed,
                    version,
                })
            }
            Self::Plain(Plain(kind, inputs)) => {
                inputs.project(context, |descriptor, deployment, seed| ProjectRequest {
                    descriptor,
                    deployment,
                    seed,
                    kind,
                })
            }
            Self::Agentdoc { inputs, sources, html } => {
                let sources = sources.read(context)?;
                refuse_to_replace(&inputs.output, &sources)?;
                inputs.project(context, |descriptor, deployment, seed| ProjectAgentdocRequest {
                    descriptor,
                    deployment,
                    seed,
                    sources,
                    source_names: None,
                    format: html.then_some(AgentdocFormat::Html),
                })
            }
            Self::Sow(sow) => sow.run(context),
        }
    }
}

impl Inputs {
    fn project<R: Operation<Answer = Produced>>(
        self,
        context: &Context,
        request: impl FnOnce(Input, Option<Input>, Option<SecretKey>) -> R,
    ) -> Outcome {
        let seed = self.key.available()?;
        let descriptor = context.read(&self.file)?;
        let deployment = context.read_optional(self.deployment.as_ref())?;
        refuse_to_replace(&self.output, [&descriptor].into_iter().chain(&deployment))?;
        let mut answer = context.ask(request(descriptor, deployment, seed));
        if self.deployment.is_none()
            && let Ok(Produced { report, .. }) | Err(Failure::Refused(report)) = &mut answer
        {
            name_the_flag(report);
        }
        let Produced { report, document } = answer?;
        context.admit(&report)?;
        self.output.write(&document)
    }
}

/// With no deployment file, the way to supply a missing fact is to give one.
fn name_the_flag(report: &mut Report) {
    for finding in &mut report.findings {
        let is_of_the_deployment = finding.place.document != report.path;
        if is_of_the_deployment
            && [&DEPLOYMENT_FACT_MISSING, &PROJECTION_IMPOSSIBLE].contains(&finding.rule)
        {
            finding.help = "give a deployment file that has it, with `--deployment FILE`".into();
        }
    }
}

/// A projection can be derived again, and the files that it is derived from cannot.
fn refuse_to_replace<'i>(
    output: &OutputArgs,
    inputs: impl IntoIterator<Item = &'i Input>,
) -> Outcome<()> {
    let Some(present) = output.present_content() else { return Ok(()) };
    match inputs.into_iter().find(|input| input.bytes == present) {
        Some(Input { name, .. }) => {
            Err(anyhow!("`--output` would replace the input {name}; name another file").into())
        }
        None => Ok(()),
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Sow {
    /// The bound Descriptor
    file: PathBuf,
    /// A JSON Pointer to a member that becomes binding, such as /offerings/0/inputs
    #[arg(long, required = true, value_name = "POINTER")]
    member: Vec<Pointer>,
    /// Lets one `--member` take several pointers, and still come before the Descriptor.
    #[arg(hide = true, value_name = "POINTER")]
    more_members: Vec<Pointer>,
    /// A deployment file, for the Descriptor's URL
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    /// A proposal to carry the reference, which the provider's owner key then signs
    #[arg(long, value_name = "FILE")]
    proposal: Option<PathBuf>,
    #[command(flatten)]
    key: KeyArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Sow {
    fn run(self, context: &Context) -> Outcome {
        let request = ProjectSowRequest {
            descriptor: context.read(&self.file)?,
            members: [self.member, self.more_members].concat(),
            deployment: context.read_optional(self.deployment.as_ref())?,
            seed: self.proposal.as_ref().map(|_| self.key.required()).transpose()?,
            proposal: context.read_optional(self.proposal.as_ref())?,
        };
        // A proposal may be signed in place, since the result holds all of it.
        refuse_to_replace(
            &self.output,
            [&request.descriptor].into_iter().chain(&request.deployment),
        )?;
        let Produced { report, document } = context.ask(request)?;
        context.admit(&report)?;
        self.output.write(&document)
    }
}
