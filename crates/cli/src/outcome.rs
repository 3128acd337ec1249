//! How a command ends.

use std::process::ExitCode;

use agent_descriptor_checker::{Report, Severity};

/// An exit status. With several inputs, the greatest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Fine = 0,
    /// The input was read, and has an error or was refused.
    Refused = 1,
    CannotRun = 2,
}

impl Status {
    pub(crate) fn of(report: &Report, deny_warnings: bool) -> Self {
        let denied = deny_warnings && report.count(Severity::Warning) > 0;
        if report.ok() && !denied { Self::Fine } else { Self::Refused }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command stopped early.
#[derive(Debug)]
pub(crate) enum Failure {
    Refused(Report),
    CannotRun(anyhow::Error),
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Refused(report)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::CannotRun(error)
    }
}

impl From<agent_descriptor_client::Error> for Failure {
    fn from(error: agent_descriptor_client::Error) -> Self {
        match error {
            agent_descriptor_client::Error::Refused(report) => Self::Refused(report),
            other => Self::CannotRun(other.into()),
        }
    }
}

impl From<agent_descriptor_operations::Error> for Failure {
    fn from(error: agent_descriptor_operations::Error) -> Self {
        match error {
            agent_descriptor_operations::Error::Refused(report) => Self::Refused(*report),
            agent_descriptor_operations::Error::Missing(name) => {
                Self::CannotRun(anyhow::anyhow!("this needs `--{}`", name.replace('_', "-")))
            }
            other => Self::CannotRun(other.into()),
        }
    }
}

pub(crate) type Outcome<T = Status> = Result<T, Failure>;
