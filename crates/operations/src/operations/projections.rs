//! The documents that are derived from a Descriptor.

use agent_descriptor_checker::{
    Bound, Conforming, Finding, Options, Report, json::Pointer, signing::SecretKey,
};
use agent_descriptor_diagnostics::Document;
use agent_descriptor_projections::{
    CardVersion, Deployment, DocumentKind, Projection, Projector, Reference, Source,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    answer::Produced,
    error::Error,
    input::{Input, parse_optional},
    operation::{Operation, now},
    values::{SchemaOf, each_spelled, spelled},
};

/// Declares a request for a projection, with `project()`.
macro_rules! projection_request {
    ($(#[$meta:meta])* struct $name:ident { $($members:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The Descriptor.
            pub descriptor: Input,
            /// The deployment file, with the connection facts that a Descriptor may not hold.
            pub deployment: Option<Input>,
            /// The secret seed that signs the result, where it has a place for a signature.
            #[serde(default, deserialize_with = "spelled")]
            #[schemars(with = "String")]
            pub seed: Option<SecretKey>,
            $($members)*
        }

        impl $name {
            fn project(
                &self,
                options: &Options,
                project: impl FnOnce(Projector<'_>, &Conforming) -> Result<Produced, Report>,
            ) -> Result<Produced, Error> {
                let descriptor = self.descriptor.conforming(options)?;
                let deployment = read_deployment(self.deployment.as_ref(), options)?;
                let key = self.seed.as_ref();
                Ok(project(Projector::new(&deployment, now(options)?).with_key(key), &descriptor)?)
            }
        }
    };
}

/// Without a file, the deployment states nothing.
pub(super) fn read_deployment(
    bytes: Option<&Input>,
    options: &Options,
) -> Result<Deployment, Report> {
    Ok(parse_optional(bytes, "deployment", Deployment::parse, options)?.unwrap_or_default())
}

/// A derived document, with the Descriptor's own warnings before those of the derivation.
fn produced(descriptor: &Conforming, text: impl Into<Vec<u8>>, warnings: &[Finding]) -> Produced {
    let mut report = descriptor.report().clone();
    report.findings.extend_from_slice(warnings);
    Produced::new(text, report)
}

fn projected(descriptor: &Conforming, projection: &Projection) -> Produced {
    produced(descriptor, projection.text(), projection.warnings())
}

fn write(
    projector: Projector<'_>,
    descriptor: &Conforming,
    kind: DocumentKind,
) -> Result<Produced, Report> {
    Ok(projected(descriptor, &projector.write(kind, descriptor)?))
}

projection_request! {
    /// Derives a projection of any kind, with that kind's default settings.
    struct ProjectRequest {
        /// The kind. A SoW reference needs its members, so it has an operation of its own.
        #[serde(rename = "as", deserialize_with = "spelled")]
        #[schemars(with = "SchemaOf<DocumentKind>")]
        pub kind: DocumentKind,
    }
}

impl Operation for ProjectRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        self.project(options, |projector, descriptor| write(projector, descriptor, self.kind))
    }
}

/// The layout of an A2A card.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub enum A2aVersion {
    /// A2A 1.0.
    #[serde(rename = "1.0")]
    V1,
    /// A2A 0.3.
    #[serde(rename = "0.3")]
    V0_3,
}

pub(super) fn card(
    projector: Projector<'_>,
    descriptor: &Conforming,
    version: Option<A2aVersion>,
) -> Result<Produced, Report> {
    let version = match version {
        None => projector.card_version(),
        Some(A2aVersion::V1) => CardVersion::V1,
        Some(A2aVersion::V0_3) => CardVersion::V0_3,
    };
    Ok(projected(descriptor, &projector.card(descriptor, version)?))
}

projection_request! {
    /// Derives the A2A card.
    struct ProjectA2aRequest {
        /// The card's layout. The default is the deployment file's `a2a.card_version`, or else 1.0.
        pub version: Option<A2aVersion>,
    }
}

impl Operation for ProjectA2aRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        self.project(options, |projector, descriptor| card(projector, descriptor, self.version))
    }
}

projection_request! {
    /// Derives the registration manifest of a bound Descriptor.
    struct ProjectRegistrationRequest {}
}

impl Operation for ProjectRegistrationRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        self.project(options, |projector, descriptor| {
            write(projector, descriptor, DocumentKind::Registration)
        })
    }
}

