//! JSON as people keep it in files.

use crate::{Node, Value, canonical::write_string};

impl Node<'_> {
    /// The value indented by two spaces, with a final newline. Members keep their order and numbers
    /// their spelling.
    pub fn to_pretty(&self) -> String {
        let mut out = String::new();
        write_node(self, 0, &mut out);
        out.push('\n');
        out
    }
}

fn write_node(node: &Node<'_>, depth: usize, out: &mut String) {
    match node.value() {
        Value::Number(number) => out.push_str(number.literal()),
        Value::Array(items) if !items.is_empty() => {
            write_block(['[', ']'], items.iter().map(|item| (None, item)), depth, out);
        }
        Value::Object(object) if !object.members().is_empty() => {
            let members =
                object.members().iter().map(|member| (Some(member.name()), member.value()));
            write_block(['{', '}'], members, depth, out);
        }
        _ => out.push_str(&node.to_canonical()),
    }
}

fn write_block<'n, 'a: 'n>(
    [open, close]: [char; 2],
    entries: impl Iterator<Item = (Option<&'n str>, &'n Node<'a>)>,
    depth: usize,
    out: &mut String,
) {
    for (index, (name, value)) in entries.enumerate() {
        out.push(if index == 0 { open } else { ',' });
        new_line(depth + 1, out);
        if let Some(name) = name {
            write_string(name, out);
            out.push_str(": ");
        }
        write_node(value, depth + 1, out);
    }
    new_line(depth, out);
    out.push(close);
}

fn new_line(depth: usize, out: &mut String) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
}
