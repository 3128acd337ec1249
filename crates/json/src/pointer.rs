use std::{borrow::Cow, fmt, str::FromStr};

use crate::{Node, Value};

/// An RFC 6901 JSON Pointer.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pointer(String);

/// Text that is not a JSON Pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PointerError {
    /// It is not empty and does not start with `/`.
    #[error("a JSON Pointer starts with `/`, as in `/offerings/0/inputs`")]
    NoLeadingSlash,
    /// A `~` is followed by something other than `0` or `1`.
    #[error("in a JSON Pointer `~` is written `~0`, and `/` inside a name is written `~1`")]
    BadEscape,
}

impl Pointer {
    /// The pointer to the whole document.
    pub fn root() -> Self {
        Self::default()
    }

    /// The pointer one step further in, by a member's name or an index.
    #[must_use]
    pub fn child(mut self, step: impl fmt::Display) -> Self {
        self.0.push('/');
        self.0.push_str(&step.to_string().replace('~', "~0").replace('/', "~1"));
        self
    }

    /// The pointer as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Each step, with escapes resolved.
    pub fn steps(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.0.split('/').skip(1).map(|step| {
            if step.contains('~') {
                step.replace("~1", "/").replace("~0", "~").into()
            } else {
                step.into()
            }
        })
    }
}

impl FromStr for Pointer {
    type Err = PointerError;

    fn from_str(text: &str) -> Result<Self, PointerError> {
        if !text.is_empty() && !text.starts_with('/') {
            return Err(PointerError::NoLeadingSlash);
        }
        if text.split('~').skip(1).any(|after| !after.starts_with(['0', '1'])) {
            return Err(PointerError::BadEscape);
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Node<'_> {
    /// The value that `pointer` names.
    pub fn resolve(&self, pointer: &Pointer) -> Option<&Self> {
        pointer.steps().try_fold(self, |node, step| node.child(&step))
    }

    /// The value that `pointer` names, or else the last value on the way to it that exists.
    pub fn nearest(&self, pointer: &Pointer) -> &Self {
        let (Ok(node) | Err(node)) =
            pointer.steps().try_fold(self, |node, step| node.child(&step).ok_or(node));
        node
    }

    fn child(&self, step: &str) -> Option<&Self> {
        let Value::Array(items) = &self.value else { return self.get(step) };
        // RFC 6901 allows no sign and no leading zero.
        if step != "0" && !step.starts_with(|first| ('1'..='9').contains(&first)) {
            return None;
        }
        items.get(step.parse::<usize>().ok()?)
    }

    /// The steps of the pointer to the innermost value at a byte offset of the source that this tree
    /// was parsed from. A member's name counts as part of the member.
    #[doc(hidden)]
    pub fn steps_to(&self, offset: usize) -> impl Iterator<Item = Cow<'_, str>> {
        let mut node = self;
        std::iter::from_fn(move || match &node.value {
            Value::Array(items) => {
                let index = items.partition_point(|item| item.span.end() <= offset);
                node = items.get(index).filter(|item| item.span.start() <= offset)?;
                Some(index.to_string().into())
            }
            Value::Object(object) => {
                let index =
                    object.members.partition_point(|member| member.value.span.end() <= offset);
                let member = object
                    .members
                    .get(index)
                    .filter(|member| member.name_span.start() <= offset)?;
                node = &member.value;
                Some(member.name().into())
            }
            _ => None,
        })
    }

    /// The pointer to the innermost value or member that holds the byte at `offset`.
    pub fn pointer_at(&self, offset: usize) -> Pointer {
        self.steps_to(offset).fold(Pointer::root(), Pointer::child)
    }
}
