//! `resolve` and `pin`.

use std::path::PathBuf;

use agent_descriptor_caller::Requirements;
use agent_descriptor_client::{
    self as client, LockFile,
    pins::{Expectation, Source},
};
use pyo3::{exceptions::PyTypeError, prelude::*};

use crate::{
    errors,
    network::{Client, parsed},
};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Arguments {
    name: Option<String>,
    lock: PathBuf,
    url: Option<String>,
    registry: Option<String>,
    subject: Option<String>,
    requirements: Option<Vec<u8>>,
}

/// The JSON of a `PinReport`, and the Descriptor and the listing if they can be trusted.
type Judged = (String, Option<Vec<u8>>, Option<Vec<u8>>);

/// A name together with a source is recorded in the lock file.
#[pyfunction]
pub(crate) fn resolve(py: Python<'_>, client: &Client, arguments: Arguments) -> PyResult<Judged> {
    let (Client(client), Arguments { name, lock, url, registry, subject, requirements }) =
        (client, arguments);
    let (file, subject) = (LockFile::new(lock), parsed("subject", subject.as_deref())?);
    let judge = || -> Result<_, client::Error> {
        let source = Source::of(url.as_deref(), registry.as_deref())?;
        let parse = |bytes: Vec<u8>| {
            Requirements::parse(Some("requirements"), &bytes, &client.policy().options)
        };
        let requirements = requirements.map(parse).transpose()?;
        Ok(Some(match (name, source) {
            (Some(name), Some(source)) => {
                client.pin(&file, &name, source, subject, requirements)?
            }
            (Some(name), None) => {
                client.judge_pin(&file.read()?.expect(&name, None, subject, requirements)?)?
            }
            (None, Some(source)) => {
                client.judge_pin(&Expectation::new(source, subject, requirements))?
            }
            (None, None) => return Ok(None),
        }))
    };
    let judgement = py.detach(judge).map_err(errors::of_a_request)?;
    let judgement = judgement
        .ok_or_else(|| PyTypeError::new_err("give a pin's name, a `url` or a `registry`"))?;
    let (descriptor, listing) = judgement.documents().unzip();
    Ok((
        errors::as_json(&judgement.report),
        descriptor.map(Vec::from),
        listing.flatten().map(Vec::from),
    ))
}
