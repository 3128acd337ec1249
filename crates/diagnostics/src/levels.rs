//! What an author chooses to be shown. None of it changes a verdict.

use std::{collections::BTreeMap, error::Error, fmt};

use agent_descriptor_json::Pointer;
use agent_descriptor_model::Edition;

use crate::{Decides, Finding, Report, Rule, Severity};

/// How the findings of a rule are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Not at all.
    Allow,
    /// As warnings.
    Warn,
    /// As errors.
    Deny,
}

/// The level of each rule that is not to have its usual one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels(BTreeMap<&'static str, Level>);

/// A rule that decides conformance was given a level below [`Level::Deny`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecidesConformance(&'static Rule);

impl Levels {
    /// Gives `rule` a level, in place of any that it had. A rule that decides conformance under
    /// `edition` cannot be lowered.
    pub fn set(
        &mut self,
        rule: &'static Rule,
        level: Level,
        edition: Edition,
    ) -> Result<(), DecidesConformance> {
        let (_, decides) = rule.weigh(rule.severity, edition);
        if decides && level != Level::Deny {
            return Err(DecidesConformance(rule));
        }
        self.0.insert(rule.name, level);
        Ok(())
    }

    /// Gives `rule` its usual level again.
    pub fn unset(&mut self, rule: &Rule) {
        self.0.remove(rule.name);
    }

    /// The level that `rule` was given.
    pub fn of(&self, rule: &Rule) -> Option<Level> {
        self.0.get(rule.name).copied()
    }

    /// Shows each finding at its rule's level. A finding that decides is never lowered, and nor is a
    /// warning that the operation itself was told to make an error.
    pub fn apply(&self, report: &mut Report) {
        report.findings.retain_mut(|finding| {
            let was_raised = finding.is_error() && finding.rule.severity != Severity::Error;
            match self.of(finding.rule) {
                None => {}
                Some(Level::Deny) => finding.severity = Severity::Error,
                Some(_) if finding.is_decisive() || was_raised => {}
                Some(Level::Warn) => finding.severity = Severity::Warning,
                Some(Level::Allow) => return false,
            }
            true
        });
    }
}

impl fmt::Display for DecidesConformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` decides conformance", self.0.name)?;
        if let Decides::Since(edition) = self.0.decides {
            write!(f, " from edition {} on", edition.as_str())?;
        }
        f.write_str(", so its level cannot be lowered")
    }
}

impl Error for DecidesConformance {}

/// Excuses the findings of one rule in one part of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiver {
    rule: &'static Rule,
    pointer: Pointer,
}

impl Waiver {
    /// A waiver for the value at `pointer`, and for everything inside it.
    pub fn new(rule: &'static Rule, pointer: Pointer) -> Self {
        Self { rule, pointer }
    }

    /// The rule that it is for.
    pub fn rule(&self) -> &'static Rule {
        self.rule
    }

    /// The part of the document that it is for.
    pub fn pointer(&self) -> &Pointer {
        &self.pointer
    }

    /// Whether the finding has this waiver's rule and lies in its part of the document.
    pub fn matches(&self, finding: &Finding) -> bool {
        let rest = finding.place.pointer.as_str().strip_prefix(self.pointer.as_str());
        finding.rule == self.rule
            && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether the finding may be left out. One that decides never may.
    pub fn excuses(&self, finding: &Finding) -> bool {
        self.matches(finding) && !finding.is_decisive()
    }
}
