#![doc = include_str!("../README.md")]

mod agents;
mod batch;
mod beside;
#[doc(hidden)]
pub mod catalog;
mod commands;
mod context;
mod destination;
mod fixing;
mod git;
mod harness;
mod help;
mod hints;
mod identity;
mod input;
mod key;
mod keyring;
mod lsp;
mod outcome;
mod output;
mod patch;
mod project_file;
mod render;
mod selection;
mod source;
mod text_file;
mod trust;
mod values;
mod words;

use std::{ffi::OsString, io::Write, process::ExitCode};

use agent_descriptor_checker::redact;
use clap::{CommandFactory, FromArgMatches};

use crate::{
    commands::Cli,
    context::Context,
    outcome::{Failure, Status},
};

/// Runs one command. The first argument is the program's name, as in `std::env::args_os`.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let matches = help::grouped(Cli::command()).try_get_matches_from(arguments);
    let cli = match matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)) {
        Ok(cli) => cli,
        Err(error) => return usage(&error).into(),
    };
    let outcome = Context::new(&cli.global, cli.command.reads_the_project()).and_then(|context| {
        match cli.command.run(&context) {
            Ok(status) => Ok(status),
            Err(Failure::CannotRun(error)) => Err(error),
            Err(Failure::Refused(report)) => {
                context.tell(&report);
                Ok(Status::Refused)
            }
        }
    });
    outcome.inspect_err(output::complain).unwrap_or(Status::CannotRun).into()
}

/// clap echoes the argument that it did not expect, which may be a seed.
fn usage(error: &clap::Error) -> Status {
    if !error.use_stderr() {
        // Help and the version: a closed pipe is no failure.
        let _ = error.print();
        return Status::Fine;
    }
    let _ = write!(
        std::io::stderr(),
        "{}",
        render::printable_lines(&redact(&error.render().to_string()))
    );
    Status::CannotRun
}
