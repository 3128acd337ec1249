//! `diff` does what the member table says, for every member.
#![cfg(test)]

use agent_descriptor_caller::{DiffOptions, diff};
use testkit::members::{Diff, Variant, each_varied, original};

/// What `diff` says of a change, made in either direction.
#[derive(Clone, Copy, Debug, Default)]
struct Said {
    breaks: bool,
    weakens: bool,
    to_review: bool,
}

fn said(variants: &[&Variant]) -> Said {
    let (original, mut said) = (original(), Said::default());
    for Variant { descriptor, .. } in variants {
        for (old, new) in [(&original, descriptor), (descriptor, &original)] {
            let answer = diff(old, new, DiffOptions::default()).answer.unwrap();
            said.breaks |= answer.breaking;
            said.weakens |= answer.weakened;
            said.to_review |= !answer.to_review.is_empty();
        }
    }
    said
}

fn holds(decided: Diff, said: Said) -> bool {
    match decided {
        Diff::Wording | Diff::Identity => !said.breaks && !said.weakens,
        Diff::Breaks(_) => said.breaks,
        Diff::Weakens(_) => said.weakens,
        Diff::InCode => said.breaks || said.weakens,
        Diff::Review => said.to_review,
        Diff::All(each) => each.iter().all(|one| matches!(one, Diff::Review) || holds(*one, said)),
        // The list or the members inside decide.
        Diff::Key | Diff::Within => true,
        Diff::Undecided => false,
    }
}

#[test]
fn each_members_change_is_judged_as_it_is_decided() {
    let is_in_wording = |variant: &&Variant| {
        let (_, parents) = variant.path.split_last().unwrap();
        parents.iter().any(|parent| matches!(parent.decided.diff, Diff::Wording))
    };
    let mut wrong = Vec::new();
    for member in each_varied() {
        let judged: Vec<_> =
            member.variants.iter().filter(|variant| !is_in_wording(variant)).collect();
        let decided = member.variants[0].path.last().unwrap().decided.diff;
        if !judged.is_empty() && !holds(decided, said(&judged)) {
            wrong.push(format!(
                "{} is {decided:?}, and diff says {:?}",
                member.name,
                said(&judged)
            ));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
