//! A Descriptor against a projection of it, or against an earlier version.

use agent_descriptor_caller::{self as caller, Diff, DiffOptions};
use agent_descriptor_checker::{Conforming, Finding, Options, Place, Report, Succession, json};
use agent_descriptor_projections::{DocumentKind, refusal::PROJECTION_UNRECOGNISED};
use schemars::JsonSchema;

use super::check::inspector;
use crate::{
    Error,
    answer::{Detailed, Details},
    judging,
    operation::{Operation, checking_request},
    values::{Bytes, Spelled},
};

/// Where two documents are given, a report must say which one it is about.
fn named(name: &str, checked: Result<Conforming, Report>) -> Result<Conforming, Report> {
    checked.map(|descriptor| descriptor.named(name)).map_err(|report| report.with_path(name))
}

fn versions(old: &[u8], new: &[u8], options: &Options) -> Result<[Conforming; 2], Report> {
    Ok([
        named("old", judging::published(old, options))?,
        named("new", Conforming::check(new, options))?,
    ])
}

checking_request! {
    /// Reports where a projection disagrees with its Descriptor.
    struct DriftRequest {
        /// The Descriptor.
        descriptor: Bytes,
        /// A card, a registration or capability manifest, a SoW proposal or reference, or an AgentDoc.
        projection: Bytes,
        /// The kind that the projection must be. Give it before you rely on a signature, since a
        /// registration's covers only its keys, and another program may read the same file as a card.
        #[serde(rename = "as")]
        expected: Option<Spelled<DocumentKind>>,
        /// A JWK or a JWK set, against which a card is verified.
        jwk: Option<Bytes>,
        /// Whether the projection may hold a loopback or private address.
        #[serde(default)]
        allow_private: bool,
    }
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it describes what the inspector adds to its report")]
pub(crate) struct Drift {
    /// The kind of projection: `card`, `registration`, `manifest`, `sow` or `agentdoc`.
    kind: String,
}

impl Details for Drift {
    const REPORT: &'static str = "DriftReport";
    const SUMMARY: &'static str = "Where a projection disagrees with its Descriptor.";
}

impl Operation for DriftRequest {
    type Answer = Detailed<Drift>;

    fn perform(self) -> Result<Self::Answer, Error> {
        let options = self.options();
        let inspector = inspector(self.jwk.as_ref(), self.allow_private, &options)?;
        let descriptor = named("descriptor", Conforming::check(self.descriptor.0, &options))?;
        if let Some(Spelled(expected)) = self.expected
            && let Ok(root) = json::parse_with_limit(&self.projection, options.max_bytes)
            && let Some(found) =
                DocumentKind::of(&root).filter(|found| found.is_projection() && *found != expected)
        {
            let (found, expected) = (found.as_str(), expected.as_str());
            let message = format!("this is of the kind `{found}`, and `{expected}` was asked for");
            let finding = Finding::new(&PROJECTION_UNRECOGNISED, Place::whole(None), message);
            let finding = finding.with_help("check where the document came from");
            return Err(Report::from(vec![finding]).with_path("projection").into());
        }
        Ok(inspector.drift(&descriptor, &self.projection).with_path("projection").into())
    }
}

checking_request! {
    /// Says what a new version changes, breaks and weakens, and whether it may replace the old.
    struct DiffRequest {
        /// The earlier Descriptor.
        old: Bytes,
        /// The one that is to replace it.
        new: Bytes,
        /// Whether a change that breaks callers is an error.
        #[serde(default)]
        deny_breaking: bool,
        /// Whether to accept a break that the version number announces, as 2.0.0 does after 1.4.0.
        #[serde(default)]
        allow_major: bool,
        /// Whether the handle may change while the key stays.
        #[serde(default)]
        allow_handle_change: bool,
    }
}

impl Details for Diff {
    const REPORT: &'static str = "DiffReport";
    const SUMMARY: &'static str = "How a new version differs from an old one.";
}

impl Operation for DiffRequest {
    type Answer = Detailed<Diff>;

    fn perform(self) -> Result<Self::Answer, Error> {
        let [old, new] = versions(&self.old, &self.new, &self.options())?;
        let mut options = DiffOptions::default();
        options.succession = Succession::new().allow_handle_change(self.allow_handle_change);
        (options.deny_breaking, options.allow_major) = (self.deny_breaking, self.allow_major);
        Ok(caller::diff(&old, &new, options).into())
    }
}

checking_request! {
    /// Says only whether a new version may replace the old, as a registry decides it.
    struct SuccessionRequest {
        /// The earlier Descriptor.
        old: Bytes,
        /// The one that is to replace it.
        new: Bytes,
        /// Whether the handle may change while the key stays.
        #[serde(default)]
        allow_handle_change: bool,
    }
}

impl Operation for SuccessionRequest {
    type Answer = Report;

    fn perform(self) -> Result<Report, Error> {
        let [old, new] = versions(&self.old, &self.new, &self.options())?;
        Ok(Succession::new().allow_handle_change(self.allow_handle_change).check(&old, &new).into())
    }
}
