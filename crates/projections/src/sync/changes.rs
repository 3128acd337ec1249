//! What a source changed, as findings in the file that it is merged into.

use std::collections::HashSet;

use agent_descriptor_checker::{Finding, Severity, json::Node};
use agent_descriptor_diagnostics::{Document, Findings, declare_rules, listed, quoted, shown};

use super::merge::{Change, Fate};

declare_rules! {
    /// The agent's source has changed since the last `sync`.
    ///
    /// Read each change to a tool's description or schema: a model follows them, so that is how a tool is
    /// poisoned. It is an error under `sync --check` if a file is behind.
    ///
    /// Example: an MCP tool whose `enum` has lost a value.
    ///
    /// Use instead: `agent-descriptor sync`, which takes the change.
    SOURCE_CHANGED("sync-changed", "MCP and A2A", Note, Decides::Never)
        => "read the change before you publish it";

    /// A person and the agent's source changed the same value in different ways.
    ///
    /// `sync` leaves the value as the person wrote it, and reports the conflict until it is settled.
    ///
    /// Example: a tool's new description, where the offering's `does` was rewritten.
    ///
    /// Use instead: the source's value, or `sync --keep-mine`.
    pub CONFLICT("sync-conflict", "MCP and A2A", Error, Decides::Always)
        => "write the source's value in the file, or keep your own";
}

/// `is_a_check` makes each change that the file lacks an error.
pub(super) fn findings(
    file: &Document<'_>,
    changes: &[Change<'_>],
    is_a_check: bool,
) -> Vec<Finding> {
    let visible = || changes.iter().filter(|change| !is_a_digest(change));
    let changed: HashSet<_> = visible().filter_map(offering).collect();
    let behind = visible().filter(|change| matches!(change.fate, Fate::Taken | Fate::Conflict));
    let behind: HashSet<_> = behind.filter_map(offering).collect();
    let mut findings = Findings::new(file);
    for change in changes {
        let what = match offering(change) {
            Some(id) if is_a_digest(change) && behind.contains(id) => continue,
            Some(id) if is_a_digest(change) && !changed.contains(id) => format!(
                "the tool {} changed in a part that the Descriptor does not show, such as an address, \
                an invisible character or an icon",
                quoted(id)
            ),
            _ => describe(change),
        };
        let (severity, rule, ending) = match change.fate {
            Fate::Taken if is_a_check => (Severity::Error, &SOURCE_CHANGED, ""),
            Fate::Taken => (Severity::Note, &SOURCE_CHANGED, ""),
            Fate::AlreadyMade => (Severity::Note, &SOURCE_CHANGED, "; the file has that already"),
            Fate::Overruled => (Severity::Note, &SOURCE_CHANGED, "; yours is kept"),
            Fate::Conflict => {
                (Severity::Error, &CONFLICT, "; this conflicts with your edit, which is left alone")
            }
        };
        findings.report_as(severity, rule, change.place, format_args!("{what}{ending}"));
    }
    findings.finish()
}

/// The id of the offering that a change is in.
pub(super) fn offering<'n>(change: &Change<'n>) -> Option<&'n str> {
    change.path.get(1).copied().filter(|_| change.path[0] == "offerings")
}

fn is_a_digest(change: &Change<'_>) -> bool {
    matches!(change.path[..], ["offerings", _, "tool_digest"]) && change.was.is_some()
}

fn describe(change: &Change<'_>) -> String {
    let name = change.path.last().copied().unwrap_or_default();
    let subject = match &change.path[..] {
        ["offerings", id] => format!("the offering {}", quoted(id)),
        ["offerings", id, inside @ ..] => {
            format!("{} of {}", listed([inside.join(".")]), quoted(id))
        }
        path => listed([path.join(".")]),
    };
    match (change.was, change.now) {
        (_, None) => format!("the source no longer has {subject}"),
        (None, Some(now)) => {
            format!("the source adds {subject}: {}", shown(name, now.get("does").unwrap_or(now)))
        }
        (Some(_), Some(now)) if now.as_object().is_some() => {
            format!("the source changes {subject}")
        }
        (Some(was), Some(now)) => {
            let [was, now] = from_where_they_differ(name, [was, now]);
            format!("the source changes {subject} from {was} to {now}")
        }
    }
}

/// A message shortens a long text, which would hide words that were added at its end.
fn from_where_they_differ(name: &str, values: [&Node<'_>; 2]) -> [String; 2] {
    const CONTEXT_BYTES: usize = 60;
    let [Some(was), Some(now)] = values.map(Node::as_str) else {
        return values.map(|value| shown(name, value));
    };
    let shared = was.bytes().zip(now.bytes()).take_while(|(was, now)| was == now).count();
    let before = &was[..was.floor_char_boundary(shared.saturating_sub(CONTEXT_BYTES))];
    match before.rfind(' ') {
        Some(cut) => [was, now].map(|text| quoted(&format!("…{}", &text[cut..]))),
        None => values.map(|value| shown(name, value)),
    }
}
