//! Keys are spelled as the `nkeys` crate spells them, and each has one spelling.
#![no_main]

use agent_descriptor_signing::{PublicKey, SecretKey, Signature};
use nkeys::{KeyPair, KeyPairType};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        read(text);
    }
    // Mutation seldom hits a checksum, so also start from a sound key.
    if let Some((raw, message)) = bytes.split_first_chunk() {
        let ours = SecretKey::from_bytes(raw);
        let theirs = KeyPair::new_from_raw(KeyPairType::User, *raw).unwrap();
        let (seed, public) = (theirs.seed().unwrap(), theirs.public_key());
        assert_eq!(*ours.to_seed(), seed);
        assert_eq!(SecretKey::from_seed(&seed).unwrap().public_key(), ours.public_key());
        assert_eq!(public.parse(), Ok(ours.public_key()));

        let signature = ours.sign(message);
        assert!(ours.public_key().verifies(message, &signature));
        assert_eq!(signature.to_base64().parse(), Ok(signature));
        assert_eq!(signature.to_base64url().parse(), Ok(signature));

        if let [index, typo, ..] = *message {
            for mut text in [seed, public] {
                let index = usize::from(index) % text.len();
                text.replace_range(index..=index, &char::from(typo).to_string());
                read(&text);
            }
        }
    }
});

fn read(text: &str) {
    // `nkeys` is asked only about text of the right length: it is lax about the rest.
    let theirs = (text.len() == 56).then(|| nkeys::from_public_key(text).ok()).flatten();
    let theirs = theirs.filter(|(prefix, _)| *prefix == b'\xA0').map(|(_, raw)| raw);
    let ours = text.parse::<PublicKey>().ok();
    assert_eq!(ours.map(|key| *key.as_bytes()), theirs);
    assert!(ours.is_none_or(|key| key.to_string() == text));

    if let Ok(key) = SecretKey::from_seed(text) {
        let seed = text.trim_start_matches('\u{FEFF}').trim();
        assert_eq!(*key.to_seed(), seed);
        assert_eq!(key.public_key().to_string(), KeyPair::from_seed(seed).unwrap().public_key());
    }
    if let Ok(signature) = text.parse::<Signature>() {
        let unpadded = text.trim_end_matches('=');
        assert_eq!(signature.to_base64url(), unpadded.replace('+', "-").replace('/', "_"));
    }
}
