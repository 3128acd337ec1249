//! Writes a changed tree over a file's text. What is unchanged keeps its bytes, and what is new copies the
//! indentation and line ends around it.

use std::{collections::HashMap, ops::Range};

use agent_descriptor_checker::json::{Member, Node, Value};

/// `old` is the tree of `text`.
pub(super) fn rewritten(text: &str, old: &Node<'_>, new: &Node<'_>) -> String {
    let inside = &text[old.span().start() + 1..old.span().end()];
    let opening = &inside[..inside.len() - inside.trim_start().len()];
    let unit = opening.rsplit(['\r', '\n']).next().unwrap_or_default();
    let mut writer = Writer { text, unit, out: text[..old.span().start()].to_owned() };
    writer.value(Some(old), new, "");
    writer.out + &text[old.span().end()..]
}

struct Writer<'t> {
    text: &'t str,
    /// One level of indentation.
    unit: &'t str,
    out: String,
}

/// A member of an object, or an entry of a list.
struct Entry<'n> {
    /// What pairs it with its other version.
    key: String,
    name: Option<&'n str>,
    /// Its bytes, with the name.
    range: Range<usize>,
    value: &'n Node<'n>,
}

fn entries<'n>(node: &'n Node<'n>) -> Vec<Entry<'n>> {
    match node.value() {
        Value::Object(object) => {
            let entry = |member: &'n Member<'n>| Entry {
                key: member.name().to_owned(),
                name: Some(member.name()),
                range: member.name_span().start()..member.value().span().end(),
                value: member.value(),
            };
            object.members().iter().map(entry).collect()
        }
        Value::Array(values) => {
            let entry = |value: &'n Node<'n>| {
                let id = ["id", "uri", "url", "name"].into_iter().find_map(|name| value.get(name));
                Entry {
                    key: id.unwrap_or(value).to_canonical(),
                    name: None,
                    range: value.span().range(),
                    value,
                }
            };
            values.iter().map(entry).collect()
        }
        _ => Vec::new(),
    }
}

impl Writer<'_> {
    /// `line_start` is the line break and indentation of the value's own line, if it has one to itself.
    fn value(&mut self, old: Option<&Node<'_>>, new: &Node<'_>, line_start: &str) {
        let text = self.text;
        let Some(old) = old.filter(|old| old.type_name() == new.type_name()) else {
            return self.fresh(new, line_start);
        };
        if old == new {
            return self.out.push_str(&text[old.span().range()]);
        }
        let (before, after) = (entries(old), entries(new));
        let (Some(first), Some(last), false) = (before.first(), before.last(), after.is_empty())
        else {
            return self.fresh(new, line_start);
        };
        let opening = &text[old.span().start() + 1..first.range.start];
        let inner_start = opening.rfind(['\r', '\n']).map_or("", |end| {
            &opening[if opening[..=end].ends_with("\r\n") { end - 1 } else { end }..]
        });
        let gap = |index: usize| {
            Some(&text[before.get(index.checked_sub(1)?)?.range.end..before[index].range.start])
        };
        let usual_gap = gap(before.len() - 1).map_or_else(
            || if inner_start.is_empty() { ", ".into() } else { format!(",{inner_start}") },
            str::to_owned,
        );
        let positions: HashMap<_, _> =
            before.iter().enumerate().map(|(index, entry)| (&entry.key, index)).collect();

        self.out.push_str(&text[old.span().start()..first.range.start]);
        for (index, entry) in after.iter().enumerate() {
            let position = positions.get(&entry.key).copied();
            if index > 0 {
                self.out.push_str(position.and_then(gap).unwrap_or(&usual_gap));
            }
            let paired = position.map(|position| &before[position]);
            match (paired, entry.name) {
                (Some(old), _) => {
                    self.out.push_str(&text[old.range.start..old.value.span().start()]);
                }
                (None, Some(name)) => self.out.extend([&Node::from(name).to_canonical(), ": "]),
                (None, None) => {}
            }
            self.value(paired.map(|old| old.value), entry.value, inner_start);
        }
        self.out.push_str(&text[last.range.end..old.span().end()]);
    }

    fn fresh(&mut self, value: &Node<'_>, line_start: &str) {
        for (index, line) in value.to_pretty().lines().enumerate() {
            let content = line.trim_start_matches(' ');
            if index > 0 && !line_start.is_empty() {
                self.out.push_str(line_start);
                self.out.extend(std::iter::repeat_n(self.unit, (line.len() - content.len()) / 2));
            } else if index > 0 && self.out.ends_with(',') {
                self.out.push(' ');
            }
            self.out.push_str(content);
        }
    }
}

#[cfg(test)]
mod tests {
    use agent_descriptor_checker::json::parse;

    fn rewritten(text: &str, new: &str) -> String {
        super::rewritten(text, &parse(text.as_bytes()).unwrap(), &parse(new.as_bytes()).unwrap())
    }

    #[test]
    fn what_is_new_is_laid_out_like_its_neighbours() {
        let text = "\u{FEFF}{\r\n\t\"a\" : 1.50,\r\n\r\n\t\"b\": [ \"x\",  \"y\" ],\r\n\t\"c\": \"\\u00e9\"\r\n}\r\n";
        assert_eq!(rewritten(text, r#"{"a": 1.5, "b": ["x", "y"], "c": "é"}"#), text);
        assert_eq!(
            rewritten(text, r#"{"a": 1.5, "b": ["y", {"k": [1, 2]}], "d": {"e": [true]}}"#),
            "\u{FEFF}{\r\n\t\"a\" : 1.50,\r\n\r\n\t\"b\": [ \"y\",  {\"k\": [1, 2]} ],\r\n\t\"d\": {\r\n\t\t\"e\": [\r\n\t\t\ttrue\r\n\t\t]\r\n\t}\r\n}\r\n"
        );
    }
}
