//! The requests that a caller makes, under the client's address policy.

use std::{fmt::Display, str::FromStr, time::Duration};

use agent_descriptor_caller::Requirements;
use agent_descriptor_client::{
    self as client, DocumentKind, Policy, Registry, Search, Url, Wanted,
    checker::{Edition, Finding, Options, Pins, Place, redact},
    refusal::POINTER_UNUSABLE,
};
use jiff::Timestamp;
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{errors, hits};

/// The longest timeout, well short of where adding it to the clock would overflow.
const LONGEST_TIMEOUT: Duration = Duration::from_hours(24);

pub(crate) fn invalid(name: &str, reason: impl Display) -> PyErr {
    PyValueError::new_err(redact(&format!("`{name}` is not valid: {reason}")).into_owned())
}

pub(crate) fn parsed<T: FromStr<Err: Display>>(
    name: &str,
    text: Option<&str>,
) -> PyResult<Option<T>> {
    text.map(str::parse).transpose().map_err(|error| invalid(name, error))
}

pub(crate) fn url_argument(name: &str, text: &str) -> PyResult<Url> {
    client::web_url(text).map_err(|error| invalid(name, error))
}

/// A domain alone stands for its HTTPS origin.
fn url_or_domain(text: &str) -> PyResult<Url> {
    if text.contains('/') {
        url_argument("url", text)
    } else {
        url_argument("url", &format!("https://{text}/"))
    }
}

/// Makes requests under one policy.
#[pyclass(frozen, module = "agent_descriptor._native")]
pub(crate) struct Client(pub(crate) client::Client);

#[pymethods]
impl Client {
    #[new]
    #[pyo3(signature = (*, allow_private, timeout, headers, proxy, edition, max_bytes))]
    fn new(
        allow_private: bool,
        timeout: Option<f64>,
        headers: Vec<(String, String)>,
        proxy: Option<&str>,
        edition: Option<&str>,
        max_bytes: Option<usize>,
    ) -> PyResult<Self> {
        let mut policy = Policy::default();
        (policy.allow_private, policy.headers) = (allow_private, headers);
        policy.proxy = parsed("proxy", proxy)?;
        if let Some(seconds) = timeout {
            policy.timeout = Duration::try_from_secs_f64(seconds)
                .ok()
                .filter(|timeout| !timeout.is_zero() && *timeout <= LONGEST_TIMEOUT)
                .ok_or_else(|| invalid("timeout", "expected seconds above 0, and at most a day"))?;
        }
        policy.options.edition = match edition {
            None => Edition::default(),
            Some("latest") => Edition::LATEST,
            Some(word) => Edition::from_word(word).ok_or_else(|| {
                invalid("edition", format!("expected {} or latest", Edition::WORDS.join(", ")))
            })?,
        };
        policy.options.max_bytes = max_bytes.unwrap_or(policy.options.max_bytes);
        policy.options.now = Timestamp::from_second(Timestamp::now().as_second()).ok();
        Ok(Self(client::Client::new(policy)))
    }

    /// A Descriptor's exact bytes, once they have been checked, and the JSON of a `ListingReport`.
    #[pyo3(signature = (*, url, registry, subject, digest, allow_unsigned))]
    fn fetch(
        &self,
        py: Python<'_>,
        url: Option<&str>,
        registry: Option<&str>,
        subject: Option<&str>,
        digest: Option<&str>,
        allow_unsigned: bool,
    ) -> PyResult<(Vec<u8>, String)> {
        let url = url.map(url_or_domain).transpose()?;
        let registry =
            registry.map(|text| url_argument("registry", text)).transpose()?.map(Registry::new);
        let wanted = Wanted::of(parsed("subject", subject)?)
            .with_digest(parsed("digest", digest)?)
            .allow_unsigned(allow_unsigned);
        let fetched = match (url, registry) {
            (Some(url), None) => py.detach(|| self.0.fetch(&url, &wanted)),
            (Some(url), Some(registry)) => {
                py.detach(|| self.0.fetch_confirmed(&url, &registry, &wanted))
            }
            (None, Some(registry)) if wanted.pins != Pins::default() => {
                py.detach(|| self.0.fetch_stored(&registry, &wanted))
            }
            (None, _) => {
                let message = "give a `url`, or a `registry` with a `subject` or a `digest`";
                return Err(PyValueError::new_err(message));
            }
        };
        let fetched = fetched.map_err(errors::of_a_request)?;
        Ok((fetched.bytes().to_vec(), errors::as_json(&fetched.standing.report(&fetched))))
    }

    /// The agents that match. `filters` are the parameters of the registry's route.
    #[pyo3(signature = (*, registry, filters, requirements, limit, allow_unsigned))]
    fn search(
        &self,
        py: Python<'_>,
        registry: &str,
        filters: Vec<(String, String)>,
        requirements: Option<&[u8]>,
        limit: Option<i64>,
        allow_unsigned: bool,
    ) -> PyResult<hits::Found> {
        let registry = Registry::new(url_argument("registry", registry)?);
        let limit = limit.map(usize::try_from).transpose();
        let limit = limit.map_err(|_| invalid("limit", "it is negative"))?;
        let mut search = Search::default();
        for (name, value) in filters {
            search = search
                .with(&name, &value)
                .map_err(|error| PyValueError::new_err(redact(&error.to_string()).into_owned()))?;
        }
        if let Some(bytes) = requirements {
            let requirements = Requirements::parse(Some("requirements"), bytes, &Options::new());
            search =
                search.requiring(requirements.map_err(|report| errors::of_a_refusal(&report))?);
        }
        let wanted = Wanted::default().allow_unsigned(allow_unsigned);
        hits::take(py, self.0.search(&registry, &search, &wanted, Timestamp::now()), limit)
    }

    /// An A2A card's exact bytes, unchecked.
    fn fetch_card(&self, py: Python<'_>, url: &str) -> PyResult<Vec<u8>> {
        let url = url_or_domain(url)?;
        let found = py.detach(|| self.0.discover(&url, &[DocumentKind::Card]));
        let found = found.map_err(errors::of_a_request)?;
        if found.kind != Some(DocumentKind::Card) {
            let message = format!("{} serves no A2A card", client::public_part(&found.url));
            let finding = Finding::new(&POINTER_UNUSABLE, Place::whole(None), message);
            return Err(errors::of_a_refusal(
                &vec![finding.with_help("give the agent's own URL")].into(),
            ));
        }
        Ok(found.bytes)
    }
}
