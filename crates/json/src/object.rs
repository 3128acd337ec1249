use std::{borrow::Cow, collections::HashMap};

use crate::{Node, Span};

/// A JSON object: members in the order written, no two with the same name.
#[derive(Clone, Debug, Default)]
pub struct Object<'a> {
    pub(crate) members: Vec<Member<'a>>,
}

/// One name and its value.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) name_span: Span,
    pub(crate) value: Node<'a>,
}

impl<'a> Member<'a> {
    /// The name, with escapes resolved.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the name stands, quotes included.
    pub fn name_span(&self) -> Span {
        self.name_span
    }

    /// The value.
    pub fn value(&self) -> &Node<'a> {
        &self.value
    }
}

impl<'a> Object<'a> {
    /// An object with no members.
    pub fn new() -> Self {
        Self::default()
    }

    /// The members in order.
    pub fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    /// The member with this name.
    pub fn member(&self, name: &str) -> Option<&Member<'a>> {
        self.members.iter().find(|member| member.name == name)
    }

    /// The value of the member with this name.
    pub fn get(&self, name: &str) -> Option<&Node<'a>> {
        self.member(name).map(Member::value)
    }

    /// The value of the member with this name, for editing.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Node<'a>> {
        self.members.iter_mut().find(|member| member.name == name).map(|member| &mut member.value)
    }

    /// Sets a member. One that exists keeps its place; a new one goes last.
    pub fn insert(&mut self, name: impl Into<Cow<'a, str>>, value: impl Into<Node<'a>>) {
        let (name, value) = (name.into(), value.into());
        match self.get_mut(&name) {
            Some(existing) => *existing = value,
            None => self.members.push(Member { name, name_span: Span::default(), value }),
        }
    }

    /// The same object with one more member, as [`Self::insert`] sets it.
    #[must_use]
    pub fn with(mut self, name: impl Into<Cow<'a, str>>, value: impl Into<Node<'a>>) -> Self {
        self.insert(name, value);
        self
    }

    /// Takes a member out, keeping the order of the rest.
    pub fn remove(&mut self, name: &str) -> Option<Node<'a>> {
        let index = self.members.iter().position(|member| member.name == name)?;
        Some(self.members.remove(index).value)
    }

    /// The earliest member whose name was already used, after the member that first used it.
    pub(crate) fn duplicate(&self) -> Option<(&Member<'a>, &Member<'a>)> {
        /// Up to here, comparing every pair is cheaper than hashing.
        const FEW: usize = 24;
        if self.members.len() <= FEW {
            return self.members.iter().enumerate().find_map(|(index, again)| {
                let first = self.members[..index].iter().find(|first| first.name == again.name)?;
                Some((first, again))
            });
        }
        let mut seen = HashMap::with_capacity(self.members.len());
        self.members.iter().find_map(|again| Some((seen.insert(again.name(), again)?, again)))
    }

    pub(crate) fn into_owned(self) -> Object<'static> {
        let members = self.members.into_iter().map(|member| Member {
            name: member.name.into_owned().into(),
            name_span: member.name_span,
            value: member.value.into_owned(),
        });
        Object { members: members.collect() }
    }
}

/// Of two members with one name, the later one's value is kept.
impl<'a, N: Into<Cow<'a, str>>> FromIterator<(N, Node<'a>)> for Object<'a> {
    fn from_iter<I: IntoIterator<Item = (N, Node<'a>)>>(members: I) -> Self {
        let member =
            |(name, value): (N, _)| Member { name: name.into(), name_span: Span::default(), value };
        let object = Self { members: members.into_iter().map(member).collect() };
        if object.duplicate().is_none() {
            return object;
        }
        object
            .members
            .into_iter()
            .fold(Self::new(), |unique, member| unique.with(member.name, member.value))
    }
}

/// Objects are equal when they have the same members, in any order.
impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.canonical_order(None)
            .map(|member| (member.name(), member.value()))
            .eq(other.canonical_order(None).map(|member| (member.name(), member.value())))
    }
}
