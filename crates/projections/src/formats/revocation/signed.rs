//! Makes a revocation, and opens one.

use agent_descriptor_checker::{
    __private::read_foreign_format,
    Finding, Options, Place, Report, SignatureState,
    json::Object,
    signing::{PublicKey, SecretKey},
};
use agent_descriptor_diagnostics::{Findings, declare_rules};

use super::wire::{Members, RevocationTag};
use crate::statement;

declare_rules! {
    /// The agent's key is revoked.
    ///
    /// Someone else may hold the key, so nothing that it signed can be trusted, whatever its date. This is
    /// final, and no key succeeds another. A version can still be fetched by its digest, with this warning.
    ///
    /// Example: `fetch` from a site that serves `/.well-known/agent-revocation.json`.
    ///
    /// Use instead: the operator's new key, learnt from the operator by other means.
    pub KEY_REVOKED("key-revoked", "agent-descriptor", Error, Decides::ByCase)
        => "stop using this agent; if it is yours, start again with a new key and a new folder";

    /// A revocation lacks a member, has one that cannot be read, or is larger than 4 KiB.
    ///
    /// It revokes nothing. Beside a Descriptor, a revocation that is invalid, forged or another key's is
    /// passed over with this warning, because otherwise anyone could end any agent.
    ///
    /// Example: `"format": "agent-revocation-v2"`
    ///
    /// Use instead: the statement that `agent-descriptor revoke` writes.
    pub(crate) REVOCATION_INVALID("revocation-invalid", "agent-descriptor", Error, Decides::ByCase)
        => "make the statement again, with the agent's key";
}

/// A revocation whose signature holds. Only [`Revocation::open`] makes one.
#[derive(Clone, Debug)]
pub struct Revocation {
    name: String,
    bytes: Vec<u8>,
    subject: PublicKey,
}

impl Revocation {
    /// The size of the largest revocation, in bytes.
    pub const MAX_BYTES: usize = 4096;

    /// The statement that revokes `key`, as indented JSON. Whoever holds it can publish it.
    pub fn statement_of(key: &SecretKey) -> String {
        let tag = RevocationTag::V1.as_str();
        let members =
            Object::new().with("format", tag).with("subject", key.public_key().to_string());
        statement::signed(members.into(), tag, key).to_pretty()
    }

    /// Checks a revocation and its signature. With a `subject`, any other key's revocation is refused.
    /// Findings call the document `name`.
    pub fn open(
        name: &str,
        bytes: &[u8],
        subject: Option<PublicKey>,
        options: &Options,
    ) -> Result<Self, Report> {
        statement::open((name, bytes), subject, options, |findings| {
            Some(Self { name: name.into(), bytes: bytes.into(), subject: check(findings).0? })
        })
    }

    /// The exact bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The key that is revoked.
    pub fn subject(&self) -> PublicKey {
        self.subject
    }

    /// The refusal of whatever that key signed.
    pub fn refusal(&self) -> Report {
        let message = format!("the key {} is revoked", self.subject);
        Report::from(vec![Finding::new(&KEY_REVOKED, Place::whole(Some(&self.name)), message)])
            .with_path(&self.name)
    }
}

pub(super) fn check(findings: &mut Findings<'_>) -> (Option<PublicKey>, SignatureState) {
    if findings.document().bytes().len() > Revocation::MAX_BYTES {
        let message = format!("the revocation is larger than {} bytes", Revocation::MAX_BYTES);
        findings.report(&REVOCATION_INVALID, "", message);
        return (None, SignatureState::NotChecked);
    }
    let members = read_foreign_format::<Members>(&REVOCATION_INVALID, findings);
    let subject = members.and_then(|members| members.subject.as_str().parse().ok());
    (subject, statement::check_signature(RevocationTag::V1.as_str(), findings))
}
