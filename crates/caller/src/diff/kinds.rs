//! Kinds and media types, compared by [`Kind::is_covered_by`] as `meets` and `preflight` compare them.
//!
//! An input may widen, since it still takes what callers send. An output may narrow, since callers still
//! get what they expect.
//!
//! `preflight` also guesses from a file's name that it can serve as a `text` or as a `+json` type. A caller
//! must still send those in another way, so here such a change is a break.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::kinds::{Kind, MediaType};
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_model::{Descriptor, Input, List, Offering, Stated};

use super::{
    notices::Notices,
    pairing::{At, matched},
    slot::settles_the_kinds,
};
use crate::{file_type::DocumentTypes, formats::DocumentModes};

type Modes = Stated<List<MediaType>>;

pub(super) fn compare(notices: &mut Notices<'_>, old: &Descriptor, new: &Descriptor) {
    let root = At::default();
    let defaults = [
        ("default_input_modes", not_taken(&old.default_input_modes, &new.default_input_modes)),
        ("default_output_modes", not_served(&old.default_output_modes, &new.default_output_modes)),
    ];
    report_modes(notices, &root, "the agent", defaults);
    for (at, was, is) in
        matched(&root.member("/offerings"), &old.offerings, &new.offerings, |offering| &offering.id)
    {
        if let Some((was, is)) = was.zip(is) {
            inputs(notices, &at, was, is);
            outputs(notices, &at, was, is);
        }
    }
}

/// The old input modes that no new one covers.
fn not_taken<'m>(old: &'m Modes, new: &Modes) -> Vec<&'m MediaType> {
    let (taken, clashes) = (names(new.readable()), clashes_with(new.readable()));
    old.readable().filter(|mode| !is_among(mode, &taken) || clashes(mode)).collect()
}

/// The old output modes that cover no new one.
fn not_served<'m>(old: &'m Modes, new: &Modes) -> Vec<&'m MediaType> {
    let served: HashSet<_> = new.readable().flat_map(MediaType::covered_by).collect();
    let clashes = clashes_with(new.readable());
    old.readable().filter(|mode| !served.contains(mode.usual_name()) || clashes(mode)).collect()
}

/// Tests whether a type has a parameter to which each of the `new` types of its name gives another value.
fn clashes_with<'t>(new: impl IntoIterator<Item = &'t MediaType>) -> impl Fn(&MediaType) -> bool {
    // For each name: how many types have it, and for each parameter how many state it, with which values.
    let mut by_name = HashMap::<_, (usize, HashMap<_, (usize, HashSet<_>)>)>::new();
    for media_type in new {
        let (types, parameters) = by_name.entry(media_type.usual_name()).or_default();
        *types += 1;
        for (parameter, value) in media_type.parameters() {
            let (stating, values) = parameters.entry(parameter).or_default();
            *stating += 1;
            values.insert(value);
        }
    }
    move |old| {
        let Some((types, parameters)) = by_name.get(old.usual_name()) else { return false };
        old.parameters().any(|(parameter, value)| {
            parameters
                .get(parameter)
                .is_some_and(|(stating, values)| stating == types && !values.contains(value))
        })
    }
}

fn names<'t>(types: impl IntoIterator<Item = &'t MediaType>) -> HashSet<&'t str> {
    types.into_iter().map(MediaType::usual_name).collect()
}

fn is_among(media_type: &MediaType, names: &HashSet<&str>) -> bool {
    media_type.covered_by().iter().any(|name| names.contains(name))
}

fn report_modes<'m>(
    notices: &mut Notices<'_>,
    at: &At,
    owner: &str,
    lists: impl IntoIterator<Item = (&'static str, Vec<&'m MediaType>)>,
) {
    for (member, lost) in lists.into_iter().filter(|(_, lost)| !lost.is_empty()) {
        let message = format!("`{member}` of {owner} no longer has {}", listed(lost));
        notices.breaks(at, &format!("/{member}"), message);
    }
}

