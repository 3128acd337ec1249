//! Keeps each of an audit's checks with its finding, and with the exchanges that it rests on.

use std::fmt::Display;

use agent_descriptor_checker::{Finding, Report, Rule, Severity, redact};
use agent_descriptor_diagnostics::Findings;

use super::{
    check::{Check, CheckOutcome},
    recorder::Recorder,
    rules::{DEAD_POINTER, INCONCLUSIVE, NOT_CHECKED, UNREACHABLE},
};
use crate::{
    Error, Policy,
    http::Request,
    reply::{Reply, Transport},
};

pub(super) struct Log<'a> {
    /// It holds the exchanges behind the next checks.
    recorder: Recorder<'a>,
    /// Placed in the manifest.
    pub(super) findings: Findings<'a>,
    /// Placed in the documents that were fetched.
    others: Vec<Finding>,
    checks: Vec<Check>,
    /// Whether a check has used the exchanges, so that the next request starts anew.
    are_used: bool,
}

impl Transport for Log<'_> {
    fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        if self.are_used {
            self.start_anew();
        }
        let (url, limit) = (request.url.clone(), self.policy().options.max_bytes);
        let reply = self.recorder.ask(request)?;
        if reply.body.len() > limit {
            let reason = format!("its answer is larger than {limit} bytes");
            return Err(Error::unreachable(&url, reason));
        }
        Ok(reply)
    }
}

impl<'a> Log<'a> {
    pub(super) fn new(recorder: Recorder<'a>, findings: Findings<'a>) -> Self {
        Self { recorder, findings, others: Vec::new(), checks: Vec::new(), are_used: false }
    }

    pub(super) fn policy(&self) -> &'a Policy {
        &self.recorder.client.policy
    }

    pub(super) fn finish(self) -> (Vec<Finding>, Vec<Check>) {
        ([self.others, self.findings.finish()].concat(), self.checks)
    }

    /// An audit in which no server confirmed anything must not pass for a clean one.
    pub(super) fn require_an_answer(&mut self) {
        let mut live = self.checks.iter().filter(|check| !check.exchanges.is_empty()).peekable();
        if live.peek().is_some()
            && live.all(|check| check.outcome == CheckOutcome::Inconclusive)
            && !self.findings.is_decided()
        {
            self.findings.report(
                &UNREACHABLE,
                "",
                "no server gave an answer that settles any check",
            );
        }
    }

    /// Says that the next checks rest on no request so far.
    pub(super) fn start_anew(&mut self) {
        (self.recorder.exchanges, self.are_used) = (Vec::new(), false);
    }

    /// Ends a check whose document should be there, and could not be read.
    pub(super) fn no_document(&mut self, check: &'static str, at: &str, error: &Error) {
        match error {
            // A 200 was a web page.
            Error::Status { status: 200 | 404 | 410, .. } => {
                let detail = format!("there is nothing there: {error}");
                self.failed(check, &DEAD_POINTER, at, detail);
            }
            Error::Status { .. } => self.inconclusive(check, Severity::Warning, at, error),
            _ => self.no_answer(check, at, error),
        }
    }

    fn record(&mut self, check: &'static str, outcome: CheckOutcome, detail: &dyn Display) {
        self.are_used = true;
        self.checks.push(Check {
            check,
            outcome,
            detail: redact(&detail.to_string()).into_owned(),
            exchanges: self.recorder.exchanges.clone(),
        });
    }

    fn conclude(
        &mut self,
        check: &'static str,
        outcome: CheckOutcome,
        (severity, rule): (Severity, &'static Rule),
        at: &str,
        detail: &dyn Display,
    ) {
        self.findings.report_as(severity, rule, at, format_args!("{check}: {detail}"));
        self.record(check, outcome, detail);
    }

    pub(super) fn passed(&mut self, check: &'static str, detail: impl Display) {
        self.record(check, CheckOutcome::Passed, &detail);
    }

    /// It is always an error, so that an audit with a failed check is never ok.
    pub(super) fn failed(
        &mut self,
        check: &'static str,
        rule: &'static Rule,
        at: &str,
        detail: impl Display,
    ) {
        self.conclude(check, CheckOutcome::Failed, (Severity::Error, rule), at, &detail);
    }

    /// A finding of a rule that only warns, since what came back contradicts no claim.
    pub(super) fn warn(
        &mut self,
        check: &'static str,
        rule: &'static Rule,
        at: &str,
        detail: impl Display,
    ) {
        self.conclude(check, CheckOutcome::Inconclusive, (Severity::Warning, rule), at, &detail);
    }

    /// Passed or failed, with the same words for what was found.
    pub(super) fn compare(
        &mut self,
        check: &'static str,
        rule: &'static Rule,
        at: &str,
        agrees: bool,
        detail: impl Display,
    ) {
        if agrees { self.passed(check, detail) } else { self.failed(check, rule, at, detail) }
    }

    pub(super) fn inconclusive(
        &mut self,
        check: &'static str,
        severity: Severity,
        at: &str,
        detail: impl Display,
    ) {
        self.conclude(check, CheckOutcome::Inconclusive, (severity, &INCONCLUSIVE), at, &detail);
    }

    pub(super) fn not_checked(&mut self, check: &'static str, at: &str, detail: impl Display) {
        let exchanges = std::mem::take(&mut self.recorder.exchanges);
        self.conclude(check, CheckOutcome::NotChecked, (Severity::Note, &NOT_CHECKED), at, &detail);
        self.recorder.exchanges = exchanges;
    }

    /// Ends a check without which the audit has reached no agent.
    pub(super) fn unanswered(&mut self, check: &'static str, detail: impl Display) {
        self.conclude(
            check,
            CheckOutcome::Inconclusive,
            (Severity::Error, &UNREACHABLE),
            "",
            &detail,
        );
    }

    pub(super) fn no_answer(&mut self, check: &'static str, at: &str, error: &Error) {
        match error {
            Error::NotPermitted { .. } => self.conclude(
                check,
                CheckOutcome::NotChecked,
                (Severity::Warning, &NOT_CHECKED),
                at,
                error,
            ),
            _ => self.conclude(
                check,
                CheckOutcome::Inconclusive,
                (Severity::Error, &UNREACHABLE),
                at,
                error,
            ),
        }
    }

    /// A check that another crate made. `document` is the one that its findings are in, if not the manifest.
    pub(super) fn report(&mut self, check: &'static str, document: Option<&str>, report: Report) {
        self.record(
            check,
            if report.ok() { CheckOutcome::Passed } else { CheckOutcome::Failed },
            &report,
        );
        for mut finding in report.findings {
            finding.place.document = document.map(str::to_owned);
            // A document's own faults are found both by its check and by drift.
            if !self.others.iter().take(100).any(|earlier| *earlier == finding) {
                self.others.push(finding);
            }
        }
    }
}
