//! Findings as diagnostics, and fixes as code actions.

use std::ops;

use agent_descriptor_checker::{Finding, Severity, redact};
use agent_descriptor_client::Url;
use agent_descriptor_diagnostics::{Applicability, Fix};
use agent_descriptor_operations::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    client::{Client, FIX_ALL, QUICK_FIX, SOURCE},
    document::Document,
    positions::{Positions, Range},
};

pub(super) fn diagnostics(document: &Document<'_>, client: Client) -> Vec<Value> {
    let positions = Positions::new(&document.text, client.encoding);
    let fault = document.surroundings.fault.iter().filter(|_| document.is_ours()).map(|fault| {
        let message = format!(
            "{}\nUntil it is mended, its edition, levels and waivers do not apply",
            redact(fault)
        );
        json!({"range": Range::default(), "severity": 1, "source": SOURCE, "message": message})
    });
    fault.chain(document.findings.iter().map(|finding| diagnostic(finding, &positions))).collect()
}

fn diagnostic(finding: &Finding, positions: &Positions<'_>) -> Value {
    let mut diagnostic = json!({
        "range": positions.range(positions.first_line(finding.place.span.range())),
        "severity": match finding.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        },
        "code": finding.rule.name,
        "source": SOURCE,
        "message": format!("{}\n{}", finding.message, finding.help),
    });
    if let Some(place) = &finding.related
        && let Some(uri) = place.document.as_ref().and_then(|path| Url::from_file_path(path).ok())
    {
        let line = json!({"line": place.line - 1, "character": 0});
        let location = json!({"uri": uri.as_str(), "range": {"start": line, "end": line}});
        diagnostic["relatedInformation"] =
            json!([{"location": location, "message": "as it was last built"}]);
    }
    diagnostic
}

/// The findings that are underlined anywhere in `bytes`.
pub(super) fn touching<'d>(
    document: &'d Document<'_>,
    positions: &Positions<'_>,
    bytes: ops::Range<usize>,
) -> impl Iterator<Item = &'d Finding> {
    document.findings.iter().filter(move |finding| {
        let span = finding.place.span.range();
        span.start <= bytes.end && bytes.start <= positions.first_line(span).end
    })
}

#[derive(Deserialize)]
pub(super) struct ActionParams {
    range: Range,
    #[serde(default)]
    context: ActionContext,
}

#[derive(Default, Deserialize)]
struct ActionContext {
    only: Option<Vec<String>>,
}

impl ActionContext {
    fn wants(&self, kind: &str) -> bool {
        let covers = |wanted: &String| format!("{kind}.").starts_with(&format!("{wanted}."));
        self.only.as_ref().is_none_or(|only| only.iter().any(covers))
    }
}

pub(super) fn actions(
    document: &Document<'_>,
    client: Client,
    ActionParams { range, context }: ActionParams,
) -> Result<Value, Error> {
    let positions = Positions::new(&document.text, client.encoding);
    let edit = |edits: Vec<(ops::Range<usize>, &str)>| {
        let edit = |(bytes, text)| json!({"range": positions.range(bytes), "newText": text});
        let (edits, Document { uri, version, .. }) =
            (edits.into_iter().map(edit).collect::<Value>(), document);
        if client.takes_versions {
            json!({"documentChanges": [{"textDocument": {"uri": uri, "version": version}, "edits": edits}]})
        } else {
            json!({"changes": {uri: edits}})
        }
    };
    let is_safe = |fix: &Fix| fix.applicability == Applicability::Safe;
    let mut actions = Vec::new();
    for finding in touching(document, &positions, positions.bytes(range)) {
        let Some(fix) = finding.fix.as_deref().filter(|_| context.wants(QUICK_FIX)) else {
            continue;
        };
        actions.push(json!({
            "title": format!("{}: {}", if is_safe(fix) { "Fix" } else { "Unsafe fix" }, fix.message),
            "kind": QUICK_FIX,
            "isPreferred": is_safe(fix),
            "diagnostics": [diagnostic(finding, &positions)],
            "edit": edit(fix.edits.iter().map(|edit| (edit.start..edit.end, &*edit.text)).collect()),
        }));
    }
    let mut fixes = document.findings.iter().filter_map(|finding| finding.fix.as_deref());
    if context.wants(FIX_ALL)
        && fixes.any(is_safe)
        && let Ok(fixed) = String::from_utf8(document.fixed()?)
    {
        let edit = edit(vec![changed_lines(&document.text, &fixed)]);
        actions
            .push(json!({"title": "Fix all: apply every safe fix", "kind": FIX_ALL, "edit": edit}));
    }
    Ok(actions.into())
}

/// The lines of `old` that differ, and what stands there in `new`. The editor keeps its place in the others.
fn changed_lines<'n>(old: &str, new: &'n str) -> (ops::Range<usize>, &'n str) {
    let length = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let head: usize =
        old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(length).sum();
    let [old_lines, new_lines] = [old, new].map(|text| text[head..].split_inclusive('\n').rev());
    let tail: usize = old_lines.zip(new_lines).map_while(length).sum();
    (head..old.len() - tail, &new[head..new.len() - tail])
}
