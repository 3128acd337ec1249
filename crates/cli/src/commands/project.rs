//! `project`.

use std::path::PathBuf;

use agent_descriptor_checker::{Bound, Conforming, Finding, Report, json::Pointer};
use agent_descriptor_diagnostics::Document;
use agent_descriptor_projections::{
    CardVersion, Deployment, Projection, Projector, Reference, Source,
};

use crate::{
    context::{Context, Input, OutputArgs},
    key::KeyArgs,
    outcome::Outcome,
};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Project {
    /// The A2A card, signed as a JWS with `--key`
    A2a {
        #[command(flatten)]
        inputs: Inputs,
        /// The card's layout [default: the deployment file's `a2a.card_version`, else 1.0]
        #[arg(long, value_enum, value_name = "VERSION")]
        a2a_version: Option<A2aVersion>,
    },
    /// The registration manifest, with a key claim under `--key`
    Registration(Inputs),
    /// The public capability manifest
    Manifest(Inputs),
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
    /// The connection facts that a Descriptor may not hold. Only a page can do without them
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    #[arg(skip)]
    may_lack_a_deployment: bool,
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
        let read = |path: &PathBuf| {
            let input = context.read(path)?;
            // The library takes a source of any size, so the limit is applied here.
            Document::parse(None, &input.bytes, context.options.max_bytes)
                .map_err(|report| report.with_path(&input.name))?;
            Ok(input)
        };
        self.source.iter().map(read).collect()
    }
}

pub(crate) fn as_sources(inputs: &[Input]) -> Vec<Source<'_>> {
    inputs.iter().map(|input| Source::new(&input.name, &input.bytes)).collect()
}

/// A document's text and the warnings about it.
type Written = (String, Vec<Finding>);

fn written(projection: &Projection) -> Written {
    (projection.text().to_owned(), projection.warnings().to_vec())
}

impl Project {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::A2a { inputs, a2a_version } => {
                inputs.project(context, |projector, descriptor| {
                    let version = a2a_version.map_or(projector.card_version(), Into::into);
                    Ok(written(&projector.card(&descriptor, version)?))
                })
            }
            Self::Registration(inputs) => inputs.project(context, |projector, descriptor| {
                Ok(written(&projector.registration(&descriptor.try_into()?)?))
            }),
            Self::Manifest(inputs) => inputs.project(context, |projector, descriptor| {
                Ok(written(&projector.manifest(&descriptor.try_into()?)?))
            }),
            Self::Agentdoc { mut inputs, sources, html } => {
                inputs.may_lack_a_deployment = html;
                let sources = sources.read(context)?;
                inputs.project(context, |projector, descriptor| {
                    if html && sources.is_empty() && descriptor.descriptor().subject.is_absent() {
                        return Ok((projector.preview(&descriptor)?, Vec::new()));
                    }
                    let agentdoc =
                        projector.agentdoc(&descriptor.try_into()?, &as_sources(&sources))?;
                    Ok((
                        if html { agentdoc.html() } else { agentdoc.json().to_owned() },
                        agentdoc.warnings().to_vec(),
                    ))
                })
            }
            Self::Sow(sow) => sow.run(context),
        }
    }
}

impl Inputs {
    fn project(
        self,
        context: &Context,
        project: impl FnOnce(Projector<'_>, Conforming) -> Result<Written, Report>,
    ) -> Outcome {
        let key = self.key.available()?;
        let descriptor = context.descriptor(&self.file)?;
        let deployment = match &self.deployment {
            Some(path) => context.parse(path, Deployment::parse)?,
            None if self.may_lack_a_deployment => Deployment::default(),
            None => return Err(anyhow::anyhow!("this projection needs `--deployment FILE`").into()),
        };
        let mut report = descriptor.report().clone();
        let (text, warnings) =
            project(Projector::new(&deployment, context.now).with_key(key.as_ref()), descriptor)?;
        report.findings.extend(warnings);
        context.admit(&report)?;
        self.output.write(text.as_bytes())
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
        let descriptor = Bound::try_from(context.descriptor(&self.file)?)?;
        let deployment = self
            .deployment
            .map(|path| context.parse(&path, Deployment::parse))
            .transpose()?
            .unwrap_or_default();
        let reference = Reference::to(
            &descriptor,
            [self.member, self.more_members].concat(),
            deployment.descriptor_url(),
        )?;
        context.admit(descriptor.report())?;
        let Some(proposal) = self.proposal else {
            return self.output.write(reference.to_json().as_bytes());
        };

        let (key, proposal) = (self.key.required()?, context.read(&proposal)?);
        let signed = reference
            .attach(&descriptor, &proposal.bytes, &key, context.now, &context.options)
            .map_err(|report| report.with_path(&proposal.name))?;
        context.admit(&Report::from(signed.warnings().to_vec()).with_path(&proposal.name))?;
        self.output.write(signed.text().as_bytes())
    }
}
