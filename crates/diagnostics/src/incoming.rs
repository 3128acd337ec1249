//! Reads a report back from its JSON.

use std::sync::{Mutex, PoisonError};

use agent_descriptor_json::{Digest, Pointer, Span};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value};

use crate::{Decides, Finding, Place, Report, Rule, Severity, SignatureState, State};

#[derive(Deserialize)]
struct IncomingReport {
    path: Option<String>,
    ok: bool,
    state: Option<State>,
    signature: Option<SignatureState>,
    digest: Option<Digest>,
    findings: Vec<Finding>,
    #[serde(flatten)]
    details: Map<String, Value>,
}

/// A report whose `ok` contradicts its findings is refused.
impl<'de> Deserialize<'de> for Report {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let incoming = IncomingReport::deserialize(deserializer)?;
        let mut report = Self::from(incoming.findings);
        if report.ok() != incoming.ok {
            return Err(de::Error::custom("`ok` contradicts the findings"));
        }
        report.state = incoming.state;
        report.signature = incoming.signature;
        report.digest = incoming.digest;
        if let Some(path) = incoming.path {
            report = report.with_path(&path);
        }
        Ok(if incoming.details.is_empty() {
            report
        } else {
            report.with_details(&incoming.details)
        })
    }
}

#[derive(Deserialize)]
struct IncomingPlace {
    document: Option<String>,
    pointer: Pointer,
    line: usize,
    column: usize,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

/// A place without an end, as in an older stored report or another implementation's, ends where it starts.
impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let IncomingPlace { document, pointer, line, column, end_line, end_column } =
            IncomingPlace::deserialize(deserializer)?;
        let (end_line, end_column) = end_line.zip(end_column).unwrap_or((line, column));
        Ok(Self { document, pointer, line, column, end_line, end_column, span: Span::default() })
    }
}

#[derive(Deserialize)]
struct IncomingFinding {
    rule: String,
    severity: Severity,
    decides: Option<bool>,
    section: String,
    #[serde(flatten)]
    place: Place,
    related: Option<Box<Place>>,
    message: String,
    help: String,
    fix: Option<Box<crate::Fix>>,
}

/// JSON carries no spans, and states the verdict only where the rule and the severity do not imply it.
impl<'de> Deserialize<'de> for Finding {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let incoming = IncomingFinding::deserialize(deserializer)?;
        let rule = Rule::named(&incoming.rule)
            .map_or_else(|| stand_in(&incoming), Ok)
            .map_err(de::Error::custom)?;
        let is_decisive =
            incoming.decides.unwrap_or_else(|| rule.implies_a_verdict(incoming.severity));
        let weight = (incoming.severity, is_decisive);
        let mut finding = Self::weighed(rule, weight, incoming.place, incoming.message);
        (finding.related, finding.fix) = (incoming.related, incoming.fix);
        Ok(finding.with_help(incoming.help))
    }
}

/// A rule for a finding that a later release or another program made.
///
/// A finding holds its rule for ever, so each stand-in is leaked, and their size and number are bounded.
fn stand_in(finding: &IncomingFinding) -> Result<&'static Rule, &'static str> {
    const MOST_RULES: usize = 1024;
    const LONGEST_TEXT: usize = 100;
    static STAND_INS: Mutex<Vec<&'static Rule>> = Mutex::new(Vec::new());

    let mut known = STAND_INS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(rule) = known.iter().find(|rule| rule.name == finding.rule) {
        return Ok(rule);
    }
    let is_plain = |text: &str| text.len() <= LONGEST_TEXT && !text.contains(char::is_control);
    if !is_plain(&finding.rule) || !is_plain(&finding.section) {
        return Err("a finding's `rule` or `section` is not a short name");
    }
    if known.len() == MOST_RULES {
        return Err("findings name more unknown rules than can be remembered");
    }
    let (name, section) = (finding.rule.clone().leak(), finding.section.clone().leak());
    let rule = Rule::__new((name, section, finding.severity, Decides::ByCase), "", "", "");
    let rule = Box::leak(Box::new(rule));
    known.push(rule);
    Ok(rule)
}
