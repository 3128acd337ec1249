//! Finds the same thing in two versions.

use std::collections::{HashMap, HashSet};

use agent_descriptor_model::{List, Stated};

/// The pointers to one thing in each version. Where a version lacks it, to the list that would hold it.
#[derive(Default)]
pub(super) struct At {
    pub(super) old: String,
    pub(super) new: String,
}

impl At {
    pub(super) fn member(&self, member: &str) -> Self {
        Self { old: format!("{}{member}", self.old), new: format!("{}{member}", self.new) }
    }
}

/// The entries of two lists, matched by key: first each old one, then each that is only new.
pub(super) fn matched<'l, T>(
    at: &At,
    old: &'l Stated<List<T>>,
    new: &'l Stated<List<T>>,
    key: fn(&T) -> &str,
) -> Vec<(At, Option<&'l T>, Option<&'l T>)> {
    let mut unmatched: HashMap<_, _> =
        new.indexed().map(|(index, entry)| (key(entry), (index, entry))).collect();
    let pointer = |list: &str, index: Option<usize>| {
        index.map_or_else(|| list.to_owned(), |index| format!("{list}/{index}"))
    };
    let at = |old, new| At { old: pointer(&at.old, old), new: pointer(&at.new, new) };
    let mut pairs = Vec::new();
    for (index, was) in old.indexed() {
        let (new_index, is) = unmatched.remove(key(was)).unzip();
        pairs.push((at(Some(index), new_index), Some(was), is));
    }
    let added = new.indexed().filter(|(_, entry)| unmatched.contains_key(key(entry)));
    pairs.extend(added.map(|(index, is)| (at(None, Some(index)), None, Some(is))));
    pairs
}

/// The keys of `list` that `other` lacks.
pub(super) fn only_in<'l, T>(
    list: &'l Stated<List<T>>,
    other: &Stated<List<T>>,
    key: fn(&T) -> &str,
) -> Vec<&'l str> {
    let others: HashSet<_> = other.readable().map(key).collect();
    list.readable().map(key).filter(|key| !others.contains(key)).collect()
}
