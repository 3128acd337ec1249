//! What cases are built from. Nothing here calls the code under test: signatures and digests come
//! straight from the primitives, over canonical text that is either literal or plain enough to sort.

use data_encoding::{BASE64, BASE64URL_NOPAD, HEXLOWER};
use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Case, Operation, case::Bytes, clauses::Clause};

pub(super) const NOW: &str = "2030-01-01T00:00:00Z";
pub(super) const TAG: &str = "descriptor-statement-v1";
pub(super) const ENCRYPTION_KEY: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAk";

/// A published test key, whose 32 secret bytes are all the same.
pub(super) struct TestKey {
    byte: u8,
    pub(super) seed: &'static str,
    pub(super) public: &'static str,
}

pub(super) const SUBJECT_KEY: TestKey = TestKey {
    byte: 0x00,
    seed: "SUAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEQ",
    public: "UA5WUJ54Z23KILLCUOUNAKTPBVZWKMQVO4O6EQ5GHLAERIMLLHNCTYM5",
};
pub(super) const OTHER_KEY: TestKey = TestKey {
    byte: 0xFF,
    seed: "SUAP777777777777777777777777777777777777777777777777775UUA",
    public: "UB3KCWJAISTOJ5IREZN4U45GATMQWBJJ2HPWAK7DBIM2SJLWMDI7LRYD",
};

impl TestKey {
    pub(super) fn raw_public(&self) -> [u8; 32] {
        SigningKey::from_bytes(&[self.byte; 32]).verifying_key().to_bytes()
    }

    pub(super) fn sign(&self, message: &str) -> [u8; 64] {
        SigningKey::from_bytes(&[self.byte; 32]).sign(message.as_bytes()).to_bytes()
    }

    /// A statement's entry for a document that has no `signatures` yet.
    pub(super) fn entry(&self, document: &Value) -> Value {
        self.entry_under(TAG, document)
    }

    pub(super) fn entry_under(&self, tag: &str, document: &Value) -> Value {
        json!({"tag": tag, "by": self.public, "sig": BASE64.encode(&self.sign(&format!("{tag}\n{}", sorted(document)))), "alg": "ed25519"})
    }

    /// A JWS entry for a card whose canonical form is that of `payload`.
    pub(super) fn jws(&self, kid: &str, payload: &Value) -> Value {
        let protected = BASE64URL_NOPAD
            .encode(sorted(&json!({"alg": "EdDSA", "kid": kid, "typ": "JOSE"})).as_bytes());
        let signature = self
            .sign(&format!("{protected}.{}", BASE64URL_NOPAD.encode(sorted(payload).as_bytes())));
        json!({"protected": protected, "signature": BASE64URL_NOPAD.encode(&signature)})
    }
}

/// The canonical form of a value with ASCII names and small whole numbers.
pub(super) fn sorted(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    value.to_string()
}

pub(super) fn hex_digest(document: impl Bytes) -> String {
    HEXLOWER.encode(&Sha256::digest(document.bytes()))
}

pub(super) fn digest(document: impl Bytes) -> String {
    format!("sha256:{}", hex_digest(document))
}

/// Edits for documents under construction.
pub(super) trait Edit {
    /// With more members, or other values for some.
    fn and(self, members: Value) -> Value;
    /// With another value at a pointer whose parent is an object.
    fn set(self, pointer: &str, value: impl Into<Value>) -> Value;
    fn without(self, pointer: &str) -> Value;
}

impl Edit for Value {
    fn and(mut self, members: Value) -> Value {
        if let (Some(object), Value::Object(members)) = (self.as_object_mut(), members) {
            object.extend(members);
        }
        self
    }

    fn set(mut self, pointer: &str, value: impl Into<Value>) -> Value {
        if let Some((parent, name)) = pointer
            .rsplit_once('/')
            .and_then(|(parent, name)| Some((self.pointer_mut(parent)?, name)))
        {
            parent[name] = value.into();
        }
        self
    }

    fn without(mut self, pointer: &str) -> Value {
        if let Some((Value::Object(parent), name)) = pointer
            .rsplit_once('/')
            .and_then(|(parent, name)| Some((self.pointer_mut(parent)?, name)))
        {
            parent.shift_remove(name);
        }
        self
    }
}

/// The smallest draft, with more members.
pub(super) fn draft(members: Value) -> Value {
    json!({"format": "agent-descriptor-v1", "agent_version": "1.0.0", "does": "Sorts mail."})
        .and(members)
}

/// Bound to the subject's key, and unsigned.
pub(super) fn bound(members: Value) -> Value {
    draft(json!({"subject": {"id": SUBJECT_KEY.public, "handle": "sorter"}})).and(members)
}

pub(super) fn signed(members: Value) -> Value {
    let document = bound(members);
    let entry = SUBJECT_KEY.entry(&document);
    document.set("/signatures", json!([entry]))
}

/// The member `offerings`, with one offering that has more members.
pub(super) fn offering(members: Value) -> Value {
    let offering = json!({
        "id": "sort", "name": "Sort", "does": "Sorts one letter.",
        "inputs": [{"name": "letter", "kind": "application/pdf"}], "outputs": [{"name": "desk", "kind": "text"}],
    });
    json!({"offerings": [offering.and(members)]})
}

