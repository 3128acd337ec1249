//! One open document, and what was last found in it.

use std::path::{Path, PathBuf};

use agent_descriptor_caller as caller;
use agent_descriptor_checker::{Finding, Options, Report, Severity};
use agent_descriptor_client::Url;
use agent_descriptor_operations::{
    CheckRequest, Error, Input, IsOursRequest, Operation, RecognizeRequest,
};

use super::projects::Surroundings;
use crate::context::Context;

pub(super) struct Document<'c> {
    context: &'c Context,
    pub(super) uri: String,
    file: Option<PathBuf>,
    pub(super) version: Option<i64>,
    pub(super) text: String,
    pub(super) surroundings: Surroundings,
    /// Once it was plainly ours it stays so, whatever is typed.
    was_ours: bool,
    /// Whether the editor has been sent findings for it, which must be taken back in the end.
    pub(super) is_shown: bool,
    pub(super) progress: Progress,
    pub(super) findings: Vec<Finding>,
}

/// How far the work on the present text has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Changed,
    /// It has yet to be compared with the built site.
    Checked,
    Done,
}

impl<'c> Document<'c> {
    pub(super) fn new(uri: String, context: &'c Context) -> Self {
        // On Windows, a URL with a host would be a share on the network.
        let url =
            Url::parse(&uri).ok().filter(|url| url.scheme() == "file" && url.host().is_none());
        let file = url.and_then(|url| url.to_file_path().ok());
        let surroundings = Surroundings::of(file.as_deref(), context);
        Self {
            context,
            uri,
            file,
            version: None,
            text: String::new(),
            surroundings,
            was_ours: false,
            is_shown: false,
            progress: Progress::Changed,
            findings: Vec::new(),
        }
    }

    /// Reads the project file and the built site again, if either has changed.
    pub(super) fn follow_files(&mut self, is_sure: bool) {
        if is_sure || self.surroundings.have_changed() {
            self.surroundings = Surroundings::of(self.file.as_deref(), self.context);
            self.progress = Progress::Changed;
        }
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    pub(super) fn input(&self) -> Input {
        Input { name: self.path().to_string_lossy().into_owned(), ..Input::new(&*self.text) }
    }

    pub(super) fn options(&self) -> Options {
        self.surroundings.options(self.context)
    }

    pub(super) fn is_ours(&self) -> bool {
        self.was_ours || self.surroundings.listed_as.is_some()
    }

    pub(super) fn recognise(&mut self) {
        if !self.is_ours() {
            let answer = IsOursRequest { document: self.input() }.perform(&self.options());
            self.was_ours = answer.unwrap_or(false);
        }
    }

    /// The request that `check` makes for this file.
    fn request(&self) -> Result<CheckRequest, Error> {
        let kind = match self.surroundings.listed_as {
            None => RecognizeRequest { document: self.input() }.perform(&self.options())?.kind,
            listed => listed,
        };
        Ok(CheckRequest {
            document: self.input(),
            kind,
            list_unknown_members: self.surroundings.selection.lists_unknown_members(),
            allow_private: self.context.allow_private,
            ..CheckRequest::default()
        })
    }

    fn select(&self, report: &mut Report) {
        self.surroundings.selection.apply(report, self.path());
    }

    /// Takes the next step on the present text.
    pub(super) fn advance(&mut self) -> Result<(), Error> {
        match std::mem::replace(&mut self.progress, Progress::Done) {
            Progress::Changed => self.check(),
            Progress::Checked => self.compare(),
            Progress::Done => Ok(()),
        }
    }

    fn check(&mut self) -> Result<(), Error> {
        let options = self.options();
        self.findings.clear();
        self.recognise();
        if self.is_ours() {
            let mut report = self.request()?.perform(&options)?;
            self.select(&mut report);
            if report.conforms() && self.surroundings.has_a_site() {
                self.progress = Progress::Checked;
            }
            self.findings = report.findings;
        }
        Ok(())
    }

    fn compare(&mut self) -> Result<(), Error> {
        let is_a_loss = |finding: &Finding| {
            finding.severity != Severity::Note && caller::rules().any(|rule| rule == finding.rule)
        };
        let mut found = Vec::new();
        for request in self.surroundings.comparisons(&self.input()) {
            let mut report = request.perform(&self.options())?.report;
            report.findings.retain(is_a_loss);
            self.select(&mut report);
            // Agents that share a draft mostly break in the same places.
            let is_new = |new: &Finding| {
                !found
                    .iter()
                    .any(|old: &Finding| old.place == new.place && old.message == new.message)
            };
            report.findings.retain(is_new);
            found.extend(report.findings);
        }
        self.findings.extend(found);
        Ok(())
    }

    /// The text as `check --fix` would leave it.
    pub(super) fn fixed(&self) -> Result<Vec<u8>, Error> {
        let request = self.request()?.into_fix(false);
        Ok(request.perform_selecting(&self.options(), |report| self.select(report))?.document)
    }
}
