//! Moving a Descriptor from edition 0.26 to 0.42 (6.12).

use agent_descriptor_diagnostics::{Document, Findings, Fix, declare_rules};
use agent_descriptor_json::{Member, Node, Object};
use agent_descriptor_model::{JobMemory, Memory};

declare_rules! {
    /// Under edition 0.42, a member of `shape`, or an offering's `description`, has another place or none.
    ///
    /// The help says where each one goes, and what only the operator can answer.
    ///
    /// Example: a `shape` that has `fleet`.
    ///
    /// Use instead: the top-level `fleet`.
    ///
    /// Fix: renames or moves it. Moving `memory` into the data use makes a promise, and is unsafe. So is
    /// dropping a statement that has no new place.
    MEMBER_RETIRED("member-retired", "6.12 of 0.42", Warning, Decides::Never)
        => "remove it";
}

pub(crate) fn check(findings: &mut Findings<'_>) {
    let root = findings.root();
    for offering in root.items("offerings") {
        if let Some(member) = offering.as_object().and_then(|object| object.member("description")) {
            findings
                .report(&MEMBER_RETIRED, member, "an offering's `description` is now `does`")
                .help("keep one sentence, under `does`")
                .fix(|document| rename_or_drop(document, offering, member, "does"));
        }
    }
    let Some(shape) = root.get("shape") else { return };
    for member in shape.as_object().map(Object::members).unwrap_or_default() {
        let help = match member.name() {
            "fleet" => "move it to the top level; if one there differs, say which is true",
            "memory" => {
                "state it as `memory` in the data use, and if it remembers, say whom it `learns_from`"
            }
            "model" => {
                "name its provider among `data_use.processors`, which must then be complete, and remove it"
            }
            "steps" | "tools_runtime" => {
                "remove it; give each offering its `scope` and `authority` instead"
            }
            _ => "remove it; the deployment's record says how the agent is built",
        };
        findings
            .report(
                &MEMBER_RETIRED,
                member,
                "readers of edition 0.42 ignore this member of `shape`",
            )
            .help(help)
            .fix(|document| for_shape(document, shape, member));
    }
}

/// Gives a member its new name, or removes it if the new one already says the same.
pub(super) fn rename_or_drop(
    document: &Document<'_>,
    object: &Node<'_>,
    member: &Member<'_>,
    name: &str,
) -> Option<Fix> {
    match object.get(name) {
        None => document.rename(object, member, name),
        Some(value) if value == member.value() => removal(document, object, member),
        Some(_) => None,
    }
}

pub(super) fn removal(
    document: &Document<'_>,
    object: &Node<'_>,
    member: &Member<'_>,
) -> Option<Fix> {
    Some(Fix::new("remove it", [document.removal(object, member)?]))
}

fn for_shape(document: &Document<'_>, shape: &Node<'_>, member: &Member<'_>) -> Option<Fix> {
    let root = document.root();
    let (path, value): (&[&str], _) = match member.name() {
        "fleet" => (&["fleet"], Node::from(member.value().as_bool()?)),
        "memory" if root.get("handling_ref").is_none() => {
            let memory = match Memory::from_word(member.value().as_str()?)? {
                Memory::Keeps => JobMemory::RemembersAcrossJobs,
                _ => JobMemory::StartsCleanEachJob,
            };
            (&["data_use", "memory"], Node::from(memory.as_str()))
        }
        "memory" | "model" => return None,
        _ => return Some(removal(document, shape, member)?.unsafe_if(true)),
    };
    match path.iter().try_fold(root, |holder, step| holder.get(step)) {
        None => document.relocate((shape, member), (root, path), &value.to_canonical()),
        Some(stated) => removal(document, shape, member).filter(|_| *stated == value),
    }
}
