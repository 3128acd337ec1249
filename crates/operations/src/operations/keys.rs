//! Keys, signing and verifying.

use agent_descriptor_checker::{
    Binding, Finding, Options, Pins, Place, Report, Verified,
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

use super::listings::standing;
use crate::{
    answer::{Answer, Plain, Produced, Reply},
    error::Error,
    input::Input,
    operation::Operation,
    values::spelled,
};

/// Makes a key pair.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_debug_implementations, reason = "it may hold a secret")]
pub struct KeygenRequest {
    /// 32 bytes from a secure source of randomness.
    pub random: Input,
}

/// An agent's key.
#[derive(Serialize, JsonSchema)]
#[expect(missing_debug_implementations, reason = "it may hold a secret")]
pub struct KeyPair {
    /// The secret half, which starts with `SU`.
    pub seed: String,
    /// The public half, which starts with `U`.
    pub public: String,
}

impl Plain for KeyPair {}

impl Operation for KeygenRequest {
    type Answer = KeyPair;
    const SETTINGS: &'static [&'static str] = &[];

    fn perform(self, _: &Options) -> Result<KeyPair, Error> {
        let random = Zeroizing::new(self.random.bytes);
        let bytes = random
            .as_slice()
            .try_into()
            .map_err(|_| Error::invalid("random", "expected 32 bytes"))?;
        let key = SecretKey::from_bytes(bytes);
        Ok(KeyPair { seed: key.to_seed().to_string(), public: key.public_key().to_string() })
    }
}

/// Gives a seed's public half.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PubkeyRequest {
    /// The secret seed.
    #[serde(deserialize_with = "spelled")]
    #[schemars(with = "String")]
    pub seed: SecretKey,
}

/// A public key, in two forms.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PublicKeyAnswer {
    /// As an nkey, which starts with `U`.
    pub public: String,
    /// As the text of the JWK set that verifies the cards which it signs.
    pub jwks: String,
}

impl Plain for PublicKeyAnswer {}

impl Operation for PubkeyRequest {
    type Answer = PublicKeyAnswer;
    const SETTINGS: &'static [&'static str] = &[];

    fn perform(self, _: &Options) -> Result<PublicKeyAnswer, Error> {
        let key = self.seed.public_key();
        Ok(PublicKeyAnswer { public: key.to_string(), jwks: Jwks::json_of(&key) })
    }
}

/// Says whether some text is a key.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(missing_debug_implementations, reason = "it may hold a secret")]
pub struct KeyRequest {
    /// The text.
    pub text: String,
    /// The half of a key that it should be.
    #[serde(rename = "type")]
    pub half: KeyHalf,
}

/// A half of a key.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum KeyHalf {
    /// The secret half.
    Seed,
    /// The public half.
    Public,
}

/// Whether some text is a key, and which.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct KeyAnswer {
    /// Whether it is one.
    pub valid: bool,
    /// The public half, as an nkey.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public: Option<String>,
    /// The public half's 32 bytes, in hexadecimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hex: Option<String>,
}

impl Plain for KeyAnswer {}

impl Operation for KeyRequest {
    type Answer = KeyAnswer;
    const SETTINGS: &'static [&'static str] = &[];

    fn perform(self, _: &Options) -> Result<KeyAnswer, Error> {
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

/// Binds a draft to a key, and signs it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SignRequest {
    /// A draft, or a Descriptor that is bound to this key.
    pub document: Input,
    /// The subject's secret seed.
    #[serde(deserialize_with = "spelled")]
    #[schemars(with = "String")]
    pub seed: SecretKey,
    /// The name that the agent goes by. Without it, a bound document keeps its own.
    pub handle: Option<String>,
    /// Whom the agent works for.
    pub acts_for: Option<ActsFor>,
    /// The organization that it works for.
    pub organization_name: Option<String>,
    /// The public key that the seed must belong to.
    #[schemars(with = "Option<String>")]
    pub subject: Option<PublicKey>,
}

