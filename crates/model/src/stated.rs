use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

/// A member of a document: a statement, or one of two kinds of silence (6.4 rule 2).
///
/// A consumer treats both silences as *not stated*. They are kept apart so that a limit which could
/// not be read is never mistaken for no limit. Neither is written out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Stated<T> {
    /// The operator said this.
    Is(T),
    /// The member is not there.
    #[default]
    Absent,
    /// The member is there and says nothing that can be read.
    Unreadable,
}

impl<T> Stated<T> {
    /// The statement, if there is one.
    pub fn get(&self) -> Option<&T> {
        if let Self::Is(value) = self { Some(value) } else { None }
    }

    /// Whether the member is absent or unreadable.
    pub fn is_silent(&self) -> bool {
        self.get().is_none()
    }

    /// Whether the member is there and could not be read.
    pub fn is_unreadable(&self) -> bool {
        matches!(self, Self::Unreadable)
    }

    /// Whether the member is not there at all.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }
}

impl<T: AsRef<str>> Stated<T> {
    /// The statement as text.
    pub fn text(&self) -> Option<&str> {
        self.get().map(T::as_ref)
    }
}

impl Stated<bool> {
    /// Whether the operator said `true`.
    pub fn is_true(&self) -> bool {
        *self == Self::Is(true)
    }
}

impl<T> From<T> for Stated<T> {
    fn from(value: T) -> Self {
        Self::Is(value)
    }
}

impl<T> From<Option<T>> for Stated<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Self::Is)
    }
}

impl From<&str> for Stated<String> {
    fn from(text: &str) -> Self {
        Self::Is(text.to_owned())
    }
}

impl<T: Serialize> Serialize for Stated<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(serializer)
    }
}

/// The schema of `T` alone: unlike an `Option`, a stated member is never `null`.
impl<T: JsonSchema> JsonSchema for Stated<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}
