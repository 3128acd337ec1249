//! Keys against the `nkeys` crate, and what verification refuses.
#![cfg(test)]

use agent_descriptor_signing::{
    EntryFault, KeyError, PublicKey, SecretKey, SignError, Signature, VerifyError,
    json::{Digest, Node, Object, Value},
    sign, signed_bytes, verify, write_proof_bytes,
};
use data_encoding::{BASE64, HEXLOWER};
use ed25519_dalek::{Verifier, VerifyingKey};
use proptest::prelude::*;

const TAG: &str = "test-v1";

fn key() -> SecretKey {
    SecretKey::from_bytes(&[1; 32])
}

fn signed() -> Object<'static> {
    let mut document = Object::new().with("b", 1).with("a", "é");
    sign(&mut document, TAG, &key()).unwrap();
    document
}

fn list<'d>(document: &'d mut Object<'static>) -> &'d mut Vec<Node<'static>> {
    let Value::Array(entries) = document.get_mut("signatures").unwrap().value_mut() else {
        panic!()
    };
    entries
}

fn verify_edited(edit: impl FnOnce(&mut Object<'static>)) -> Result<(), VerifyError> {
    let mut document = signed();
    edit(list(&mut document)[0].as_object_mut().unwrap());
    verify(&document, TAG, &key().public_key())
}

#[test]
fn the_signed_bytes_are_the_tag_and_the_canonical_form() {
    assert_eq!(signed_bytes(&signed(), TAG), "test-v1\n{\"a\":\"é\",\"b\":1}".as_bytes());
}

#[test]
fn each_bad_entry_has_its_own_fault() {
    let failed = |fault| Err(VerifyError::Failed(vec![(0, fault)]));
    let other = SecretKey::from_bytes(&[2; 32]);
    assert_eq!(verify_edited(|entry| drop(entry.remove("alg"))), Ok(()));
    assert_eq!(verify_edited(|entry| entry.insert("tag", "other-v1")), Err(VerifyError::Unsigned));
    assert_eq!(
        verify_edited(|entry| entry.insert("alg", "Ed25519")),
        failed(EntryFault::OtherAlgorithm)
    );
    assert_eq!(verify_edited(|entry| entry.insert("sig", "AAAA")), failed(EntryFault::Malformed));
    assert_eq!(
        verify_edited(|entry| entry.insert("by", other.public_key().to_string())),
        failed(EntryFault::OtherSigner)
    );
    assert_eq!(
        verify_edited(|entry| entry.insert("sig", other.sign(b"").to_base64())),
        failed(EntryFault::Mismatch)
    );
}

#[test]
fn one_bad_entry_fails_the_document_and_entries_are_limited() {
    let (mut document, signer) = (signed(), key().public_key());
    let good = list(&mut document)[0].clone();
    list(&mut document).resize(16, good.clone());
    assert_eq!(verify(&document, TAG, &signer), Ok(()));
    list(&mut document)[3].as_object_mut().unwrap().remove("sig");
    assert_eq!(
        verify(&document, TAG, &signer),
        Err(VerifyError::Failed(vec![(3, EntryFault::Malformed)]))
    );
    list(&mut document).push(good);
    assert_eq!(
        verify(&document, TAG, &signer),
        Err(VerifyError::Failed(vec![(16, EntryFault::TooMany)]))
    );
}

#[test]
fn signing_replaces_its_own_tag_only() {
    let mut document = signed();
    sign(&mut document, "other-v1", &key()).unwrap();
    sign(&mut document, TAG, &key()).unwrap();
    let tags: Vec<_> = list(&mut document).iter().map(|entry| entry.text("tag").unwrap()).collect();
    assert_eq!(tags, ["other-v1", TAG]);
    document.insert("signatures", "none");
    assert_eq!(sign(&mut document, TAG, &key()), Err(SignError::SignaturesNotAList));
}

#[test]
fn the_identity_point_signs_nothing() {
    let (mut identity, mut forged) = ([0; 32], [0; 64]);
    (identity[0], forged[0]) = (1, 1);
    let lenient = VerifyingKey::from_bytes(&identity).unwrap();
    assert!(
        lenient.verify(b"any", &ed25519_dalek::Signature::from_bytes(&forged)).is_ok(),
        "the trap is armed"
    );
    assert!(
        !PublicKey::from_bytes(identity).verifies(b"any", &BASE64.encode(&forged).parse().unwrap())
    );
}

#[test]
fn a_scalar_beyond_the_group_order_is_refused() {
    let order = HEXLOWER
        .decode(b"edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010")
        .unwrap();
    let mut bytes = BASE64.decode(key().sign(b"m").to_base64().as_bytes()).unwrap();
    let mut carry = 0;
    for (byte, add) in bytes[32..].iter_mut().zip(order) {
        [*byte, carry] = (u16::from(*byte) + u16::from(add) + u16::from(carry)).to_le_bytes();
    }
    assert!(!key().public_key().verifies(b"m", &BASE64.encode(&bytes).parse().unwrap()));
}

#[test]
fn misspelt_keys_name_their_fault() {
    let (public, seed) = (key().public_key().to_string(), key().to_seed());
    let mistyped = format!("{}{}", &public[..55], if public.ends_with('A') { 'B' } else { 'A' });
    for (text, error) in [
        (seed.to_string(), KeyError::SeedForPublicKey),
        (nkeys::KeyPair::new_account().public_key(), KeyError::Prefix { expected: "U" }),
        (public[..55].to_owned(), KeyError::Length { expected: 56, found: 55 }),
        (format!("U{}", public[1..].to_lowercase()), KeyError::Alphabet),
        (mistyped, KeyError::Checksum),
    ] {
        assert_eq!(text.parse::<PublicKey>(), Err(error));
    }
    assert_eq!(SecretKey::from_seed(&public).unwrap_err(), KeyError::PublicKeyForSeed);
    let leftover_bits = format!("{}{}", &seed[..57], char::from(seed.as_bytes()[57] + 1));
    assert_eq!(SecretKey::from_seed(&leftover_bits).unwrap_err(), KeyError::Alphabet);
}

#[test]
fn a_seed_is_read_as_people_save_it_and_never_printed() {
    let read = SecretKey::from_seed(&format!("\u{FEFF}\r\n {}\r\n\r\n", *key().to_seed())).unwrap();
    assert_eq!(
        format!("{read:?}"),
        format!("SecretKey {{ public_key: {}, .. }}", key().public_key())
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn keys_and_signatures_agree_with_the_oracle(bytes: [u8; 32], message: Vec<u8>) {
        let ours = SecretKey::from_bytes(&bytes);
        let oracle = nkeys::KeyPair::new_from_raw(nkeys::KeyPairType::User, bytes).unwrap();
        prop_assert_eq!(&*ours.to_seed(), &oracle.seed().unwrap());
        prop_assert_eq!(ours.public_key().to_string(), oracle.public_key());
        prop_assert_eq!(oracle.public_key().parse(), Ok(ours.public_key()));
        prop_assert_eq!(SecretKey::from_seed(&oracle.seed().unwrap()).unwrap().public_key(), ours.public_key());

        prop_assert_eq!(*ours.public_key().as_bytes(), ed25519_dalek::SigningKey::from_bytes(&bytes).verifying_key().to_bytes());

        let signature = ours.sign(&message);
        let (standard, url) = (signature.to_base64(), signature.to_base64url());
        prop_assert_eq!(&standard, &BASE64.encode(&oracle.sign(&message).unwrap()));
        for spelling in [standard.trim_end_matches('='), &standard, &url, &format!("{url}==")] {
            prop_assert_eq!(spelling.parse::<Signature>(), Ok(signature));
        }
    }
}

#[test]
fn a_write_proof_is_five_lines() {
    let (subject, digest) = (SecretKey::from_bytes(&[7; 32]).public_key(), Digest::of(b""));
    assert_eq!(
        String::from_utf8(write_proof_bytes("https://a.example", &subject, &digest, 3)).unwrap(),
        format!("descriptor-put-v1\nhttps://a.example\n{subject}\n{}\n3", digest.to_hex())
    );
}

#[test]
fn only_a_whole_seed_is_called_one() {
    for text in ["SUN".to_owned(), "A".repeat(58)] {
        assert_ne!(text.parse::<PublicKey>(), Err(KeyError::SeedForPublicKey));
    }
}

#[test]
fn serde_takes_a_public_key_as_its_nkey_and_never_repeats_other_text() {
    let public = key().public_key();
    let written = serde_json::to_string(&public).unwrap();
    assert_eq!(written, format!("\"{public}\""));
    assert_eq!(serde_json::from_str::<PublicKey>(&written).unwrap(), public);
    assert_eq!(serde_json::from_reader::<_, PublicKey>(written.as_bytes()).unwrap(), public);

    for (text, cause) in [
        (&**key().to_seed(), KeyError::SeedForPublicKey),
        ("open-sesame", KeyError::Prefix { expected: "U" }),
    ] {
        let error = serde_json::from_value::<PublicKey>(text.into()).unwrap_err();
        assert_eq!(error.to_string(), format!("not a public key: {cause}"));
    }
}
