//! Repeats those of a Descriptor's warnings that bear on an answer.

use std::{borrow::Cow, collections::BTreeSet};

use agent_descriptor_checker::{
    Conforming, Finding, Severity,
    warning::{MEMBER_MISSPELT, UNSIGNED},
};
use agent_descriptor_diagnostics::Findings;
use agent_descriptor_model::nearest;

use crate::formats::changes_the_reading;

/// Repeats each warning that the answer may not be what the operator meant. `read` holds the pointers to
/// what the answer rests on, in which `*` stands for any one step.
pub(crate) fn recall<P: AsRef<str>>(
    descriptor: &Conforming,
    read: &[P],
    findings: &mut Findings<'_>,
) {
    let read: BTreeSet<Vec<_>> =
        read.iter().map(|pointer| pointer.as_ref().split('/').skip(1).collect()).collect();
    for finding in &descriptor.report().findings {
        if *finding.rule == UNSIGNED {
            findings
                .report(&UNSIGNED, finding.place.span, &finding.message)
                .help("trust the answer only as far as the place that the Descriptor came from");
        } else if finding.severity >= Severity::Warning
            && changes_the_reading(finding.rule)
            && read.iter().any(|pointer| bears_on(finding, pointer))
        {
            findings
                .report(finding.rule, finding.place.span, &finding.message)
                .help("ask the operator to correct it; the answer may not be what they meant");
        }
    }
}

/// Whether the finding is inside what is read, on the way to it, or a misspelling of a step on that way.
fn bears_on(finding: &Finding, read: &[&str]) -> bool {
    let steps: Vec<Cow<'_, str>> = finding.place.pointer.steps().collect();
    steps.iter().zip(read).enumerate().all(|(depth, (step, wanted))| {
        let is_the_misspelt_name = *finding.rule == MEMBER_MISSPELT && depth + 1 == steps.len();
        *wanted == "*"
            || step == wanted
            || is_the_misspelt_name && nearest(step, [*wanted]).is_some()
    })
}
