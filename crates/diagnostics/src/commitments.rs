//! Finds the fixes that would make a promise or grant something. Only the author may do that.

use std::{collections::HashSet, sync::LazyLock};

use agent_descriptor_json::{Node, Span, Value};
use agent_descriptor_model::{
    __private::table::{self, Table},
    Descriptor, Promise,
};

use crate::Edit;

/// The members that promise or grant in a card, a manifest or a deployment file, and that no Descriptor has.
const IN_OTHER_FORMATS: [&str; 7] = [
    "authentication",
    "caller_scopes",
    "data_classes",
    "regions",
    "security",
    "security_requirements",
    "visibility",
];

/// The letters of the name of each member that commits.
static NAMES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    fn collect(table: &Table, names: &mut Vec<&'static str>) {
        for member in table.members {
            if member.decided.commits {
                names.extend(member.names);
            }
            member.form.table().into_iter().for_each(|inner| collect(inner, names));
        }
    }
    let mut names = [Promise::WORDS, &IN_OTHER_FORMATS].concat();
    collect(table::of::<Descriptor>(), &mut names);
    names.into_iter().map(letters).collect()
});

fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|one| one.to_ascii_lowercase()).collect()
}

fn commits(name: &str) -> bool {
    NAMES.contains(&letters(name))
}

/// Whether the edit writes the name of a member that commits.
pub(crate) fn is_written_by(edit: &Edit) -> bool {
    edit.text.split('"').any(commits)
}

/// In order: each member that commits, and the name of each member that holds one. To correct such a name
/// would put the commitment in force.
pub(crate) fn spans(root: &Node<'_>) -> Vec<Span> {
    let mut spans = Vec::new();
    collect_spans(root, &mut spans);
    spans.sort_unstable();
    spans
}

fn collect_spans(node: &Node<'_>, spans: &mut Vec<Span>) {
    match node.value() {
        Value::Array(entries) => entries.iter().for_each(|entry| collect_spans(entry, spans)),
        Value::Object(object) => {
            for member in object.members() {
                let (name, earlier) = (member.name_span(), spans.len());
                if commits(member.name()) {
                    spans.push(Span::new(name.start(), member.value().span().end()));
                } else {
                    collect_spans(member.value(), spans);
                    spans.extend((spans.len() > earlier).then_some(name));
                }
            }
        }
        _ => {}
    }
}
