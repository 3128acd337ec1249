use std::collections::HashSet;

use agent_descriptor_checker::{
    __private::read_foreign_format,
    json::{Node, Value},
};
use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_model::{Expiry, Stated};

use super::{excluded, wire::Manifest};
use crate::{
    address::{UrlUse, check_url},
    scrutiny::Scrutiny,
};

declare_rules! {
    /// A capability manifest lacks a required member, or has one that cannot be read.
    ///
    /// A peer could not tell who the agent is, what it offers or how to call it.
    ///
    /// Example: a manifest with no `agentId`.
    ///
    /// Use instead: a manifest from `agent-descriptor project manifest`.
    MANIFEST_INVALID("manifest-invalid", "capability manifest", Error, Decides::Always)
        => "write it as the manifest's schema has it, or derive the manifest from a Descriptor";

    /// A capability manifest leaves out something that peers rely on.
    ///
    /// That is a cache lifetime, a contact, the authority expected, the exclusions, or a skill's namespace.
    ///
    /// Example: a skill with the id `summarize`.
    ///
    /// Use instead: `example.summarize`.
    MANIFEST_INCOMPLETE("manifest-incomplete", "capability manifest", Warning, Decides::Never)
        => "state it, or derive the manifest from a Descriptor";

    /// A capability manifest has no verification key, or names no authentication scheme for an interface.
    ///
    /// A peer could not check who answers, or would learn what to present only by being refused.
    ///
    /// Example: a protocol with an `endpoint` and no `authentication`.
    ///
    /// Use instead: `"authentication": ["bearer"]`, or `[]` if there is nothing to present.
    MANIFEST_SECURITY("manifest-security-missing", "capability manifest", Warning, Decides::Never)
        => "add `\"verificationKey\": \"…\"`, with the operator's public key";

    /// A manifest's `updatedAt` is in the future, or something in it is past its retirement date.
    ///
    /// Peers would keep calling what is gone, or misjudge which copy is newer.
    ///
    /// Example: a skill whose `retiresOn` was last year.
    ///
    /// Use instead: a manifest without that skill.
    MANIFEST_DATE("manifest-date", "capability manifest", Warning, Decides::Never)
        => "correct the date, or remove what has retired";
}

pub(crate) fn check(scrutiny: &Scrutiny, findings: &mut Findings<'_>) {
    let Some(manifest) = read_foreign_format::<Manifest>(&MANIFEST_INVALID, findings) else {
        return;
    };
    let root = findings.root();
    check_urls(root, None, use_of, scrutiny, findings);
    check_security(&manifest, findings);
    excluded::check(root, findings);

    for (member, shape) in [("cacheSeconds", "3600"), ("authority", "{…}"), ("excluded", "[\"…\"]")]
        .into_iter()
        .filter(|(member, _)| root.get(member).is_none())
    {
        findings
            .report(&MANIFEST_INCOMPLETE, "", format_args!("the manifest has no `{member}`"))
            .help(format_args!("add `\"{member}\": {shape}`"));
    }
    if manifest.operator.get().is_some_and(|operator| operator.contact.is_absent()) {
        findings
            .report(&MANIFEST_INCOMPLETE, "/operator", "the operator has no `contact`")
            .help("add `\"contact\": \"…\"`");
    }
    for (index, protocol) in manifest.protocols.indexed() {
        if matches!(&*protocol.name, "a2a" | "mcp")
            && protocol.endpoint.is_absent()
            && protocol.card_url.is_absent()
        {
            findings.report(
                &MANIFEST_INVALID,
                &format!("/protocols/{index}"),
                "the protocol has no `endpoint` or `cardUrl`",
            );
        }
    }

    let now = scrutiny.options.now;
    let time = |text: &str| Some(Expiry::new(text).filter(|_| text.contains(':'))?.last_moment());
    match manifest.updated_at.text().map(time) {
        Some(None) => drop(findings.report(
            &MANIFEST_INVALID,
            "/updatedAt",
            "`updatedAt` is not an RFC 3339 time",
        )),
        Some(Some(updated)) if now.is_some_and(|now| updated > now) => {
            findings.report(
                &MANIFEST_DATE,
                "/updatedAt",
                format_args!("the manifest was last changed at {updated}, which is in the future"),
            );
        }
        _ => {}
    }
    let retired = |date: &Stated<Expiry>| {
        date.get().filter(|date| now.is_some_and(|now| date.has_passed(now))).cloned()
    };
    if let Some(date) =
        manifest.lifecycle.get().and_then(|lifecycle| retired(&lifecycle.retires_on))
    {
        findings.report(
            &MANIFEST_DATE,
            "/lifecycle/retiresOn",
            format_args!("the agent retired on {date}"),
        );
    }
    let mut ids = HashSet::new();
    for (index, skill) in manifest.skills.indexed() {
        let (at, id) = (|member| format!("/skills/{index}/{member}"), || quoted(&skill.id));
        if !ids.insert(&skill.id) {
            findings.report(
                &MANIFEST_INVALID,
                &at("id"),
                format_args!("the skill id {} is used twice", id()),
            );
        }
        if !skill.id.contains('.') {
            findings
                .report(
                    &MANIFEST_INCOMPLETE,
                    &at("id"),
                    format_args!("the skill id {} has no namespace", id()),
                )
                .help("put a name and a dot before it, as in `legal.review`");
        }
        if let Some(date) = retired(&skill.retires_on) {
            findings.report(
                &MANIFEST_DATE,
                &at("retiresOn"),
                format_args!("the skill {} retired on {date}", id()),
            );
        }
    }
}

