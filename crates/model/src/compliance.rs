//! The postures that an operator claims (6.9).

use std::collections::HashSet;

use agent_descriptor_json::Node;
use jiff::Timestamp;

use crate::{
    Expiry, List, Stated,
    macros::{formatted_text, record},
    reader::{Read, Reader},
};

record! {
    /// One posture that the operator claims. Nothing checks it.
    pub struct Compliance as "compliance claim" {
        required {
            /// The standard, such as `soc2` or `iso27001`. Unique in the list.
            standard: Standard { diff: Key, shown: BY_PARENT },
        }
        optional {
            /// What the claim covers.
            scope: String { diff: Review, shown: BY_PARENT },
            /// Where a reader can look further.
            attestation: Attestation { diff: Within, shown: BY_PARENT },
        }
    }
}

impl Compliance {
    /// The attestation's expiry, if it has passed at `now`.
    pub fn expired(&self, now: Timestamp) -> Option<&Expiry> {
        self.attestation.get()?.expires_at.get().filter(|expiry| expiry.has_passed(now))
    }
}

record! {
    /// A pointer to an audit, on the operator's word.
    pub struct Attestation as "attestation" {
        optional {
            /// The auditor's name.
            by: String { diff: Review, shown: BY_PARENT },
            /// Where the report is.
            url: String { diff: Wording, shown: BY_PARENT, holds: Holds::Pointer },
            /// When the claim goes stale.
            expires_at: Expiry { diff: Weakens(Lowered), shown: BY_PARENT },
        }
    }
}

formatted_text! {
    /// A standard's token. Tokens are compared exactly.
    pub struct Standard {
        expected: "2 to 32 lower-case letters, digits and hyphens, such as `soc2`",
        pattern: "^[a-z0-9][a-z0-9-]{1,31}$",
        valid: |text| {
            (2..=32).contains(&text.len())
                && !text.starts_with('-')
                && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        },
    }
}

/// Reads every claim, or none.
pub fn read_compliance(node: &Node<'_>, reader: &mut Reader) -> Option<List<Compliance>> {
    reader.whole("compliance", |reader| {
        let claims = List::<Compliance>::read(node, reader)?;
        let mut seen = HashSet::new();
        let unique = claims.readable().all(|claim| seen.insert(claim.standard.clone()));
        reader.valid(node, unique.then_some(claims), "each standard once")
    })
}
