//! Adds up the results of a run of checks.

use agent_descriptor_checker::{Report, Severity};

use crate::{fixing::Fixable, outcome::Status, output, render::count};

/// What is left of a document once its findings are rendered.
pub(crate) struct Checked {
    rendered: String,
    status: Status,
    errors: usize,
    warnings: usize,
    fixable: Fixable,
}

impl Checked {
    pub(crate) fn new(report: &Report, rendered: String, deny_warnings: bool) -> Self {
        Self {
            rendered,
            status: Status::of(report, deny_warnings),
            errors: report.count(Severity::Error),
            warnings: report.count(Severity::Warning),
            fixable: Fixable::of(report),
        }
    }
}

#[derive(Default)]
pub(crate) struct Totals {
    pub(crate) status: Status,
    pub(crate) documents: usize,
    pub(crate) fixable: Fixable,
    errors: usize,
    warnings: usize,
    /// The inputs that gave an error in place of a report.
    failed: usize,
    /// What goes between the texts of two documents.
    separator: &'static str,
    has_printed: bool,
}

impl Totals {
    pub(crate) fn new(separator: &'static str) -> Self {
        Self { separator, ..Self::default() }
    }

    /// Counts a batch of results, and returns the text to print for it.
    pub(crate) fn add(&mut self, results: Vec<anyhow::Result<Checked>>) -> String {
        let mut text = String::new();
        for result in results {
            if let Ok(checked) = result.inspect_err(output::complain) {
                self.documents += 1;
                self.add_findings(&checked, &mut text);
            } else {
                self.status = Status::CannotRun;
                self.failed += 1;
            }
        }
        text
    }

    /// Counts findings without counting a document, and adds their text to `text`.
    pub(crate) fn add_findings(&mut self, checked: &Checked, text: &mut String) {
        self.status = self.status.max(checked.status);
        self.fixable.add(checked.fixable);
        self.errors += checked.errors;
        self.warnings += checked.warnings;
        if !checked.rendered.is_empty() {
            if self.has_printed {
                text.push_str(self.separator);
            }
            text.push_str(&checked.rendered);
            self.has_printed = true;
        }
    }

    pub(crate) fn summary(&self) -> String {
        let (errors, warnings) = (count(self.errors, "error"), count(self.warnings, "warning"));
        let gap = if self.has_printed { "\n" } else { "" };
        let failed = match self.failed {
            0 => String::new(),
            number => format!("; {number} more could not be checked"),
        };
        let documents = count(self.documents, "document");
        format!("{gap}Checked {documents}: {errors}, {warnings}{failed}\n")
    }
}
