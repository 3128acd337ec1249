//! A three-way merge of JSON trees.
//!
//! `base` is what the source said at the last sync, `mine` is the file, and `theirs` is what the source says now.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::{
    compare_versions,
    json::{Node, Object, Span},
};

/// The lists whose entries are merged one by one, and the member that identifies an entry. An entry that is
/// text identifies itself. Any other list is one value.
const KEYED: [(&str, &str); 8] = [
    ("offerings", "id"),
    ("inputs", "name"),
    ("outputs", "name"),
    ("extensions", "uri"),
    ("schemes", "id"),
    ("interfaces", "url"),
    ("tags", ""),
    ("examples", ""),
];

/// One value that the source changed.
pub(super) struct Change<'n> {
    /// The member names and entry keys that lead to it.
    pub(super) path: Vec<&'n str>,
    /// The value in the file, or else the nearest one that holds its place.
    pub(super) place: Span,
    pub(super) was: Option<&'n Node<'n>>,
    pub(super) now: Option<&'n Node<'n>>,
    pub(super) fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Taken,
    /// The file has it already.
    AlreadyMade,
    /// A person changed the same value in another way.
    Conflict,
    /// A conflict that was settled for the person's value.
    Overruled,
    /// A new `tool_digest` that waits until the conflicts in its offering are settled.
    Withheld,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sides<'n> {
    pub(super) base: Option<&'n Node<'n>>,
    pub(super) mine: Option<&'n Node<'n>>,
    pub(super) theirs: Option<&'n Node<'n>>,
}

/// A value after the merge: in the file, and in the base for the next merge.
pub(super) struct Merged<'n> {
    pub(super) file: Option<Node<'n>>,
    pub(super) base: Option<Node<'n>>,
}

type Entries<'n> = Vec<(&'n str, &'n Node<'n>)>;

pub(super) struct Merge<'n> {
    keeps_mine: bool,
    /// Without a base, nothing shows whether a tool was removed from the server or added by a person.
    has_a_base: bool,
    path: Vec<&'n str>,
    changes: Vec<Change<'n>>,
}

impl<'n> Merge<'n> {
    pub(super) fn of(sides: Sides<'n>, keeps_mine: bool) -> (Merged<'n>, Vec<Change<'n>>) {
        let has_a_base = sides.base.is_some();
        let mut merge = Self { keeps_mine, has_a_base, path: Vec::new(), changes: Vec::new() };
        (merge.value(sides, Span::default()), merge.changes)
    }

    fn value(&mut self, sides: Sides<'n>, outer: Span) -> Merged<'n> {
        let Sides { base, mine, theirs } = sides;
        let place = mine.map_or(outer, Node::span);
        if let (Some(my_entries), Some(their_entries)) = (self.entries(mine), self.entries(theirs))
            && let is_a_list = mine.is_some_and(|mine| mine.as_array().is_some())
            && is_a_list == theirs.is_some_and(|theirs| theirs.as_array().is_some())
        {
            let base = self.entries(base).unwrap_or_default();
            return self.each(&[base, my_entries, their_entries], is_a_list, place);
        }
        let fate = self.fate(sides);
        if let Some(fate) = fate {
            let was = if fate == Fate::Taken { mine } else { base };
            self.changes.push(Change { path: self.path.clone(), place, was, now: theirs, fate });
        }
        let file = if fate == Some(Fate::Taken) { theirs } else { mine };
        // A conflict stays one until it is settled.
        let next_base = match fate {
            Some(Fate::Conflict) if base.is_none() && theirs.is_none() => mine,
            Some(Fate::Conflict) => base,
            _ => theirs,
        };
        Merged { file: file.cloned(), base: next_base.cloned() }
    }

    /// `None` if the source has not changed the value.
    fn fate(&self, Sides { base, mine, theirs }: Sides<'n>) -> Option<Fate> {
        let conflict = if self.keeps_mine { Fate::Overruled } else { Fate::Conflict };
        let text = |side: Option<&'n Node<'n>>| side.and_then(Node::as_str);
        match self.path[..] {
            // It names the server's tool, whatever a person wrote.
            ["offerings", _, "tool_digest"] if mine.is_some() && mine != theirs => {
                Some(Fate::Taken)
            }
            ["offerings", _] if !self.has_a_base && theirs.is_none() => {
                mine?.get("tool_digest").map(|_| conflict)
            }
            _ if theirs == base => None,
            _ if mine == theirs => self.has_a_base.then_some(Fate::AlreadyMade),
            _ if mine == base => Some(Fate::Taken),
            // A person, or `--bump`, numbers the versions too, and the higher number stands.
            ["agent_version"] => {
                compare_versions(text(theirs)?, text(mine)?).is_gt().then_some(Fate::Taken)
            }
            _ => Some(conflict),
        }
    }

    /// The members of an object, or the entries of a list that is merged by key.
    fn entries(&self, node: Option<&'n Node<'n>>) -> Option<Entries<'n>> {
        if let Some(object) = node?.as_object() {
            return Some(
                object.members().iter().map(|member| (member.name(), member.value())).collect(),
            );
        }
        let (_, key) = KEYED.iter().find(|(list, _)| self.path.last() == Some(list))?;
        let mut seen = HashSet::new();
        let keyed = |entry: &'n Node<'n>| {
            let key = entry.as_str().or(entry.text(key)).filter(|key| seen.insert(*key))?;
            Some((key, entry))
        };
        node?.as_array()?.iter().map(keyed).collect()
    }

