//! Where in a Descriptor a value stands. Addresses are allowed by position, so a member that is
//! merely named `subject/handle`, or a `price_ref` inside an extension, gains nothing.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Root,
    Subject,
    Handle,
    SchemaMember,
    Signatures,
    SignatureEntry,
    HostedIn,
    Region,
    CanUse,
    CanUseEntry,
    Compliance,
    Claim,
    Attestation,
    DataUse,
    Processors,
    Processor,
    /// Anywhere under `access`.
    Access,
    /// Anywhere under `run_config`, where member names are the author's own words.
    RunConfig,
    /// A string that is an address by design.
    Pointer,
    Elsewhere,
}

impl Position {
    pub(crate) fn member(self, name: &str) -> Self {
        match (self, name) {
            (Self::Root, "subject") => Self::Subject,
            (Self::Root, "$schema") => Self::SchemaMember,
            (Self::Root, "signatures") => Self::Signatures,
            (Self::Root, "hosted_in") => Self::HostedIn,
            (Self::Root, "can_use") => Self::CanUse,
            (Self::Root, "compliance") => Self::Compliance,
            (Self::Root, "data_use") => Self::DataUse,
            (Self::Root, "access") | (Self::Access, _) => Self::Access,
            (Self::Root, "run_config") | (Self::RunConfig, _) => Self::RunConfig,
            (Self::Subject, "handle") => Self::Handle,
            (Self::Claim, "attestation") => Self::Attestation,
            (Self::DataUse, "processors") => Self::Processors,
            (Self::Root, "handling_ref" | "price_ref" | "samples_ref")
            | (Self::CanUseEntry, "schema")
            | (Self::Attestation, "url")
            | (Self::Processor, "domain") => Self::Pointer,
            _ => Self::Elsewhere,
        }
    }

    pub(crate) fn entry(self) -> Self {
        match self {
            Self::Signatures => Self::SignatureEntry,
            Self::HostedIn => Self::Region,
            Self::CanUse => Self::CanUseEntry,
            Self::Compliance => Self::Claim,
            Self::Processors => Self::Processor,
            Self::Access | Self::RunConfig => self,
            _ => Self::Elsewhere,
        }
    }
}
