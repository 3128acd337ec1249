//! What a registry says came before a version.

use agent_descriptor_checker::{Latest, Origin, Trusted, Wanted, json::Digest, signing::PublicKey};
use serde::Deserialize;
use ureq::http::Method;
use url::Url;

use crate::{
    error::{Error, public_part},
    http::{Chosen, Client, Request},
    registry::Registry,
};

/// The most entries that a registry gives in one page, and the most pages that are read.
const PAGE_ENTRIES: u64 = 1000;
const MOST_PAGES: usize = 100;

/// A page is no document, so a small limit on documents does not apply to it.
const PAGE_BYTES: usize = 1 << 20;

#[derive(Default, Deserialize)]
struct Page {
    length: u64,
    #[serde(default)]
    versions: Vec<Entry>,
    next: Option<u64>,
}

#[derive(Deserialize)]
struct Entry {
    digest: Digest,
}

impl Client {
    /// How many entries the subject's history has.
    pub(crate) fn history_length(
        &self,
        registry: &Registry,
        subject: PublicKey,
    ) -> Result<u64, Error> {
        Ok(self.history_page(registry, subject, "limit=1")?.length)
    }

    /// The digests of the subject's history, oldest first. It is empty at a registry that keeps none.
    pub(crate) fn history(
        &self,
        registry: &Registry,
        subject: PublicKey,
    ) -> Result<Vec<Digest>, Error> {
        let (mut digests, mut after) = (Vec::new(), 0);
        for _ in 0..MOST_PAGES {
            let query = format!("limit={PAGE_ENTRIES}&after={after}");
            let page = self.history_page(registry, subject, &query)?;
            digests.extend(page.versions.iter().map(|entry| entry.digest));
            let Some(next) = page.next.filter(|next| *next > after) else { break };
            after = next;
        }
        Ok(digests)
    }

    fn history_page(
        &self,
        registry: &Registry,
        subject: PublicKey,
        query: &str,
    ) -> Result<Page, Error> {
        let mut url = registry.route(&format!("agents/{subject}/history"));
        url.set_query(Some(query));
        let response = self.send(Request::new(Method::GET, url.clone(), Chosen::AsRegistry))?;
        if matches!(response.status(), 404 | 410) {
            return Ok(Page::default());
        }
        serde_json::from_slice(&response.ok()?.with_max_bytes(PAGE_BYTES).bytes()?)
            .map_err(|_| Error::unreachable(&url, "its answer is not a history"))
    }

    /// A version that the registry holds, only to compare another with. `None` if it has none there, or says
    /// that its copy is damaged.
    pub(crate) fn stored_version(
        &self,
        url: &Url,
        subject: PublicKey,
    ) -> Result<Option<Trusted>, Error> {
        let response = self.send(Request::document(url.clone(), Chosen::AsRegistry))?;
        let (status, retry_after) = (response.status(), response.retry_after());
        // The registry may have taken a larger document than this client would read today.
        let most = self.policy.options.max_bytes.max(PAGE_BYTES).saturating_mul(8);
        let bytes = response.with_max_bytes(most).bytes()?;
        let is_damaged = || {
            serde_json::from_slice::<serde_json::Value>(&bytes)
                .is_ok_and(|problem| problem.get("damaged").is_some())
        };
        match status {
            200 => {
                let (wanted, name) =
                    (Wanted::of(Some(subject)).allow_unsigned(true), public_part(url));
                Ok(Some(wanted.open(Some(&name), bytes, Origin::History, &self.policy.options)?))
            }
            404 | 410 => Ok(None),
            503 if is_damaged() => Ok(None),
            _ => Err(Error::status(url, status, retry_after, &bytes)),
        }
    }

    /// The latest of the versions in `history`, if the registry can still give it.
    pub(crate) fn latest_of(
        &self,
        registry: &Registry,
        subject: PublicKey,
        history: &[Digest],
    ) -> Result<Option<Latest>, Error> {
        let Some((last, replaced)) = history.split_last() else { return Ok(None) };
        let version = self.stored_version(&registry.by_digest(*last), subject)?;
        Ok(version.map(|version| Latest::new(&version, replaced.iter().copied())))
    }
}
