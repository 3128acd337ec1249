//! What `build` says while it runs, and the flags that it names when it stops.

use std::path::Path;

use agent_descriptor_checker::{
    Report,
    refusal::{DESCRIPTOR_IS_DRAFT, JSON_LIMIT},
};
use agent_descriptor_site::{Built, Error, Note, Observer, refusal::SIGNATURE_DROPPED};
use anyhow::anyhow;

use crate::{
    context::Context, hints, outcome::Failure, output, render::answers, selection::Selection,
};

const START_ANEW: &str = "`--no-previous` starts a new history without asking";

/// Shows the build of the Descriptor in `file`.
pub(super) struct Terminal<'a> {
    pub(super) context: &'a Context,
    pub(super) file: &'a Path,
}

impl Observer for Terminal<'_> {
    fn opened(&self, name: &str, bytes: &[u8]) {
        self.context.remember(name.into(), bytes);
    }

    fn waits_for(&self, folder: &Path) {
        output::remark(&format!("Waiting for another build of {}", folder.display()));
    }

    fn select(&self, report: &mut Report) {
        Selection::of(self.context.project.as_ref()).apply(report, self.file);
    }
}

impl Terminal<'_> {
    pub(super) fn show(&self, built: &Built) {
        self.context.tell(&built.report);
        for difference in &built.differences {
            output::aside(&answers::diff(difference.clone()).1);
        }
        for note in &built.notes {
            match note {
                Note::NoHandle => output::remark(&format!("{note}: `--handle NAME`")),
                Note::Skipped { .. } => note.to_string().lines().for_each(output::remark),
                _ => output::remark(&note.to_string()),
            }
        }
    }

    pub(super) fn failure(&self, error: Error) -> Failure {
        match error {
            Error::Refused(report) => self.with_flags(report).into(),
            Error::LiveSite { site, cause } => match *cause {
                Error::Refused(report) => {
                    output::remark(&format!("Cannot take the history from {site}; {START_ANEW}"));
                    report.into()
                }
                cause => {
                    let flag = flag_for(&cause);
                    anyhow!("cannot take the history from {site}: {cause}{flag}; {START_ANEW}")
                        .into()
                }
            },
            error => anyhow!("{error}{}", flag_for(&error)).into(),
        }
    }

    fn with_flags(&self, mut report: Report) -> Report {
        let is_the_input = report.path.as_ref().is_some_and(|path| Path::new(path) == self.file);
        for finding in &mut report.findings {
            if *finding.rule == SIGNATURE_DROPPED {
                finding.help =
                    "pass `--key FILE`, or `--allow-unsigned` to drop the signature".into();
            } else if *finding.rule == JSON_LIMIT && report.digest.is_some() {
                finding.help = format!("{}; `--max-bytes` sets it", finding.help).into();
            } else if *finding.rule == DESCRIPTOR_IS_DRAFT && is_the_input {
                finding.help = "pass `--key FILE`, and `build` binds and signs it".into();
            }
        }
        report
    }
}

/// The flag that helps, as the end of a sentence.
fn flag_for(error: &Error) -> &'static str {
    match error {
        Error::Request(error) => hints::for_error(error),
        Error::NothingPublished { .. } | Error::Forbidden { .. } => {
            "; if this is the first release, pass `--allow-first-release`"
        }
        Error::Unlisted { .. } => {
            "; `--previous DIR` takes them all from the folder that it was built in, and \
            `--previous-live` takes only those that can be found"
        }
        Error::VersionLost { .. } => "; `--previous` restores it from another copy of the site",
        Error::TooLarge { .. } => "; `--max-bytes` raises the limit",
        Error::Busy { .. } => "; `--timeout` waits longer",
        _ => "",
    }
}