fn inputs(notices: &mut Notices<'_>, at: &At, old: &Offering, new: &Offering) {
    let (id, modes) = (quoted(&old.id), [old, new].map(DocumentModes::of));
    // Without modes of its own, an offering has those of its kinds.
    if !new.input_modes.is_silent() {
        let lost = not_taken(&old.input_modes, &new.input_modes);
        report_modes(notices, at, &id, [("input_modes", lost)]);
    }
    let mut is_narrowed_by_modes = false;
    for (at, was, is) in
        matched(&at.member("/inputs"), &old.inputs, &new.inputs, |input| &input.name)
    {
        let Some((was, is)) = was.zip(is) else { continue };
        let subject = format!("the input {} of {id}", quoted(&was.name));
        if settles_the_kinds(is.into(), was.into())
            || !kind(notices, &at, &subject, [&was.kind, &is.kind], [&was.kind, &is.kind])
        {
            continue;
        }
        match (DocumentTypes::of(was, &modes[0]), DocumentTypes::of(is, &modes[1])) {
            (_, DocumentTypes::Any) | (DocumentTypes::Modes, DocumentTypes::Modes) => {}
            (before, DocumentTypes::Modes) => {
                is_narrowed_by_modes |=
                    !takes_all(was, &before, &modes[0], |one| modes[1].allow(one));
            }
            (before, DocumentTypes::Accepted(types)) => {
                let taken = names(types.iter().copied());
                let clashes = clashes_with(types.clone());
                if !takes_all(was, &before, &modes[0], |one| is_among(one, &taken) && !clashes(one))
                {
                    let message = format!("{subject} now takes only {}", listed(types));
                    notices.breaks(&at, "/accepts", message);
                }
            }
        }
    }
    if is_narrowed_by_modes {
        let message = format_args!("{id} now takes only documents of its own modes");
        notices.breaks(at, "/input_modes", message);
    }
}

/// Whether each type of file that `input` took `is_taken` now.
fn takes_all(
    input: &Input,
    types: &DocumentTypes<'_>,
    modes: &DocumentModes<'_>,
    is_taken: impl Fn(&MediaType) -> bool,
) -> bool {
    match types {
        DocumentTypes::Any => is_taken(&input.kind.mode()),
        DocumentTypes::Modes => modes.types.iter().copied().all(is_taken),
        DocumentTypes::Accepted(types) => types.iter().copied().all(is_taken),
    }
}

fn outputs(notices: &mut Notices<'_>, at: &At, old: &Offering, new: &Offering) {
    let id = quoted(&old.id);
    if !new.output_modes.is_silent() {
        let lost = not_served(&old.output_modes, &new.output_modes);
        report_modes(notices, at, &id, [("output_modes", lost)]);
    }
    for (at, was, is) in
        matched(&at.member("/outputs"), &old.outputs, &new.outputs, |output| &output.name)
    {
        let Some((was, is)) = was.zip(is) else { continue };
        let subject = format!("the output {} of {id}", quoted(&was.name));
        if !settles_the_kinds(was.into(), is.into()) {
            kind(notices, &at, &subject, [&was.kind, &is.kind], [&is.kind, &was.kind]);
        }
    }
}

/// Judges a change from the kind `was` to `is`, and says whether what is `sent` is still what is `expected`.
///
/// A parameter with another value is a break. One that only the receiver names is for a person to judge.
fn kind(
    notices: &mut Notices<'_>,
    at: &At,
    subject: &str,
    [was, is]: [&Kind; 2],
    [sent, expected]: [&Kind; 2],
) -> bool {
    let [has, wants] = [sent, expected].map(|kind| match kind {
        Kind::File(media_type) => media_type.parameters().collect(),
        _ => HashMap::new(),
    });
    let differs = wants.iter().any(|(name, value)| has.get(name).is_some_and(|has| has != value));
    let fits = sent.is_covered_by(expected) && !differs;
    if !fits {
        let message = format_args!("{subject} changed its kind from `{was}` to `{is}`");
        notices.breaks(at, "/kind", message);
    } else if wants.keys().any(|name| !has.contains_key(name)) {
        notices.ask_for_review(&at.member("/kind"), true);
    }
    fits
}
