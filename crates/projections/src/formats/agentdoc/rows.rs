//! The rows of a member, as the member table decides them.

use agent_descriptor_checker::json::{self, Node, Value};
use agent_descriptor_json_schema::Schema;

use super::{
    outline::{self, Entry, NOT_STATED, Row, joined},
    words,
};
use crate::placement::{Drawing, Form, Look, Member, Shown, Style, Table};

/// Words the rows that the table leaves to code.
pub(super) type Draw<'d> = &'d dyn Fn(Drawing) -> Vec<Row>;

/// The rows of a member whose value is `read`.
pub(super) fn of_member(member: &Member, read: Option<&Node<'_>>, draw: Draw<'_>) -> Vec<Row> {
    as_shown(member, &member.decided.shown, read, draw)
}

/// The same, where `shown` takes the place of the member's own decision.
pub(super) fn as_shown(
    member: &Member,
    shown: &Shown,
    read: Option<&Node<'_>>,
    draw: Draw<'_>,
) -> Vec<Row> {
    match (shown.look, member.form) {
        (Look::Drawn(drawing), _) => {
            let mut rows = draw(drawing);
            rows.retain(|row| shown.names_silence || !row.entries.is_empty());
            rows
        }
        _ if read.is_none() && !shown.names_silence => Vec::new(),
        (Look::Row(label), form) => {
            vec![Row::of(label, read.map(|read| entries(form, shown, read)).unwrap_or_default())]
        }
        (Look::Parts, Form::Record(table)) => of_object(table, read, draw),
        _ => Vec::new(),
    }
}

/// The rows of each member of an object, but for those that have a place of their own.
fn of_object(table: &Table, object: Option<&Node<'_>>, draw: Draw<'_>) -> Vec<Row> {
    let members = table.members.iter().filter(|member| member.decided.shown.home.is_none());
    let rows = |member: &Member| {
        of_member(member, object.and_then(|object| object.get(member.name())), draw)
    };
    members.flat_map(rows).collect()
}

/// Each member of an object that is a detail of the object's entry.
pub(super) fn details(table: &Table, object: &Node<'_>) -> Vec<String> {
    let detail = |member: &Member| {
        let shown = &member.decided.shown;
        let Look::Detail(template) = shown.look else { return None };
        let value = match object.get(member.name()) {
            Some(value) => in_one_line(member.form, shown, value),
            None => shown.names_silence.then(|| NOT_STATED.to_owned())?,
        };
        (!value.is_empty()).then(|| template.replacen("{}", &value, 1))
    };
    table.members.iter().filter_map(detail).collect()
}

fn in_one_line(form: Form, shown: &Shown, value: &Node<'_>) -> String {
    let texts: Vec<_> = list_entries(form, shown, value).iter().map(Entry::in_words).collect();
    texts.join(", ")
}

fn entries(form: Form, shown: &Shown, value: &Node<'_>) -> Vec<Entry> {
    match (shown.style, value.as_str()) {
        (Style::OneLine, _) => vec![Entry::new(in_one_line(form, shown, value))],
        (Style::Lines, Some(text)) => {
            text.lines().filter(|line| !line.trim().is_empty()).map(Entry::new).collect()
        }
        _ => list_entries(form, shown, value),
    }
}

/// An entry for a value, or for each in a list and one for those that were lost.
fn list_entries(form: Form, shown: &Shown, value: &Node<'_>) -> Vec<Entry> {
    let (Form::List(form), Some(list)) = (form, value.as_array()) else {
        return vec![entry(form, shown.style, value)];
    };
    let readable = list.iter().filter(|item| *item.value() != Value::Null);
    let mut entries: Vec<_> = readable.map(|item| entry(*form, shown.style, item)).collect();
    entries.extend(Entry::for_lost(list.len() - entries.len()));
    entries.extend(list.is_empty().then(|| Entry::new(shown.empty)));
    entries
}

fn entry(form: Form, style: Style, value: &Node<'_>) -> Entry {
    if let Form::Schema = form {
        let words = Schema::new(value).map(|schema| schema.to_string());
        return Entry::new(words.as_deref().unwrap_or("its schema could not be read"));
    }
    if let (Form::Record(table), Some(object)) = (form, value.as_object()) {
        let is_detail = |member: &Member| matches!(member.decided.shown.look, Look::Detail(_));
        if table.members.iter().all(is_detail) {
            let details = joined(details(table, value), "; ");
            return Entry::new(details.as_deref().unwrap_or(NOT_STATED));
        }
        let name = object.get("name").or(object.members().first().map(json::Member::value));
        let head = name.map(|name| entry(Form::Plain, style, name)).unwrap_or_default();
        return head.with_details(details(table, value));
    }
    let text =
        value.as_str().map_or_else(|| value.to_pretty().trim_end().to_owned(), str::to_owned);
    match (style, value.as_bool()) {
        (Style::Code, _) => Entry::styled(outline::Style::Code, text),
        (Style::Link, _) => Entry::styled(outline::Style::Link, text),
        (Style::Flag(yes, no), Some(flag)) => Entry::new(if flag { yes } else { no }),
        (Style::Explained(meanings), _) => {
            let meaning = meanings.iter().find(|(word, _)| *word == text);
            Entry::new(text).detail(meaning.map(|(_, meaning)| meaning))
        }
        _ if matches!(form, Form::Word(_)) => Entry::new(words::spoken(&text)),
        _ => Entry::new(text),
    }
}
