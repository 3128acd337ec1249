//! Makes, reads and resolves a reference, and signs a proposal that carries one.

use agent_descriptor_checker::{
    __private::check_signable,
    Bound, Finding, Options, Pins, Report, SignatureState,
    json::{Digest, Node, Object, Pointer},
    signing::{MAX_ENTRIES, PublicKey, SecretKey, signed_bytes},
    warning::OTHER_SIGNATURES_STALE,
};
use agent_descriptor_diagnostics::{Document, Findings, declare_rules, listed, quoted};
use agent_descriptor_model::{
    __private::{read_leniently, record, schema_of},
    List, Stated, Timestamp,
};

use crate::{
    projector::{Projection, tree},
    scrutiny::SIGNATURE_INVALID,
};

const TAG: &str = "agent-sow-v1";

declare_rules! {
    /// A SoW reference names a member that the Descriptor does not have.
    ///
    /// It would bind nothing, while seeming to.
    ///
    /// Example: `/offerings/2/inputs` where there are two offerings.
    ///
    /// Use instead: `/offerings/1/inputs`. Lists count from 0.
    pub MEMBER_UNRESOLVED("sow-member-unresolved", "6.8", Error, Decides::Always)
        => "use a JSON Pointer to a member that the Descriptor has";

    /// A proposal or reference does not fit the Descriptor or the key.
    ///
    /// The provider's agent must be the subject, each offering in scope must exist, and the signer must be the
    /// provider's `owner_key`.
    ///
    /// Example: a proposal signed with the agent's key where `owner_key` is another.
    ///
    /// Use instead: the owner's key.
    pub PROPOSAL_INVALID("sow-invalid", "Agent SoW", Error, Decides::Always)
        => "name the Descriptor's subject and offerings in the proposal, and sign with the provider's `owner_key`";
}

record! {
    /// Members of one Descriptor, named by pointer at its digest. It restates no value. The shape is
    /// this toolkit's own, and stands under a proposal's `descriptor`.
    #[schemars(title = "SoW reference")]
    pub struct Reference as "reference" {
        required {
            /// The digest of the Descriptor's exact bytes.
            #[schemars(with = "String", pattern("^(sha256:)?[0-9a-f]{64}$"))]
            digest: Digest,
            /// The key of the agent that it describes.
            subject: String,
            /// RFC 6901 pointers to the members that become binding.
            #[schemars(with = "Vec<String>")]
            members: List<Pointer>,
        }
        optional {
            /// Where the Descriptor can be fetched.
            url: String,
        }
    }
}

pub(crate) fn schema() -> String {
    schema_of::<Reference>()
}

impl Reference {
    /// A reference to some members of `descriptor`, each of which must exist.
    pub fn to(
        descriptor: &Bound,
        members: impl IntoIterator<Item = Pointer>,
        url: Option<&str>,
    ) -> Result<Self, Report> {
        let mut reference =
            Self::new(descriptor.digest(), &descriptor.subject().id, List::from_iter(members));
        reference.url = url.map(str::to_owned).into();
        reference.values(descriptor).map(|_| reference)
    }

    /// Reads a reference that stands alone, or the one in a proposal, whose signatures must then hold.
    pub fn parse(bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let document = Document::parse(None, bytes, options.max_bytes)?;
        let mut findings = Findings::new(&document);
        let (reference, _) = read(&mut findings);
        reference.filter(|_| !findings.is_decided()).ok_or_else(|| findings.finish().into())
    }

    /// The value that each member has in `descriptor`, which must be the very bytes referenced.
    pub fn resolve(
        &self,
        descriptor: &[u8],
        options: &Options,
    ) -> Result<Vec<(Pointer, Node<'static>)>, Report> {
        let mismatches = Pins::new(Some(self.digest), None).check(descriptor);
        if !mismatches.is_empty() {
            return Err(mismatches.into());
        }
        self.values(&Bound::check(descriptor, options)?)
    }

    fn values(&self, descriptor: &Bound) -> Result<Vec<(Pointer, Node<'static>)>, Report> {
        let document = descriptor.document();
        let mut findings = Findings::new(&document);
        if descriptor.subject().id != self.subject {
            findings.report(
                &PROPOSAL_INVALID,
                "/subject/id",
                format_args!("the reference is to the agent {}", quoted(&self.subject)),
            );
        }
        let mut values = Vec::new();
        for pointer in self.members.readable() {
            match document.root().resolve(pointer) {
                Some(value) => values.push((pointer.clone(), value.clone().into_owned())),
                None => drop(findings.report(
                    &MEMBER_UNRESOLVED,
                    pointer,
                    format_args!("the Descriptor has nothing at {}", quoted(pointer.as_str())),
                )),
            }
        }
        if findings.is_decided() {
            Err(descriptor.report_with(findings.finish()))
        } else {
            Ok(values)
        }
    }

    /// The reference alone, as indented JSON.
    pub fn to_json(&self) -> String {
        tree(self).to_pretty()
    }

