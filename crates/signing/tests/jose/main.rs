//! Keys and signatures that Python's `cryptography` made (see `generate.py`), and what is refused.
#![cfg(test)]

use agent_descriptor_signing::{
    SecretKey,
    jose::{
        Jwk, JwkError, Jws, JwsError,
        JwsVerifyError::{
            self, Mismatch, Unsecured, UnsoundKey, UnsupportedAlgorithm, WrongKeyType,
        },
        to_jwk,
    },
    json::{self, Node, Object},
};
use data_encoding::BASE64URL_NOPAD;

const PAYLOAD: &[u8] = br#"{"name":"Sorter"}"#;

/// A fixture's name is its algorithm, its key's `kid`, and sometimes a remark.
const SOUND: [&str; 19] = [
    "EdDSA ed25519",
    "Ed25519 ed25519",
    "ES256 p256 low-s",
    "ES256 p256 high-s",
    "ES384 p384 low-s",
    "ES384 p384 high-s",
    "ES512 p521 low-s",
    "ES512 p521 high-s",
    "RS256 rsa2048",
    "RS384 rsa2048",
    "RS512 rsa2048",
    "PS256 rsa2048",
    "PS384 rsa2048",
    "PS512 rsa2048",
    "RS256 rsa2048e3",
    "RS256 rsa2047",
    "PS256 rsa2047",
    "RS256 rsa8192",
    "PS256 rsa8192",
];

fn parse(text: &str) -> Node<'_> {
    json::parse(text.as_bytes()).unwrap()
}

/// One signature with its key, as JSON that a test may spoil.
struct Fixture {
    entry: Node<'static>,
    jwk: Node<'static>,
}

impl Fixture {
    fn named(name: &str) -> Self {
        let all = parse(include_str!("fixtures.json"));
        let kid = name.split(' ').nth(1);
        Self {
            entry: all.get("signatures").unwrap().get(name).unwrap().clone(),
            jwk: all.items("keys").iter().find(|jwk| jwk.text("kid") == kid).unwrap().clone(),
        }
    }

    fn verify(&self, payload: &[u8]) -> Result<(), JwsVerifyError> {
        Jws::read(&self.entry).unwrap().verify(payload, &Jwk::read(&self.jwk).unwrap())
    }
}

type Edit = fn(&mut Vec<u8>);

/// Edits the bytes that a member holds in base64url.
fn spoil(node: &mut Node<'static>, member: &'static str, edit: Edit) {
    let mut bytes = BASE64URL_NOPAD.decode(node.text(member).unwrap().as_bytes()).unwrap();
    edit(&mut bytes);
    node.as_object_mut().unwrap().insert(member, BASE64URL_NOPAD.encode(&bytes));
}

fn flip_last_bit(bytes: &mut [u8]) {
    *bytes.last_mut().unwrap() ^= 1;
}

fn with_header(header: &str) -> Result<Jws, JwsError> {
    Jws::read(&Object::new().with("protected", BASE64URL_NOPAD.encode(header.as_bytes())).into())
}

#[test]
fn each_algorithm_verifies_its_own_payload_and_header_only() {
    for name in SOUND {
        let mut fixture = Fixture::named(name);
        assert_eq!(fixture.verify(PAYLOAD), Ok(()), "{name}");
        assert_eq!(fixture.verify(b"{}"), Err(Mismatch), "{name}");
        spoil(&mut fixture.entry, "protected", |header| header.push(b' '));
        assert_eq!(fixture.verify(PAYLOAD), Err(Mismatch), "{name}");
    }
}

#[test]
fn a_spoiled_signature_is_a_mismatch() {
    let edits: [Edit; 6] = [
        |bytes| flip_last_bit(bytes),
        |bytes| bytes.insert(0, 0),
        |bytes| bytes.truncate(bytes.len() - 1),
        |bytes| bytes.fill(0),
        |bytes| bytes.fill(0xFF),
        Vec::clear,
    ];
    for name in SOUND {
        for (index, edit) in edits.into_iter().enumerate() {
            let mut fixture = Fixture::named(name);
            spoil(&mut fixture.entry, "signature", edit);
            assert_eq!(fixture.verify(PAYLOAD), Err(Mismatch), "{name}, edit {index}");
        }
    }
}