impl Operation for SignRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        let (key, public) = (&self.seed, self.seed.public_key());
        if let Some(subject) = self.subject.filter(|subject| *subject != public) {
            let message = format!("the seed is that of {public}, not of {subject}");
            let finding = Finding::new(&SUBJECT_MISMATCH, Place::whole(None), message);
            return Err(Report::from(vec![finding.with_help("use the subject's own seed")]).into());
        }
        let mut binding = Binding::new(self.handle.as_deref());
        binding.acts_for = self.acts_for;
        binding.organization_name = self.organization_name.as_deref();
        let signed = binding
            .sign(&self.document.bytes, key, options)
            .map_err(|report| self.document.about(report))?;
        Ok(Produced::new(signed.bytes(), signed.report().clone()))
    }
}

/// Makes the tagged signature over any JSON object, without checking the object or changing it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SignatureRequest {
    /// A JSON object.
    pub document: Input,
    /// The signer's secret seed.
    #[serde(deserialize_with = "spelled")]
    #[schemars(with = "String")]
    pub seed: SecretKey,
    /// What the signature states, such as `descriptor-statement-v1`.
    pub tag: String,
}

/// A signature alone.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SignatureAnswer {
    /// The Ed25519 signature, in base64.
    pub sig: String,
}

impl Plain for SignatureAnswer {}

impl Operation for SignatureRequest {
    type Answer = SignatureAnswer;
    const SETTINGS: &'static [&'static str] = &[];

    fn perform(self, _: &Options) -> Result<SignatureAnswer, Error> {
        let document = Document::parse(None, &self.document.bytes, Options::new().max_bytes)?;
        let not_an_object = || Error::invalid("document", "expected a JSON object");
        let object = document.root().as_object().ok_or_else(not_an_object);
        let object = object.map_err(Error::with_invalid_as_refusal)?;
        let signature = self.seed.sign(&signing::signed_bytes(object, &self.tag));
        Ok(SignatureAnswer { sig: signature.to_base64() })
    }
}

/// Says whether a Descriptor conforms and is signed by its subject.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VerifyRequest {
    /// The Descriptor.
    pub document: Input,
    /// The public key that must be the subject's. Without it, anyone's own signature passes.
    #[schemars(with = "Option<String>")]
    pub subject: Option<PublicKey>,
    /// The digest that the bytes must have, with or without `sha256:`.
    #[schemars(with = "Option<String>")]
    pub digest: Option<Digest>,
    /// A revocation. If it is the subject's, the Descriptor is refused, unless `digest` names it.
    pub revocation: Option<Input>,
}

/// Whether a Descriptor is verified. As JSON it is the report alone.
#[derive(Clone, Debug)]
pub struct Verification {
    /// What stands against it.
    pub report: Report,
    /// The proof, if it conforms, is signed by its subject and matches each pin.
    pub verified: Option<Verified>,
}

impl Answer for Verification {
    type Schema = Report;
    const IS_A_JUDGEMENT: bool = true;

    fn into_reply(self) -> Reply {
        Reply::of(&self.report)
    }
}

impl Operation for VerifyRequest {
    type Answer = Verification;

    fn perform(self, options: &Options) -> Result<Verification, Error> {
        let verified = Verified::check(&*self.document.bytes, options);
        let report = verified.as_ref().map_or_else(|report| report, |proof| proof.report());
        let mut report = self.document.about(report.clone());
        // Advice on the content is `check`'s to give.
        report.findings.retain(Finding::is_decisive);
        if report.state.is_some() {
            report
                .findings
                .extend(Pins::new(self.digest, self.subject).check(&self.document.bytes));
        }
        if let Ok(verified) = &verified {
            let judged = standing(verified, [None, self.revocation.as_ref()], false, options)?;
            let findings = judged.map_or_else(|refusal| refusal.findings, |it| it.findings);
            let weigh = |it: Finding| if self.digest.is_some() { it.into_advice() } else { it };
            report.findings.extend(findings.into_iter().map(weigh));
        }
        Ok(Verification { verified: verified.ok().filter(|_| report.conforms()), report })
    }
}
