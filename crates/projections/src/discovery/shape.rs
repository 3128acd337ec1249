//! Holds a document against a table of its members. Unknown members pass.

use agent_descriptor_checker::{
    Rule, Severity,
    json::{Member, Node, Value},
};
use agent_descriptor_diagnostics::{Edit, Findings, Fix, listed};
use url::Url;

use super::MISSPELT;
use crate::address::{UrlUse, check_url, web_url};

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Text,
    /// Text of so many characters, at least and at most.
    Sized(usize, usize),
    /// Text that passes a test, and the words for such text.
    Form(fn(&str) -> bool, &'static str),
    Word(&'static [&'static str]),
    /// A URI of any scheme.
    Uri,
    Flag,
    /// Anything but a list or an object.
    Scalar,
    List(&'static Shape),
    Map(&'static Shape),
    /// An object with the members of all these tables.
    Object(&'static [&'static [Field]]),
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    name: &'static str,
    is_required: bool,
    shape: Shape,
}

pub(crate) const fn required(name: &'static str, shape: Shape) -> Field {
    Field { name, is_required: true, shape }
}

pub(crate) const fn optional(name: &'static str, shape: Shape) -> Field {
    Field { name, is_required: false, shape }
}

pub(crate) const ANY_OBJECT: Shape = Shape::Object(&[]);
pub(crate) const TEXTS: Shape = Shape::List(&Shape::Text);

/// What a walk found. A format may explain some of it by an older layout before the rest is reported.
#[derive(Default)]
pub(crate) struct Survey<'n> {
    /// Each required member that is absent, with the object that lacks it and the words for that object.
    pub(crate) missing: Vec<(&'static str, &'n Node<'n>, String)>,
    /// Each member that differs from a known one only in case and underscores, with the known name.
    pub(crate) misspelt: Vec<(&'n Member<'n>, &'static str)>,
    wrong: Vec<(&'n Node<'n>, Shape, String)>,
    uris: Vec<(&'n Node<'n>, &'n str)>,
}

impl<'n> Survey<'n> {
    /// `what` is how messages call the node.
    pub(crate) fn of(node: &'n Node<'n>, what: &str, shape: Shape) -> Self {
        let mut survey = Self::default();
        survey.visit(node, what, shape);
        survey
    }

    fn visit(&mut self, node: &'n Node<'n>, what: &str, shape: Shape) {
        let inside = || format!("an entry of {what}");
        let fault = match (node.value(), shape) {
            (Value::String(text), Shape::Sized(least, most)) => match text.chars().count() {
                length if length > most => format!("has {length} characters, and may have {most}"),
                length if length < least => format!("has {length} characters, and needs {least}"),
                _ => return,
            },
            (Value::String(text), Shape::Form(test, form)) if !test(text) => {
                format!("is not {form}")
            }
            (Value::String(text), Shape::Word(words)) if !words.contains(&&**text) => {
                format!("is not one of {}", listed(words))
            }
            (Value::String(text), Shape::Uri) => return self.uris.push((node, text)),
            (Value::Array(items), Shape::List(entry)) => {
                return items.iter().for_each(|item| self.visit(item, &inside(), *entry));
            }
            (Value::Object(object), Shape::Map(entry)) => {
                let values = object.members().iter().map(Member::value);
                return values.for_each(|value| self.visit(value, &inside(), *entry));
            }
            (Value::Object(object), Shape::Object(tables)) => {
                let fields = tables.iter().copied().flatten();
                return fields.for_each(|field| self.member(node, object.members(), what, field));
            }
            (Value::String(_), Shape::Text | Shape::Form(..) | Shape::Word(_))
            | (Value::Bool(_), Shape::Flag)
            | (Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_), Shape::Scalar) =>
            {
                return;
            }
            _ => format!("is {}, not {}", node.type_name(), shape.type_name()),
        };
        self.wrong.push((node, shape, format!("{what} {fault}")));
    }

    fn member(&mut self, owner: &'n Node<'n>, all: &'n [Member<'n>], what: &str, field: &Field) {
        if let Some(value) = owner.get(field.name) {
            return self.visit(value, &format!("`{}`", field.name), field.shape);
        }
        let is_alike = |member: &&Member<'_>| letters(member.name()).eq(letters(field.name));
        self.misspelt.extend(all.iter().find(is_alike).map(|member| (member, field.name)));
        if field.is_required {
            self.missing.push((field.name, owner, what.into()));
        }
    }

    /// Reports each fault as one of `rule`. `private` is how much a private address matters.
    pub(crate) fn report(
        self,
        (severity, rule): (Severity, &'static Rule),
        private: Severity,
        findings: &mut Findings<'_>,
    ) {
        for (name, owner, what) in self.missing {
            findings.report_as(severity, rule, owner, format_args!("{what} has no `{name}`"));
        }
        for (node, shape, message) in self.wrong {
            findings
                .report_as(severity, rule, node, message)
                .fix(|document| shape.remedy(node, document.source(node.span())));
        }
        for (member, name) in self.misspelt {
            findings
                .report(&MISSPELT, member, format_args!("readers know this member as `{name}`"))
                .fix(|document| document.rename_at(member.name_span(), name));
        }
        for (node, text) in self.uris {
            let has_another_scheme = Url::parse(text).is_ok() && web_url(text).is_err();
            let usage = if has_another_scheme { UrlUse::Uri } else { UrlUse::Link };
            check_url(text, usage, private, node, findings);
        }
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|mark| !matches!(mark, '_' | '-')).map(|mark| mark.to_ascii_lowercase())
}

impl Shape {
    fn type_name(self) -> &'static str {
        match self {
            Self::Text | Self::Sized(..) | Self::Form(..) | Self::Word(_) | Self::Uri => "a string",
            Self::Flag => "true or false",
            Self::Scalar => "a single value",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Object(_) => "an object",
        }
    }

    /// `source` is the value as it is written.
    fn remedy(self, node: &Node<'_>, source: &str) -> Option<Fix> {
        let (text, is_a_guess) = match (node.value(), self) {
            (Value::String(text), Self::Flag) => (text.parse::<bool>().ok()?.to_string(), false),
            (Value::Number(_), Self::Text | Self::Sized(..)) => (format!("\"{source}\""), false),
            (Value::String(_), Self::List(Self::Text)) => (format!("[{source}]"), true),
            (Value::String(text), Self::Word(words)) => {
                let word = words.iter().find(|word| letters(word).eq(letters(text)))?;
                (format!("\"{word}\""), false)
            }
            _ => return None,
        };
        let fix = Fix::new(format!("write `{text}`"), [Edit::replace(node.span(), text)]);
        Some(fix.unsafe_if(is_a_guess))
    }
}

/// The edit that gives a member another name.
pub(crate) fn renaming(member: &Member<'_>, name: &str) -> Edit {
    Edit::replace(member.name_span(), format!("\"{name}\""))
}
