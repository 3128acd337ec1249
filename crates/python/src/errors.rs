//! The exception for each error. The classes are defined in Python.

use agent_descriptor_client::{self as client, checker::Report};
use agent_descriptor_operations as operations;
use pyo3::{PyErr, exceptions::PyTypeError, import_exception};

import_exception!(agent_descriptor._errors, RefusedError);
import_exception!(agent_descriptor._errors, NetworkError);
import_exception!(agent_descriptor._errors, AddressPolicyError);
import_exception!(agent_descriptor._errors, StatusError);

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
    let message = error.to_string();
    match error {
        client::Error::Refused(report) => of_a_refusal(&report),
        client::Error::NotPermitted { .. } => AddressPolicyError::new_err(message),
        client::Error::Status { status, .. } => StatusError::new_err((message, status)),
        _ => NetworkError::new_err(message),
    }
}
