//! Edits to a document's members that keep its layout.

use agent_descriptor_json::{Member, Node, Pointer, Span};

use crate::{Document, Edit, Fix};

fn quote(name: &str) -> String {
    Node::from(name).to_canonical()
}

#[doc(hidden)]
impl Document<'_> {
    /// The source of a value, as it is written.
    pub fn source(&self, span: Span) -> &str {
        self.bytes()
            .get(span.range())
            .and_then(|bytes| str::from_utf8(bytes).ok())
            .unwrap_or_default()
    }

    /// Gives a member of `object` another name, unless the object has that one too.
    pub fn rename(&self, object: &Node<'_>, member: &Member<'_>, name: &str) -> Option<Fix> {
        let edit = Edit::replace(member.name_span(), quote(name));
        let fix = Fix::new(format!("rename it to `{name}`"), [edit]);
        let adds = Some((object.span().start(), name.into()));
        object.get(name).is_none().then_some(Fix { adds, ..fix })
    }

    /// As [`Self::rename`], for the member whose name is at `span`.
    pub fn rename_at(&self, span: Span, name: &str) -> Option<Fix> {
        let mut steps: Vec<_> = self.root().steps_to(span.start()).collect();
        let given = steps.pop()?;
        let object =
            self.root().resolve(&steps.into_iter().fold(Pointer::root(), Pointer::child))?;
        self.rename(object, object.as_object()?.member(&given)?, name)
    }

    /// Takes a member out of `object`, with one comma.
    pub fn removal(&self, object: &Node<'_>, member: &Member<'_>) -> Option<Edit> {
        let members = object.as_object()?.members();
        let index = members
            .binary_search_by_key(&member.name_span().start(), |one| one.name_span().start())
            .ok()?;
        let span = match (index.checked_sub(1), members.get(index + 1)) {
            (_, Some(next)) => Span::new(member.name_span().start(), next.name_span().start()),
            (Some(previous), None) => {
                Span::new(members[previous].value().span().end(), member.value().span().end())
            }
            (None, None) => Span::new(object.span().start() + 1, object.span().end() - 1),
        };
        Some(Edit::replace(span, ""))
    }

    /// Takes a member out of `object`, and puts `value` at `path` below `base`. Missing objects on the
    /// way are made. There is no fix if something already stands there.
    pub fn relocate(
        &self,
        (object, member): (&Node<'_>, &Member<'_>),
        (base, path): (&Node<'_>, &[&str]),
        value: &str,
    ) -> Option<Fix> {
        let (mut holder, mut rest) = (base, path);
        while let Some(inner) = holder.get(rest.first()?) {
            (holder, rest) = (inner, &rest[1..]);
        }
        let colon = self.source(Span::new(member.name_span().end(), member.value().span().start()));
        let colon = if colon == ":" { ":" } else { ": " };
        let (name, inner) = rest.split_first()?;
        let nested = inner
            .iter()
            .rfold(value.to_owned(), |value, name| format!("{{{}{colon}{value}}}", quote(name)));
        let text = format!("{}{colon}{nested}", quote(name));
        let edits = if holder.span() == object.span() {
            vec![Edit::replace(
                Span::new(member.name_span().start(), member.value().span().end()),
                text,
            )]
        } else {
            vec![self.removal(object, member)?, self.insertion(holder, &text)?]
        };
        let fix = Fix::new(format!("move it to `{}`", path.join(".")), edits);
        Some(Fix { adds: Some((holder.span().start(), (*name).into())), ..fix })
    }

    /// Adds the text of a member after the last of `object`, on a line of its own if that one has one.
    pub fn insertion(&self, object: &Node<'_>, text: &str) -> Option<Edit> {
        let Some(last) = object.as_object()?.members().last() else {
            let inside = object.span().start() + 1;
            return Some(Edit::replace(Span::new(inside, inside), text));
        };
        let before = self.source(Span::new(object.span().start(), last.name_span().start()));
        let indented = before.trim_end_matches([' ', '\t']);
        let line_end = ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|end| indented.ends_with(end))
            .unwrap_or_default();
        let end = last.value().span().end();
        Some(Edit::replace(
            Span::new(end, end),
            format!(",{line_end}{}{text}", &before[indented.len()..]),
        ))
    }
}
