//! Collects the findings about one document, and words their messages.

use std::fmt;

use agent_descriptor_json::Node;

use crate::{
    Finding, Place, Rule, Severity,
    document::{Document, Locate},
    redact,
    rule::declare_rules,
    rules::leaks::holds_a_credential,
};

/// The most findings kept for a document. A megabyte of `0,0,0` would otherwise take hundreds of
/// megabytes to describe.
const MAX_FINDINGS: usize = 20_000;

/// How many characters of a value, and of each name in a list, a message shows.
const LONGEST_VALUE: usize = 200;
const LONGEST_NAME: usize = 80;

declare_rules! {
    /// A document has more than 20,000 findings, and the rest are only counted.
    ///
    /// The limit bounds the memory that one document can take. An error is never hidden by it: if the
    /// document has any, at least one is reported.
    ///
    /// Example: a list of 30,000 numbers under `hosted_in`.
    ///
    /// Use instead: a document with the reported faults mended.
    FINDINGS_OMITTED("findings-omitted", Note, "6.8") => "mend the findings above and check again";
}

/// The findings about one document.
#[derive(Debug)]
pub struct Findings<'d> {
    document: &'d Document<'d>,
    list: Vec<Finding>,
    omitted: usize,
    kept_a_late_error: bool,
}

impl<'d> Findings<'d> {
    /// No findings yet.
    pub fn new(document: &'d Document<'d>) -> Self {
        Self { document, list: Vec::new(), omitted: 0, kept_a_late_error: false }
    }

    /// The document.
    pub fn document(&self) -> &'d Document<'d> {
        self.document
    }

    /// The document's tree.
    pub fn root(&self) -> &'d Node<'d> {
        self.document.root()
    }

    /// Adds a finding at the rule's own severity.
    pub fn report(
        &mut self,
        rule: &'static Rule,
        at: impl Locate,
        message: impl fmt::Display,
    ) -> Reported<'_> {
        self.report_as(rule.severity, rule, at, message)
    }

    /// Adds a finding at a severity that depends on the case.
    pub fn report_as(
        &mut self,
        severity: Severity,
        rule: &'static Rule,
        at: impl Locate,
        message: impl fmt::Display,
    ) -> Reported<'_> {
        if self.list.len() >= MAX_FINDINGS {
            if severity != Severity::Error || self.kept_a_late_error {
                self.omitted += 1;
                return Reported(None);
            }
            self.kept_a_late_error = true;
        }
        self.list
            .push(Finding { severity, ..Finding::new(rule, self.document.place(at), message) });
        Reported(self.list.last_mut())
    }

    /// Whether any finding so far is an error.
    pub fn has_error(&self) -> bool {
        self.list.iter().any(Finding::is_error)
    }

    /// The findings, in the order of the source.
    pub fn finish(mut self) -> Vec<Finding> {
        self.list.sort_by_key(|finding| finding.place.span.start());
        if self.omitted > 0 {
            let message = format!("{} more findings are not listed", self.omitted);
            self.list.push(Finding::new(&FINDINGS_OMITTED, self.document.place(""), message));
        }
        self.list
    }
}

/// A finding that was just added, to which more can be said.
#[derive(Debug)]
pub struct Reported<'f>(Option<&'f mut Finding>);

#[expect(clippy::return_self_not_must_use, reason = "the finding is already in the list")]
impl Reported<'_> {
    /// Replaces the rule's general help.
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        if let Some(finding) = &mut self.0 {
            finding.help = redact(&help.to_string()).into_owned().into();
        }
        self
    }

    /// Adds a second place.
    pub fn related(mut self, place: Place) -> Self {
        if let Some(finding) = &mut self.0 {
            finding.related = Some(Box::new(place));
        }
        self
    }
}

/// A document's text as a message may show it: in quotes, without credentials, and not too long.
pub fn quoted(text: &str) -> String {
    Node::from(shortened(text, LONGEST_VALUE)).to_canonical()
}

/// Any value as a message may show it. `name` is that of the member which holds it.
pub fn shown(name: &str, value: &Node<'_>) -> String {
    if holds_a_credential(name, value) {
        return "[redacted]".into();
    }
    value.as_str().map_or_else(|| shortened(&value.to_canonical(), LONGEST_VALUE), quoted)
}

/// The start of the text. The scan looks well past the cut, so that no credential is cut before it
/// is recognised.
fn shortened(text: &str, characters: usize) -> String {
    const SCANNED_BYTES: usize = 2048;
    let scanned = &text[..text.floor_char_boundary(SCANNED_BYTES)];
    let shown = redact(scanned);
    match shown.char_indices().nth(characters) {
        None if scanned.len() == text.len() => shown.into_owned(),
        cut => format!("{}…", &shown[..cut.map_or(shown.len(), |(cut, _)| cut)]),
    }
}

/// Names for a message, each in backticks: "`a`, `b`", or "none".
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 20;
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names
        .by_ref()
        .take(MOST)
        .map(|name| format!("`{}`", shortened(name.as_ref(), LONGEST_NAME)))
        .collect();
    if names.next().is_some() {
        shown.push("and more".into());
    }
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}
