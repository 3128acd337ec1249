//! Judges a change to a `json_schema`. An input must take all that it took, and an output may hold
//! nothing that it could not hold before.

use std::collections::{BTreeSet, HashSet};

use agent_descriptor_diagnostics::quoted;
use agent_descriptor_json_schema::{Arguments, Comparer, Containment, Difference, Schema};
use agent_descriptor_model::{Descriptor, Offering, Stated, ValueSchema};

use super::{
    breaking::demands,
    notices::Notices,
    pairing::{At, matched},
    slot::{ANYTHING, NOTHING, Slot},
};

pub(super) fn compare(notices: &mut Notices<'_>, old: &Descriptor, new: &Descriptor) {
    let mut judge = Judge { notices, comparer: Comparer::default() };
    let list = At::default().member("/offerings");
    for (at, old, new) in matched(&list, &old.offerings, &new.offerings, |offering| &offering.id) {
        if let Some((old, new)) = old.zip(new).filter(|(old, new)| old != new) {
            judge.offering(&at, old, new);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Input,
    Output,
}

struct Judge<'n, 'd> {
    notices: &'n mut Notices<'d>,
    comparer: Comparer,
}

impl Judge<'_, '_> {
    fn offering(&mut self, at: &At, old: &Offering, new: &Offering) {
        let subject = |noun, name| format!("the {noun} {} of {}", quoted(name), quoted(&old.id));
        for (at, was, is) in matched(&at.member("/inputs"), &old.inputs, &new.inputs, |it| &it.name)
        {
            if let Some((was, is)) = was.zip(is) {
                let slots = [was.into(), is.into()];
                self.slot(Direction::Input, &at, slots, || subject("input", &was.name));
            }
        }
        for (at, was, is) in
            matched(&at.member("/outputs"), &old.outputs, &new.outputs, |it| &it.name)
        {
            if let Some((was, is)) = was.zip(is) {
                let slots = [was.into(), is.into()];
                self.slot(Direction::Output, &at, slots, || subject("output", &was.name));
            }
        }
        self.whole(&at.member("/json_schema"), old, new);
        if tool_changed_in_words_or_unseen(old, new) {
            self.notices.ask_for_review(&at.member("/tool_digest"), true);
        }
    }

    fn slot(
        &mut self,
        direction: Direction,
        at: &At,
        [old, new]: [Slot<'_>; 2],
        subject: impl Fn() -> String,
    ) {
        if old.schema == new.schema {
            return;
        }
        let at = at.member("/json_schema");
        let containment = match (Schema::new(old.node()), Schema::new(new.node()), direction) {
            (Ok(old), Ok(new), Direction::Input) => self.comparer.contains(&new, &old),
            (Ok(old), Ok(new), Direction::Output) => self.comparer.contains(&old, &new),
            _ => Containment::Unknown,
        };
        match containment {
            Containment::Yes if partial(old.schema) == partial(new.schema) => {}
            Containment::No(difference) => {
                let [was, is] = direction.old_then_new([&difference.taking, &difference.refusing]);
                let at = At { old: format!("{}{was}", at.old), new: format!("{}{is}", at.new) };
                let what = in_words(&difference, direction);
                self.notices.breaks(&at, "", format_args!("{}{what}", subject()));
            }
            Containment::Yes | Containment::Unknown => self.notices.cannot_tell(&at, &subject()),
        }
    }

    /// The offering's own schema. What other code judges, such as each input's schema, is left out of the new side.
    fn whole(&mut self, at: &At, old: &Offering, new: &Offering) {
        let Some([before, after]) = arguments(old, new) else {
            return self.notices.cannot_tell(at, &quoted(&old.id));
        };
        let took_undeclared = before.whole.as_ref().is_some_and(Schema::invites_other_members);
        let is_no_stricter = new.json_schema.is_silent() || new.json_schema == old.json_schema;
        if is_no_stricter && !took_undeclared {
            return;
        }
        let hides_a_change = !is_no_stricter
            && partial(&old.json_schema) != partial(&new.json_schema)
            || took_undeclared && adds_a_partial_input(old, new);
        let mut verdict = self.comparer.takes_all(&after, &before);
        let mut lost = "every combination of inputs that it took";
        if verdict == Some(true) && !took_undeclared && old.tool_digest.get().is_some() {
            verdict = as_a_server_takes_them([before, after])
                .and_then(|[before, after]| self.comparer.takes_all(&after, &before));
            lost = "the undeclared arguments that it took";
        }
        match verdict {
            Some(true) if !hides_a_change => {}
            Some(false) => {
                self.notices.breaks(
                    at,
                    "",
                    format_args!("{} no longer takes {lost}", quoted(&old.id)),
                );
            }
            Some(true) | None => self.notices.cannot_tell(at, &quoted(&old.id)),
        }
    }
}

/// When this differs between two versions, a constraint that neither shows may have changed.
fn partial(schema: &Stated<ValueSchema>) -> Option<&str> {
    schema.get()?.partial_digest()
}

fn adds_a_partial_input(old: &Offering, new: &Offering) -> bool {
    let pairs = matched(&At::default(), &old.inputs, &new.inputs, |it| &it.name);
    pairs
        .iter()
        .any(|pair| matches!(pair, (_, None, Some(is)) if partial(&is.json_schema).is_some()))
}

/// All that the old offering took, and what the new one takes of that. The new one's own inputs come last.
fn arguments<'d>(old: &'d Offering, new: &'d Offering) -> Option<[Arguments<'d>; 2]> {
    let (mut before, mut after) = (Arguments::default(), Arguments::default());
    if old.json_schema.is_silent() && new.json_schema.is_silent() {
        return Some([before, after]);
    }
    for input in old.inputs.readable() {
        before.each.push((&input.name, Schema::new(Slot::from(input).node()).ok()?));
        after.each.push((&input.name, Schema::new(&ANYTHING).ok()?));
    }
    let earlier: HashSet<_> = old.inputs.readable().map(|input| &input.name).collect();
    for input in new.inputs.readable().filter(|input| !earlier.contains(&input.name)) {
        after.each.push((&input.name, Schema::new(Slot::from(input).node()).ok()?));
    }
    let listed = |(_, names): (_, BTreeSet<_>)| Vec::from_iter(names);
    before.demands = demands(old).into_iter().map(listed).collect();
    for (side, offering) in [(&mut before, old), (&mut after, new)] {
        side.whole =
            offering.json_schema.get().map(|it| Schema::new(it.as_node())).transpose().ok()?;
    }
    Some([before, after])
}

/// A tool's server goes by JSON Schema alone, which takes an argument that nothing forbids. A name that only the new
/// version declares is still left out, or every new optional argument would be a break.
fn as_a_server_takes_them(
    [mut before, mut after]: [Arguments<'_>; 2],
) -> Option<[Arguments<'_>; 2]> {
    for (added, _) in &after.each[before.each.len()..] {
        before.each.push((added, Schema::new(&NOTHING).ok()?));
    }
    (before.is_open, after.is_open) = (true, true);
    Some([before, after])
}

impl Direction {
    /// It is the old version of an input that takes the lost value, and the new version of an output.
    fn old_then_new<T>(self, [taking, refusing]: [T; 2]) -> [T; 2] {
        if self == Self::Input { [taking, refusing] } else { [refusing, taking] }
    }
}

/// The rest of a sentence about the input or output.
fn in_words(difference: &Difference, direction: Direction) -> String {
    let inside = match difference.place.as_str() {
        "" => String::new(),
        place => format!(" at {}", quoted(place)),
    };
    let changes: Vec<_> = (difference.keywords())
        .map(|(keyword, values)| {
            let [was, is] = direction.old_then_new(values);
            format!("`{keyword}` went from {was} to {is}")
        })
        .collect();
    let changes = if changes.is_empty() { "its schema changed".into() } else { changes.join("; ") };
    match (direction, &difference.values) {
        (Direction::Input, Some(values)) => format!("{inside} no longer takes {values}"),
        (Direction::Output, Some(values)) => format!("{inside} may now be {values}"),
        (Direction::Input, None) => format!("{inside} refuses values that it took: {changes}"),
        (Direction::Output, None) => format!("{inside} may now hold other values: {changes}"),
    }
}

/// A model follows a tool's description, so new words there are for a person to read. So is a change
/// to the tool of which the offering shows nothing.
fn tool_changed_in_words_or_unseen(old: &Offering, new: &Offering) -> bool {
    let has_changed = old.tool_digest.get().zip(new.tool_digest.get()).is_some_and(|(a, b)| a != b);
    has_changed && {
        let mut only_the_digest = old.clone();
        only_the_digest.tool_digest = new.tool_digest.clone();
        old.does != new.does || only_the_digest == *new
    }
}