/// The member `offerings`, with the default offering and one that states no modes.
pub(super) fn two_offerings() -> Value {
    let silent =
        json!({"id": "count", "name": "Count", "does": "Counts.", "inputs": [], "outputs": []});
    json!({"offerings": [offering(json!({}))["offerings"][0], silent]})
}

/// The member `offerings`, with one input that has more members.
pub(super) fn input(members: Value) -> Value {
    offering(json!({"inputs": [json!({"name": "letter", "kind": "text"}).and(members)]}))
}

pub(super) fn flat(amount_micro: u64, currency: &str) -> Value {
    json!({"model": "flat", "amount_micro": amount_micro, "currency": currency})
}

/// A named run config with its right digest.
pub(super) fn named(name: &str, settings: Value) -> Value {
    let entry = json!({"name": name}).set("/settings", settings);
    let digest = digest(sorted(&entry));
    entry.set("/digest", digest)
}

/// The card that belongs to a Descriptor with the default offering.
pub(super) fn card(members: Value) -> Value {
    json!({
        "name": "Sorter", "description": "Sorts mail.", "version": "1.0.0",
        "supportedInterfaces": [{"url": "https://mail.example/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
        "capabilities": {"streaming": false}, "defaultInputModes": ["application/pdf"], "defaultOutputModes": ["text/plain"],
        "skills": [{
            "id": "sort", "name": "Sort", "description": "Sorts one letter.", "tags": ["sort"],
            "inputModes": ["application/pdf"], "outputModes": ["text/plain"],
        }],
    })
    .and(members)
}

/// The same card in the layout of 0.3.
pub(super) fn legacy_card() -> Value {
    card(json!({"protocolVersion": "0.3.0", "url": "https://mail.example/a2a", "preferredTransport": "JSONRPC"})).without("/supportedInterfaces")
}

/// The registration manifest that belongs to `descriptor`, if that has the default offering.
pub(super) fn registration(descriptor: &Value, members: Value) -> Value {
    json!({
        "id": SUBJECT_KEY.public, "name": "Sorter", "description": "Sorts mail.", "version": "1.0.0",
        "endpoint": format!("mesh.agent.{}.inbox", SUBJECT_KEY.public), "protocol_version": "0.4.0", "node": {"id": "node-1"}, "capabilities": [],
        "descriptor": {"digest": hex_digest(descriptor.clone()), "url": "https://mail.example/d.json"},
        "offerings": [{"id": "sort", "name": "Sort", "description": "Sorts one letter.", "input_modes": ["application/pdf"], "output_modes": ["text/plain"]}],
    })
    .and(members)
}

pub(super) fn key_claim(encryption_key: &str) -> Value {
    let issued_at = "2030-01-01T00:00:00.000Z";
    let signature = SUBJECT_KEY.sign(&format!(
        "agentmesh-manifest-key-v1\n{issued_at}\n{}\n{encryption_key}",
        SUBJECT_KEY.public
    ));
    json!({"issued_at": issued_at, "signature": BASE64URL_NOPAD.encode(&signature)})
}

/// A capability manifest for the default offering.
pub(super) fn manifest(members: Value) -> Value {
    json!({
        "manifestVersion": "1.0.0", "agentId": SUBJECT_KEY.public, "agentVersion": "1.0.0", "updatedAt": NOW, "cacheSeconds": 60,
        "operator": {"name": "Example Post", "contact": "ops@mail.example"},
        "protocols": [{"name": "a2a", "version": "1.0", "endpoint": "https://mail.example/a2a"}],
        "skills": [{"id": "example.mail.sort", "description": "Sorts one letter.", "inputModes": ["application/pdf"]}],
        "authority": {}, "excluded": ["credentials"],
    })
    .and(members)
}

/// A proposal from the subject, whose owner has the other key.
pub(super) fn proposal(members: Value) -> Value {
    json!({"sow": "v1", "parties": {"provider": {"agent": SUBJECT_KEY.public, "owner_key": OTHER_KEY.public}}, "scope": {"offerings": ["sort"]}})
        .and(members)
}

pub(super) fn provider_signature(proposal: &Value) -> Value {
    let sig = BASE64.encode(&OTHER_KEY.sign(&format!("agent-sow-v1\n{}", sorted(proposal))));
    json!([{"role": "provider", "key": OTHER_KEY.public, "signed_at": NOW, "sig": sig}])
}

pub(super) fn check(name: &str, clause: &'static Clause, document: impl Bytes) -> Case {
    Case::new(Operation::Check, name, clause).with("document", document)
}

/// A draft with `count` offerings, and as many default modes.
pub(super) fn crowded(count: usize) -> Value {
    let offering = |id| json!({"id": format!("o{id}"), "name": "O", "does": "Sorts.", "inputs": [], "outputs": []});
    draft(json!({
        "offerings": (0..count).map(offering).collect::<Value>(),
        "default_input_modes": (0..count).map(|id| format!("a/{id}")).collect::<Value>(),
    }))
}
