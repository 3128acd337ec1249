//! Every public item of `agent_descriptor` 0.1.0.

use std::{ffi::OsString, process::ExitCode};

use agent_descriptor::run;

fn pin_top_level() {
    fn call_run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
        run(arguments)
    }
}
