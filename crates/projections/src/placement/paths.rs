//! The dotted paths of `not_stated`.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::json::{Node, Value};

/// What an AgentDoc names as not stated.
pub(crate) struct NotStated<'a> {
    entries: HashSet<&'a str>,
    /// No longer start of a path need be looked up.
    longest: usize,
}

impl<'a> NotStated<'a> {
    pub(crate) fn of(agentdoc: &'a Node<'_>) -> Self {
        let entries: HashSet<_> =
            agentdoc.items("not_stated").iter().filter_map(Node::as_str).collect();
        Self { longest: entries.iter().map(|entry| entry.len()).max().unwrap_or(0), entries }
    }

    /// Whether an entry is this path, or one above it.
    pub(crate) fn names(&self, path: &str) -> bool {
        let ends = path.match_indices('.').map(|(end, _)| end).chain([path.len()]);
        ends.take_while(|end| *end <= self.longest).any(|end| self.entries.contains(&path[..end]))
    }
}

/// Those of `paths` that lead to a value under one of `roots`. At a list, any entry will do.
pub(crate) fn with_a_value<'p>(
    paths: impl IntoIterator<Item = &'p str>,
    roots: &[&Node<'_>],
) -> HashSet<&'p str> {
    // The paths are merged into one tree of numbered places, so that a document is walked only once.
    let mut steps = HashMap::new();
    let add = |path: &'p str| {
        let step = |from, name| {
            let next = steps.len() + 1;
            *steps.entry((from, name)).or_insert(next)
        };
        (path, path.split('.').fold(0, step))
    };
    let ends: Vec<_> = paths.into_iter().map(add).collect();
    let mut is_reached = vec![false; steps.len() + 1];
    let mut pending: Vec<_> = roots.iter().map(|root| (0, *root)).collect();
    while let Some((place, node)) = pending.pop() {
        is_reached[place] = true;
        match node.value() {
            Value::Array(entries) => pending.extend(entries.iter().map(|entry| (place, entry))),
            Value::Object(object) => {
                pending.extend(object.members().iter().filter_map(|member| {
                    Some((*steps.get(&(place, member.name()))?, member.value()))
                }));
            }
            _ => {}
        }
    }
    ends.into_iter().filter(|(_, end)| is_reached[*end]).map(|(path, _)| path).collect()
}