    /// An offering with an open conflict does not describe the new tool, and `audit` must still say so.
    /// Returns whether the value that was just merged is such an offering, and would get a new digest.
    fn withhold_the_digest(&mut self, first_change: usize) -> bool {
        let changes = &mut self.changes[first_change..];
        if !matches!(self.path[..], ["offerings", _])
            || changes.iter().all(|change| change.fate != Fate::Conflict)
        {
            return false;
        }
        let digest = changes
            .iter_mut()
            .find(|change| change.path[2..] == ["tool_digest"] && change.fate == Fate::Taken);
        digest.map(|change| change.fate = Fate::Withheld).is_some()
    }

    /// The file keeps its order. What is new goes after the entry that it follows in the source.
    fn each(&mut self, entries: &[Entries<'n>; 3], is_a_list: bool, place: Span) -> Merged<'n> {
        let [base, mine, theirs] =
            entries.each_ref().map(|side| side.iter().copied().collect::<HashMap<_, _>>());
        let [in_base, in_mine, in_theirs] =
            entries.each_ref().map(|side| side.iter().map(|(key, _)| *key));
        let (mut new_after, mut previous) = (HashMap::<_, Vec<_>>::new(), None);
        for key in in_theirs.clone() {
            if mine.contains_key(key) {
                previous = Some(key);
            } else {
                new_after.entry(previous).or_default().push(key);
            }
        }
        let mut keys = new_after.remove(&None).unwrap_or_default();
        for key in in_mine {
            keys.push(key);
            keys.extend(new_after.remove(&Some(key)).unwrap_or_default());
        }
        keys.extend(in_base.filter(|key| !mine.contains_key(key) && !theirs.contains_key(key)));

        let (mut file, mut next_base) = (Vec::new(), Vec::new());
        let first_change = self.changes.len();
        let mut all = Vec::new();
        for key in keys {
            let [base, mine, theirs] = [&base, &mine, &theirs].map(|side| side.get(key).copied());
            self.path.push(key);
            all.push((key, self.value(Sides { base, mine, theirs }, place)));
            self.path.pop();
        }
        let keeps_its_digest = self.withhold_the_digest(first_change);
        for (key, mut merged) in all {
            if keeps_its_digest && key == "tool_digest" {
                let [file, base] = [&mine, &base].map(|side| side.get(key).copied().cloned());
                merged = Merged { file, base };
            }
            file.extend(merged.file.map(|value| (key, value)));
            next_base.extend(merged.base.map(|value| (key, value)));
        }
        let [file, base] = [file, next_base].map(|entries| {
            Some(if is_a_list {
                entries.into_iter().map(|(_, value)| value).collect::<Vec<_>>().into()
            } else {
                entries.into_iter().collect::<Object<'_>>().into()
            })
        });
        Merged { file, base }
    }
}
