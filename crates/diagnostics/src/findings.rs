//! Collects the findings about one document.

use std::fmt;

use agent_descriptor_json::Node;
use agent_descriptor_model::Edition;

use crate::{Document, Finding, Fix, Locate, Place, Rule, Severity, declare_rules};

/// The most findings kept for a document. A megabyte of `0,0,0` would otherwise take hundreds of
/// megabytes to describe.
const MAX_FINDINGS: usize = 20_000;

declare_rules! {
    /// A document has more than 20,000 findings, and the rest are only counted.
    ///
    /// The limit bounds the memory that one document can take. An error is never hidden by it: if the
    /// document has any, at least one is reported.
    ///
    /// Example: a list of 30,000 numbers under `hosted_in`.
    ///
    /// Use instead: a document with the reported faults mended.
    FINDINGS_OMITTED("findings-omitted", "6.8", Note, Decides::Never)
        => "mend the findings above and check again";
}

/// The findings about one document.
#[derive(Debug)]
pub struct Findings<'d> {
    document: &'d Document<'d>,
    /// The part of the document that is being checked.
    root: &'d Node<'d>,
    edition: Edition,
    list: Vec<Finding>,
    omitted: usize,
    /// Whether any finding so far decides.
    is_decided: bool,
    offers_fixes: bool,
}

impl<'d> Findings<'d> {
    /// No findings yet, under the default edition.
    pub fn new(document: &'d Document<'d>) -> Self {
        Self::under(Edition::default(), document)
    }

    /// No findings yet. `edition` settles which rules decide.
    pub fn under(edition: Edition, document: &'d Document<'d>) -> Self {
        Self {
            document,
            root: document.root(),
            edition,
            list: Vec::new(),
            omitted: 0,
            is_decided: false,
            offers_fixes: false,
        }
    }

    pub(crate) fn offering_fixes(self, offers_fixes: bool) -> Self {
        Self { offers_fixes, ..self }
    }

    /// The edition that the document is judged by.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// The document.
    pub fn document(&self) -> &'d Document<'d> {
        self.document
    }

    /// The document's tree, or inside [`Self::within`] that part of it.
    pub fn root(&self) -> &'d Node<'d> {
        self.root
    }

    /// Runs `check` on a document that this one holds. Pointers given to `report` then start at `part`. A
    /// part that is signed gets no fixes, since they would break its signature.
    pub fn within(&mut self, part: &'d Node<'d>, check: impl FnOnce(&mut Self)) {
        let outer = (self.root, self.offers_fixes);
        self.root = part;
        self.offers_fixes &= part.items("signatures").is_empty();
        check(self);
        (self.root, self.offers_fixes) = outer;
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

    /// Adds a finding at a severity that depends on the case. Whether it decides is still for the
    /// rule to say: see [`Decides`](crate::Decides).
    pub fn report_as(
        &mut self,
        severity: Severity,
        rule: &'static Rule,
        at: impl Locate,
        message: impl fmt::Display,
    ) -> Reported<'_> {
        let (severity, is_decisive) = rule.weigh(severity, self.edition);
        self.is_decided |= is_decisive;
        if let Some(beyond_the_limit) = self.list.get(MAX_FINDINGS..) {
            let is_first_error = severity == Severity::Error && beyond_the_limit.is_empty();
            let is_first_to_decide =
                is_decisive && !beyond_the_limit.iter().any(Finding::is_decisive);
            if !is_first_error && !is_first_to_decide {
                self.omitted += 1;
                return Reported { finding: None, to_fix: None };
            }
        }
        let place = self.document.place(at.locate(self.root));
        self.list.push(Finding::weighed(rule, (severity, is_decisive), place, message));
        Reported {
            finding: self.list.last_mut(),
            to_fix: self.offers_fixes.then_some(self.document),
        }
    }

    /// Whether any finding so far decides against the document.
    pub fn is_decided(&self) -> bool {
        self.is_decided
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
pub struct Reported<'f> {
    /// `None` for a finding that is only counted.
    finding: Option<&'f mut Finding>,
    /// The document, if fixes are wanted.
    to_fix: Option<&'f Document<'f>>,
}

#[expect(clippy::return_self_not_must_use, reason = "the finding is already in the list")]
impl Reported<'_> {
    /// Whether the finding was kept, and not merely counted.
    pub fn is_listed(&self) -> bool {
        self.finding.is_some()
    }

    /// Replaces the rule's general help.
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        if let Some(finding) = &mut self.finding {
            finding.set_help(help);
        }
        self
    }

    /// Adds the fix that `make` returns. It is called only if fixes are wanted.
    pub fn fix(mut self, make: impl FnOnce(&Document<'_>) -> Option<Fix>) -> Self {
        if let (Some(finding), Some(document)) = (&mut self.finding, self.to_fix) {
            finding.fix = make(document).map(Box::new);
        }
        self
    }

    /// Adds a second place.
    pub fn related(mut self, place: Place) -> Self {
        if let Some(finding) = &mut self.finding {
            finding.related = Some(Box::new(place));
        }
        self
    }
}
