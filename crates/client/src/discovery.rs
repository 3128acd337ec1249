//! Finds an agent's documents from an origin, a base URL with a path, or a document's own URL.

use std::{fmt, fmt::Write};

use agent_descriptor_checker::{
    Finding, Place,
    json::{self, Digest},
};
use agent_descriptor_diagnostics::declare_rules;
use agent_descriptor_projections::DocumentKind;
use url::Url;

use crate::{
    Client, Error,
    error::public_part,
    http::{Chosen, Request},
    reply::{Reply, Transport},
};

const JSON: &str = "application/json";
const WELL_KNOWN: &str = "/.well-known/";
pub(crate) const DESCRIPTOR_PATH: &str = "/.well-known/agent-descriptor.json";

declare_rules! {
    /// A card is served only at `/.well-known/agent.json`.
    ///
    /// A2A moved the card in 0.3, and current clients ask only for the new path.
    ///
    /// Example: a server that was written for A2A 0.2.
    ///
    /// Use instead: the card at `/.well-known/agent-card.json` too.
    CARD_OLD_PATH("card-old-path", "A2A", Warning, Decides::Never)
        => "serve the card at `/.well-known/agent-card.json` too";
}

/// Recognises a document by its content.
pub(crate) fn kind_of(bytes: &[u8]) -> Option<DocumentKind> {
    DocumentKind::of(&json::parse_with_limit(bytes, usize::MAX).ok()?)
}

/// A document that was found. Nothing in it has been checked.
#[derive(Clone)]
#[non_exhaustive]
pub struct Found {
    /// Where it is.
    pub url: Url,
    /// What it is, by its content, or else by the well-known path that it is at.
    pub kind: Option<DocumentKind>,
    /// The exact bytes. A document over the size limit is cut a byte past it.
    pub bytes: Vec<u8>,
    /// What is amiss with the place where it is served.
    pub warnings: Vec<Finding>,
    /// The digest that the server says it has.
    pub(crate) announced: Option<Digest>,
}

/// A URL may hold a credential.
impl fmt::Debug for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Found")
            .field("url", &public_part(&self.url))
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}

impl Found {
    /// The URL that the document's well-known path is under, if it is at one.
    pub(crate) fn base(&self) -> Option<Url> {
        let (path, _) = self.url.path().rsplit_once(WELL_KNOWN)?;
        Some(with_path(&self.url, path))
    }
}

impl Client {
    /// Finds the first of the `sought` documents. `url` is the document's own, or an origin or a base
    /// URL, under which the well-known paths are tried.
    ///
    /// If `url` itself serves some other document and nothing is under it, that one is returned, so that
    /// the caller can say what is wrong with it.
    pub fn discover(&self, url: &Url, sought: &[DocumentKind]) -> Result<Found, Error> {
        Search::new(&mut &*self, Chosen::ByTheUser, sought).anywhere(url)
    }
}

/// One search for a document.
pub(crate) struct Search<'a, T> {
    transport: &'a mut T,
    chosen: Chosen,
    sought: &'a [DocumentKind],
    /// The places that did not have it.
    misses: Vec<(Url, Reply)>,
}

impl<'a, T: Transport> Search<'a, T> {
    pub(crate) fn new(transport: &'a mut T, chosen: Chosen, sought: &'a [DocumentKind]) -> Self {
        Self { transport, chosen, sought, misses: Vec::new() }
    }

    /// At `url` or under it. Never above it, where another agent's documents may be.
    pub(crate) fn anywhere(mut self, url: &Url) -> Result<Found, Error> {
        if names_a_file(url) || self.sought.iter().all(|kind| kind.paths().is_empty()) {
            return self.exactly(url);
        }
        if url.path() == "/" && url.query().is_none() {
            return self.at_origin(url);
        }
        let reply = self.get(url)?;
        if reply.status != 200 || reply.is_web_page() || reply.body.is_empty() {
            self.misses.push((url.clone(), reply));
            return self.under(url);
        }
        let is_broken_json = reply.text().first().is_none_or(|first| *first == b'{')
            && reply.json().as_object().is_none();
        let own = self.found(url, reply, None);
        if is_broken_json || self.is_sought(&own) {
            return Ok(own);
        }
        self.under(url).or(Ok(own))
    }

    /// At `url` alone, whatever it serves.
    pub(crate) fn exactly(mut self, url: &Url) -> Result<Found, Error> {
        match self.get(url)? {
            reply if reply.status == 200 => Ok(self.found(url, reply, None)),
            reply => Err(Error::status(url, reply.status, None, &reply.body)),
        }
    }

