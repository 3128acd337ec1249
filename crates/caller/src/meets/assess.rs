//! Each requirement against its declaration. Taking a statement away can only make a result worse.

use agent_descriptor_checker::{
    Conforming, SignatureState,
    kinds::{Kind, MediaType},
};
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::{DataUse, Descriptor, List, Offering, Stated, Timestamp};

use super::{Requirement, Requirements};
use crate::{Verdict, file_type::covers};

/// Whether a declaration passes, and the declaration in words. `None` is silence.
type Evidence = Option<(bool, String)>;

#[derive(Default)]
struct Results(Vec<Requirement>);

impl Results {
    fn add(&mut self, requirement: impl Into<String>, pointer: &'static str, evidence: Evidence) {
        let result = verdict(&evidence);
        self.0.push(Requirement {
            requirement: requirement.into(),
            result,
            declared: evidence.map(|(_, declared)| declared),
            pointer,
        });
    }
}

fn verdict(evidence: &Evidence) -> Verdict {
    match evidence {
        Some((true, _)) => Verdict::Met,
        Some((false, _)) => Verdict::NotMet,
        None => Verdict::NotStated,
    }
}

fn one<T: AsRef<str>>(declared: Option<&T>, passes: impl FnOnce(&T) -> bool) -> Evidence {
    declared.map(|declared| (passes(declared), listed([declared])))
}

/// Every entry must pass. A lost entry might not, so it counts as silence.
fn every<T>(
    list: &Stated<List<T>>,
    name: impl Fn(&T) -> String,
    passes: impl Fn(&T) -> Option<bool>,
) -> Evidence {
    let failing: Vec<_> =
        list.readable().filter(|entry| passes(entry) == Some(false)).map(&name).collect();
    if !failing.is_empty() {
        return Some((false, listed(failing)));
    }
    list.complete()
        .filter(|list| list.readable().all(|entry| passes(entry).is_some()))
        .map(|list| (true, listed(list.readable().map(name))))
}

/// Some entry must pass. A lost entry might, so it counts as silence.
fn some<T>(
    list: &Stated<List<T>>,
    name: impl Fn(&T) -> &str,
    passes: impl Fn(&T) -> bool,
) -> Evidence {
    match list.readable().find(|entry| passes(entry)) {
        Some(entry) => Some((true, listed([name(entry)]))),
        None => list.complete().map(|list| (false, listed(list.readable().map(name)))),
    }
}

/// An offering's own modes may name a type that none of its kinds does. They only ever add to the kinds,
/// or else leaving them out would improve a result.
fn or_a_mode(
    by_kind: Evidence,
    modes: &Stated<List<MediaType>>,
    passes: impl Fn(&Kind) -> bool,
) -> Evidence {
    let by_mode = modes.readable().find(|mode| passes(&Kind::from((*mode).clone())));
    by_mode.map(|mode| (true, listed([mode]))).or(by_kind)
}

pub(super) fn all(
    conforming: &Conforming,
    data_use: Option<&DataUse>,
    required: &Requirements,
    now: Timestamp,
) -> Vec<Requirement> {
    let mut results = Results::default();
    of_data_use(data_use.unwrap_or(&DataUse::new()), required, &mut results);
    of_agent(conforming.descriptor(), required, now, &mut results);
    of_offerings(conforming.descriptor(), required, &mut results);
    if required.signed.is_true() {
        let is_signed = conforming.signature() == SignatureState::Verified;
        results.add(
            "signed",
            "/signatures",
            is_signed.then(|| (true, "a signature that holds".into())),
        );
    }
    results.0
}

fn is_among(name: &str, allowed: &List<String>) -> Option<bool> {
    allowed.readable().any(|allowed| allowed.eq_ignore_ascii_case(name)).into()
}

fn of_data_use(data_use: &DataUse, required: &Requirements, results: &mut Results) {
    for promise in required.promises.readable() {
        let is_made = data_use.promises.get().is_some_and(|promises| promises.contains(*promise));
        results.add(
            format!("promises.{promise}"),
            "/data_use/promises",
            is_made.then(|| (true, "this promise".into())),
        );
    }
    if let Some(most) = required.max_retention_days.get() {
        let evidence = data_use.retention.get().map(|retention| {
            (retention.max_days <= *most, format!("at most {} days", retention.max_days))
        });
        results.add("max_retention_days", "/data_use/retention", evidence);
    }
    if let Some(allowed) = required.jurisdictions.get() {
        let evidence = every(&data_use.processed_in, ToString::to_string, |place| {
            Some(allowed.readable().any(|allowed| allowed == place))
        });
        results.add("jurisdictions", "/data_use/processed_in", evidence);
    }
    if let Some(allowed) = required.processors.get() {
        let evidence = every(
            &data_use.processors,
            |processor| processor.service.clone(),
            |processor| is_among(&processor.service, allowed),
        );
        results.add("processors", "/data_use/processors", evidence);
    }
}

