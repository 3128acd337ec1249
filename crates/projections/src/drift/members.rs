//! Compares a copy of a member with the Descriptor's, along the member table.

use std::collections::{BTreeSet, HashMap, VecDeque};

use agent_descriptor_checker::{
    Edition, Severity,
    json::{Node, Object, Pointer, Value},
};
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::Descriptor;

use super::comparison::Comparison;
use crate::placement::{Diff, Form, Member, Table, table};

/// Who wrote a copy, as far as that excuses what it leaves out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writer {
    /// It may not know the members of edition 0.42.
    Earlier,
    /// The reference assembler, which carries only some members.
    Reference,
    /// It knows every member.
    Current,
}

/// The Descriptor's side of one value.
#[derive(Clone)]
pub(crate) struct Ours<'a> {
    /// What we would write in the copy.
    pub(crate) derived: Option<&'a Node<'a>>,
    /// What the Descriptor's own text has.
    pub(crate) written: Option<&'a Node<'a>>,
    pub(crate) pointer: String,
    /// Whether a writer for the first edition would not have read it.
    pub(crate) is_later: bool,
    /// Whether any copy may leave it out.
    pub(crate) is_optional: bool,
    form: Form,
}

impl<'a> Ours<'a> {
    pub(crate) fn whole(written: &'a Node<'a>, derived: &'a Node<'a>) -> Self {
        Self {
            derived: Some(derived),
            written: Some(written),
            pointer: String::new(),
            is_later: false,
            is_optional: false,
            form: Form::Record(table::of::<Descriptor>()),
        }
    }

    pub(crate) fn member(&self, member: &Member) -> Self {
        let is_written =
            |name: &&&str| self.written.is_some_and(|object| object.get(name).is_some());
        let spelling = member.names.iter().find(is_written).map_or(member.name(), |name| name);
        let mut inner = Self {
            derived: self.derived.and_then(|object| object.get(member.name())),
            form: member.form,
            ..self.unknown(spelling)
        };
        inner.is_later |=
            member.decided.since.at_least(Edition::V0_42) || has_a_later_spelling(spelling, &inner);
        inner
    }

    /// A member that the table does not have.
    fn unknown(&self, name: &str) -> Self {
        Self {
            derived: self.derived.and_then(|object| object.get(name)),
            written: self.written.and_then(|object| object.get(name)),
            pointer: format!("{}{}", self.pointer, Pointer::root().child(name)),
            is_later: self.is_later,
            is_optional: false,
            form: Form::Plain,
        }
    }

    /// The entry of a list that is at `index` in the Descriptor's text.
    pub(crate) fn entry(&self, index: usize, derived: &'a Node<'a>) -> Self {
        Self {
            derived: Some(derived),
            written: self.written.and_then(Node::as_array).and_then(|list| list.get(index)),
            pointer: format!("{}/{index}", self.pointer),
            is_later: self.is_later,
            is_optional: false,
            form: if let Form::List(entry) = self.form { *entry } else { Form::Plain },
        }
    }
}

/// Whether a member of the first edition is written in a way that only a later one defines.
fn has_a_later_spelling(name: &str, ours: &Ours<'_>) -> bool {
    let processors = ours.written.map(|data_use| data_use.items("processors")).unwrap_or_default();
    name == "retention_max_days" || processors.iter().any(|processor| processor.as_str().is_some())
}

/// One copy being compared.
pub(crate) struct Members<'m, 'c, 'f> {
    pub(crate) comparison: &'m mut Comparison<'c, 'f>,
    pub(crate) writer: Writer,
    /// The names of the members that the copy is excused for leaving out.
    left_out: BTreeSet<String>,
}

impl<'m, 'c, 'f> Members<'m, 'c, 'f> {
    pub(crate) fn new(comparison: &'m mut Comparison<'c, 'f>, writer: Writer) -> Self {
        Self { comparison, writer, left_out: BTreeSet::new() }
    }

    /// Says what the copy left out, which must not pass for agreement.
    pub(crate) fn finish(self) {
        if !self.left_out.is_empty() {
            let message = format!("this copy does not carry {}", listed(&self.left_out));
            self.comparison.not_compared(self.comparison.root(), message);
        }
    }

    /// Compares the member `name` of `parent`. `one_sided` is how much it matters when only one side
    /// states it.
    pub(crate) fn compare(
        &mut self,
        one_sided: Severity,
        parent: &Node<'_>,
        name: &str,
        ours: &Ours<'_>,
    ) {
        let found = parent.get(name).filter(|found| *found.value() != Value::Null);
        let Some(found) = found else { return self.omitted(one_sided, parent, name, ours) };
        if !self.descend(found, ours) {
            self.comparison.member(one_sided, parent, name, &ours.pointer, ours.derived);
        }
    }

    /// Reports that `parent` lacks the member `name`, unless its writer is excused.
    pub(crate) fn omitted(
        &mut self,
        severity: Severity,
        parent: &Node<'_>,
        name: &str,
        ours: &Ours<'_>,
    ) {
        if ours.derived.is_none() || ours.written.is_none() {
            return;
        }
        if ours.is_optional || ours.is_later && self.writer != Writer::Current {
            self.left_out.insert(name.to_owned());
        } else {
            self.comparison.member(severity, parent, name, &ours.pointer, ours.derived);
        }
    }