    /// `proposal` with this reference in it, signed by the provider's owner.
    pub fn attach(
        &self,
        descriptor: &Bound,
        proposal: &[u8],
        owner: &SecretKey,
        now: Timestamp,
        options: &Options,
    ) -> Result<Projection, Report> {
        self.resolve(descriptor.bytes(), options)?;
        let document = Document::parse(None, proposal, options.max_bytes)?;
        let mut findings = Findings::new(&document);
        let (root, key) = (document.root(), owner.public_key().to_string());
        check_signable(&mut findings);
        check_proposal(descriptor, &key, &mut findings);
        let Some(mut signed) = root.as_object().filter(|_| !findings.is_decided()).cloned() else {
            return Err(findings.finish().into());
        };

        signed.insert("descriptor", tree(self));
        let message = signed_bytes(&signed, TAG);
        let mut signatures: Vec<_> = root
            .items("signatures")
            .iter()
            .filter(|entry| entry.text("role") != Some("provider"))
            .cloned()
            .collect();
        for entry in signatures.iter().filter(|entry| !holds(entry, &message)) {
            findings.report(
                &OTHER_SIGNATURES_STALE,
                entry,
                "this signature does not cover the proposal with its reference",
            );
        }
        let entry = Object::new()
            .with("role", "provider")
            .with("key", key)
            .with("signed_at", now.to_string());
        signatures.insert(0, entry.with("sig", owner.sign(&message).to_base64()).into());
        signed.insert("signatures", signatures);
        let warnings: Vec<Finding> = findings.finish();
        Ok(Projection { text: Node::from(signed).to_pretty(), warnings })
    }
}

/// The reference that a document is or carries, and the state of the document's signatures.
pub(super) fn read(findings: &mut Findings<'_>) -> (Option<Reference>, SignatureState) {
    let root = findings.root();
    let reading = read_leniently::<Reference>(root.get("descriptor").unwrap_or(root));
    let state = verify(findings);
    let reference = reading.value.filter(|reference| reference.members.lost() == 0);
    if reference.is_none() {
        let message = "there is no reference with a `digest`, a `subject` and `members`";
        findings.report(&PROPOSAL_INVALID, "/descriptor", message);
    }
    (reference, state)
}

fn party<'n>(proposal: &'n Node<'n>, role: &str) -> Option<&'n Node<'n>> {
    proposal.get("parties")?.get(role)
}

fn check_proposal(descriptor: &Bound, key: &str, findings: &mut Findings<'_>) {
    let root = findings.root();
    if root.text("sow") != Some("v1") {
        findings.report(&PROPOSAL_INVALID, "/sow", "a proposal has `\"sow\": \"v1\"`");
    }
    if root.get("signatures").is_some_and(|list| list.as_array().is_none()) {
        findings.report(&PROPOSAL_INVALID, "/signatures", "`signatures` is not a list");
    }
    for (member, wanted, whose) in [
        ("agent", &*descriptor.subject().id, "the Descriptor's subject"),
        ("owner_key", key, "the key given"),
    ] {
        let stated = party(root, "provider").and_then(|provider| provider.text(member));
        if stated != Some(wanted) {
            let message = format!(
                "`parties.provider.{member}` is {}, and {whose} is {wanted}",
                stated.map_or("not stated".into(), quoted)
            );
            findings.report(&PROPOSAL_INVALID, &format!("/parties/provider/{member}"), message);
        }
    }
    let offerings = &descriptor.descriptor().offerings;
    for node in root.get("scope").map(|scope| scope.items("offerings")).unwrap_or_default() {
        if node.as_str().is_none_or(|id| descriptor.descriptor().offering(id).is_none()) {
            findings.report(&PROPOSAL_INVALID, node, "the Descriptor has no such offering").help(
                format_args!(
                    "its offerings are: {}",
                    listed(offerings.readable().map(|offering| &offering.id))
                ),
            );
        }
    }
}

fn holds(entry: &Node<'_>, message: &[u8]) -> bool {
    let key = entry.text("key").and_then(|key| key.parse::<PublicKey>().ok());
    key.zip(entry.text("sig").and_then(|sig| sig.parse().ok()))
        .is_some_and(|(key, signature)| key.verifies(message, &signature))
}

/// Checks that each signature of a proposal holds and is by the owner of the party whose role it claims.
pub(crate) fn verify(findings: &mut Findings<'_>) -> SignatureState {
    let root = findings.root();
    let (Some(object), entries @ [_, ..]) = (root.as_object(), root.items("signatures")) else {
        return SignatureState::Unsigned;
    };
    let message = signed_bytes(object, TAG);
    let mut state = SignatureState::Verified;
    for (index, entry) in entries.iter().enumerate().take(MAX_ENTRIES + 1) {
        let owner = entry.text("role").and_then(|role| party(root, role)?.text("owner_key"));
        let fault = match () {
            () if index == MAX_ENTRIES => "there are too many signatures to check",
            () if owner.is_none() || owner != entry.text("key") => {
                "the signer is not the `owner_key` of the party in that role"
            }
            () if !holds(entry, &message) => {
                "the signature does not verify: the proposal changed after it was signed"
            }
            () => continue,
        };
        findings.report(&SIGNATURE_INVALID, entry, fault);
        state = SignatureState::Failed;
    }
    state
}
