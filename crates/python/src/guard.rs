//! The guard's judgement. `_guard.py` reads the requests and sends the answers.

use agent_descriptor_guard::{self as guard, Excess, Request, Settings, Verdict};
use jiff::Timestamp;
use pyo3::prelude::*;

use crate::errors;

/// A smaller body is judged sooner than another thread could take its turn.
const WORTH_A_SWITCH: usize = 64 << 10;

/// A refusal's status, body and reason.
type Refusal = (u16, Vec<u8>, String);

/// Holds requests to the Descriptor of one built site.
#[pyclass(frozen, module = "agent_descriptor._native")]
pub(crate) struct Guard(guard::Guard);

#[pymethods]
impl Guard {
    #[new]
    #[expect(clippy::needless_pass_by_value, reason = "Python hands over a list")]
    fn new(
        files: Vec<(String, Vec<u8>)>,
        paths: Option<Vec<String>>,
        max_body_bytes: Option<usize>,
    ) -> PyResult<Self> {
        let mut settings = Settings::default();
        (settings.paths, settings.max_body_bytes) = (paths, max_body_bytes);
        guard::Guard::new(&files, &settings, Timestamp::now())
            .map(Self)
            .map_err(|report| errors::of_a_refusal(&report))
    }

    #[staticmethod]
    fn served_as(path: &str) -> Option<&'static str> {
        guard::served_as(path)
    }

    #[staticmethod]
    fn is_read_at_the_start(path: &str) -> bool {
        guard::is_read_at_the_start(path)
    }

    #[getter]
    fn max_body_bytes(&self) -> usize {
        self.0.max_body_bytes()
    }

    #[getter]
    fn requests_per_hour(&self) -> Option<f64> {
        self.0.requests_per_hour()
    }

    #[getter]
    fn site_path(&self) -> String {
        self.0.site_path()
    }

    fn watches(&self, path: &str) -> bool {
        self.0.watches(path)
    }

    /// How many calls the request counts as, or its refusal. `wait` is given for a caller past a limit: the
    /// seconds until its next call, or 0 if it has too many running.
    fn judge(
        &self,
        py: Python<'_>,
        path: &str,
        content_type: &str,
        content_encoding: &str,
        body: &[u8],
        wait: Option<u32>,
    ) -> (u32, Option<Refusal>) {
        let request = Request { path, content_type, content_encoding, body };
        let judge = || self.0.judge(&request, wait.map(Excess::of_a_wait), Timestamp::now());
        match if body.len() < WORTH_A_SWITCH { judge() } else { py.detach(judge) } {
            Verdict::Pass(calls) => (calls, None),
            Verdict::Refuse(refusal) => {
                (0, Some((refusal.status, refusal.body.into(), refusal.reason)))
            }
        }
    }
}
