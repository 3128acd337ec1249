//! Evidence pointers: whether each record exists, and what it says of its author. Never proof of work.

use agent_descriptor_checker::json::{self, Node, Value};
use agent_descriptor_diagnostics::quoted;

use super::{claim::MOST, log::Log, rules::DEAD_POINTER};
use crate::{discovery::Search, http::Chosen, web_url};

pub(super) fn audit(log: &mut Log<'_>) {
    const CHECK: &str = "evidence";
    let mut pointers = Vec::new();
    if let Some(evidence) = log.findings.root().get("evidence") {
        collect(evidence, &mut pointers);
    }
    let mut fetched = 0;
    for (node, pointer) in pointers {
        let at = log.findings.document().place(node).pointer.to_string();
        match web_url(pointer).ok() {
            None => log.not_checked(CHECK, &at, format_args!("{} is not a URL", quoted(pointer))),
            Some(_) if fetched == MOST => log.not_checked(
                CHECK,
                &at,
                format_args!("only the first {MOST} records are fetched"),
            ),
            Some(url) => {
                fetched += 1;
                match Search::new(log, Chosen::ByAStranger, &[]).exactly(&url) {
                    Ok(record) => {
                        let (is_sound, words) = describe(&record.bytes);
                        let detail = format!(
                            "a record exists; {words}. It is an authored claim, not proof of work"
                        );
                        log.compare(CHECK, &DEAD_POINTER, &at, is_sound, detail);
                    }
                    Err(error) => log.no_document(CHECK, &at, &error),
                }
            }
        }
    }
}

/// Every string but the operator's own statement.
fn collect<'n>(node: &'n Node<'n>, pointers: &mut Vec<(&'n Node<'n>, &'n str)>) {
    let children: Vec<_> = match node.value() {
        Value::String(text) => return pointers.push((node, text)),
        Value::Array(items) => items.iter().collect(),
        Value::Object(object) => object
            .members()
            .iter()
            .filter(|member| member.name() != "attestation")
            .map(json::Member::value)
            .collect(),
        _ => return,
    };
    for child in children {
        collect(child, pointers);
    }
}

/// Records have no one format, so this reads the members that they usually have. It returns false
/// for a signature that can be checked and does not hold.
fn describe(record: &[u8]) -> (bool, String) {
    let Ok(root) = json::parse_with_limit(record, usize::MAX) else {
        return (true, "it is not JSON, so its author and any signature are unknown".into());
    };
    let first = root.items("signatures").first();
    let author = ["author", "by", "issuer", "creator", "from"]
        .iter()
        .find_map(|member| root.get(member).or_else(|| first?.get(member)));
    let author =
        author.and_then(|author| author.as_str().or(author.text("name")).or(author.text("id")));
    let tagged = first.and_then(|entry| {
        Some((root.as_object()?, entry.text("tag")?, entry.text("by")?.parse().ok()?))
    });
    let signature = match tagged {
        Some((object, tag, signer)) => {
            match agent_descriptor_checker::signing::verify(object, tag, &signer) {
                Ok(()) => format!("its signature by {signer} holds"),
                Err(_) => return (false, "its signature does not hold".into()),
            }
        }
        None if first.or(root.get("signature")).or(root.get("proof")).is_some() => {
            "it has a signature that this tool cannot check".into()
        }
        None => "it is not signed".into(),
    };
    (
        true,
        format!(
            "it names {} as its author, and {signature}",
            author.map_or("nobody".into(), quoted)
        ),
    )
}
