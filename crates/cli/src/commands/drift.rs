//! `drift`.

use std::path::{Path, PathBuf};

use agent_descriptor_operations::{DriftRequest, Input, RecognizeRequest};
use agent_descriptor_projections::{DocumentKind, Jwks};
use agent_descriptor_site::layout;

use crate::{
    context::{Context, for_each},
    input::read_limited,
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
    /// Compare the names and addresses in a catalog, a server card or a server.json with this file too
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    #[command(flatten)]
    jwk: JwkArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Drift {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (format, jwk) = (self.format.format, self.jwk.read(context)?);
        let descriptor = context.read(&self.file)?;
        let deployment = context.read_optional(self.deployment.as_ref())?;
        // A catalog is compared with the cards among the others, so all are read first.
        let read: Vec<_> = self.projections.iter().map(|path| context.read(path)).collect();
        let given: Vec<_> = read.iter().flatten().cloned().collect();
        let mut read = read.into_iter();
        let compared = for_each(&self.projections, |path| {
            let projection = read.next().unwrap_or_else(|| context.read(path))?;
            let kind = context.ask(RecognizeRequest { document: projection.clone() })?.kind;
            let linked = match kind {
                Some(DocumentKind::Catalog) => {
                    linked(&given, [&self.file, path], &descriptor, context)
                }
                _ => Vec::new(),
            };
            let request = DriftRequest {
                descriptor: descriptor.clone(),
                projection,
                deployment: deployment.clone(),
                linked,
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

/// The documents that a catalog may list: those `given`, and for a kind that is not among them, the file of the site
/// that was built from this very Descriptor, if one of the `files` is in that site.
fn linked(given: &[Input], files: [&Path; 2], descriptor: &Input, context: &Context) -> Vec<Input> {
    let read = |site: &Path, kind| {
        let path = Some(site.join(layout::path_of(kind)?)).filter(|path| path.is_file())?;
        read_limited(&path, context.options.max_bytes).ok()
    };
    let is_its_site =
        |site: &PathBuf| read(site, DocumentKind::Descriptor).as_ref() == Some(&descriptor.bytes);
    let site = files.iter().filter_map(|file| Some(file.parent()?.join(".."))).find(is_its_site);
    let kind_of =
        |document: &Input| context.ask(RecognizeRequest { document: document.clone() }).ok()?.kind;
    let kinds: Vec<_> = given.iter().filter_map(kind_of).collect();
    let lacking = [DocumentKind::Card, DocumentKind::ServerCard]
        .into_iter()
        .filter(|kind| !kinds.contains(kind));
    let built = lacking.filter_map(|kind| read(site.as_ref()?, kind)).map(Input::new);
    given.iter().cloned().chain(built).collect()
}
