//! Where in a Descriptor a value stands. The member table allows addresses by position, so a member
//! that is merely named `subject/handle`, or a `price_ref` inside an extension, gains nothing.

use agent_descriptor_model::Descriptor;

use super::table::{self, Form, Holds};

#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// What belongs here, for as long as something further in has a `holds` decision.
    form: Form,
    pub(super) holds: Holds,
}

impl Position {
    /// A place that the table does not know, or under which it allows nothing.
    pub(super) const ELSEWHERE: Self = Self { form: Form::Plain, holds: Holds::Shapes };

    /// The value of `$schema`, which has a rule of its own.
    pub(super) const POINTER: Self = Self { form: Form::Plain, holds: Holds::Pointer };

    pub(super) fn root() -> Self {
        Self { form: Form::Record(table::of::<Descriptor>()), holds: Holds::Shapes }
    }

    /// Whether the names of members, from here inwards, are the author's own.
    pub(super) fn has_authors_names(self) -> bool {
        matches!(self.holds, Holds::AuthorsNames | Holds::Samples)
    }

    pub(super) fn member(self, name: &str) -> Self {
        match self.form {
            _ if self.has_authors_names() => self,
            Form::Record(table) => table
                .members
                .iter()
                .find(|member| member.leads_to_an_address && member.names.contains(&name))
                .map_or(Self::ELSEWHERE, |member| Self {
                    form: member.form,
                    holds: member.decided.holds,
                }),
            _ => Self::ELSEWHERE,
        }
    }

    pub(super) fn entry(self) -> Self {
        match self.form {
            _ if self.has_authors_names() => self,
            Form::List(entry) => Self { form: *entry, ..self },
            _ => Self::ELSEWHERE,
        }
    }
}
