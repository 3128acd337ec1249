//! `drift`.

use std::path::PathBuf;

use agent_descriptor_operations::{DriftRequest, Input};
use agent_descriptor_projections::{DocumentKind, Jwks};

use crate::{
    context::{Context, for_each},
    outcome::Outcome,
    render::{self, FormatArgs},
    values,
};

#[derive(Debug, clap::Args)]
pub(crate) struct JwkArgs {
    /// Require that each card is signed by a key of this JWK or JWK set. Without it, a signature is
    /// checked only if its `kid` is an nkey
    #[arg(long, value_name = "FILE")]
    jwk: Option<PathBuf>,
}

impl JwkArgs {
    /// A file that holds no key is refused once, here, and not again for each document.
    pub(crate) fn read(&self, context: &Context) -> Outcome<Option<Input>> {
        let jwk = context.read_optional(self.jwk.as_ref())?;
        if let Some(Input { name, bytes, .. }) = &jwk {
            Jwks::parse(Some(name), bytes, &context.options)
                .map_err(|report| report.with_path(name))?;
        }
        Ok(jwk)
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Drift {
    /// The Descriptor
    file: PathBuf,
    /// Documents that are derived from it, of any kind that `--as` lists
    #[arg(required = true, value_name = "PROJECTION")]
    projections: Vec<PathBuf>,
    /// Refuse any other kind. Without it, each file is compared as the kind that it looks like
    #[arg(long = "as", value_name = "KIND", value_parser = values::kind(DocumentKind::is_projection))]
    kind: Option<DocumentKind>,
    #[command(flatten)]
    jwk: JwkArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Drift {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (format, jwk) = (self.format.format, self.jwk.read(context)?);
        let descriptor = context.read(&self.file)?;
        let compared = for_each(&self.projections, |path| {
            let request = DriftRequest {
                descriptor: descriptor.clone(),
                projection: context.read(path)?,
                expected: self.kind,
                jwk: jwk.clone(),
                allow_private: context.allow_private,
            };
            let report = context.ask(request)?.report;
            let verdict = render::summary(&report);
            context.judge(format, Ok((report, verdict)))
        });
        compared.or_else(|failure| context.judge(format, Err(failure)))
    }
}