    /// Whether the two values agree, or have now been compared part by part.
    fn descend(&mut self, found: &Node<'_>, ours: &Ours<'_>) -> bool {
        // A copy may carry the Descriptor's own spelling, unknown members and all.
        if ours.derived == Some(found) || found.as_str().is_none() && ours.written == Some(found) {
            return true;
        }
        match (ours.form, found.value(), ours.derived.map(Node::value)) {
            (Form::Record(table), Value::Object(object), Some(Value::Object(_))) => {
                self.object(table, found, object, ours);
                true
            }
            // A ceiling is a number, or an object with that number.
            (Form::Record(_), Value::Object(object), Some(Value::Number(_))) => {
                object.members().len() == 1 && object.get("most") == ours.derived
            }
            (
                Form::List(Form::Record(table)),
                Value::Array(theirs),
                Some(Value::Array(derived)),
            ) => {
                let Some(pairs) = pair(table, theirs, derived, ours) else { return false };
                pairs.iter().all(|(found, ours)| self.descend(found, ours))
            }
            _ => false,
        }
    }

    fn object(&mut self, table: &Table, found: &Node<'_>, object: &Object<'_>, ours: &Ours<'_>) {
        let is_verbatim = |name: &str, inner: &Ours<'_>| {
            inner.written.is_some() && inner.written == found.get(name)
        };
        for member in table.members {
            let mut inner = ours.member(member);
            // The reference assembler gives a named run config by its name and digest.
            inner.is_optional =
                self.writer == Writer::Reference && matches!(member.form, Form::Map(_));
            let name = member.names.iter().find(|name| found.get(name).is_some());
            let name = name.map_or(member.name(), |name| name);
            if !is_verbatim(name, &inner) {
                self.compare(Severity::Error, found, name, &inner);
            }
        }
        let written = ours.written.and_then(Node::as_object).map(Object::members);
        let written: HashMap<_, _> =
            written.unwrap_or_default().iter().map(|one| (one.name(), one.value())).collect();
        let others = object.members().iter().filter(|member| {
            table.member(member.name()).is_none()
                && written.get(member.name()) != Some(&member.value())
                && !is_an_assemblers_remark(member.name(), found)
        });
        for other in others.take(MOST_UNKNOWN) {
            self.compare(Severity::Error, found, other.name(), &ours.unknown(other.name()));
        }
    }
}

/// How many of one object's unknown members are compared. Any that is not derived is an error.
const MOST_UNKNOWN: usize = 50;

/// Whether a member of `object` is what an assembler took from another source, which it cites.
pub(crate) fn is_an_assemblers_remark(name: &str, object: &Node<'_>) -> bool {
    let has = |name| object.get(name).is_some();
    match name {
        "enforced" | "enforced_from" => has("enforced_from"),
        "state" | "confirmed_at" | "confirmed_by" | "failed_at" | "failed_by" => {
            has("confirmed_by") || has("failed_by")
        }
        _ => false,
    }
}

/// Each entry of a copy's list with the one that it stands for, if both lists have the same entries.
/// Their order is no fact.
fn pair<'t, 'a>(
    table: &Table,
    theirs: &'t [Node<'t>],
    derived: &'a [Node<'a>],
    ours: &Ours<'a>,
) -> Option<Vec<(&'t Node<'t>, Ours<'a>)>> {
    if theirs.len() != derived.len() {
        return None;
    }
    let written = ours.written.and_then(Node::as_array).unwrap_or_default();
    let mut places: HashMap<_, VecDeque<_>> = HashMap::new();
    for (index, entry) in written.iter().enumerate() {
        places.entry(key(table, entry)).or_default().push_back(index);
    }
    let mut derived: Vec<_> = (derived.iter().enumerate())
        .map(|(index, entry)| {
            let place = places.get_mut(&key(table, entry)).and_then(VecDeque::pop_front);
            (entry, place.unwrap_or(index))
        })
        .collect();
    let mut theirs: Vec<_> = theirs.iter().collect();
    // Entries with one key are told apart by the rest of their known members.
    let order = |entry: &Node<'_>| (key(table, entry), values(table.members.iter(), entry));
    derived.sort_by_cached_key(|(entry, _)| order(entry));
    theirs.sort_by_cached_key(|entry| order(entry));
    let pair = |(found, (entry, place)): (&'t Node<'t>, (&'a Node<'a>, usize))| {
        let is_same = found.as_object().is_some() && key(table, found) == key(table, entry);
        is_same.then(|| (found, ours.entry(place, entry)))
    };
    theirs.into_iter().zip(derived).map(pair).collect()
}

/// What tells one entry of a list from the others.
fn key(table: &Table, entry: &Node<'_>) -> Vec<Option<String>> {
    values(table.members.iter().filter(|member| matches!(member.decided.diff, Diff::Key)), entry)
}

fn values<'m>(members: impl Iterator<Item = &'m Member>, entry: &Node<'_>) -> Vec<Option<String>> {
    let value = |member: &Member| member.names.iter().find_map(|name| entry.get(name));
    members.map(|member| value(member).map(Node::to_canonical)).collect()
}
