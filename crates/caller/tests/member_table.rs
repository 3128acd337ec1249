//! `diff` does what the member table says, for every member.
#![cfg(test)]

use agent_descriptor_caller::{
    DiffOptions,
    checker::{Conforming, model::__private::table::Form},
    diff,
};
use serde_json::Value;
use testkit::members::{Diff, Variant, each_varied, original};

/// What `diff` says of one member's changes, each made in both directions.
#[derive(Debug, Default)]
struct Said {
    /// Each way in which the member moved, with the harm that it did.
    harm: Vec<(Option<Way>, bool)>,
    to_review: bool,
}

impl Said {
    fn of(variants: &[&Variant]) -> Self {
        let (original, mut said) = (original(), Self::default());
        for variant in variants {
            for (old, new) in [(&original, &variant.descriptor), (&variant.descriptor, &original)] {
                let answer = diff(old, new, DiffOptions::default()).answer.unwrap();
                said.harm.extend(answer.breaking.then(|| (way(variant, old, new), BREAKS)));
                said.harm.extend(answer.weakened.then(|| (way(variant, old, new), WEAKENS)));
                said.to_review |= !answer.to_review.is_empty();
            }
        }
        said
    }

    fn ever(&self, effect: bool) -> bool {
        self.harm.iter().any(|(_, found)| *found == effect)
    }

    fn when(&self, way: Way, effect: bool) -> bool {
        self.harm.contains(&(Some(way), effect))
    }
}

fn holds(decided: Diff, said: &Said) -> bool {
    match decided {
        Diff::Wording | Diff::Identity => said.harm.is_empty(),
        Diff::Breaks(_) => said.ever(BREAKS),
        Diff::Weakens(_) => said.ever(WEAKENS),
        Diff::InCode => !said.harm.is_empty(),
        Diff::Review => said.to_review,
        Diff::All(each) => each.iter().all(|one| matches!(one, Diff::Review) || holds(*one, said)),
        // The list or the members inside decide.
        Diff::Key | Diff::Within => true,
        Diff::Undecided => false,
    }
}

/// Which way a member's value moves. A greater number or date, a later word, `true` and a longer list are `Up`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Up,
    Down,
    Stated,
    Silenced,
}

const BREAKS: bool = true;
const WEAKENS: bool = false;

/// The way in which each member does harm. It is written out, so that no rule can be reversed unnoticed.
const HARM: [(Way, bool, &str); 7] = [
    (
        Way::Up,
        BREAKS,
        "Descriptor.sealing Input.required Trial.who TrialShape.omits TrialShape.marked CanUse.required",
    ),
    (
        Way::Down,
        BREAKS,
        "Descriptor.interfaces Descriptor.default_input_modes Descriptor.default_output_modes Offering.scopes \
        Offering.outputs Input.max_bytes Input.accepts RunConfig.named Setting.job_may_set Range.max \
        CeilingObject.most Money.amount_micro TrialLimits.per_day",
    ),
    (
        Way::Up,
        WEAKENS,
        "Descriptor.systems Offering.authority Offering.authority_decided_by Input.access System.access \
        System.leaves DataUse.processors DataUse.memory DataUse.learns_from \
        Retention.max_days Triggers.events Triggers.schedules Triggers.sets_own Triggers.contacts \
        How.intelligence How.cost How.contract CeilingObject.decided_by MoneyCeiling.decided_by \
        Money.amount_micro Effects.destructive Effects.open_world",
    ),
    (
        Way::Down,
        WEAKENS,
        "Descriptor.will_not Descriptor.escalates Descriptor.compliance Descriptor.records Descriptor.sealing \
        Attestation.expires_at Shape.memory Reporting.level Effects.read_only Effects.idempotent",
    ),
    (
        Way::Stated,
        BREAKS,
        "JobCeilings.job_seconds JobCeilings.messages_per_job JobCeilings.cost_per_job JobCeilings.spend_per_job \
        Limits.requests_per_hour",
    ),
    (Way::Silenced, BREAKS, "Offering.revisions Offering.trial Input.grant Input.provider"),
    (
        Way::Silenced,
        WEAKENS,
        "Descriptor.acts_for Descriptor.refusals Descriptor.hosted_in DataUse.processed_in How.control \
        JobCeilings.job_seconds JobCeilings.messages_per_job JobCeilings.cost_per_job JobCeilings.spend_per_job",
    ),
];

/// The way from `old` to `new` at the place where a variant differs.
fn way(variant: &Variant, old: &Conforming, new: &Conforming) -> Option<Way> {
    let [old, new] = [old, new].map(|side| {
        serde_json::from_slice::<Value>(side.bytes()).unwrap().pointer(&variant.pointer).cloned()
    });
    let rises = match (old, new, variant.path.last()?.form) {
        (None, ..) => return Some(Way::Stated),
        (_, None, _) => return Some(Way::Silenced),
        (Some(old), Some(new), Form::Word(words)) => {
            let rank = |value: &Value| words.iter().position(|word| value == word);
            rank(&new) > rank(&old)
        }
        (Some(Value::Array(old)), Some(Value::Array(new)), _) => new.len() > old.len(),
        (Some(Value::Number(old)), Some(Value::Number(new)), _) => new.as_f64() > old.as_f64(),
        (Some(Value::String(old)), Some(Value::String(new)), _) => new > old,
        (_, Some(Value::Bool(is_on)), _) => is_on,
        _ => return None,
    };
    Some(if rises { Way::Up } else { Way::Down })
}

#[test]
fn each_members_change_is_judged_as_it_is_decided_and_in_the_right_direction() {
    /// Without these, an offering is task-specific, asks for no grant and only reads, and nothing leaves.
    const SILENCE_PROMISES: [&str; 5] =
        ["Offering.scope", "Offering.needs", "Need.access", "Workspace.access", "System.leaves"];
    let is_in_wording = |variant: &&Variant| {
        let (_, parents) = variant.path.split_last().unwrap();
        parents.iter().any(|parent| matches!(parent.decided.diff, Diff::Wording))
    };
    let mut wrong = Vec::new();
    for member in each_varied() {
        let judged: Vec<_> = member.variants.iter().filter(|one| !is_in_wording(one)).collect();
        let (name, said) = (member.name.as_str(), Said::of(&judged));
        let expected: Vec<_> =
            HARM.iter().filter(|(.., names)| names.split(' ').any(|one| one == name)).collect();
        for &&(way, effect, _) in &expected {
            let back = match way {
                Way::Up => Way::Down,
                Way::Down => Way::Up,
                Way::Stated => Way::Silenced,
                Way::Silenced => Way::Stated,
            };
            if !said.when(way, effect) || said.when(back, effect) {
                wrong.push(format!("{name}: {way:?} should do harm, and {back:?} none: {said:?}"));
            }
        }
        let decided = member.variants[0].path.last().unwrap().decided.diff;
        if !judged.is_empty() && !holds(decided, &said) {
            wrong.push(format!("{name} is {decided:?}, and diff says {said:?}"));
        }
        if expected.is_empty() && matches!(decided, Diff::Breaks(_) | Diff::Weakens(_)) {
            wrong.push(format!("{name} is missing from HARM"));
        }
        if said.when(Way::Stated, WEAKENS) && !SILENCE_PROMISES.contains(&name) {
            wrong.push(format!("to state {name} for the first time is called a weakening"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
