//! The nkey spelling: unpadded base32 of a prefix, 32 key bytes and a CRC-16/XMODEM, low byte first.

use crc::{CRC_16_XMODEM, Crc};
use data_encoding::BASE32_NOPAD;
use zeroize::Zeroizing;

static CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_XMODEM);

pub(crate) struct Spelling {
    prefix: &'static [u8],
    starts_with: &'static str,
    length: usize,
}

pub(crate) const USER: Spelling = Spelling { prefix: &[0xA0], starts_with: "U", length: 56 };
pub(crate) const USER_SEED: Spelling =
    Spelling { prefix: &[0x95, 0x00], starts_with: "SU", length: 58 };

/// Text that is not the key that was asked for. No variant holds any of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum KeyError {
    #[error("it is a secret seed, where a public key belongs")]
    SeedForPublicKey,
    #[error("it is a public key, and signing needs the seed, which starts with `SU`")]
    PublicKeyForSeed,
    #[error("it does not start with `{expected}`, as a user nkey does")]
    Prefix { expected: &'static str },
    #[error("it has {found} characters, not {expected}")]
    Length { expected: usize, found: usize },
    #[error("it is not upper-case base32")]
    Alphabet,
    #[error("its checksum does not match, so a character was mistyped")]
    Checksum,
}

impl Spelling {
    pub(crate) fn encode(&self, key: &[u8; 32]) -> String {
        // Sized up front, so that growing leaves no copy of a seed behind.
        let mut raw = Zeroizing::new(Vec::with_capacity(self.length));
        raw.extend_from_slice(self.prefix);
        raw.extend_from_slice(key);
        let checksum = CHECKSUM.checksum(&raw);
        raw.extend_from_slice(&checksum.to_le_bytes());
        BASE32_NOPAD.encode(&raw)
    }

    pub(crate) fn resembles(&self, text: &str) -> bool {
        text.len() == self.length && text.starts_with(self.starts_with)
    }

    pub(crate) fn decode(&self, text: &str) -> Result<Zeroizing<[u8; 32]>, KeyError> {
        let wrong_prefix = KeyError::Prefix { expected: self.starts_with };
        if !text.starts_with(self.starts_with) {
            return Err(wrong_prefix);
        }
        let found = text.chars().count();
        if found != self.length {
            return Err(KeyError::Length { expected: self.length, found });
        }
        let raw =
            Zeroizing::new(BASE32_NOPAD.decode(text.as_bytes()).map_err(|_| KeyError::Alphabet)?);
        let (body, checksum) = raw.split_last_chunk().ok_or(KeyError::Checksum)?;
        if CHECKSUM.checksum(body) != u16::from_le_bytes(*checksum) {
            return Err(KeyError::Checksum);
        }
        let key = body.strip_prefix(self.prefix).and_then(|key| key.try_into().ok());
        key.map(Zeroizing::new).ok_or(wrong_prefix)
    }
}