#[test]
fn what_its_key_did_sign_can_still_be_refused() {
    for (name, error) in [
        ("none ed25519", Unsecured),
        ("HS256 ed25519", WrongKeyType),
        ("ES256 ed25519", WrongKeyType),
        ("ES256K ed25519", UnsupportedAlgorithm),
        ("ES256 p256 der", Mismatch),
        ("ES384 p384 der", Mismatch),
        ("ES512 p521 der", Mismatch),
        ("PS256 rsa2048 unsalted", Mismatch),
        ("RS256 rsa2040", UnsoundKey),
        ("PS256 rsa2040", UnsoundKey),
        ("RS256 rsa8200", UnsoundKey),
        ("PS256 rsa8200", UnsoundKey),
    ] {
        assert_eq!(Fixture::named(name).verify(PAYLOAD), Err(error), "{name}");
    }
    let key = Jwk::read(&Fixture::named("EdDSA ed25519").jwk).unwrap();
    assert_eq!(with_header(r#"{"alg":"NoNe"}"#).unwrap().verify(PAYLOAD, &key), Err(Unsecured));
}

#[test]
fn another_key_never_verifies() {
    let key_type =
        |jwk: &Node<'_>| [jwk.text("kty"), jwk.text("crv")].map(|text| text.map(str::to_owned));
    let fixtures = SOUND.map(Fixture::named);
    for (name, signed) in SOUND.iter().zip(&fixtures) {
        for other in fixtures.iter().filter(|other| other.jwk != signed.jwk) {
            let fits = key_type(&other.jwk) == key_type(&signed.jwk);
            let crossed = Fixture { entry: signed.entry.clone(), jwk: other.jwk.clone() };
            let error = if fits { Mismatch } else { WrongKeyType };
            assert_eq!(crossed.verify(PAYLOAD), Err(error), "{name}");
        }
    }
}

#[test]
fn an_unsound_key_verifies_nothing() {
    let cases: [(&str, &str, Edit); 12] = [
        ("ES256 p256 low-s", "y", |y| flip_last_bit(y)),
        ("ES384 p384 low-s", "y", |y| flip_last_bit(y)),
        ("ES512 p521 low-s", "y", |y| flip_last_bit(y)),
        ("ES256 p256 low-s", "y", Vec::clear),
        ("RS256 rsa2048", "n", |n| flip_last_bit(n)),
        ("RS256 rsa2048", "n", Vec::clear),
        ("RS256 rsa2040", "n", |n| n.insert(0, 0)),
        ("RS256 rsa2048", "e", |e| flip_last_bit(e)),
        ("RS256 rsa2048", "e", Vec::clear),
        ("RS256 rsa2048", "e", |e| e.insert(0, 0)),
        ("RS256 rsa2048", "e", |e| *e = vec![1]),
        ("RS256 rsa2048", "e", |e| *e = vec![2, 0, 0, 0, 1]),
    ];
    for (index, (name, member, edit)) in cases.into_iter().enumerate() {
        let mut fixture = Fixture::named(name);
        spoil(&mut fixture.jwk, member, edit);
        assert_eq!(fixture.verify(PAYLOAD), Err(UnsoundKey), "case {index}");
    }
}

#[test]
fn a_header_gives_its_algorithm_and_kid_or_names_its_fault() {
    let jws = with_header(r#"{"alg":"ES256","kid":"a"}"#).unwrap();
    assert_eq!((jws.algorithm(), jws.kid()), ("ES256", Some("a")));
    assert_eq!(with_header(r#"{"alg":"ES256","kid":1}"#).unwrap().kid(), None);
    for (header, error) in [
        ("{", JwsError::UnreadableHeader),
        (r#"{"alg":"none","alg":"EdDSA"}"#, JwsError::UnreadableHeader),
        (r#"{"alg":1}"#, JwsError::NoAlgorithm),
        ("[]", JwsError::NoAlgorithm),
        (r#"{"alg":"EdDSA","crit":[]}"#, JwsError::CriticalExtension),
    ] {
        assert_eq!(with_header(header), Err(error), "{header}");
    }
    for entry in [r#"{"header":{"alg":"EdDSA"}}"#, r#"{"protected":"!"}"#, "1"] {
        assert_eq!(Jws::read(&parse(entry)), Err(JwsError::UnreadableHeader), "{entry}");
    }
}

#[test]
fn a_set_gives_the_keys_that_can_be_read() {
    let set =
        r#"{"keys": [{"kty": "oct"}, {"kty": "RSA", "kid": "a", "n": "AQ==", "e": "AQAB"}, 1]}"#;
    let keys = Jwk::read_set(&parse(set)).unwrap();
    assert_eq!(keys.iter().map(Jwk::kid).collect::<Vec<_>>(), [Some("a")]);

    let malformed = |member| JwkError::Malformed { member };
    for (text, error) in [
        (r#"{"keys": [{"kty": "oct"}]}"#, JwkError::EmptySet),
        (r#"{"kty": "oct", "k": "AQ"}"#, JwkError::UnsupportedType),
        (r#"{"kty": "OKP", "crv": "X25519", "x": "AQ"}"#, JwkError::UnsupportedType),
        (r#"{"kty": "OKP", "crv": "Ed25519", "x": "AQ"}"#, malformed("x")),
        (r#"{"kty": "EC", "crv": "P-256", "x": "AQ"}"#, malformed("y")),
        (r#"{"kty": "RSA", "n": "!", "e": "AQAB"}"#, malformed("n")),
        ("[]", malformed("kty")),
    ] {
        assert_eq!(Jwk::read_set(&parse(text)), Err(error), "{text}");
    }
}

#[test]
fn our_own_key_and_signature_have_a_fixed_form_and_read_back() {
    let key = SecretKey::from_bytes(&[1; 32]);
    let (public, jws) = (key.public_key(), Jws::sign(PAYLOAD, &key));

    let header = format!(r#"{{"alg":"EdDSA","kid":"{public}","typ":"JOSE"}}"#);
    let protected = BASE64URL_NOPAD.encode(header.as_bytes());
    let signature = key.sign(format!("{protected}.eyJuYW1lIjoiU29ydGVyIn0").as_bytes());
    let entry =
        Object::new().with("protected", protected).with("signature", signature.to_base64url());
    assert_eq!(jws.to_object(), entry);
    assert_eq!(Jws::read(&entry.into()).as_ref(), Ok(&jws));

    let (jwk, x) = (Node::from(to_jwk(&public)), BASE64URL_NOPAD.encode(public.as_bytes()));
    let expected = format!(r#"{{"crv":"Ed25519","kid":"{public}","kty":"OKP","x":"{x}"}}"#);
    assert_eq!(jwk.to_canonical(), expected);
    assert_eq!(Jwk::read_set(&jwk), Ok(vec![public.into()]));
    assert_eq!(jws.verify(PAYLOAD, &public.into()), Ok(()));
}
