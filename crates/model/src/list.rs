//! The two collections of the model.

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_json::Node;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::{
    Stated,
    problem::expected,
    reader::{Read, Reader},
    table::Form,
};

/// A list that remembers the entries it could not read, so it never passes for complete or empty.
///
/// A lost entry is written as `null`, which reads back as lost.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "Vec<T>", inline, description = "")]
pub struct List<T> {
    /// Each with its index. A lost entry takes no room, since a megabyte can hold half a million.
    readable: Vec<(usize, T)>,
    length: usize,
}

impl<T> List<T> {
    /// The entries that could be read.
    pub fn readable(&self) -> impl Iterator<Item = &T> + Clone {
        self.readable.iter().map(|(_, entry)| entry)
    }

    /// The entries that could be read, each with its index in the document.
    pub fn indexed(&self) -> impl Iterator<Item = (usize, &T)> + Clone {
        self.readable.iter().map(|(index, entry)| (*index, entry))
    }

    /// How many entries could not be read.
    pub fn lost(&self) -> usize {
        self.length - self.readable.len()
    }

    /// Whether the document says `[]`.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Adds an entry at the end.
    pub fn push(&mut self, entry: T) {
        self.readable.push((self.length, entry));
        self.length += 1;
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        let readable: Vec<_> = entries.into_iter().enumerate().collect();
        Self { length: readable.len(), readable }
    }
}

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut readable = self.indexed().peekable();
        serializer.collect_seq(
            (0..self.length).map(|place| {
                readable.next_if(|(index, _)| *index == place).map(|(_, entry)| entry)
            }),
        )
    }
}

impl<T: Read> Read for List<T> {
    const FORM: Form = Form::List(&T::FORM);
    const SHAPE: &str = "[…]";

    fn add_searched<'a>(&'a self, texts: &mut Vec<&'a str>) {
        self.readable().for_each(|entry| entry.add_searched(texts));
    }

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        const MOST_RESERVED: usize = 1024;
        let entries = reader.expect(node, node.as_array(), expected::LIST)?;
        let mut readable = Vec::with_capacity(entries.len().min(MOST_RESERVED));
        for (index, entry) in entries.iter().enumerate() {
            if let Some(entry) = T::read(entry, reader) {
                readable.push((index, entry));
            }
        }
        Some(Self { readable, length: entries.len() })
    }
}

/// Reads a list that one unreadable entry voids, since the rest would claim too little.
pub(crate) fn read_every_entry<T: Read>(node: &Node<'_>, reader: &mut Reader) -> Option<List<T>> {
    List::read(node, reader).filter(|list| list.lost() == 0)
}

/// An object whose member names are the author's own, in the order written. It is read whole or
/// not at all.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(transparent, inline, description = "")]
pub struct Map<T>(#[schemars(with = "BTreeMap<String, T>")] Vec<(String, T)>);

impl<T> Map<T> {
    /// The value under `name`.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.entries().find_map(|(key, value)| (key == name).then_some(value))
    }

    /// Each name with its value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

/// Of two values with one name, the later is kept.
impl<N: Into<String>, T> FromIterator<(N, T)> for Map<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(entries: I) -> Self {
        let mut map: Vec<(String, T)> =
            entries.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let mut later = HashSet::new();
        map.reverse();
        map.retain(|(name, _)| later.insert(name.clone()));
        map.reverse();
        Self(map)
    }
}

impl<T: Serialize> Serialize for Map<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries())
    }
}

impl<T: Read> Read for Map<T> {
    const FORM: Form = Form::Map(&T::FORM);
    const SHAPE: &str = "{…}";

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let members = reader.expect(node, node.as_object(), "an object")?.members();
        // Collected first, so that every value's problems are reported.
        let entries: Vec<_> = members
            .iter()
            .map(|member| Some((member.name().into(), T::read(member.value(), reader)?)))
            .collect();
        entries.into_iter().collect::<Option<_>>().map(Self)
    }
}

impl<T> Stated<List<T>> {
    /// The entries that could be read. Silence has none, so this alone cannot show a list to be empty.
    pub fn readable(&self) -> impl Iterator<Item = &T> + Clone {
        self.indexed().map(|(_, entry)| entry)
    }

    /// The entries that could be read, each with its index in the document.
    pub fn indexed(&self) -> impl Iterator<Item = (usize, &T)> + Clone {
        self.get().into_iter().flat_map(List::indexed)
    }

    /// The list, if it is stated and lost no entry.
    pub fn complete(&self) -> Option<&List<T>> {
        self.get().filter(|list| list.lost() == 0)
    }

    /// Whether the list, or any entry of it, could not be read.
    pub fn lost_any(&self) -> bool {
        !self.is_absent() && self.complete().is_none()
    }
}

impl<T, const N: usize> From<[T; N]> for Stated<List<T>> {
    fn from(entries: [T; N]) -> Self {
        entries.into_iter().collect()
    }
}

impl<T> FromIterator<T> for Stated<List<T>> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self::Is(entries.into_iter().collect())
    }
}
