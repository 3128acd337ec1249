//! Members that hold what a public manifest must leave out. Credentials and addresses have rules of their own.

use agent_descriptor_checker::json::{Node, Object, Value};
use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};

declare_rules! {
    /// A member of a capability manifest is named for something that must not be public.
    ///
    /// That is private memory, customers' or personal data, internal costs, private endpoints, incidents and
    /// vulnerabilities. Only the name is judged, so this is a warning.
    ///
    /// Example: `"modelBudgetPerDay": 40`
    ///
    /// Use instead: a manifest without that member.
    MANIFEST_PRIVATE("manifest-private", "capability manifest", Warning, Decides::Never)
        => "remove it; a manifest says only what a stranger needs in order to call";
}

/// What is excluded, the names that mean it, and the parts of names that do. All are without case or separators.
#[rustfmt::skip]
const EXCLUDED: [(&str, &[&str], &[&str]); 5] = [
    ("private memory", &["memories", "memory"],
        &["conversationhistory", "memorysummar", "privatecontext", "privatememor", "systemprompt"]),
    ("customers' or personal data", &["customer", "customers", "pii"],
        &["customerdata", "customeremail", "customerid", "customerlist", "customername", "customerrecord",
            "personaldata", "userdata", "useremail"]),
    ("internal costs", &["costs", "spend", "spending"],
        &["budget", "costceiling", "costdata", "costlimit", "internalcost", "spendinglimit", "spendlimit"]),
    ("a private endpoint", &[], &["internalendpoint", "internalurl", "privateendpoint", "privateurl"]),
    ("incidents or vulnerabilities", &["cve", "cves"], &["incident", "vulnerabilit"]),
];

/// A name that ends so is about how such things are handled: `vulnerabilityDisclosure`.
const ABOUT: [&str; 6] = ["contact", "disclosure", "policy", "policyurl", "reporting", "retention"];

pub(super) fn check(node: &Node<'_>, findings: &mut Findings<'_>) {
    for entry in node.as_array().unwrap_or_default() {
        check(entry, findings);
    }
    let members = node.as_object().map(Object::members).unwrap_or_default();
    // A schema names what a caller sends, and holds none of it.
    for member in members.iter().filter(|it| !matches!(it.name(), "excluded" | "json_schema")) {
        match meaning(member.name()).filter(|_| holds_something(member.value())) {
            Some(what) => {
                let message = format!("{} seems to hold {what}", quoted(member.name()));
                findings.report(&MANIFEST_PRIVATE, member, message);
            }
            None => check(member.value(), findings),
        }
    }
}

fn meaning(name: &str) -> Option<&'static str> {
    let letters = name.replace(['_', '-', ' '], "").to_ascii_lowercase();
    let (what, ..) = EXCLUDED.iter().find(|(_, names, parts)| {
        names.contains(&&*letters) || parts.iter().any(|part| letters.contains(part))
    })?;
    (!ABOUT.iter().any(|ending| letters.ends_with(ending))).then_some(what)
}

fn holds_something(node: &Node<'_>) -> bool {
    match node.value() {
        Value::Null | Value::Bool(_) => false,
        Value::Number(_) => true,
        Value::String(text) => !matches!(text.trim(), "" | "none"),
        Value::Array(entries) => !entries.is_empty(),
        Value::Object(object) => !object.members().is_empty(),
    }
}
