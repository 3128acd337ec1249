//! What a source changed, as findings in the file that it is merged into.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::{
    Finding, Severity,
    json::{Member, Node},
};
use agent_descriptor_diagnostics::{Document, Findings, declare_rules, listed, quoted};
use agent_descriptor_scan::{may_be_secret, redact};

use super::merge::{Change, Fate};
use crate::adopt::source::members;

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

/// For each tool, its members that changed in text which the Descriptor does not show as it is.
pub(super) type Unshown<'n> = HashMap<&'n str, Vec<&'n str>>;

/// Compares the digests in the base with those of the source.
pub(super) fn unshown<'n>(was: Option<&'n Node<'n>>, now: Option<&'n Node<'n>>) -> Unshown<'n> {
    let tools = |side: Option<&'n Node<'n>>| {
        side.into_iter().flat_map(members).map(|tool| (tool.name(), tool.value()))
    };
    let earlier: HashMap<_, _> = tools(was).collect();
    let changed = tools(now).filter_map(|(id, now)| {
        let was = *earlier.get(id).filter(|was| **was != now)?;
        let gone = members(was).filter(|part| now.get(part.name()).is_none());
        let new = members(now).filter(|part| was.get(part.name()) != Some(part.value()));
        Some((id, new.chain(gone).map(Member::name).collect()))
    });
    changed.collect()
}

/// `is_a_check` makes each change that the file lacks an error.
pub(super) fn findings(
    file: &Document<'_>,
    changes: &[Change<'_>],
    unshown: &Unshown<'_>,
    is_a_check: bool,
) -> Vec<Finding> {
    let visible = || changes.iter().filter(|change| !is_a_digest(change));
    let changed: HashSet<_> = visible().filter_map(offering).collect();
    let behind = visible().filter(|change| matches!(change.fate, Fate::Taken | Fate::Conflict));
    let behind: HashSet<_> = behind.filter_map(offering).collect();
    let mut findings = Findings::new(file);
    for change in changes {
        let what = match offering(change) {
            Some(id) if is_a_digest(change) && unshown.contains_key(id) => format!(
                "the tool {} changed in text that the Descriptor does not show as it is, such as an \
                address or an invisible character: read its {} at the source",
                quoted(id),
                listed(&unshown[id])
            ),
            _ if change.fate == Fate::Withheld => continue,
            Some(id) if is_a_digest(change) && behind.contains(id) => continue,
            Some(id) if is_a_digest(change) && !changed.contains(id) => format!(
                "the tool {} changed in a part that the Descriptor does not show, such as an address, \
                an invisible character or an icon",
                quoted(id)
            ),
            _ => describe(change),
        };
        let (severity, rule, ending) = match change.fate {
            Fate::Taken | Fate::Withheld if is_a_check => (Severity::Error, &SOURCE_CHANGED, ""),
            Fate::Taken | Fate::Withheld => (Severity::Note, &SOURCE_CHANGED, ""),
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
            format!("the source adds {subject}: {}", in_full(name, now.get("does").unwrap_or(now)))
        }
        (Some(_), Some(now)) if now.as_object().is_some() => {
            format!("the source changes {subject}")
        }
        (Some(was), Some(now)) => {
            let [was, now] = where_they_differ(name, [was, now]);
            format!("the source changes {subject} from {was} to {now}")
        }
    }
}

/// A shortened value would hide the words that poison a tool.
fn in_full(name: &str, value: &Node<'_>) -> String {
    if may_be_secret(name, value) {
        return "[redacted]".into();
    }
    value
        .as_str()
        .map_or_else(|| value.to_canonical(), |text| Node::from(&*redact(text)).to_canonical())
}

/// Each text from the first difference to the last, with a few words around them.
fn where_they_differ(name: &str, values: [&Node<'_>; 2]) -> [String; 2] {
    const CONTEXT_WORDS: usize = 10;
    let texts = values.map(|value| in_full(name, value));
    let [was, now] = texts.each_ref().map(|text| text.split(' ').collect::<Vec<_>>());
    let start = was.iter().zip(&now).take_while(|(was, now)| was == now).count();
    let ends = was[start..].iter().rev().zip(now[start..].iter().rev());
    let end = ends.take_while(|(was, now)| was == now).count();
    let [start, end] = [start, end].map(|shared| shared.saturating_sub(CONTEXT_WORDS));
    let [before, after] = [start, end].map(|cut| if cut > 0 { "…" } else { "" });
    [was, now].map(|words| format!("{before}{}{after}", words[start..words.len() - end].join(" ")))
}
