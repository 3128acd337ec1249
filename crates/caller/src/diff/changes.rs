//! Everything that differs between two trees, unknown members included.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::json::{Node, Object, Value};
use agent_descriptor_diagnostics::shortened;
use schemars::JsonSchema;
use serde::Serialize;

/// One difference.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// Where it is, by id and name: `offerings[review].inputs[contract].max_bytes`.
    pub path: String,
    /// The old value, unless it was added.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Value>")]
    pub old: Option<Node<'static>>,
    /// The new value, unless it was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Value>")]
    pub new: Option<Node<'static>>,
}

/// The members that name an entry of a list. `role` is a system's old `name`.
const KEYS: [&str; 6] = ["id", "name", "role", "standard", "service", "credential"];

/// Every change repeats its path, so a longer step is cut.
const LONGEST_STEP: usize = 80;

type Entries<'n> = Vec<(String, &'n Node<'n>)>;

pub(super) fn between(old: &Node<'_>, new: &Node<'_>) -> Vec<Change> {
    let mut changes = Vec::new();
    compare("", old, new, &mut changes);
    changes
}

fn compare(path: &str, old: &Node<'_>, new: &Node<'_>, changes: &mut Vec<Change>) {
    let step = |name: &str| shortened(name, LONGEST_STEP).into_owned();
    match (old.value(), new.value()) {
        (Value::Object(old), Value::Object(new)) => {
            let [old, new] = [old, new].map(|object| members(object, path.is_empty()));
            compare_entries(
                &old,
                &new,
                |name, _| {
                    if path.is_empty() { step(name) } else { format!("{path}.{}", step(name)) }
                },
                changes,
            );
        }
        (Value::Array(old), Value::Array(new)) => {
            let path = |_: &str, entry: &Node<'_>| {
                name(entry)
                    .map_or_else(|| format!("{path}[]"), |name| format!("{path}[{}]", step(name)))
            };
            compare_entries(&entries(old), &entries(new), path, changes);
        }
        _ if old == new => {}
        _ => changes.push(change(path.into(), Some(old), Some(new))),
    }
}

fn change(path: String, old: Option<&Node<'_>>, new: Option<&Node<'_>>) -> Change {
    let own = |node: &Node<'_>| node.clone().into_owned();
    Change { path, old: old.map(own), new: new.map(own) }
}

fn members<'n>(object: &'n Object<'n>, is_root: bool) -> Entries<'n> {
    let members =
        object.members().iter().filter(|member| !is_root || member.name() != "signatures");
    members.map(|member| (member.name().to_owned(), member.value())).collect()
}

fn name<'n>(entry: &'n Node<'_>) -> Option<&'n str> {
    KEYS.iter().find_map(|key| entry.text(key))
}

/// An entry is known by its name, or else by its whole value, and by how many like it came before.
fn entries<'n>(list: &'n [Node<'n>]) -> Entries<'n> {
    let mut seen = HashMap::<_, usize>::new();
    let keyed = |entry| {
        let key = name(entry).map_or_else(|| entry.to_canonical(), |name| format!("={name}"));
        let count = seen.entry(key.clone()).or_default();
        *count += 1;
        (format!("{count} {key}"), entry)
    };
    list.iter().map(keyed).collect()
}

fn compare_entries(
    old: &Entries<'_>,
    new: &Entries<'_>,
    path: impl Fn(&str, &Node<'_>) -> String,
    changes: &mut Vec<Change>,
) {
    let by_key: HashMap<_, _> = new.iter().map(|(key, entry)| (key, *entry)).collect();
    for (key, was) in old {
        match by_key.get(key) {
            Some(is) => compare(&path(key, was), was, is, changes),
            None => changes.push(change(path(key, was), Some(was), None)),
        }
    }
    let old_keys: HashSet<_> = old.iter().map(|(key, _)| key).collect();
    changes.extend(
        new.iter()
            .filter(|(key, _)| !old_keys.contains(key))
            .map(|(key, is)| change(path(key, is), None, Some(is))),
    );
}
