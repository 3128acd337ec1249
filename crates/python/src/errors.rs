//! The exception for each error. The classes are defined in Python.

use agent_descriptor_client::{
    self as client,
    checker::{Report, redact},
};
use agent_descriptor_operations as operations;
use agent_descriptor_site as site;
use pyo3::{PyErr, exceptions::PyTypeError, import_exception};

import_exception!(agent_descriptor._errors, RefusedError);
import_exception!(agent_descriptor._errors, NetworkError);
import_exception!(agent_descriptor._errors, AddressPolicyError);
import_exception!(agent_descriptor._errors, StatusError);
import_exception!(agent_descriptor._errors, SiteError);

pub(crate) fn as_json(report: &Report) -> String {
    // A report holds only what JSON can, so it always serializes.
    serde_json::to_string(report).unwrap_or_default()
}

pub(crate) fn of_a_refusal(report: &Report) -> PyErr {
    RefusedError::new_err((report.to_string(), as_json(report)))
}

pub(crate) fn of_an_operation(error: operations::Error) -> PyErr {
    match error {
        operations::Error::Refused(report) => of_a_refusal(&report),
        mistake => PyTypeError::new_err(mistake.to_string()),
    }
}

pub(crate) fn of_a_request(error: client::Error) -> PyErr {
    of_a_request_saying(error.to_string(), error)
}

fn of_a_request_saying(message: String, error: client::Error) -> PyErr {
    match error {
        client::Error::Refused(report) => of_a_refusal(&report),
        client::Error::NotPermitted { .. } => AddressPolicyError::new_err(message),
        client::Error::LockFile { cause, .. } => std::io::Error::new(cause.kind(), message).into(),
        client::Error::Status { status, .. } => StatusError::new_err((message, status)),
        _ => NetworkError::new_err(message),
    }
}

pub(crate) fn of_a_build(error: site::Error) -> PyErr {
    let mut message = redact(&error.to_string()).into_owned();
    let cause = match error {
        site::Error::LiveSite { cause, .. } => {
            message += "; `no_previous=True` starts a new history without asking";
            *cause
        }
        other => other,
    };
    match cause {
        site::Error::Refused(report) => RefusedError::new_err((message, as_json(&report))),
        site::Error::Request(error) => of_a_request_saying(message, error),
        site::Error::Forbidden { .. } | site::Error::NothingPublished { .. } => {
            SiteError::new_err(message + "; for a first release, pass `allow_first_release=True`")
        }
        _ => SiteError::new_err(message),
    }
}
