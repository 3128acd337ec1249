//! Each requirement against its declaration. Taking a statement away can only make a result worse,
//! unless its purpose is to narrow or to open: `accepts`, an offering's own modes, a `scope`.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::{Conforming, SignatureState};
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::{
    Contact, DataUse, Descriptor, JobMemory, List, Stated, Timestamp, Triggers,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Requirements,
    evidence::{Requirement, Results, every, lacking, one},
    offerings,
};

/// Every requirement, and how it came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Assessment {
    /// In a fixed order.
    pub requirements: Vec<Requirement>,
    /// The ids of the offerings that meet all that is required of an offering.
    pub offerings: Vec<String>,
    /// Whether the data-use declaration is behind `handling_ref`, and was not supplied.
    #[serde(skip)]
    pub lacks_handling: bool,
}

pub(super) fn all(
    conforming: &Conforming,
    data_use: Option<&DataUse>,
    required: &Requirements,
    now: Timestamp,
) -> Assessment {
    let mut results = Results::default();
    of_data_use(data_use.unwrap_or(&DataUse::new()), required, &mut results);
    of_agent(conforming.descriptor(), required, now, &mut results);
    of_triggers(
        conforming.descriptor().triggers.get().unwrap_or(&Triggers::new()),
        required,
        &mut results,
    );
    let offerings = offerings::assess(conforming, required, &mut results);
    if required.signed.is_true() {
        let is_signed = conforming.signature() == SignatureState::Verified;
        results.add(
            "signed",
            "/signatures",
            is_signed.then(|| (true, "a signature that holds".into())),
        );
    }
    Assessment { requirements: results.0, offerings, lacks_handling: false }
}

/// A test of whether a name is on the list, whatever its case.
fn among(allowed: &List<String>) -> impl Fn(&String) -> Option<bool> {
    let allowed: HashSet<_> = allowed.readable().map(|name| name.to_ascii_lowercase()).collect();
    move |name| Some(allowed.contains(&name.to_ascii_lowercase()))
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
        let allowed: HashSet<_> = allowed.readable().collect();
        let evidence = every(&data_use.processed_in, ToString::to_string, |place| {
            Some(allowed.contains(place))
        });
        results.add("jurisdictions", "/data_use/processed_in", evidence);
    }
    if let Some(allowed) = required.processors.get() {
        let is_allowed = among(allowed);
        let evidence = every(
            &data_use.processors,
            |processor| processor.service.clone(),
            |processor| is_allowed(&processor.service),
        );
        results.add("processors", "/data_use/processors", evidence);
    }
    if let Some(most) = required.memory.get() {
        results.add(
            "memory",
            "/data_use/memory",
            one(data_use.memory.get(), |memory| memory <= most),
        );
    }
    if let Some(most) = required.learns_from.get() {
        let evidence = match data_use.memory {
            Stated::Is(JobMemory::StartsCleanEachJob) => one(data_use.memory.get(), |_| true),
            _ => one(data_use.learns_from.get(), |whom| whom <= most),
        };
        results.add("learns_from", "/data_use/learns_from", evidence);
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
            every(&descriptor.hosted_in, String::clone, among(allowed)).filter(|_| names_a_region);
        results.add("hosted_in", "/hosted_in", evidence);
    }
    if let Some(allowed) = required.acts_for.get() {
        let is_allowed = |whom: &_| allowed.readable().any(|allowed| allowed == whom);
        results.add("acts_for", "/acts_for", one(descriptor.acts_for.get(), is_allowed));
    }
    let mut claims = HashMap::new();
    for claim in descriptor.compliance.readable() {
        claims.entry(&claim.standard).or_insert(claim);
    }
    for standard in required.compliance.readable() {
        let evidence = claims.get(standard).map(|claim| match claim.expired(now) {
            Some(expiry) => (false, format!("an attestation that expired on {expiry}")),
            None => (true, "this standard".into()),
        });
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
    let interfaces: HashSet<_> = descriptor.interfaces.readable().collect();
    let otherwise = lacking(&descriptor.interfaces, String::as_str);
    for wanted in required.interfaces.readable() {
        let evidence = if interfaces.contains(wanted) {
            Some((true, listed([wanted])))
        } else {
            otherwise.clone()
        };
        results.add(format!("interfaces.{wanted}"), "/interfaces", evidence);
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

fn of_triggers(triggers: &Triggers, required: &Requirements, results: &mut Results) {
    if let Some(allowed) = required.contacts.get() {
        let allowed: HashSet<_> = allowed.readable().collect();
        let is_allowed = |contact: &Contact| {
            Some(allowed.contains(contact) || allowed.contains(&Contact::Anyone))
        };
        results.add(
            "contacts",
            "/triggers/contacts",
            every(&triggers.contacts, ToString::to_string, is_allowed),
        );
    }
    if required.only_when_asked.is_true() {
        let unasked = [
            ("events", triggers.events.readable().next().is_some()),
            ("schedules", triggers.schedules.readable().next().is_some()),
            ("sets_own", triggers.sets_own.is_true()),
        ];
        let declared: Vec<_> =
            unasked.iter().filter(|(_, has_any)| *has_any).map(|(name, _)| name).collect();
        let evidence = if declared.is_empty() {
            triggers.acts_only_when_asked().then(|| (true, "no trigger".into()))
        } else {
            Some((false, listed(declared)))
        };
        results.add("only_when_asked", "/triggers", evidence);
    }
}