    /// At the well-known paths under `base`.
    pub(crate) fn under(&mut self, base: &Url) -> Result<Found, Error> {
        for &kind in self.sought {
            for path in kind.paths() {
                let url = with_path(base, &format!("{}{path}", base.path().trim_end_matches('/')));
                let reply = self.get(&url)?;
                match reply.status {
                    // Some sites answer every path with their front page.
                    200 if !reply.is_web_page() => return Ok(self.found(&url, reply, Some(kind))),
                    // The document may well be there, so no other may stand in for it.
                    429 | 500.. => {
                        return Err(Error::status(&url, reply.status, None, &reply.body));
                    }
                    _ => self.misses.push((url, reply)),
                }
            }
        }
        Err(self.nothing_found(base))
    }

    /// An origin's front page counts only if it is the very document, and the well-known paths are empty.
    fn at_origin(mut self, origin: &Url) -> Result<Found, Error> {
        let error = match self.under(origin) {
            Err(error @ Error::Status { status: status @ ..500, .. }) if status != 429 => error,
            settled => return settled,
        };
        let front = self.get(origin).ok().filter(|reply| reply.status == 200);
        let front = front.map(|reply| self.found(origin, reply, None));
        front.filter(|front| self.is_sought(front)).ok_or(error)
    }

    fn get(&mut self, url: &Url) -> Result<Reply, Error> {
        let request = Request::document(url.clone(), self.chosen);
        let own = self.sought.iter().map(|kind| kind.media_type()).filter(|it| *it != JSON);
        let accepted: Vec<_> = own.chain([JSON]).collect();
        self.transport.ask(request.header("accept", accepted.join(", ")))
    }

    fn is_sought(&self, found: &Found) -> bool {
        found.kind.is_some_and(|kind| self.sought.contains(&kind))
    }

    fn found(&mut self, url: &Url, reply: Reply, expected: Option<DocumentKind>) -> Found {
        let kind = kind_of(&reply.body).or(expected);
        let warning = (kind == Some(DocumentKind::Card)).then(|| self.old_path_warning(url));
        Found {
            url: url.clone(),
            kind,
            bytes: reply.body,
            warnings: warning.flatten().into_iter().collect(),
            announced: reply.announced,
        }
    }

    fn old_path_warning(&mut self, url: &Url) -> Option<Finding> {
        let [current, old] = DocumentKind::Card.paths() else { return None };
        let base = url.path().strip_suffix(old)?;
        let current = with_path(url, &format!("{base}{current}"));
        let was_missed = self.misses.iter().any(|(missed, _)| *missed == current);
        let has_a_document = |reply: Reply| reply.status == 200 && !reply.is_web_page();
        (was_missed || !has_a_document(self.get(&current).ok()?)).then(|| {
            let message = format!(
                "the card is only at the old path; current clients ask for {}, and get no card",
                public_part(&current)
            );
            Finding::new(&CARD_OLD_PATH, Place::whole(None), message)
        })
    }

    /// The answer that says most, such as a 401 among 404s, and the other places that were tried.
    fn nothing_found(&self, base: &Url) -> Error {
        let telling = self.misses.iter().min_by_key(|(_, reply)| means_absent(reply.status));
        let Some((url, reply)) = telling else {
            return Error::unreachable(base, "such a document has no well-known path");
        };
        let mut error = Error::status(url, reply.status, None, &reply.body);
        if let Error::Status { detail, .. } = &mut error {
            if reply.status == 200 {
                detail.push_str(": it is not a JSON document");
            }
            let others = self.misses.iter().filter(|(other, _)| other != url);
            for (other, reply) in others {
                let _ = write!(detail, "; also tried {} ({})", public_part(other), reply.status);
            }
        }
        error
    }
}

/// Whether the URL is a document's own, so that nothing can be under it.
pub(crate) fn names_a_file(url: &Url) -> bool {
    let path = url.path().to_ascii_lowercase();
    path.contains(WELL_KNOWN) || path.rsplit('.').next() == Some("json")
}

/// Whether a search that failed with this status shows that the document is not there. A 200 was a
/// web page.
pub(crate) fn means_absent(status: u16) -> bool {
    matches!(status, 200 | 404 | 405 | 410)
}

pub(crate) fn with_path(url: &Url, path: &str) -> Url {
    let mut url = url.clone();
    url.set_path(path);
    url
}
