//! The name by which a binding calls each operation.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{answer::Answer, operation::Operation, operations as ops};

/// Something that is done for each operation.
pub(crate) trait Visitor {
    fn visit<O>(&mut self, name: &'static str)
    where
        O: Operation<Answer: Answer> + DeserializeOwned + JsonSchema;
}

/// The operations of [`Call::judge`](crate::Call::judge).
pub(crate) fn visit_judgements(visitor: &mut impl Visitor) {
    visitor.visit::<ops::DescriptorCheck>("check");
    visitor.visit::<ops::VerifyRequest>("verify");
    visitor.visit::<ops::PreflightRequest>("preflight");
    visitor.visit::<ops::MeetsRequest>("meets");
}

pub(crate) fn visit_each(visitor: &mut impl Visitor) {
    visitor.visit::<ops::CheckRequest>("check");
    visitor.visit::<ops::FixRequest>("fix");
    visitor.visit::<ops::KeygenRequest>("keygen");
    visitor.visit::<ops::PubkeyRequest>("pubkey");
    visitor.visit::<ops::KeyRequest>("key");
    visitor.visit::<ops::SignRequest>("sign");
    visitor.visit::<ops::SignatureRequest>("signature");
    visitor.visit::<ops::VerifyRequest>("verify");
    visitor.visit::<ops::DigestRequest>("digest");
    visitor.visit::<ops::CanonicalRequest>("canonical");
    visitor.visit::<ops::ReadRequest>("read");
    visitor.visit::<ops::FitsSchemaRequest>("fits-schema");
    visitor.visit::<ops::KindRequest>("kind");
    visitor.visit::<ops::RecognizeRequest>("recognize");
    visitor.visit::<ops::CompleteRequest>("complete");
    visitor.visit::<ops::HoverRequest>("hover");
    visitor.visit::<ops::ExplainRequest>("explain");
    visitor.visit::<ops::ProjectRequest>("project");
    visitor.visit::<ops::ProjectA2aRequest>("project-a2a");
    visitor.visit::<ops::ProjectRegistrationRequest>("project-registration");
    visitor.visit::<ops::ProjectManifestRequest>("project-manifest");
    visitor.visit::<ops::ProjectAgentdocRequest>("project-agentdoc");
    visitor.visit::<ops::ProjectSowRequest>("project-sow");
    visitor.visit::<ops::ShowRequest>("show");
    visitor.visit::<ops::PreviewPageRequest>("preview-page");
    visitor.visit::<ops::PreviewCardRequest>("preview-card");
    visitor.visit::<ops::ImportCardRequest>("import-card");
    visitor.visit::<ops::DriftRequest>("drift");
    visitor.visit::<ops::DiffRequest>("diff");
    visitor.visit::<ops::SuccessionRequest>("succession");
    visitor.visit::<ops::ReadListingRequest>("read-listing");
    visitor.visit::<ops::RevokeRequest>("revoke");
    visitor.visit::<ops::LocatePinRequest>("locate-pin");
    visitor.visit::<ops::JudgePinRequest>("judge-pin");
    visitor.visit::<ops::PreflightRequest>("preflight");
    visitor.visit::<ops::MeetsRequest>("meets");
    visitor.visit::<ops::ConfigRequest>("config");
    visitor.visit::<ops::QuoteRequest>("quote");
}
