//! Hover, completion and the outline.

use std::collections::BTreeSet;

use agent_descriptor_operations::{
    CompleteRequest, Error, ExplainRequest, HoverRequest, Operation, OutlineRequest,
    assist::{Completion, Role, Symbol},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    client::Client,
    document::Document,
    findings::touching,
    positions::{Position, Positions},
};

/// The protocol's numbers for the sorts of completion and of symbol.
const PROPERTY: u8 = 10;
const ENUM_MEMBER: u8 = 20;
const METHOD: u8 = 6;
const FIELD: u8 = 8;

#[derive(Clone, Copy, Deserialize)]
pub(super) struct At {
    position: Position,
}

fn markdown(text: &str) -> Value {
    json!({"kind": "markdown", "value": text})
}

pub(super) fn hover(document: &Document<'_>, client: Client, at: At) -> Result<Value, Error> {
    let (positions, options) =
        (Positions::new(&document.text, client.encoding), document.options());
    let (offset, kind) = (positions.offset(at.position), document.surroundings.listed_as);
    let member =
        HoverRequest { document: document.input(), offset, kind }.perform(&options)?.member;
    let mut parts: Vec<_> = member.iter().map(|member| member.text.clone()).collect();
    let findings = touching(document, &positions, offset..offset);
    for rule in findings.map(|finding| finding.rule.name).collect::<BTreeSet<_>>() {
        parts.push(ExplainRequest { rule: rule.into() }.perform(&options)?.text);
    }
    if parts.is_empty() {
        return Ok(Value::Null);
    }
    let range = positions.range(member.map_or(offset..offset, |member| member.start..member.end));
    Ok(json!({"contents": markdown(&parts.join("\n\n---\n\n")), "range": range}))
}

pub(super) fn complete(document: &Document<'_>, client: Client, at: At) -> Result<Value, Error> {
    let positions = Positions::new(&document.text, client.encoding);
    let (offset, kind) = (positions.offset(at.position), document.surroundings.listed_as);
    let offered = CompleteRequest { document: document.input(), offset, kind }
        .perform(&document.options())?;
    let range = positions.range(offered.start..offered.end);
    // The editor matches this against the text from the start of the range.
    let quote =
        if document.text.get(offered.start..offset).is_some_and(|typed| typed.starts_with('"')) {
            "\""
        } else {
            ""
        };
    let item = |(rank, item): (usize, &Completion)| {
        json!({
            "label": item.label,
            "kind": if item.role == Role::Member { PROPERTY } else { ENUM_MEMBER },
            "documentation": markdown(&item.about),
            "sortText": format!("{rank:03}"),
            "filterText": format!("{quote}{}{quote}", item.label),
            "insertTextFormat": 1 + u8::from(client.takes_snippets),
            "textEdit": {"range": range, "newText": if client.takes_snippets { snippet(item) } else { item.text.clone() }},
        })
    };
    Ok(
        json!({"isIncomplete": false, "items": offered.items.iter().enumerate().map(item).collect::<Value>()}),
    )
}

fn snippet(item: &Completion) -> String {
    let (before, after) = item.text.split_at(item.cursor);
    let escaped = [before, after].map(|text| text.replace('\\', "\\\\").replace('$', "\\$"));
    escaped.join(if after.is_empty() { "" } else { "$0" })
}

pub(super) fn outline(document: &Document<'_>, client: Client) -> Result<Value, Error> {
    let offerings = OutlineRequest { document: document.input() }.perform(&document.options())?;
    Ok(symbols(&offerings, METHOD, &Positions::new(&document.text, client.encoding)))
}

fn symbols(all: &[Symbol], kind: u8, positions: &Positions<'_>) -> Value {
    let symbol = |symbol: &Symbol| {
        json!({
            "name": symbol.name,
            "detail": symbol.detail,
            "kind": kind,
            "range": positions.range(symbol.span.clone()),
            "selectionRange": positions.range(symbol.span.start..symbol.span.start),
            "children": symbols(&symbol.children, FIELD, positions),
        })
    };
    all.iter().map(symbol).collect()
}
