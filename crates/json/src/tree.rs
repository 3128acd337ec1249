use std::{borrow::Cow, collections::HashMap, mem};

use crate::{Number, Span, name_filter::NameFilter};

/// A JSON value and its place in the source. Strings without escapes borrow from the source.
///
/// Nodes are equal when their values are: spans, member order and the spelling of numbers play no
/// part.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub(crate) value: Value<'a>,
    pub(crate) span: Span,
}

/// The six types of JSON.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(Number<'a>),
    /// A string, with escapes resolved.
    String(Cow<'a, str>),
    /// A list.
    Array(Vec<Node<'a>>),
    /// An object.
    Object(Object<'a>),
}

impl<'a> Node<'a> {
    /// The value.
    pub fn value(&self) -> &Value<'a> {
        &self.value
    }

    /// The value, for editing. From then on it counts as built in code, and has no place in the source.
    pub fn value_mut(&mut self) -> &mut Value<'a> {
        // The canonical writer judges a string by its span, so a stale one must not remain.
        self.span = Span::default();
        &mut self.value
    }

    /// Where the value stands in the source.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    /// The value, if this is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<&Number<'a>> {
        if let Value::Number(number) = &self.value { Some(number) } else { None }
    }

    /// The entries, if this is a list.
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Value::Array(items) = &self.value { Some(items) } else { None }
    }

    /// The object, if this is one.
    pub fn as_object(&self) -> Option<&Object<'a>> {
        if let Value::Object(object) = &self.value { Some(object) } else { None }
    }

    /// The object, if this is one, for editing.
    pub fn as_object_mut(&mut self) -> Option<&mut Object<'a>> {
        if let Value::Object(object) = &mut self.value { Some(object) } else { None }
    }

    /// A member's value, if this is an object that has the member.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.as_object()?.get(name)
    }

    /// A member's text, if this is an object and the member is a string.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// A member's entries: none unless this is an object and the member is a list.
    pub fn items(&self, name: &str) -> &[Self] {
        self.get(name).and_then(Self::as_array).unwrap_or_default()
    }

    /// The value's type in words, for a message: "a string", "a list".
    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "a list",
            Value::Object(_) => "an object",
        }
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Node<'static> {
        let value = match self.value {
            Value::Null => Value::Null,
            Value::Bool(flag) => Value::Bool(flag),
            Value::Number(number) => Value::Number(number.into_owned()),
            Value::String(text) => Value::String(text.into_owned().into()),
            Value::Array(items) => Value::Array(items.into_iter().map(Node::into_owned).collect()),
            Value::Object(object) => Value::Object(object.into_owned()),
        };
        Node { value, span: self.span }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<'a> From<Value<'a>> for Node<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { value, span: Span::default() }
    }
}

macro_rules! node_from {
    ($($source:ty => $variant:ident),* $(,)?) => {$(
        impl<'a> From<$source> for Node<'a> {
            fn from(value: $source) -> Self {
                Value::$variant(value.into()).into()
            }
        }
    )*};
}

node_from! {
    bool => Bool,
    u64 => Number,
    Number<'a> => Number,
    &'a str => String,
    String => String,
    Vec<Node<'a>> => Array,
    Object<'a> => Object,
}

/// A JSON object: members in the order written, no two with the same name.
#[derive(Clone, Debug, Default)]
pub struct Object<'a> {
    pub(crate) members: Box<[Member<'a>]>,
    names: NameFilter,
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

    /// The caller must see to it that there is no [`Self::duplicate`].
    pub(crate) fn of(members: Vec<Member<'a>>) -> Self {
        let mut names = NameFilter::default();
        for member in &members {
            names.add(&member.name);
        }
        Self { members: members.into(), names }
    }

    /// The members in order.
    pub fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    /// The member with this name.
    #[inline]
    pub fn member(&self, name: &str) -> Option<&Member<'a>> {
        if self.names.may_have(name) { self.search(name) } else { None }
    }

    fn search(&self, name: &str) -> Option<&Member<'a>> {
        self.members.iter().find(|member| member.name == name)
    }

    /// The value of the member with this name.
    #[inline]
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
        if let Some(existing) = self.get_mut(&name) {
            *existing = value;
            return;
        }
        self.names.add(&name);
        self.resize(|members| {
            members.reserve_exact(1);
            members.push(Member { name, name_span: Span::default(), value });
        });
    }

    fn resize<T>(&mut self, change: impl FnOnce(&mut Vec<Member<'a>>) -> T) -> T {
        let mut members = mem::take(&mut self.members).into_vec();
        let result = change(&mut members);
        self.members = members.into();
        result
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
        Some(self.resize(|members| members.remove(index)).value)
    }

    /// The earliest member whose name was already used, after the member that first used it.
    pub(crate) fn duplicate(&self) -> Option<(&Member<'a>, &Member<'a>)> {
        /// Up to here, comparing every pair is cheaper than hashing.
        const FEW: usize = 24;
        // It is asked only of a new object, whose filter has no name that was removed.
        if self.names.least_count() == self.members.len() {
            return None;
        }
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
        Object { members: members.collect(), names: self.names }
    }
}

/// Of two members with one name, the later one's value is kept.
impl<'a, N: Into<Cow<'a, str>>> FromIterator<(N, Node<'a>)> for Object<'a> {
    fn from_iter<I: IntoIterator<Item = (N, Node<'a>)>>(members: I) -> Self {
        let member =
            |(name, value): (N, _)| Member { name: name.into(), name_span: Span::default(), value };
        let object = Self::of(members.into_iter().map(member).collect());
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
        let (mut own, mut others) = (Vec::new(), Vec::new());
        self.add_in_order(None, &mut own);
        other.add_in_order(None, &mut others);
        own.len() == others.len()
            && own.iter().zip(others).all(|(a, b)| a.name == b.name && a.value == b.value)
    }
}
