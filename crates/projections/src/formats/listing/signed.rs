//! A listing that can be relied on.

use agent_descriptor_checker::{
    Finding, Options, Place, Report, Severity,
    json::{Digest, Node},
    refusal::ROLLBACK,
    signing::PublicKey,
};
use agent_descriptor_model::Timestamp;

use super::{
    check::{MAX_BYTES, check},
    reach::{Reach, status},
    wire::{ListingStatus, Members},
};
use crate::statement;

/// A listing whose signature holds. Only [`Listing::open`] makes one.
#[derive(Clone, Debug)]
pub struct Listing {
    name: String,
    bytes: Vec<u8>,
    members: Members,
    subject: PublicKey,
    descriptor: Digest,
    content: Digest,
}

impl Listing {
    /// The size of the largest listing, in bytes.
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// Checks a listing and its signature. With a `subject`, any other key's listing is refused.
    /// Findings call the document `name`.
    pub fn open(
        name: &str,
        bytes: &[u8],
        subject: Option<PublicKey>,
        options: &Options,
    ) -> Result<Self, Report> {
        statement::open((name, bytes), subject, options, |findings| {
            let members = check(Severity::Note, findings).0?;
            Some(Self {
                name: name.into(),
                bytes: bytes.into(),
                subject: members.subject.as_str().parse().ok()?,
                descriptor: members.descriptor.as_str().parse().ok()?,
                content: content(findings.root()),
                members,
            })
        })
    }

    /// What findings call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The exact bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The key that signed it.
    pub fn subject(&self) -> PublicKey {
        self.subject
    }

    /// Its number among the agent's listings.
    pub fn sequence(&self) -> u64 {
        self.members.sequence
    }

    /// The version of the Descriptor that it names.
    pub fn descriptor(&self) -> Digest {
        self.descriptor
    }

    /// What it says at `now`, to a reader whose Descriptor has the digest `current`. Private addresses
    /// are among its endpoints.
    pub fn reach(&self, current: Digest, now: Timestamp) -> Reach {
        let members = &self.members;
        Reach {
            status: Some(match members.status {
                ListingStatus::Active => status(members.retires_on.get(), now),
                retired => retired,
            }),
            endpoints: members.endpoints.readable().cloned().collect(),
            sign_in: members.sign_in.get().map(|_| members.sign_in.readable().cloned().collect()),
            admission: members.admission.get().copied(),
            operator: members.operator.get().cloned(),
            site: members.site.text().map(str::to_owned),
            retires_on: members.retires_on.get().cloned(),
            replaced_by: members.replaced_by.get().cloned(),
            listing_sequence: Some(members.sequence),
            listing_out_of_date: self.descriptor != current,
        }
    }

    /// Whether both say the same under the same sequence, however they are laid out.
    pub fn is_the_same_as(&self, other: &Self) -> bool {
        self.sequence() == other.sequence() && self.content == other.content
    }

    /// Refuses to take the place of `earlier`, unless this is the same listing or has a higher sequence.
    pub fn may_follow(&self, earlier: &Self) -> Result<(), Report> {
        let (is, was) = (self.sequence(), earlier.sequence());
        if is > was || self.is_the_same_as(earlier) {
            return Ok(());
        }
        let message = if is == was {
            format!("this is a rollback: another listing already has the sequence {was}")
        } else {
            format!("this is a rollback: listing {is} would replace the later listing {was}")
        };
        let finding = Finding::new(&ROLLBACK, Place::whole(Some(&self.name)), message)
            .with_help("find out why an earlier listing is back");
        Err(Report::from(vec![finding]).with_path(&self.name))
    }

    pub(super) fn says_the_same_as(&self, other: &Node<'_>) -> bool {
        self.content == content(other)
    }

    /// What it calls the agent.
    pub fn agent_name(&self) -> Option<&str> {
        self.members.name.text()
    }
}

/// The digest of all that a listing says, apart from its sequence.
fn content(listing: &Node<'_>) -> Digest {
    let mut listing = listing.clone();
    if let Some(members) = listing.as_object_mut() {
        members.remove("sequence");
        members.remove("signatures");
    }
    Digest::of(listing.to_canonical().as_bytes())
}
