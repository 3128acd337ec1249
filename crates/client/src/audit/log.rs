//! Sends an audit's requests, and keeps each check with the exchanges that it rests on.

use std::fmt::Display;

use agent_descriptor_checker::{
    Finding, Report, Rule, Severity,
    json::{self, Node},
    redact,
};
use agent_descriptor_diagnostics::{Findings, quoted, shown};
use url::Url;

use super::{
    Check, CheckOutcome, Exchange,
    rules::{DEAD_POINTER, INCONCLUSIVE, NOT_CHECKED, UNREACHABLE},
};
use crate::{
    Client, Error,
    error::public_part,
    http::{Chosen, Request},
};

/// What came back from one request.
pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) challenge: Option<String>,
    pub(super) session: Option<String>,
    /// The body; of an event stream, the data of its first JSON-RPC response.
    pub(super) body: Vec<u8>,
}

impl Reply {
    /// `null` if the body is not JSON.
    pub(super) fn json(&self) -> Node<'_> {
        json::parse_with_limit(&self.body, usize::MAX).unwrap_or_else(|_| json::Value::Null.into())
    }

    /// The code of a JSON-RPC error, as it is written.
    pub(super) fn error_code(&self) -> Option<i32> {
        self.json().get("error")?.get("code")?.as_number()?.literal().parse().ok()
    }

    fn summary(&self) -> String {
        let challenge = self.challenge.as_ref().map_or(String::new(), |challenge| {
            format!(", WWW-Authenticate: {}", quoted(challenge))
        });
        let body = match self.json() {
            _ if self.body.is_empty() => "no body".into(),
            root if root.as_object().is_some() => shown("", &root),
            _ if self.body.trim_ascii_start().starts_with(b"<") => "HTML".into(),
            _ => format!("{} bytes that are not a JSON object", self.body.len()),
        };
        format!("{}{challenge}, {body}", self.status)
    }
}

pub(super) struct Log<'a> {
    pub(super) client: &'a Client,
    /// Placed in the manifest.
    pub(super) findings: Findings<'a>,
    /// Placed in the documents that were fetched.
    others: Vec<Finding>,
    checks: Vec<Check>,
    /// The exchanges behind the next checks.
    exchanges: Vec<Exchange>,
    /// Whether a check has used them, so that the next request starts anew.
    are_used: bool,
}

impl<'a> Log<'a> {
    pub(super) fn new(client: &'a Client, findings: Findings<'a>) -> Self {
        Self {
            client,
            findings,
            others: Vec::new(),
            checks: Vec::new(),
            exchanges: Vec::new(),
            are_used: false,
        }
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
        (self.exchanges, self.are_used) = (Vec::new(), false);
    }

    pub(super) fn send(&mut self, request: Request) -> Result<Reply, Error> {
        if self.are_used {
            self.start_anew();
        }
        let headers = request
            .headers
            .iter()
            .filter(|(name, _)| !matches!(*name, "accept" | "mcp-session-id"));
        let body = json::parse(&request.body).ok().map(|body| shown("", &body));
        let parts = [format!("{} {}", request.method, public_part(&request.url))]
            .into_iter()
            .chain(headers.map(|(name, value)| format!("{name}: {}", redact(value))));
        let sent = parts.chain(body).collect::<Vec<_>>().join(", ");
        let reply = self.exchange(request);
        self.exchanges.push(Exchange {
            sent,
            received: reply.as_ref().map_or_else(ToString::to_string, Reply::summary),
        });
        reply
    }

    fn exchange(&self, request: Request) -> Result<Reply, Error> {
        /// How many events may come before a stream's response.
        const MOST_EVENTS: usize = 100;
        let url = request.url.clone();
        let response = self.client.send(request)?;
        let (status, challenge, session) = (
            response.status(),
            response.header("www-authenticate"),
            response.header("mcp-session-id"),
        );
        let body = if response.is_event_stream() && status == 200 {
            let is_response = |data: &str| {
                json::parse_with_limit(data.as_bytes(), usize::MAX)
                    .is_ok_and(|root| root.get("result").or(root.get("error")).is_some())
            };
            let event = response
                .events()
                .take(MOST_EVENTS)
                .find(|event| !event.as_ref().is_ok_and(|event| !is_response(&event.data)));
            let event = event
                .ok_or_else(|| Error::unreachable(&url, "its event stream holds no response"))?;
            event.map_err(|error| Error::unreachable(&url, error))?.data.into_bytes()
        } else {
            response.bytes()?
        };
        let limit = self.client.policy.options.max_bytes;
        if body.len() > limit {
            return Err(Error::unreachable(
                &url,
                format_args!("its answer is larger than {limit} bytes"),
            ));
        }
        Ok(Reply { status, challenge, session, body })
    }

    pub(super) fn get(&mut self, url: &Url) -> Result<Reply, Error> {
        self.send(
            Request::document(url.clone(), Chosen::ByAStranger)
                .header("accept", "application/json"),
        )
    }

    /// The body of a 200. Any other reply ends the check.
    pub(super) fn document(
        &mut self,
        check: &'static str,
        at: &str,
        reply: Result<Reply, Error>,
    ) -> Option<Vec<u8>> {
        match reply {
            Ok(reply) if reply.status == 200 => return Some(reply.body),
            Ok(Reply { status: status @ (404 | 410), .. }) => self.failed(
                check,
                &DEAD_POINTER,
                at,
                format_args!("there is nothing there: {status}"),
            ),
            Ok(reply) => self.inconclusive(
                check,
                Severity::Warning,
                at,
                format_args!("the answer was {}", reply.status),
            ),
            Err(error) => self.no_answer(check, at, &error),
        }
        None
    }

    fn record(&mut self, check: &'static str, outcome: CheckOutcome, detail: &dyn Display) {
        self.are_used = true;
        self.checks.push(Check {
            check,
            outcome,
            detail: redact(&detail.to_string()).into_owned(),
            exchanges: self.exchanges.clone(),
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

    pub(super) fn failed(
        &mut self,
        check: &'static str,
        rule: &'static Rule,
        at: &str,
        detail: impl Display,
    ) {
        self.conclude(check, CheckOutcome::Failed, (rule.severity, rule), at, &detail);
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
        let exchanges = std::mem::take(&mut self.exchanges);
        self.conclude(check, CheckOutcome::NotChecked, (Severity::Note, &NOT_CHECKED), at, &detail);
        self.exchanges = exchanges;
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
