//! The statements that a key signs beside its Descriptor.

use agent_descriptor_caller::Decision;
use agent_descriptor_checker::{
    Conforming, Options, Report, Wanted,
    signing::{PublicKey, SecretKey},
};
use agent_descriptor_projections::{Beside, Listing, Reach, Revocation, Standing, Unchecked};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    answer::{Details, Produced},
    error::Error,
    input::Input,
    operation::{Operation, now},
    values::spelled,
};

/// Judges a listing and a revocation, either of which may be left out. The inner error refuses the Descriptor.
pub(super) fn standing(
    descriptor: &Conforming,
    [listing, revocation]: [Option<&Input>; 2],
    allow_private: bool,
    options: &Options,
) -> Result<Result<Standing, Report>, Error> {
    if listing.or(revocation).is_none() {
        return Ok(Ok(Standing::default()));
    }
    let unchecked = |input: Option<&Input>, role| {
        input
            .map(|it| Unchecked { name: it.name().unwrap_or(role).into(), bytes: it.bytes.clone() })
    };
    let beside = Beside {
        listing: unchecked(listing, "listing"),
        revocation: unchecked(revocation, "revocation"),
    };
    Ok(Standing::of(descriptor, &beside, allow_private, now(options)?, options))
}

/// Verifies an agent's listing, and says where the agent is called.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadListingRequest {
    /// The Descriptor. Its subject must have signed it, and the listing too.
    pub descriptor: Input,
    /// The listing.
    pub listing: Input,
    /// A revocation that is served beside them. If it is the subject's, the agent is refused.
    pub revocation: Option<Input>,
    /// The listing that you held before. An earlier one is refused, and each break is a warning.
    pub previous: Option<Input>,
    /// The public key that must be the subject's.
    #[schemars(with = "Option<String>")]
    pub subject: Option<PublicKey>,
    /// Whether to give endpoints at loopback and private addresses.
    #[serde(default)]
    pub allow_private: bool,
}

impl Details for Reach {
    const REPORT: &'static str = "ListingReport";
    const SUMMARY: &'static str = "Where an agent is called, by its signed listing.";
}

impl Operation for ReadListingRequest {
    type Answer = Decision<Reach>;

    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        match self.read(options) {
            Err(Error::Refused(report)) => Ok((*report).into()),
            answer => answer,
        }
    }
}

impl ReadListingRequest {
    fn read(&self, options: &Options) -> Result<Decision<Reach>, Error> {
        let descriptor = self.descriptor.trusted(&Wanted::of(self.subject), options)?;
        let beside = [Some(&self.listing), self.revocation.as_ref()];
        let mut standing = standing(&descriptor, beside, self.allow_private, options)??;
        if let Some((previous, listing)) = self.previous.as_ref().zip(standing.listing.as_ref()) {
            let name = previous.name().unwrap_or("previous");
            let previous = Listing::open(name, &previous.bytes, Some(listing.subject()), options)?;
            listing.may_follow(&previous)?;
            standing.note_breaks_since(&previous, now(options)?);
        }
        Ok(Decision::new(standing.report(&descriptor), standing.reach))
    }
}

/// Writes the statement that revokes a key for good. Whoever holds it can publish it, so keep it safe.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RevokeRequest {
    /// The secret seed of the key.
    #[serde(deserialize_with = "spelled")]
    #[schemars(with = "String")]
    pub seed: SecretKey,
}

impl Operation for RevokeRequest {
    type Answer = Produced;

    fn perform(self, _: &Options) -> Result<Produced, Error> {
        Ok(Produced::new(Revocation::statement_of(&self.seed), Report::default()))
    }
}
