//! The native module of the Python package. It converts values and errors, and decides nothing.

mod errors;
mod guard;
mod hits;
mod network;
mod pins;
mod site;

use std::{ffi::OsString, process::ExitCode};

use agent_descriptor_operations::Call;
use jiff::Timestamp;
use pyo3::{prelude::*, pybacked::PyBackedBytes};

/// The documents that were produced, by name. Python gets each as `bytes`.
type Documents = Vec<(&'static str, Vec<u8>)>;

/// Performs one operation. Returns its answer as JSON, and its documents.
#[pyfunction]
fn call(
    py: Python<'_>,
    operation: &str,
    arguments: &str,
    documents: Vec<(String, PyBackedBytes)>,
) -> PyResult<(String, Documents)> {
    let mut call =
        Call::new(operation, arguments.as_bytes()).with_clock(Timestamp::now().as_second());
    for (name, bytes) in documents {
        call = call.with_document(name, bytes.to_vec());
    }
    let reply = py.detach(|| call.perform()).map_err(errors::of_an_operation)?;
    Ok((reply.answer, reply.documents))
}

/// Runs the command, and returns its exit status.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| agent_descriptor::run(arguments));
    // An `ExitCode` does not give its number back.
    (0..u8::MAX).find(|status| ExitCode::from(*status) == code).unwrap_or(u8::MAX)
}

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(site::build, module)?)?;
    module.add_function(wrap_pyfunction!(pins::resolve, module)?)?;
    module.add_class::<guard::Guard>()?;
    module.add_class::<network::Client>()
}
