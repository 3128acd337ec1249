//! JSON Web Keys (RFC 7517) and JSON Web Signatures with a detached payload (RFC 7515).
//!
//! It signs with `EdDSA`. It verifies that, and RS, PS and ES at 256, 384 and 512.
//!
//! ```
//! use agent_descriptor_signing::{SecretKey, jose::{self, Jwk, Jws, JwsVerifyError}};
//!
//! let key = SecretKey::from_bytes(&[7; 32]);
//! let entry = Jws::sign(b"payload", &key).to_object();
//! let published = jose::to_jwk(&key.public_key());
//!
//! let (jws, jwk) = (Jws::read(&entry.into())?, Jwk::read(&published.into())?);
//! assert_eq!(jws.verify(b"payload", &jwk), Ok(()));
//! assert_eq!(jws.verify(b"another", &jwk), Err(JwsVerifyError::Mismatch));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod algorithm;
mod jwk;
mod jws;

pub use algorithm::JwsVerifyError;
pub use jwk::{Jwk, JwkError, to_jwk};
pub use jws::{Jws, JwsError};
