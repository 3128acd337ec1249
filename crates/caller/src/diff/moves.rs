//! The ways in which one member's value can change, as the member table names them.

use std::{cmp::Ordering, collections::HashSet};

use agent_descriptor_checker::{
    json::{Node, Value},
    kinds::MediaType,
};
use agent_descriptor_diagnostics::{listed, shown};
pub(super) use agent_descriptor_model::__private::table::{self, Diff, Form, Member, Move, Table};

/// One member or entry in one version.
#[derive(Clone, Copy, Default)]
pub(super) struct Side<'n> {
    /// As the model reads it, in the one spelling that the model writes. A lost entry is `null`.
    pub(super) read: Option<&'n Node<'n>>,
    /// As the document has it.
    pub(super) written: Option<&'n Node<'n>>,
}

impl<'n> Side<'n> {
    pub(super) fn member(self, member: &Member) -> Self {
        Self {
            read: self.read.and_then(|read| read.get(member.name())),
            written: member.names.iter().find_map(|name| self.written?.get(name)),
        }
    }

    pub(super) fn entries(self) -> impl Iterator<Item = Self> {
        let list = |node: Option<&'n Node<'n>>| node.and_then(Node::as_array).unwrap_or_default();
        let written = list(self.written);
        let entry = move |(index, read)| Self { read: Some(read), written: written.get(index) };
        list(self.read).iter().enumerate().map(entry)
    }

    /// The value, unless it is silent or a lost entry.
    pub(super) fn readable(self) -> Option<&'n Node<'n>> {
        self.read.filter(|read| !is_lost(read))
    }

    fn word(self) -> Option<&'n str> {
        self.read?.as_str()
    }

    /// The keys of the entries that could be read.
    fn keys(self, list: Form) -> Vec<String> {
        let form = if let Form::List(entry) = list { *entry } else { list };
        let readable = self.entries().filter_map(Self::readable);
        readable.map(|read| key(form, read)).collect()
    }

    fn is_complete(self) -> bool {
        self.read.and_then(Node::as_array).is_some_and(|entries| !entries.iter().any(is_lost))
    }

    fn in_words(self) -> String {
        self.read.map_or("not stated".into(), |value| shown("", value))
    }
}

fn is_lost(entry: &Node<'_>) -> bool {
    *entry.value() == Value::Null
}

pub(super) fn has_a_key(table: &Table) -> bool {
    table.keys().next().is_some()
}

/// What tells an entry of a list from the others.
pub(super) fn key(form: Form, entry: &Node<'_>) -> String {
    match (form, entry.as_str()) {
        (Form::Record(table), _) if has_a_key(table) => {
            let parts: Vec<_> =
                table.keys().filter_map(|member| entry.text(member.name())).collect();
            parts.join(": ")
        }
        (Form::MediaType, Some(text)) => {
            text.parse::<MediaType>().map_or_else(|_| text.into(), |parsed| parsed.essence().into())
        }
        (_, Some(text)) => text.to_owned(),
        (_, None) => entry.to_canonical(),
    }
}

/// Whether a move is judged in an entry that only the new version has. Of words that can be heightened,
/// only the last counts there.
pub(super) fn counts_when_new(how: Move, form: Form, new: Side<'_>) -> bool {
    match (how, form) {
        (Move::Heightened, Form::Word(words)) => new.word() == words.last().copied(),
        _ => matches!(how, Move::Widened | Move::Admitted | Move::Becomes(_)),
    }
}

/// Whether two values are read alike, whatever the order of a list's entries.
pub(super) fn is_the_same(old: Side<'_>, new: Side<'_>) -> bool {
    let sorted = |side: Side<'_>| {
        let mut entries: Vec<_> = side.read?.as_array()?.iter().map(Node::to_canonical).collect();
        entries.sort_unstable();
        Some(entries)
    };
    old.read == new.read || sorted(old).is_some_and(|entries| Some(entries) == sorted(new))
}

fn only_in(keys: Vec<String>, others: &[String]) -> Vec<String> {
    let others: HashSet<_> = others.iter().collect();
    keys.into_iter().filter(|key| !others.contains(key)).collect()
}

/// Each way in which the value has moved as `how` says, as the rest of a sentence about it.
pub(super) fn describe(how: Move, form: Form, old: Side<'_>, new: Side<'_>) -> Vec<String> {
    let has_moved = match how {
        Move::Lost => {
            let lost = only_in(old.keys(form), &new.keys(form));
            return lost.iter().map(|key| format!("no longer has {}", listed([key]))).collect();
        }
        Move::Gains(word) => {
            let gained =
                only_in(new.keys(form), &old.keys(form)).into_iter().filter(|key| key == word);
            return gained.take(1).map(|key| format!("gains {}", listed([key]))).collect();
        }
        Move::Spread if old.entries().next().is_none() => false,
        Move::Spread if new.read.is_some() && new.entries().next().is_none() => true,
        Move::Widened | Move::Spread if matches!(form, Form::List(_)) => {
            return widening(form, old, new).into_iter().collect();
        }
        Move::Widened | Move::Spread | Move::Admitted | Move::Heightened => {
            match (rank(form, old), rank(form, new)) {
                (was, Some(is)) => is > was.unwrap_or(0),
                (was, None) => was.is_some() && old.read.and_then(Node::as_bool) != Some(true),
            }
        }
        Move::Replaced => old.read.is_some() && old.read != new.read,
        Move::Ceases(word) => old.word() == Some(word) && new.word() != Some(word),
        Move::TurnedOff => rank(form, old) == Some(1) && rank(form, new) != Some(1),
        Move::Silenced if old.read.is_some() && new.read.is_none() => {
            return vec!["is no longer stated".into()];
        }
        Move::Silenced => false,
        Move::Becomes(word) => old.word() != Some(word) && new.word() == Some(word),
        // Two limits that cannot be compared may have moved either way.
        Move::Lowered => table::compare_limits(new.read, old.read).is_none_or(Ordering::is_lt),
        Move::Raised => table::compare_limits(new.read, old.read).is_none_or(Ordering::is_gt),
        Move::Lessened => rank(form, new) < rank(form, old),
    };
    let change = || format!("went from {} to {}", old.in_words(), new.in_words());
    has_moved.then(change).into_iter().collect()
}

fn widening(form: Form, old: Side<'_>, new: Side<'_>) -> Option<String> {
    let added = only_in(new.keys(form), &old.keys(form));
    if added.is_empty() {
        (old.is_complete() && !new.is_complete()).then(|| "is no longer stated in full".into())
    } else {
        Some(format!("gains {}", listed(added)))
    }
}

/// A word's place in its vocabulary. `false` comes before `true`.
fn rank(form: Form, side: Side<'_>) -> Option<usize> {
    let Form::Word(words) = form else { return side.read?.as_bool().map(usize::from) };
    let word = side.word()?;
    words.iter().position(|known| *known == word)
}
