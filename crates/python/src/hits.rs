//! The results of a search, as Python gets them.

use agent_descriptor_client::{self as client, Error, Hits};
use pyo3::prelude::*;

use crate::errors;

/// The fields of Python's `Hit`.
#[derive(IntoPyObject)]
pub(crate) struct Hit {
    subject: String,
    digest: String,
    name: Option<String>,
    handle: Option<String>,
    handle_shared: Option<bool>,
    does: String,
    offerings: Vec<String>,
    matched: Vec<String>,
    by_meaning: bool,
    score: Option<f64>,
    signature: &'static str,
    descriptor: Vec<u8>,
    /// The JSON of a `ListingReport`.
    listing: String,
}

impl From<client::Hit> for Hit {
    fn from(hit: client::Hit) -> Self {
        let handle = hit.handle().map(String::from);
        let name = hit.name().map(String::from);
        let client::Hit {
            subject,
            descriptor,
            offerings,
            matched,
            by_meaning,
            score,
            handle_shared,
            standing,
            ..
        } = hit;
        Self {
            subject: subject.to_string(),
            digest: descriptor.digest().to_string(),
            name,
            handle,
            handle_shared,
            does: descriptor.does().into(),
            offerings,
            matched,
            by_meaning,
            score,
            signature: descriptor.signature().as_str(),
            descriptor: descriptor.bytes().into(),
            listing: errors::as_json(&standing.report(&descriptor)),
        }
    }
}

/// The agents that were found, and the JSON of a report on each result that was left out.
pub(crate) type Found = (Vec<Hit>, Vec<String>);

/// Takes up to `limit` agents. Ctrl-C is heeded between one result and the next.
pub(crate) fn take(py: Python<'_>, mut hits: Hits<'_>, limit: Option<usize>) -> PyResult<Found> {
    let (mut found, mut left_out) = Found::default();
    while limit.is_none_or(|limit| found.len() < limit) {
        match py.detach(|| hits.next()) {
            None => break,
            Some(Ok(hit)) => found.push(hit.into()),
            Some(Err(error @ (Error::Refused(_) | Error::Missed { .. }))) => {
                left_out.push(errors::as_json(&error.to_report()));
            }
            Some(Err(error)) => return Err(errors::of_a_request(error)),
        }
        py.check_signals()?;
    }
    Ok((found, left_out))
}
