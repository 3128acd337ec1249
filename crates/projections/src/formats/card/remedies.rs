//! The fixes for the common faults of a card.

use agent_descriptor_checker::{
    json::{Member, Node, Value},
    kinds::KindError,
};
use agent_descriptor_diagnostics::{Document, Edit, Fix};

use super::layout::{Field, Type};
use crate::protocol::major_minor;

fn write(node: &Node<'_>, text: &str) -> Fix {
    Fix::new(format!("write `{text}`"), [Edit::replace(node.span(), text)])
}

fn write_word(node: &Node<'_>, word: &str) -> Fix {
    write(node, &Node::from(word).to_canonical())
}

fn letters(name: &str) -> String {
    name.replace(|mark: char| !mark.is_ascii_alphanumeric(), "").to_ascii_lowercase()
}

pub(super) fn for_type(document: &Document<'_>, node: &Node<'_>, of: Type) -> Option<Fix> {
    match (node.value(), of) {
        (Value::String(text), Type::Flag) => {
            text.parse::<bool>().is_ok().then(|| write(node, text))
        }
        (Value::Number(_), Type::Text) => Some(write_word(node, document.source(node.span()))),
        (Value::String(_), Type::List(Type::Text | Type::Mode)) => {
            let edit = Edit::replace(node.span(), format!("[{}]", document.source(node.span())));
            Some(Fix::new("make it a list of one entry", [edit]).unsafe_if(true))
        }
        _ => None,
    }
}

/// `text` and `pdf` each name one media type. `doc` may be short for any document.
pub(super) fn for_mode(node: &Node<'_>, error: &KindError) -> Option<Fix> {
    let is_a_guess = node.as_str().is_some_and(|mode| letters(mode) == "doc");
    Some(write_word(node, error.suggestion()?).unsafe_if(is_a_guess))
}

pub(super) fn for_binding(node: &Node<'_>) -> Option<Fix> {
    let given = letters(node.as_str()?);
    let meant =
        ["JSONRPC", "GRPC", "HTTP+JSON"].into_iter().find(|binding| letters(binding) == given)?;
    Some(write_word(node, meant))
}

/// To drop `.0` loses nothing, but `.5` or `.0-beta` says something.
pub(super) fn for_version(node: &Node<'_>) -> Option<Fix> {
    let given = node.as_str()?;
    let short = major_minor(given)?;
    Some(write_word(node, short).unsafe_if(given.strip_prefix(short) != Some(".0")))
}

/// A member under its name in snake case or in 0.3, in an object that may have `fields`.
pub(super) fn for_member(
    document: &Document<'_>,
    object: &Node<'_>,
    member: &Member<'_>,
    fields: &[Field],
) -> Option<Fix> {
    let wanted = match member.name() {
        "supportsAuthenticatedExtendedCard" | "supportsExtendedAgentCard" | "extendedAgentCard" => {
            let path = ["capabilities", "extendedAgentCard"];
            let flag = member.value().as_bool().filter(|_| object.get(path[0]).is_some())?;
            return document.relocate((object, member), (object, &path), &flag.to_string());
        }
        "transport" => letters("protocolBinding"),
        "in" => letters("location"),
        name => letters(name),
    };
    let (name, ..) = fields.iter().find(|(name, ..)| letters(name) == wanted)?;
    document.rename(object, member, name)
}
