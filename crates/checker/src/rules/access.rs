//! An access declaration holds shapes, never bindings (6.9).

use agent_descriptor_diagnostics::{Findings, declare_rules};
use agent_descriptor_json::{Node, Value};
use agent_descriptor_scan::Name;
use agent_descriptor_signing::PublicKey;

declare_rules! {
    /// `access` holds a key, an account, a per-caller URL, or a list of who is admitted.
    ///
    /// The block is served to strangers before admission. A list of members is a customer roster, and
    /// a secret there has leaked at once, so the whole block is dropped from every view.
    ///
    /// Example: `"access": {"admission": "allowlist", "allowlist": ["acme"]}`
    ///
    /// Use instead: `"access": {"admission": "allowlist"}`
    ACCESS_BINDING("access-binding", "6.9", Error, Decides::Always)
        => "keep only the admission policy and the shape of each scheme";
}

/// Checks an `access` block, in a Descriptor or in any other document.
pub fn check_access(block: &Node<'_>, findings: &mut Findings<'_>) {
    each_binding(block, &mut |node, what| {
        findings.report(
            &ACCESS_BINDING,
            node,
            format_args!("`access` holds {what}, so all of it is dropped"),
        );
    });
}

/// Whether [`check_access`] would report anything.
pub fn has_binding(block: &Node<'_>) -> bool {
    let mut any = false;
    each_binding(block, &mut |_, _| any = true);
    any
}

fn each_binding(node: &Node<'_>, found: &mut dyn FnMut(&Node<'_>, &str)) {
    match node.value() {
        Value::Array(entries) => {
            for entry in entries {
                each_binding(entry, found);
            }
        }
        Value::Object(object) => {
            // A scope may be called anything, `users` and `account` included.
            for member in object.members().iter().filter(|member| member.name() != "scopes") {
                match binding_member(member.name(), member.value()) {
                    Some(what) => found(member.value(), what),
                    None => each_binding(member.value(), found),
                }
            }
        }
        Value::String(text) if names_a_party(text) => found(node, "a party's key or handle"),
        Value::String(text) if is_per_caller_url(text) => {
            found(node, "a URL that differs from caller to caller");
        }
        _ => {}
    }
}

fn binding_member(name: &str, value: &Node<'_>) -> Option<&'static str> {
    let has_entries = match value.value() {
        Value::Array(entries) => !entries.is_empty(),
        Value::Object(object) => !object.members().is_empty(),
        Value::String(text) => !text.trim().is_empty(),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    };
    match Name::of(name) {
        Name::Parties if has_entries => Some("a list of who is admitted"),
        Name::Account if has_entries || value.as_number().is_some() => Some("an account or tenant"),
        _ if has_entries && is_key_member(name) => Some("a key or credential"),
        _ => None,
    }
}

/// Names that are harmless elsewhere, but in a scheme can only hold what the caller presents.
fn is_key_member(name: &str) -> bool {
    matches!(name, "key" | "value" | "credential" | "credentials")
}

fn names_a_party(text: &str) -> bool {
    text.split([' ', ',', ';']).any(|word| {
        word.parse::<PublicKey>().is_ok()
            || word
                .split_once('@')
                .is_some_and(|(before, after)| !after.is_empty() && !before.contains('/'))
    })
}

fn is_per_caller_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(_, rest)| {
        let query = rest.split_once('?').map_or("", |(_, query)| query);
        rest.contains('{')
            || query
                .split('&')
                .any(|pair| Name::of(pair.split('=').next().unwrap_or(pair)) == Name::Account)
    })
}
