//! Keys, signing and verifying.

use agent_descriptor_checker::{
    Binding, Finding, Options, Pins, Place, Report,
    json::Digest,
    model::ActsFor,
    refusal::SUBJECT_MISMATCH,
    signing::{self, PublicKey, SecretKey},
};
use agent_descriptor_diagnostics::Document;
use agent_descriptor_projections::Jwks;
use data_encoding::HEXLOWER;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::{
    Error,
    answer::{Answer, Produced},
    judging,
    operation::{Operation, checking_request},
    values::{Bytes, Spelled},
};

/// Makes a key pair.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeygenRequest {
    /// 32 bytes from a secure source of randomness.
    random: Bytes,
}

/// An agent's key.
#[derive(Serialize, JsonSchema)]
pub(crate) struct KeyPair {
    /// The secret half, which starts with `SU`.
    seed: String,
    /// The public half, which starts with `U`.
    public: String,
}

impl Answer for KeyPair {}

impl Operation for KeygenRequest {
    type Answer = KeyPair;

    fn perform(self) -> Result<KeyPair, Error> {
        let random = Zeroizing::new(self.random.0);
        let bytes = random
            .as_slice()
            .try_into()
            .map_err(|_| Error::invalid("random", "expected 32 bytes"))?;
        let key = SecretKey::from_bytes(bytes);
        Ok(KeyPair { seed: key.to_seed().to_string(), public: key.public_key().to_string() })
    }
}

/// Gives a seed's public half.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PubkeyRequest {
    /// The secret seed.
    seed: Spelled<SecretKey>,
}

/// A public key, in two forms.
#[derive(Serialize, JsonSchema)]
pub(crate) struct PublicKeyAnswer {
    /// As an nkey, which starts with `U`.
    public: String,
    /// As the text of the JWK set that verifies the cards which it signs.
    jwks: String,
}

impl Answer for PublicKeyAnswer {}

impl Operation for PubkeyRequest {
    type Answer = PublicKeyAnswer;

    fn perform(self) -> Result<PublicKeyAnswer, Error> {
        let key = self.seed.0.public_key();
        Ok(PublicKeyAnswer { public: key.to_string(), jwks: Jwks::json_of(&key) })
    }
}

/// Says whether some text is a key.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeyRequest {
    /// The text.
    text: String,
    /// The half of a key that it should be.
    #[serde(rename = "type")]
    half: KeyHalf,
}

/// A half of a key.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum KeyHalf {
    /// The secret half.
    Seed,
    /// The public half.
    Public,
}

/// Whether some text is a key, and which.
#[derive(Serialize, JsonSchema)]
pub(crate) struct KeyAnswer {
    /// Whether it is one.
    valid: bool,
    /// The public half, as an nkey.
    #[serde(skip_serializing_if = "Option::is_none")]
    public: Option<String>,
    /// The public half's 32 bytes, in hexadecimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    hex: Option<String>,
}

impl Answer for KeyAnswer {}

impl Operation for KeyRequest {
    type Answer = KeyAnswer;

    fn perform(self) -> Result<KeyAnswer, Error> {
        let text = Zeroizing::new(self.text);
        let key = match self.half {
            KeyHalf::Seed => SecretKey::from_seed(&text).map(|key| key.public_key()).ok(),
            KeyHalf::Public => text.parse::<PublicKey>().ok(),
        };
        Ok(KeyAnswer {
            valid: key.is_some(),
            public: key.map(|key| key.to_string()),
            hex: key.map(|key| HEXLOWER.encode(key.as_bytes())),
        })
    }
}

checking_request! {
    /// Binds a draft to a key, and signs it.
    struct SignRequest {
        /// A draft, or a Descriptor that is bound to this key.
        document: Bytes,
        /// The subject's secret seed.
        seed: Spelled<SecretKey>,
        /// The name that the agent goes by. Without it, a bound document keeps its own.
        handle: Option<String>,
        /// Whom the agent works for.
        acts_for: Option<ActsFor>,
        /// The organization that it works for.
        organization_name: Option<String>,
        /// The public key that the seed must belong to.
        subject: Option<Spelled<PublicKey>>,
    }
}

impl Operation for SignRequest {
    type Answer = Produced;

    fn perform(self) -> Result<Produced, Error> {
        let (key, public) = (&self.seed.0, self.seed.0.public_key());
        if let Some(Spelled(subject)) = self.subject.filter(|subject| subject.0 != public) {
            let message = format!("the seed is that of {public}, not of {subject}");
            let finding = Finding::new(&SUBJECT_MISMATCH, Place::whole(None), message);
            return Err(Report::from(vec![finding.with_help("use the subject's own seed")]).into());
        }
        let mut binding = Binding::new(self.handle.as_deref());
        binding.acts_for = self.acts_for;
        binding.organization_name = self.organization_name.as_deref();
        let signed = binding.sign(&self.document, key, &self.options())?;
        Ok(Produced::new(signed.bytes(), signed.report().clone()))
    }
}

/// Makes the tagged signature over any JSON object, without checking the object or changing it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SignatureRequest {
    /// A JSON object.
    document: Bytes,
    /// The signer's secret seed.
    seed: Spelled<SecretKey>,
    /// What the signature states, such as `descriptor-statement-v1`.
    tag: String,
}

/// A signature alone.
#[derive(Serialize, JsonSchema)]
pub(crate) struct SignatureAnswer {
    /// The Ed25519 signature, in base64.
    sig: String,
}

impl Answer for SignatureAnswer {}

impl Operation for SignatureRequest {
    type Answer = SignatureAnswer;

    fn perform(self) -> Result<SignatureAnswer, Error> {
        let document = Document::parse(None, &self.document, Options::new().max_bytes)?;
        let not_an_object = || Error::invalid("document", "expected a JSON object");
        let object = document.root().as_object().ok_or_else(not_an_object);
        let object = object.map_err(Error::with_invalid_as_refusal)?;
        let signature = self.seed.0.sign(&signing::signed_bytes(object, &self.tag));
        Ok(SignatureAnswer { sig: signature.to_base64() })
    }
}

checking_request! {
    /// Says whether a Descriptor conforms and is signed by its subject.
    struct VerifyRequest {
        /// The Descriptor.
        document: Bytes,
        /// The public key that must be the subject's. Without it, anyone's own signature passes, so make
        /// sure that a variable which holds it is set.
        subject: Option<Spelled<PublicKey>>,
        /// The digest that the bytes must have, with or without `sha256:`.
        digest: Option<Spelled<Digest>>,
    }
}

impl Operation for VerifyRequest {
    type Answer = Report;

    fn perform(self) -> Result<Report, Error> {
        let pins = Pins::new(self.digest.map(|pin| pin.0), self.subject.map(|pin| pin.0));
        Ok(judging::verify(&self.document, pins, &self.options()).0)
    }
}