projection_request! {
    /// Derives the public capability manifest of a bound Descriptor.
    struct ProjectManifestRequest {}
}

impl Operation for ProjectManifestRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        self.project(options, |projector, descriptor| {
            write(projector, descriptor, DocumentKind::Manifest)
        })
    }
}

/// The form of an AgentDoc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AgentdocFormat {
    /// The AgentDoc itself.
    Json,
    /// One page that loads nothing and runs no script.
    Html,
}

projection_request! {
    /// Assembles the AgentDoc of a bound Descriptor. Of a draft, only the page can be previewed.
    struct ProjectAgentdocRequest {
        /// Cards, registration manifests and proposals to draw on.
        #[serde(default)]
        pub sources: Vec<Input>,
        /// A name for each source, in order. The AgentDoc cites one that is an `http` or `https` URL.
        pub source_names: Option<Vec<String>>,
        /// The form of the result. The default is JSON.
        pub format: Option<AgentdocFormat>,
    }
}

impl Operation for ProjectAgentdocRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        let names = self.names_of_sources()?;
        let mut sources = Vec::new();
        for (name, Input { bytes, .. }) in names.iter().zip(&self.sources) {
            // The library takes a source of any size, so the limit is applied here.
            Document::parse(Some(name), bytes, options.max_bytes)
                .map_err(|report| report.with_path(name))?;
            sources.push(Source::new(name, bytes));
        }
        let is_a_page = self.format == Some(AgentdocFormat::Html);
        self.project(options, |projector, descriptor| {
            if is_a_page && sources.is_empty() && descriptor.descriptor().subject.is_absent() {
                return Ok(produced(descriptor, projector.preview(descriptor)?, &[]));
            }
            let agentdoc = projector.agentdoc(&descriptor.clone().try_into()?, &sources)?;
            let text = if is_a_page { agentdoc.html() } else { agentdoc.json().to_owned() };
            Ok(produced(descriptor, text, agentdoc.warnings()))
        })
    }
}

impl ProjectAgentdocRequest {
    fn names_of_sources(&self) -> Result<Vec<String>, Error> {
        let name = |(source, number): (&Input, usize)| match source.name() {
            Some(name) => name.to_owned(),
            None if self.sources.len() == 1 => "source".into(),
            None => format!("source {number}"),
        };
        match &self.source_names {
            None => Ok(self.sources.iter().zip(1..).map(name).collect()),
            Some(names) if names.len() == self.sources.len() => Ok(names.clone()),
            Some(_) => Err(Error::invalid("source_names", "expected one for each source")),
        }
    }
}

/// Makes a SoW reference to a bound Descriptor, or a signed proposal that carries it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectSowRequest {
    /// The Descriptor.
    pub descriptor: Input,
    /// JSON Pointers to the members that become binding, such as `/offerings/0/inputs`.
    #[serde(deserialize_with = "each_spelled")]
    #[schemars(with = "Vec<String>")]
    pub members: Vec<Pointer>,
    /// A deployment file, for the Descriptor's URL.
    pub deployment: Option<Input>,
    /// A proposal to carry the reference.
    pub proposal: Option<Input>,
    /// The secret seed of the provider's owner, which a proposal needs.
    #[serde(default, deserialize_with = "spelled")]
    #[schemars(with = "String")]
    pub seed: Option<SecretKey>,
}

impl Operation for ProjectSowRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        let descriptor = Bound::try_from(self.descriptor.conforming(options)?)?;
        let deployment = read_deployment(self.deployment.as_ref(), options)?;
        let reference = Reference::to(&descriptor, self.members, deployment.descriptor_url())?;
        let Some(proposal) = self.proposal.map(|proposal| proposal.or_named("proposal")) else {
            return Ok(produced(&descriptor, reference.to_json(), &[]));
        };
        let key = self.seed.ok_or_else(|| Error::missing("seed"))?;
        let signed = reference
            .attach(&descriptor, &proposal.bytes, &key, now(options)?, options)
            .map_err(|report| proposal.about(report))?;
        let mut warnings = signed.warnings().to_vec();
        for warning in &mut warnings {
            warning.place.document = Some(proposal.name.as_str().into());
        }
        Ok(produced(&descriptor, signed.text(), &warnings))
    }
}