fn of_agent(
    descriptor: &Descriptor,
    required: &Requirements,
    now: Timestamp,
    results: &mut Results,
) {
    if let Some(allowed) = required.hosted_in.get() {
        // Every agent runs somewhere, so an empty list says nothing.
        let names_a_region = descriptor.hosted_in.readable().next().is_some();
        let evidence =
            every(&descriptor.hosted_in, String::clone, |region| is_among(region, allowed))
                .filter(|_| names_a_region);
        results.add("hosted_in", "/hosted_in", evidence);
    }
    for standard in required.compliance.readable() {
        let evidence =
            descriptor.compliance.readable().find(|claim| claim.standard == *standard).map(
                |claim| match claim.expired(now) {
                    Some(expiry) => (false, format!("an attestation that expired on {expiry}")),
                    None => (true, "this standard".into()),
                },
            );
        results.add(format!("compliance.{standard}"), "/compliance", evidence);
    }
    if let Some(least) = required.sealing.get() {
        results.add(
            "sealing",
            "/sealing",
            one(descriptor.sealing.get(), |sealing| sealing >= least),
        );
    }
    if let Some(allowed) = required.admission.get() {
        let admission = descriptor.access.get().and_then(|access| access.admission.get());
        results.add(
            "admission",
            "/access/admission",
            one(admission, |admission| allowed.readable().any(|allowed| allowed == admission)),
        );
    }
    if let Some(wanted) = required.interaction.get() {
        results.add(
            "interaction",
            "/interaction",
            one(descriptor.interaction.get(), |interaction| interaction == wanted),
        );
    }
    if required.not_guest.is_true() {
        // Silence is never "resident" (6.9), but an agent that sells cannot be a guest.
        let sells = descriptor.offerings.readable().next().is_some()
            || descriptor.price_ref.get().is_some();
        let by_selling = (sells && descriptor.standing.is_absent())
            .then(|| (true, "an offering or a price, which no guest may have".into()));
        results.add(
            "not_guest",
            "/standing",
            one(descriptor.standing.get(), |_| false).or(by_selling),
        );
    }
    if let Some(wanted) = required.role.get() {
        results.add("role", "/role", one(descriptor.role.get(), |role| role == wanted));
    }
    for wanted in required.interfaces.readable() {
        results.add(
            format!("interfaces.{wanted}"),
            "/interfaces",
            some(&descriptor.interfaces, String::as_str, |name| name == wanted),
        );
    }
    if let Some(most) = required.max_system_access.get() {
        let name = |system: &agent_descriptor_model::System| {
            format!("{}: {}", system.name, system.access.text().unwrap_or_default())
        };
        results.add(
            "max_system_access",
            "/systems",
            every(&descriptor.systems, name, |system| Some(system.access.get()? <= most)),
        );
    }
}

type OfferingTest<'r> = Box<dyn Fn(&Offering) -> Evidence + 'r>;

fn of_offerings(descriptor: &Descriptor, required: &Requirements, results: &mut Results) {
    if let Some(id) = required.offering.get() {
        results.add(
            "offering",
            "/offerings",
            some(&descriptor.offerings, |offering| &offering.id, |offering| offering.id == *id),
        );
    }
    let mut tests = Vec::<(String, OfferingTest<'_>)>::new();
    for kind in required.accepts.readable() {
        let test = move |offering: &Offering| {
            let takes = |declared: &Kind| covers(declared, kind);
            let by_kind =
                some(&offering.inputs, |input| input.kind.as_str(), |input| takes(&input.kind));
            or_a_mode(by_kind, &offering.input_modes, takes)
        };
        tests.push((format!("accepts.{kind}"), Box::new(test)));
    }
    for kind in required.produces.readable() {
        let test = move |offering: &Offering| {
            let serves = |declared: &Kind| covers(kind, declared);
            let by_kind = some(
                &offering.outputs,
                |output| output.kind.as_str(),
                |output| serves(&output.kind),
            );
            or_a_mode(by_kind, &offering.output_modes, serves)
        };
        tests.push((format!("produces.{kind}"), Box::new(test)));
    }
    if let Some(least) = required.reporting.get() {
        let test = move |offering: &Offering| {
            one(offering.reporting.get().map(|reporting| &reporting.level), |level| level >= least)
        };
        tests.push(("reporting".into(), Box::new(test)));
    }

    let candidates = || {
        descriptor
            .offerings
            .readable()
            .filter(|offering| required.offering.get().is_none_or(|id| offering.id == *id))
    };
    let best =
        |test: &dyn Fn(&Offering) -> Evidence| candidates().map(test).max_by_key(verdict).flatten();
    for (name, test) in &tests {
        results.add(name, "/offerings", best(test));
    }
    if tests.len() > 1 && candidates().nth(1).is_some() {
        let meets_all = |offering: &Offering| {
            let (is_met, _) =
                tests.iter().map(|(_, test)| test(offering)).min_by_key(verdict)??;
            Some((
                is_met,
                if is_met {
                    format!("all of them for `{}`", offering.id)
                } else {
                    "no one offering that meets them all".into()
                },
            ))
        };
        results.add("one_offering", "/offerings", best(&meets_all));
    }
}
