//! The one reader: from a JSON tree to model types, by the doctrine of 6.4 and 6.10.

use agent_descriptor_json::{Node, Object, Span};

use crate::{
    Edition, Fault, Problem, Reading, Stated,
    problem::expected,
    spelling,
    table::{BadValue, Form, Member, Table},
};

/// A type that can be read from a tree.
pub trait Read: Sized {
    /// What the member table records of the type.
    const FORM: Form = Form::Plain;

    /// How help shows a value of the type.
    const SHAPE: &str = "\"…\"";

    /// The value, or `None` once the reason has been reported to `reader`.
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self>;

    /// Adds the texts that a search by words reads. A record adds those of its `searched` members.
    fn add_searched<'a>(&'a self, _texts: &mut Vec<&'a str>) {}
}

/// Collects problems, and knows which member is being read.
#[derive(Debug, Default)]
pub struct Reader {
    problems: Vec<Problem>,
    at: At,
    refuses_unknown_members: bool,
    /// The edition whose retired members are ignored, and whose members can drop a declaration.
    edition: Edition,
    has_unknown_members: bool,
}

/// The member that is being read.
#[derive(Clone, Copy, Debug, Default)]
struct At {
    record: &'static str,
    member: &'static str,
    rule: BadValue,
    /// The latest edition that brought this member, or any that it is inside.
    edition: Edition,
}

impl At {
    /// The rule for a member of the object that stands here.
    fn rule_of(self, member: &Member) -> BadValue {
        if self.rule == BadValue::Must { self.rule } else { member.decided.rule }
    }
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
    pub(crate) fn under(edition: Edition) -> Self {
        Self { edition, ..Self::default() }
    }

    pub(crate) fn finish<T>(
        mut self,
        node: &Node<'_>,
        read: impl FnOnce(&Node<'_>, &mut Self) -> Option<T>,
    ) -> Reading<T> {
        let value = read(node, &mut self);
        Reading { value, problems: self.problems, has_unknown_members: self.has_unknown_members }
    }

    /// Reports a problem with the member being read.
    pub fn report(&mut self, span: Span, fault: Fault) {
        let At { record, member, rule, edition } = self.at;
        self.problems.push(Problem { span, record, member, drops: None, fault, edition, rule });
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
        let text = self.expect(node, node.as_str(), expected::STRING)?;
        if text.trim_start().is_empty() { self.refuse(node, Fault::Blank) } else { Some(text) }
    }

    /// Reports a word that is not one of `words`.
    pub fn outside<T>(&mut self, node: &Node<'_>, words: &'static [&'static str]) -> Option<T> {
        let nearest = node.as_str().and_then(|word| spelling::meant(word, words));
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
        // To an earlier edition, a later member inside the declaration is an unknown one.
        let known = self.edition.max(self.at.edition);
        for problem in &mut self.problems[before..] {
            if problem.fault.loses_a_value() && known.at_least(problem.edition) {
                problem.drops = Some(name);
                value = None;
            }
        }
        value
    }

    /// Reads an object that may have no unknown member, in a format that otherwise allows them.
    pub(crate) fn closed<T: Read>(node: &Node<'_>, reader: &mut Self) -> Option<T> {
        let known = T::FORM.table().map_or(&[][..], |table| table.names);
        let members = node.as_object().map(Object::members).unwrap_or_default();
        let mut unknown =
            members.iter().filter(|member| !known.contains(&member.name())).peekable();
        if unknown.peek().is_none() {
            return T::read(node, reader);
        }
        for member in unknown {
            reader.report(
                member.name_span(),
                Fault::OutsideVocabulary { words: known, nearest: None },
            );
        }
        None
    }

    /// Reads a spelling that `edition` brought to an older member.
    pub(crate) fn since<T>(&mut self, edition: Edition, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at;
        self.at.edition = outer.edition.max(edition);
        let value = read(self);
        self.at = outer;
        value
    }

    /// The name under which the member that is being read is written.
    pub(crate) fn member(&self) -> &'static str {
        self.at.member
    }

    /// Starts on the members of a record.
    pub fn members<'r, 'n, 'a>(
        &'r mut self,
        node: &'n Node<'a>,
        table: &'static Table,
    ) -> Option<Members<'r, 'n, 'a>> {
        let outer = self.at;
        let Some(object) = node.as_object() else {
            // What is no object lacks the record's first member, and so breaks that member's rule.
            self.at.rule = table.members.first().map_or(outer.rule, |first| outer.rule_of(first));
            self.report(
                node.span(),
                Fault::NotARecord { record: table.noun, found: node.type_name() },
            );
            self.at = outer;
            return None;
        };
        self.at.record = table.noun;
        let unseen = object.members().len();
        Some(Members { reader: self, object, span: node.span(), table, next: 0, outer, unseen })
    }
}

