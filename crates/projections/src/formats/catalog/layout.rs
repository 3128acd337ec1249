//! The members of a catalog, by the standard that asks for them.

use agent_descriptor_model::Timestamp;

use super::entry::PREFIX;
use crate::discovery::shape::{
    ANY_OBJECT, Field,
    Shape::{self, Form, List, Map, Object, Scalar, Text, Uri},
    TEXTS, optional, required,
};

/// An entry, as both standards have it.
pub(super) const ENTRY: Shape = Object(&[&[
    required("identifier", Form(|text| !text.trim().is_empty(), "an identifier")),
    required("type", Text),
    optional("url", Uri),
    optional("displayName", Text),
    optional("description", Text),
    optional("tags", TEXTS),
    optional("version", Text),
    optional("updatedAt", Form(|text| text.parse::<Timestamp>().is_ok(), "an RFC 3339 time")),
]]);

/// The top level, as AI Catalog has it. ARD reads only `entries`.
pub(super) const TOP: Shape =
    Object(&[&[optional("specVersion", Text), optional("host", Object(&[HOST]))]]);

const HOST: &[Field] = &[
    required("displayName", Text),
    optional("identifier", Text),
    optional("documentationUrl", Uri),
    optional("logoUrl", Uri),
];

/// What ARD adds to an entry.
pub(super) const ARD_ENTRY: Shape = Object(&[&[
    optional("data", ANY_OBJECT),
    optional("capabilities", TEXTS),
    optional("representativeQueries", TEXTS),
    optional("metadata", Map(&Scalar)),
    optional("trustManifest", Object(&[TRUST])),
]]);

const TRUST: &[Field] = &[
    required("identity", Text),
    optional("identityType", Text),
    optional("trustSchema", ANY_OBJECT),
    optional("attestations", List(&Object(&[&[required("type", Text), required("uri", Uri)]]))),
    optional(
        "provenance",
        List(&Object(&[&[required("relation", Text), required("sourceId", Text)]])),
    ),
    optional("signature", Text),
];

/// Whether the text is `urn:air:`, a domain and more parts. A part may hold `/`, as AI Catalog now allows.
pub(super) fn is_an_air_name(text: &str) -> bool {
    let is_made_of = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|it| it.is_ascii_alphanumeric() || marks.contains(it))
    };
    text.strip_prefix(PREFIX).and_then(|rest| rest.split_once(':')).is_some_and(|(domain, rest)| {
        is_made_of(domain, ".-") && rest.split(':').all(|part| is_made_of(part, "._-/"))
    })
}
