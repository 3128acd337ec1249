//! The operations, by name.

mod bytes;
mod check;
mod compare;
mod decisions;
mod import;
mod keys;
mod projections;
mod reading;
mod views;

use crate::operation::Operation;

/// Something that is done for each operation.
pub(crate) trait Visitor {
    fn visit<O: Operation>(&mut self, name: &'static str);
}

pub(crate) fn visit_each(visitor: &mut impl Visitor) {
    visitor.visit::<check::CheckRequest>("check");
    visitor.visit::<check::FixRequest>("fix");
    visitor.visit::<keys::KeygenRequest>("keygen");
    visitor.visit::<keys::PubkeyRequest>("pubkey");
    visitor.visit::<keys::KeyRequest>("key");
    visitor.visit::<keys::SignRequest>("sign");
    visitor.visit::<keys::SignatureRequest>("signature");
    visitor.visit::<keys::VerifyRequest>("verify");
    visitor.visit::<bytes::DigestRequest>("digest");
    visitor.visit::<bytes::CanonicalRequest>("canonical");
    visitor.visit::<reading::ReadRequest>("read");
    visitor.visit::<reading::FitsSchemaRequest>("fits-schema");
    visitor.visit::<reading::KindRequest>("kind");
    visitor.visit::<reading::RecognizeRequest>("recognize");
    visitor.visit::<projections::ProjectA2aRequest>("project-a2a");
    visitor.visit::<projections::ProjectRegistrationRequest>("project-registration");
    visitor.visit::<projections::ProjectManifestRequest>("project-manifest");
    visitor.visit::<projections::ProjectAgentdocRequest>("project-agentdoc");
    visitor.visit::<projections::ProjectSowRequest>("project-sow");
    visitor.visit::<views::ShowRequest>("show");
    visitor.visit::<views::PreviewPageRequest>("preview-page");
    visitor.visit::<views::PreviewCardRequest>("preview-card");
    visitor.visit::<import::ImportCardRequest>("import-card");
    visitor.visit::<compare::DriftRequest>("drift");
    visitor.visit::<compare::DiffRequest>("diff");
    visitor.visit::<compare::SuccessionRequest>("succession");
    visitor.visit::<decisions::PreflightRequest>("preflight");
    visitor.visit::<decisions::MeetsRequest>("meets");
    visitor.visit::<decisions::ConfigRequest>("config");
    visitor.visit::<decisions::QuoteRequest>("quote");
}
