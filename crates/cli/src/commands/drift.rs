//! `drift`.

use std::path::PathBuf;

use agent_descriptor_checker::Options;
use agent_descriptor_projections::{Inspector, Jwks};

use crate::{
    context::{Context, for_each},
    outcome::Outcome,
    render::{self, FormatArgs},
};

#[derive(Debug, clap::Args)]
pub(crate) struct JwkArgs {
    /// Verify cards against this JWK or JWK set. Without it, only a `kid` that is an nkey is checked
    #[arg(long, value_name = "FILE")]
    jwk: Option<PathBuf>,
}

impl JwkArgs {
    pub(crate) fn inspector(&self, context: &Context, options: &Options) -> Outcome<Inspector> {
        let jwks = self.jwk.as_deref().map(|path| context.parse(path, Jwks::parse)).transpose()?;
        Ok(Inspector::new(options).with_jwks(jwks).allow_private(context.allow_private))
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Drift {
    /// The Descriptor
    file: PathBuf,
    /// Cards, registration and capability manifests, SoW proposals and references, or AgentDocs
    #[arg(required = true, value_name = "PROJECTION")]
    projections: Vec<PathBuf>,
    #[command(flatten)]
    jwk: JwkArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Drift {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (format, inspector) =
            (self.format.format, self.jwk.inspector(context, &context.options)?);
        let descriptor = match context.descriptor(&self.file) {
            Ok(descriptor) => descriptor,
            Err(failure) => return context.judge(format, Err(failure)),
        };
        for_each(&self.projections, |path| {
            let projection = context.read(path)?;
            let report =
                inspector.drift(&descriptor, &projection.bytes).with_path(&projection.name);
            let verdict = render::summary(&report);
            context.judge(format, Ok((report, verdict)))
        })
    }
}