fn check_security(manifest: &Manifest, findings: &mut Findings<'_>) {
    if manifest.operator.get().is_some_and(|operator| operator.verification_key.is_absent()) {
        findings.report(&MANIFEST_SECURITY, "/operator", "the operator has no `verificationKey`");
    }
    // The format names no place for a scheme, so one for the whole agent counts too.
    let root = findings.root();
    if [root]
        .into_iter()
        .chain(root.get("authority"))
        .any(|node| node.get("authentication").is_some())
    {
        return;
    }
    for (index, protocol) in manifest.protocols.indexed() {
        let is_reachable = !protocol.endpoint.is_absent() || !protocol.card_url.is_absent();
        if is_reachable && protocol.authentication.is_absent() {
            let message =
                format!("the protocol {} names no `authentication`", quoted(&protocol.name));
            findings
                .report(&MANIFEST_SECURITY, &format!("/protocols/{index}"), message)
                .help("name the scheme that a caller must satisfy; `[]` says that there is none");
        }
    }
}

/// What the member `name` of `owner` is for, if it must be an address.
fn use_of(owner: &Node<'_>, name: &str) -> Option<UrlUse> {
    match name {
        "endpoint" if owner.text("name") == Some("mcp") => Some(UrlUse::Endpoint),
        "endpoint" => Some(UrlUse::of_binding(owner.text("transport"))),
        "url" | "cardUrl" => Some(UrlUse::Link),
        _ => None,
    }
}

/// The format is open, so a URL may stand under any member.
fn check_urls(
    node: &Node<'_>,
    usage: Option<UrlUse>,
    use_of: fn(&Node<'_>, &str) -> Option<UrlUse>,
    scrutiny: &Scrutiny,
    findings: &mut Findings<'_>,
) {
    match node.value() {
        Value::Array(items) => {
            for item in items {
                check_urls(item, usage, use_of, scrutiny, findings);
            }
        }
        Value::Object(object) => {
            for member in object.members() {
                // In a schema, `url` is only the name of an argument.
                let inside = if member.name() == "json_schema" {
                    |_: &Node<'_>, _: &str| None
                } else {
                    use_of
                };
                check_urls(member.value(), use_of(node, member.name()), inside, scrutiny, findings);
            }
        }
        Value::String(text) if let Some(usage) = usage => {
            check_url(text, usage, scrutiny.private, node, findings);
        }
        Value::String(text) => {
            for url in
                text.split_whitespace().filter(|word| crate::address::exact_web_url(word).is_some())
            {
                check_url(url, UrlUse::Link, scrutiny.private, node, findings);
            }
        }
        _ => {}
    }
}
