//! The requirements that an offering meets, rather than the agent.

use agent_descriptor_checker::Conforming;
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::{Effects, Offering, Stated};

use super::{
    Requirements,
    evidence::{Evidence, Results, every, lacking, one, verdict},
    kinds::{Kinds, Wanted},
};
use crate::Verdict;

/// An offering that the requirements may be about.
struct Candidate<'d> {
    offering: &'d Offering,
    takes: Kinds<'d>,
    returns: Kinds<'d>,
}

/// A requirement on one offering, other than a kind.
struct Test<'r> {
    name: String,
    /// Whether it limits what an offering may do, rather than say which one is wanted.
    is_a_limit: bool,
    evidence: Box<dyn Fn(&Offering) -> Evidence + 'r>,
}

/// A `scope` at the top is ignored, and leaves in doubt what a silent offering's is.
fn tests(required: &Requirements, has_a_stray_scope: bool) -> Vec<Test<'_>> {
    let mut tests = Vec::new();
    if let Some(least) = required.reporting.get() {
        let evidence = move |offering: &Offering| {
            one(offering.reporting.get().map(|reporting| &reporting.level), |level| level >= least)
        };
        tests.push(Test {
            name: "reporting".into(),
            is_a_limit: false,
            evidence: Box::new(evidence),
        });
    }
    if required.trial.is_true() {
        tests.push(Test { name: "trial".into(), is_a_limit: false, evidence: Box::new(trial) });
    }
    if let Some(most) = required.max_scope.get() {
        let evidence = move |offering: &Offering| {
            one(Some(&offering.effective_scope()), |scope| scope <= most)
                .filter(|_| !(has_a_stray_scope && offering.scope.is_absent()))
        };
        tests.push(Test {
            name: "max_scope".into(),
            is_a_limit: true,
            evidence: Box::new(evidence),
        });
    }
    if let Some(allowed) = required.authority.get() {
        let allowed: std::collections::BTreeSet<_> = allowed.readable().collect();
        let evidence = move |offering: &Offering| {
            every(&offering.authority, ToString::to_string, |word| Some(allowed.contains(word)))
        };
        tests.push(Test {
            name: "authority".into(),
            is_a_limit: true,
            evidence: Box::new(evidence),
        });
    }
    for (name, wanted) in required.effects.get().into_iter().flat_map(Effects::each) {
        let Some(&wanted) = wanted.get() else { continue };
        let evidence = Box::new(move |offering: &Offering| effect(offering, name, wanted));
        tests.push(Test { name: format!("effects.{name}"), is_a_limit: true, evidence });
    }
    tests
}

fn effect(offering: &Offering, name: &str, wanted: bool) -> Evidence {
    let effects = offering.effects.get()?;
    let (_, stated) = effects.each().into_iter().find(|(effect, _)| *effect == name)?;
    let (name, stated, is_met) = match (name, *stated.get()?) {
        ("read_only", true) if effects.destructive.is_true() => ("destructive", true, false),
        (name, stated) => (name, stated, stated == wanted),
    };
    Some((is_met, format!("`{name}: {stated}` for {}", listed([&offering.id]))))
}

fn trial(offering: &Offering) -> Evidence {
    match &offering.trial {
        Stated::Is(trial)
            if trial.limits.counts().iter().any(|(_, count)| count.get() == Some(&0)) =>
        {
            Some((false, "a trial with a limit of 0".into()))
        }
        Stated::Is(trial) => Some((true, format!("a trial for `{}`", trial.who))),
        Stated::Absent => Some((false, "no trial".into())),
        Stated::Unreadable => None,
    }
}

/// Returns the ids of the offerings that meet all that is required of an offering.
pub(super) fn assess(
    conforming: &Conforming,
    required: &Requirements,
    results: &mut Results,
) -> Vec<String> {
    let descriptor = conforming.descriptor();
    if let Some(id) = required.offering.get() {
        let found = descriptor.offering(id).map(|_| (true, listed([id])));
        let evidence = found.or_else(|| lacking(&descriptor.offerings, |offering| &offering.id));
        results.add("offering", "/offerings", evidence);
    }
    let is_named =
        |offering: &&Offering| required.offering.get().is_none_or(|id| offering.id == *id);
    let candidates: Vec<_> = descriptor
        .offerings
        .readable()
        .filter(is_named)
        .map(|offering| Candidate {
            offering,
            takes: Kinds::taken_by(offering),
            returns: Kinds::returned_by(offering),
        })
        .collect();

    let before = results.0.len();
    let takes = Kinds::best_of(candidates.iter().map(|candidate| &candidate.takes));
    for kind in required.accepts.readable() {
        results.add(format!("accepts.{kind}"), "/offerings", takes.evidence(kind));
    }
    let returns = Kinds::best_of(candidates.iter().map(|candidate| &candidate.returns));
    for kind in required.produces.readable() {
        results.add(format!("produces.{kind}"), "/offerings", returns.evidence(kind));
    }
    let has_a_stray_scope =
        !required.max_scope.is_absent() && conforming.document().root().get("scope").is_some();
    let tests = tests(required, has_a_stray_scope);
    // With nothing to say which offering is wanted, a limit is about the whole agent.
    let is_about_all = results.0.len() == before && tests.iter().all(|test| test.is_a_limit);
    for test in &tests {
        let each = candidates.iter().map(|candidate| (test.evidence)(candidate.offering));
        let evidence =
            if is_about_all { each.min_by_key(verdict) } else { each.max_by_key(verdict) };
        results.add(&test.name, "/offerings", evidence.flatten());
    }

    let (accepts, produces) =
        (Wanted::new(required.accepts.readable()), Wanted::new(required.produces.readable()));
    let worst = |candidate: &Candidate<'_>| {
        let kinds = [
            candidate.takes.evidence_for_all(&accepts),
            candidate.returns.evidence_for_all(&produces),
        ];
        let others = tests.iter().map(|test| (test.evidence)(candidate.offering));
        kinds
            .into_iter()
            .chain(others)
            .map(|evidence| verdict(&evidence))
            .min()
            .unwrap_or(Verdict::Met)
    };
    let verdicts: Vec<_> =
        candidates.iter().map(|candidate| (worst(candidate), &candidate.offering.id)).collect();
    if results.0.len() - before > 1 && candidates.len() > 1 && !is_about_all {
        let evidence = match verdicts.iter().max_by_key(|(verdict, _)| *verdict) {
            Some((Verdict::Met, id)) => Some((true, format!("all of them for {}", listed([id])))),
            Some((Verdict::NotMet, _)) => {
                Some((false, "no one offering that meets them all".into()))
            }
            _ => None,
        };
        results.add("one_offering", "/offerings", evidence);
    }
    verdicts
        .into_iter()
        .filter(|(verdict, _)| *verdict == Verdict::Met)
        .map(|(_, id)| id.clone())
        .collect()
}

/// The members of an offering that the requirements read.
pub(super) fn members_read(required: &Requirements) -> impl Iterator<Item = &'static str> {
    let all: [(bool, &[&str]); 7] = [
        (required.accepts.is_absent(), &["inputs", "input_modes"]),
        (required.produces.is_absent(), &["outputs", "output_modes"]),
        (required.reporting.is_absent(), &["reporting"]),
        (required.trial.is_absent(), &["trial"]),
        (required.max_scope.is_absent(), &["scope", "focus"]),
        (required.authority.is_absent(), &["authority"]),
        (required.effects.is_absent(), &["effects"]),
    ];
    all.into_iter()
        .filter(|(is_absent, _)| !is_absent)
        .flat_map(|(_, members)| members.iter().copied())
}
