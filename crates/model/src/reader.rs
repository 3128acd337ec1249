//! The one reader: from a JSON tree to model types, by the doctrine of 6.4 and 6.10.

use agent_descriptor_json::{Node, Object, Span};

use crate::{Fault, Problem, Reading, Stated, spelling};

/// A type that can be read from a tree.
pub trait Read: Sized {
    /// The value, or `None` once the reason has been reported to `reader`.
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self>;
}

/// Collects problems, and knows which member is being read.
#[derive(Debug, Default)]
pub struct Reader {
    problems: Vec<Problem>,
    record: &'static str,
    member: &'static str,
    refuses_unknown_members: bool,
}

/// Reads a format that others may extend, in which an unknown member is ignored.
pub fn read_leniently<T: Read>(node: &Node<'_>) -> Reading<T> {
    Reader::default().finish(node, T::read)
}

/// Reads a format of our own, in which an unknown member is a problem.
pub fn read_strictly<T: Read>(node: &Node<'_>) -> Reading<T> {
    Reader { refuses_unknown_members: true, ..Reader::default() }.finish(node, T::read)
}

impl Reader {
    pub(crate) fn finish<T>(
        mut self,
        node: &Node<'_>,
        read: impl FnOnce(&Node<'_>, &mut Self) -> Option<T>,
    ) -> Reading<T> {
        Reading { value: read(node, &mut self), problems: self.problems }
    }

    /// Reports a problem with the member being read.
    pub fn report(&mut self, span: Span, fault: Fault) {
        self.problems.push(Problem {
            span,
            record: self.record,
            member: self.member,
            drops: None,
            fault,
        });
    }

    /// Reports a problem and gives up on the value.
    pub fn refuse<T>(&mut self, node: &Node<'_>, fault: Fault) -> Option<T> {
        self.report(node.span(), fault);
        None
    }

    /// Passes `value` on, or reports that `node` is not of the `expected` type.
    pub fn expect<T>(
        &mut self,
        node: &Node<'_>,
        value: Option<T>,
        expected: &'static str,
    ) -> Option<T> {
        value.or_else(|| self.refuse(node, Fault::WrongType { expected, found: node.type_name() }))
    }

    /// Passes `value` on, or reports that `node` does not have the `expected` form.
    pub fn valid<T>(
        &mut self,
        node: &Node<'_>,
        value: Option<T>,
        expected: &'static str,
    ) -> Option<T> {
        value.or_else(|| self.refuse(node, Fault::Invalid { expected }))
    }

    /// The text of a string that is not blank.
    pub fn text<'n>(&mut self, node: &'n Node<'_>) -> Option<&'n str> {
        let text = self.expect(node, node.as_str(), "a string")?;
        if text.trim_start().is_empty() { self.refuse(node, Fault::Blank) } else { Some(text) }
    }

    /// Reports a word that is not one of `words`.
    pub fn outside<T>(&mut self, node: &Node<'_>, words: &'static [&'static str]) -> Option<T> {
        let nearest = node.as_str().and_then(|word| spelling::nearest(word, words.iter().copied()));
        self.refuse(node, Fault::OutsideVocabulary { words, nearest })
    }

    /// Reads a declaration that is dropped whole if any part of it is unreadable.
    pub(crate) fn whole<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let before = self.problems.len();
        let mut value = read(self);
        for problem in
            self.problems[before..].iter_mut().filter(|problem| problem.fault.loses_a_value())
        {
            problem.drops = Some(name);
            value = None;
        }
        value
    }

    /// Starts on the members of a record.
    pub fn members<'r, 'n, 'a>(
        &'r mut self,
        node: &'n Node<'a>,
        record: &'static str,
    ) -> Option<Members<'r, 'n, 'a>> {
        let Some(object) = node.as_object() else {
            return self.refuse(node, Fault::NotARecord { record, found: node.type_name() });
        };
        let outer = (self.record, self.member);
        self.record = record;
        Some(Members { reader: self, object, span: node.span(), outer, seen: 0 })
    }
}

/// The members of one object, taken by name. Each name is a list: the member's, then any alias.
#[derive(Debug)]
pub struct Members<'r, 'n, 'a> {
    reader: &'r mut Reader,
    object: &'n Object<'a>,
    span: Span,
    outer: (&'static str, &'static str),
    seen: usize,
}

type ReadFn<T> = fn(&Node<'_>, &mut Reader) -> Option<T>;

impl Members<'_, '_, '_> {
    /// A member that may be absent. The first of its names that can be read wins.
    pub fn optional<T>(&mut self, names: &[&'static str], read: ReadFn<T>) -> Stated<T> {
        let mut result = Stated::Absent;
        for name in names {
            let Some(node) = self.object.get(name) else { continue };
            self.seen += 1;
            if result.is_silent() {
                self.reader.member = name;
                result = read(node, self.reader).map_or(Stated::Unreadable, Stated::Is);
            }
        }
        result
    }

    /// A member whose absence is a problem.
    pub fn expected<T>(&mut self, names: &[&'static str], read: ReadFn<T>) -> Stated<T> {
        let result = self.optional(names, read);
        if result.is_absent() {
            self.reader.member = names.first().copied().unwrap_or_default();
            self.reader.report(self.span, Fault::Missing);
        }
        result
    }

    /// A member without which the record is lost.
    pub fn required<T>(&mut self, names: &[&'static str], read: ReadFn<T>) -> Option<T> {
        if let Stated::Is(value) = self.expected(names, read) { Some(value) } else { None }
    }

    /// A member from a later edition. Under this one it is somebody else's business (6.2), so
    /// nothing about it is a problem.
    pub fn later<T>(&mut self, names: &[&'static str], read: ReadFn<T>) -> Stated<T> {
        let before = self.reader.problems.len();
        let result = self.optional(names, read);
        self.reader.problems.truncate(before);
        result
    }

    /// Looks at the members that were not taken, and returns to the enclosing record.
    pub fn finish(self, known: &'static [&'static str], later: &[&str]) {
        if self.seen < self.object.members().len() {
            let is_known = |name: &str| known.contains(&name) || later.contains(&name);
            for member in self.object.members().iter().filter(|member| !is_known(member.name())) {
                let meant = known.iter().find(|known| {
                    spelling::is_slip(member.name(), known) && self.object.get(known).is_none()
                });
                match meant {
                    Some(known) => {
                        self.reader.report(member.name_span(), Fault::Misspelt { known });
                    }
                    None if self.reader.refuses_unknown_members => {
                        self.reader.report(member.name_span(), Fault::Unknown { known });
                    }
                    None => {}
                }
            }
        }
        (self.reader.record, self.reader.member) = self.outer;
    }
}
