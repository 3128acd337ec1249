use agent_descriptor_checker::{Conforming, Report, Trust};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_model::{Descriptor, Offering};
use serde::Serialize;

declare_rules! {
    /// A request names an offering that the agent does not have.
    ///
    /// A step is part of an offering, and cannot be ordered on its own.
    ///
    /// Example: `--offering read`, where `read` is a step of `review`.
    ///
    /// Use instead: `--offering review`.
    pub OFFERING_UNKNOWN("offering-unknown", "6.2", Error, Decides::Always)
        => "use the id of an offering";

    /// It cannot be told whether the request fits.
    ///
    /// What could not be read is an error, and never taken to fit. What the operator simply has not stated, or
    /// what is only known once a URL is fetched, is a warning.
    ///
    /// Example: an input whose `max_bytes` is `"5MB"`.
    ///
    /// Use instead: a Descriptor that states it as a number.
    pub FIT_UNKNOWN("fit-unknown", "6.4", Error, Decides::ByCase)
        => "ask the operator to state it so that it can be read";
}

/// The outcome of a question put to a Descriptor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision<T> {
    /// The findings, placed in the Descriptor. The answer is yes when it `conforms`. As JSON it also
    /// has the members of `answer`.
    pub report: Report,
    /// What was worked out, unless the question itself was refused.
    pub answer: Option<T>,
}

impl<T> Decision<T> {
    /// A question that was answered. `report` has the members of `answer` already.
    pub fn new(report: Report, answer: T) -> Self {
        Self { report, answer: Some(answer) }
    }
}

/// A question that was refused before it could be answered.
impl<T> From<Report> for Decision<T> {
    fn from(report: Report) -> Self {
        Self { report, answer: None }
    }
}

/// Asks only if the Descriptor can be relied on. Otherwise the question is refused.
pub(crate) fn if_trusted<T>(
    descriptor: &impl Trust,
    ask: impl FnOnce(&Conforming) -> Decision<T>,
) -> Decision<T> {
    descriptor.trusted().map_or_else(Decision::from, ask)
}

/// Runs one question against `descriptor`.
pub(crate) fn decide<T: Serialize>(
    descriptor: &Conforming,
    ask: impl FnOnce(&mut Findings<'_>) -> Option<T>,
) -> Decision<T> {
    let document = descriptor.document();
    let mut findings = Findings::new(&document);
    let answer = ask(&mut findings);
    Decision { report: descriptor.report_with(findings.finish()).with_details(&answer), answer }
}

/// The offering with this id and the pointer to it, or a refusal that lists the valid ids.
pub(crate) fn find_offering<'d>(
    descriptor: &'d Descriptor,
    id: &str,
    findings: &mut Findings<'_>,
) -> Option<(String, &'d Offering)> {
    if let Some((index, offering)) = descriptor.offering(id) {
        return Some((format!("/offerings/{index}"), offering));
    }
    let offerings = || descriptor.offerings.readable();
    let message =
        match offerings().find(|offering| offering.steps.readable().any(|step| step.id == id)) {
            Some(owner) => {
                format!("{} is a step of {}, and not an offering", quoted(id), quoted(&owner.id))
            }
            None => format!("the agent has no offering {}", quoted(id)),
        };
    let ids = listed(offerings().map(|offering| &offering.id));
    findings
        .report(&OFFERING_UNKNOWN, "/offerings", message)
        .help(format_args!("its offerings are: {ids}"));
    None
}
