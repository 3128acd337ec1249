//! A Descriptor against a projection of it, or against an earlier version.

use agent_descriptor_caller::{self as caller, Decision, Diff, DiffOptions};
use agent_descriptor_checker::{
    Binding, Bound, Conforming, Edition, Latest, Options, Origin, Report, Succession,
    model::ActsFor, signing::PublicKey,
};
use agent_descriptor_projections::{Deployment, DocumentKind};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::check::inspector;
use crate::{
    answer::Details,
    error::Error,
    input::{Input, parse_optional},
    operation::Operation,
    values::{SchemaOf, spelled},
};

/// The old version may have been published under an earlier edition than today's.
fn versions(old: Input, new: Input, options: &Options) -> Result<[Conforming; 2], Report> {
    let (old, earliest) = (old.or_named("old"), options.clone().with_edition(Edition::default()));
    let old =
        old.conforming(options).or_else(|refusal| old.conforming(&earliest).or(Err(refusal)))?;
    let is_served = new.origin == Origin::Network;
    let new = new.or_named("new").conforming(options)?;
    // Whoever serves it could have taken the subject out along with the signature.
    let must_be_bound = is_served && !old.descriptor().subject.is_absent();
    Ok([old, if must_be_bound { Bound::try_from(new)?.into() } else { new }])
}

/// Reports where a projection disagrees with its Descriptor.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DriftRequest {
    /// The Descriptor.
    pub descriptor: Input,
    /// A document that is derived from it, such as a card, a manifest or an AgentDoc.
    pub projection: Input,
    /// The kind that the projection must be. Give it before you rely on a signature, since a
    /// registration's covers only its keys, and another program may read the same file as a card.
    #[serde(rename = "as")]
    #[serde(default, deserialize_with = "spelled")]
    #[schemars(with = "SchemaOf<DocumentKind>")]
    pub expected: Option<DocumentKind>,
    /// A JWK or a JWK set, against which a card is verified.
    pub jwk: Option<Input>,
    /// The deployment file. With it, the names and addresses in a catalog, a server card or a `server.json` are
    /// compared too.
    pub deployment: Option<Input>,
    /// The card and the server card that a catalog lists, against which its digests are compared.
    #[serde(default)]
    pub linked: Vec<Input>,
    /// Whether the projection may hold a loopback or private address.
    #[serde(default)]
    pub allow_private: bool,
}

/// What the report of `drift` adds.
#[derive(Clone, Debug, JsonSchema)]
pub struct Drift {
    /// The kind of projection that was compared.
    pub kind: DocumentKind,
}

impl Details for Drift {
    const REPORT: &'static str = "DriftReport";
    const SUMMARY: &'static str = "Where a projection disagrees with its Descriptor.";
}

impl Operation for DriftRequest {
    type Answer = Decision<Drift>;

    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        let inspector = inspector(self.jwk.as_ref(), self.allow_private, options)?
            .with_deployment(parse_optional(
                self.deployment.as_ref(),
                "deployment",
                Deployment::parse,
                options,
            )?)
            .with_linked(&self.linked.iter().map(|document| &*document.bytes).collect::<Vec<_>>());
        let descriptor = self.descriptor.or_named("descriptor").conforming(options)?;
        let projection = self.projection.or_named("projection");
        let (report, kind) = inspector.drift_as(self.expected, &descriptor, &projection.bytes);
        let mut decision = Decision::from(projection.about(report));
        decision.answer = kind.map(|kind| Drift { kind });
        Ok(decision)
    }
}

/// Says what a new version changes, breaks and weakens, and whether it may replace the old.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiffRequest {
    /// The earlier Descriptor.
    pub old: Input,
    /// The one that is to replace it.
    pub new: Input,
    /// Whether a change that breaks callers is an error.
    #[serde(default)]
    pub deny_breaking: bool,
    /// Whether to accept a break that the version number announces, as 2.0.0 does after 1.4.0.
    #[serde(default)]
    pub allow_major: bool,
    /// Whether the handle may change while the key stays.
    #[serde(default)]
    pub allow_handle_change: bool,
    /// The key that `new` will be bound to, if it is a draft. The default is the old version's.
    #[schemars(with = "Option<String>")]
    pub subject: Option<PublicKey>,
    /// The handle that such a draft will get. The default is the old version's.
    pub handle: Option<String>,
    /// Whom such a draft will be bound to work for.
    pub acts_for: Option<ActsFor>,
    /// The organization that it will work for.
    pub organization_name: Option<String>,
}

impl Details for Diff {
    const REPORT: &'static str = "DiffReport";
    const SUMMARY: &'static str = "How a new version differs from an old one.";
}

impl Operation for DiffRequest {
    type Answer = Decision<Diff>;

    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        let [old, new] = versions(self.old, self.new, options)?;
        let mut options = DiffOptions::default();
        options.succession = Succession::new().allow_handle_change(self.allow_handle_change);
        (options.deny_breaking, options.allow_major) = (self.deny_breaking, self.allow_major);
        let mut binding = Binding::new(self.handle.as_deref());
        binding.acts_for = self.acts_for;
        binding.organization_name = self.organization_name.as_deref();
        Ok(caller::diff_as_bound(&old, &new, self.subject, binding, options))
    }
}

/// Takes the place of a [`DiffRequest`] when nothing is published yet.
#[derive(Clone, Debug)]
pub struct FirstReleaseRequest {
    /// The first Descriptor.
    pub new: Input,
}

impl Operation for FirstReleaseRequest {
    /// It has the members of a diff's report, apart from `old_digest`.
    type Answer = Report;

    fn perform(self, options: &Options) -> Result<Report, Error> {
        Ok(self.new.conforming(options)?.report_with(Vec::new()).with_details(&json!({
            "first_release": true,
            "may_succeed": true,
            "signature_lost": false,
            "breaking": false,
            "weakened": false,
            "unjudged": [],
            "to_review": [],
            "changes": [],
        })))
    }
}

/// Says only whether a new version may replace the old, as a registry decides it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuccessionRequest {
    /// The earlier Descriptor.
    pub old: Input,
    /// The one that is to replace it.
    pub new: Input,
    /// Whether the handle may change while the key stays.
    #[serde(default)]
    pub allow_handle_change: bool,
    /// Whether a lower `agent_version` is an error, as it is for `publish`, `fetch` and `watch`.
    #[serde(default)]
    pub deny_rollback: bool,
}

impl Operation for SuccessionRequest {
    type Answer = Report;

    fn perform(self, options: &Options) -> Result<Report, Error> {
        let [old, new] = versions(self.old, self.new, options)?;
        if self.deny_rollback {
            Latest::new(&old, []).advance(&new)?;
        }
        Ok(Succession::new().allow_handle_change(self.allow_handle_change).check(&old, &new).into())
    }
}
