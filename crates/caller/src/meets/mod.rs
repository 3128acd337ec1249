//! A buyer's requirements against an agent's declarations (6.10).

mod assess;
mod evidence;
pub(crate) mod facts;
mod kinds;
mod offerings;
mod requirements;

use agent_descriptor_checker::{Conforming, Trust};
use agent_descriptor_diagnostics::declare_rules;
use agent_descriptor_model::{DataUse, Descriptor, Timestamp};
pub use assess::Assessment;
pub use evidence::Requirement;
pub use requirements::{Requirements, parse_data_use};

use crate::{
    Decision, Verdict, bearing,
    decision::{decide, if_trusted},
};

declare_rules! {
    /// What the agent declares does not meet a requirement.
    ///
    /// Even a met requirement rests on the operator's own word. Nothing here verifies a claim.
    ///
    /// Example: a retention of 90 days where at most 30 are allowed.
    ///
    /// Use instead: another agent, or a looser requirement.
    pub NOT_MET("requirement-not-met", "6.10", Error, Decides::Always)
        => "choose another agent, or loosen the requirement";

    /// The agent says nothing that could meet a requirement.
    ///
    /// Silence fails, and so does a declaration that cannot be read in full.
    ///
    /// Example: a requirement on jurisdictions, and no `processed_in`.
    ///
    /// Use instead: a Descriptor that declares it.
    pub NOT_STATED("requirement-not-stated", "6.10", Error, Decides::Always)
        => "ask the operator to declare it, or choose another agent";
}

/// Whether the agent's declarations meet `requirements` at `now`.
///
/// `handling` is the declaration behind the Descriptor's `handling_ref`, if the caller has fetched it.
/// It counts only when the Descriptor has that pointer and no `data_use` of its own.
pub fn meets(
    descriptor: &impl Trust,
    requirements: &Requirements,
    handling: Option<&DataUse>,
    now: Timestamp,
) -> Decision<Assessment> {
    if_trusted(descriptor, |descriptor| as_declared(descriptor, requirements, handling, now))
}

/// [`meets`], whoever wrote the Descriptor. A search matches by it, and whoever searches checks the signature.
pub(crate) fn as_declared(
    descriptor: &Conforming,
    requirements: &Requirements,
    handling: Option<&DataUse>,
    now: Timestamp,
) -> Decision<Assessment> {
    decide(descriptor, |findings| {
        let model = descriptor.descriptor();
        let is_elsewhere = model.data_use.is_absent() && !model.handling_ref.is_silent();
        let data_use = model.data_use.get().or(handling.filter(|_| is_elsewhere));
        let mut assessment = assess::all(descriptor, data_use, requirements, now);
        assessment.lacks_handling = is_elsewhere && handling.is_none();
        let results = &assessment.requirements;
        bearing::recall(descriptor, &pointers_read(model, requirements, results), findings);
        for Requirement { requirement, result, declared, pointer } in
            results.iter().filter(|one| one.result != Verdict::Met)
        {
            if let (Verdict::NotMet, Some(declared)) = (result, declared) {
                findings.report(
                    &NOT_MET,
                    *pointer,
                    format_args!("`{requirement}` is not met: the agent declares {declared}"),
                );
                continue;
            }
            let reported = findings.report(
                &NOT_STATED,
                *pointer,
                format_args!("`{requirement}` is not met: it is not stated"),
            );
            if assessment.lacks_handling && pointer.starts_with("/data_use") {
                reported.help(
                    "the declaration is behind `handling_ref`; fetch it, and supply it \
                    beside the Descriptor",
                );
            }
        }
        Some(assessment)
    })
}

/// The pointers to what the results rest on.
fn pointers_read(
    descriptor: &Descriptor,
    required: &Requirements,
    results: &[Requirement],
) -> Vec<String> {
    // One unreadable part drops all of `data_use`, so every part bears on each requirement.
    let of_the_agent = results.iter().filter_map(|result| match result.pointer {
        "/offerings" => None,
        pointer if pointer.starts_with("/data_use") => Some("/data_use".to_owned()),
        pointer => Some(pointer.to_owned()),
    });
    let named = required.offering.get().and_then(|id| descriptor.offering(id));
    let which = named.map_or_else(|| "*".into(), |(index, _)| index.to_string());
    let of_offerings =
        offerings::members_read(required).map(|member| format!("/offerings/{which}/{member}"));
    let misplaced_scope = required.max_scope.get().map(|_| "/scope".into());
    of_the_agent.chain(of_offerings).chain(misplaced_scope).collect()
}