/// The members of one object, taken one by one in the order of its table.
#[derive(Debug)]
pub struct Members<'r, 'n, 'a> {
    reader: &'r mut Reader,
    object: &'n Object<'a>,
    span: Span,
    table: &'static Table,
    /// The index in the table of the member to take next.
    next: usize,
    outer: At,
    /// How many of the object's members have not been taken.
    unseen: usize,
}

type ReadFn<T> = fn(&Node<'_>, &mut Reader) -> Option<T>;

impl Members<'_, '_, '_> {
    /// Takes a member that may be absent. The first of its names that can be read wins.
    pub fn optional<T>(&mut self, read: ReadFn<T>) -> Stated<T> {
        let member = &self.table.members[self.next];
        self.next += 1;
        let mut result = Stated::Absent;
        if self.unseen == 0 {
            return result;
        }
        for name in member.names {
            let Some(node) = self.object.get(name) else { continue };
            self.unseen -= 1;
            if result.is_silent() && !member.is_retired_in(self.reader.edition) {
                self.enter(member, name);
                result = read(node, self.reader).map_or(Stated::Unreadable, Stated::Is);
            }
        }
        result
    }

    /// Takes a member whose absence is a problem.
    pub fn expected<T: Read>(&mut self, read: ReadFn<T>) -> Stated<T> {
        let member = &self.table.members[self.next];
        let result = self.optional(read);
        if result.is_absent() {
            self.enter(member, member.name());
            self.reader.report(self.span, Fault::Missing { shape: T::SHAPE });
        }
        result
    }

    /// Takes a member without which the record is lost.
    pub fn required<T: Read>(&mut self, read: ReadFn<T>) -> Option<T> {
        if let Stated::Is(value) = self.expected(read) { Some(value) } else { None }
    }

    fn enter(&mut self, member: &Member, name: &'static str) {
        let at = &mut self.reader.at;
        at.member = name;
        at.rule = self.outer.rule_of(member);
        at.edition = self.outer.edition.max(member.decided.since);
    }

    /// Looks at the members that were not taken, and returns to the enclosing record.
    pub fn finish(mut self) {
        if self.unseen > 0 {
            let known = self.table.names;
            for member in self.object.members() {
                if !known.contains(&member.name()) {
                    self.report_unknown(member.name(), member.name_span());
                }
            }
        }
        self.reader.at = self.outer;
    }

    fn report_unknown(&mut self, name: &str, span: Span) {
        self.reader.has_unknown_members = true;
        let since = |known: &str| {
            self.table.member(known).map_or(Edition::default(), |member| member.decided.since)
        };
        let slips = self.table.names.iter().copied().filter(|known| spelling::is_slip(name, known));
        let meant =
            slips.filter(|known| self.object.get(known).is_none()).min_by_key(|known| since(known));
        self.reader.at.edition = self.outer.edition.max(meant.map(since).unwrap_or_default());
        match meant {
            Some(known) => self.reader.report(span, Fault::Misspelt { known }),
            None if self.reader.refuses_unknown_members => {
                self.reader.report(span, Fault::Unknown { known: self.table.names });
            }
            None => {}
        }
    }
}

/// The members of a record.
pub fn table_of<T: Read>() -> &'static Table {
    const { T::FORM.table().expect("only a record has a table") }
}
