//! The files of a built site: which are served, and whether they can be.

use agent_descriptor_checker::{
    Finding, Options, Origin, Place, Report, Trusted, Wanted, json::Digest, model::Timestamp,
    refusal::FILE_INVALID,
};
use agent_descriptor_projections::{
    Beside, DocumentKind, Inspector, Reach, Standing, Unchecked, refusal::KEY_REVOKED,
};

const PAGE: &str = "/agentdoc.html";
const HISTORY: &str = "/v1/descriptors/";

/// The media type of the site's file at `path`, such as `/v1/versions.json`. `None` if it is not to be served.
pub fn served_as(path: &str) -> Option<&'static str> {
    let is_a_version = path.strip_prefix(HISTORY).is_some_and(|hex| hex.parse::<Digest>().is_ok());
    let is_a_key_set =
        ["/.well-known/jwks.json", "/.well-known/agent-descriptor-jwks.json"].contains(&path);
    let kind = DocumentKind::ALL.iter().find(|kind| kind.paths().contains(&path));
    match kind {
        _ if path == PAGE => Some("text/html; charset=utf-8"),
        Some(kind) => Some(kind.media_type()),
        None => (is_a_version || is_a_key_set || path == "/v1/versions.json")
            .then_some("application/json"),
    }
}

/// Whether [`Guard::new`](crate::Guard::new) needs the site's file at `path`.
pub fn is_read_at_the_start(path: &str) -> bool {
    path != PAGE && DocumentKind::ALL.iter().any(|kind| kind.paths().contains(&path))
}

/// A site whose files agree with its signed Descriptor.
pub(crate) struct Site {
    pub(crate) descriptor: Trusted,
    pub(crate) reach: Reach,
    pub(crate) is_revoked: bool,
}

impl Site {
    /// A revoked site opens too, because it must go on serving its revocation.
    pub(crate) fn open(files: &[(String, Vec<u8>)], now: Timestamp) -> Result<Self, Report> {
        let options = Options::new().with_max_bytes(usize::MAX).with_now(now);
        let file = |kind: DocumentKind| {
            let (name, bytes) =
                files.iter().find(|(path, _)| kind.paths().contains(&path.as_str()))?;
            Some(Unchecked { name: name.clone(), bytes: bytes.clone() })
        };
        let Some(Unchecked { name, bytes }) = file(DocumentKind::Descriptor) else {
            let message = "the site has no `.well-known/agent-descriptor.json`";
            let finding = Finding::new(&FILE_INVALID, Place::whole(None), message);
            return Err(vec![finding.with_help("name the folder that `build` wrote")].into());
        };
        let descriptor = Wanted::default().open(Some(&name), bytes, Origin::History, &options)?;

        let inspector = Inspector::new(&options).allow_private(true);
        let [card, manifest] = [DocumentKind::Card, DocumentKind::Manifest].map(file);
        for Unchecked { name, bytes } in card.iter().chain(&manifest) {
            let report = inspector.drift(&descriptor, bytes);
            if !report.ok() {
                return Err(report.with_path(name));
            }
        }
        let standing = |listing, revocation| {
            Standing::of(&descriptor, &Beside { listing, revocation }, true, now, &options)
        };
        let revoked = standing(None, file(DocumentKind::Revocation)).err();
        let mut reach = standing(file(DocumentKind::Listing), None)?.reach;
        if reach.endpoints.is_empty() {
            let [card, manifest] =
                [&card, &manifest].map(|file| file.as_ref().map(|it| &*it.bytes));
            reach = reach.with_endpoints_of(card, manifest);
        }
        let is_revoked = revoked.is_some_and(|report| report.find(&KEY_REVOKED).is_some());
        Ok(Self { descriptor, reach, is_revoked })
    }
}
