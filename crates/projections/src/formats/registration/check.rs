use agent_descriptor_checker::{
    __private::{check_access, read_foreign_format},
    SignatureState,
    json::{Node, Value},
    refusal::{GUEST_SELLS, SEALING_WITHOUT_KEY},
    signing::PublicKey,
};
use agent_descriptor_diagnostics::{Findings, declare_rules};

use super::{key_claim::verify, limits, wire::Registration};
use crate::{
    address::{UrlUse, check_url},
    scrutiny::Scrutiny,
};

declare_rules! {
    /// A registration manifest lacks a required member, or has one that cannot be read.
    ///
    /// A registry would refuse it.
    ///
    /// Example: an `encryption_key` without a key claim under `trust`.
    ///
    /// Use instead: a manifest from `agent-descriptor project registration`.
    REGISTRATION_INVALID("registration-invalid", "Agent Messaging", Error, Decides::Always)
        => "write it as the manifest's schema has it, or derive the manifest from a Descriptor";

    /// A registration manifest is not yet ready for a registry.
    ///
    /// The mesh supplies `protocol_version` and `node`. A registry also wants a semantic version, and the
    /// chapter a pointer to the Descriptor.
    ///
    /// Example: a manifest with no `node`.
    ///
    /// Use instead: `mesh.node` in the deployment file, once the node has issued it.
    REGISTRATION_INCOMPLETE("registration-incomplete", "Agent Messaging", Warning, Decides::Never)
        => "state it before registering, or derive the manifest from a Descriptor";
}

pub(crate) fn check(scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
    let manifest: Registration = read_foreign_format(&REGISTRATION_INVALID, findings)?;
    let root = findings.root();
    for (member, shape) in [
        ("protocol_version", "\"…\""),
        ("node", "{…}"),
        ("capabilities", "[…]"),
        ("descriptor", "{…}"),
    ]
    .into_iter()
    .filter(|(member, _)| root.get(member).is_none())
    {
        findings
            .report(&REGISTRATION_INCOMPLETE, "", format_args!("the manifest has no `{member}`"))
            .help(format_args!("add `\"{member}\": {shape}` before registering"));
    }
    if manifest.offerings.is_absent() {
        findings
            .report(&REGISTRATION_INCOMPLETE, "", "the manifest has no `offerings`")
            .help("a registry requires the list, even when it is empty");
    }
    limits::check(findings);
    if manifest.version.text().is_some_and(|version| semver::Version::parse(version).is_err()) {
        findings
            .report(&REGISTRATION_INCOMPLETE, "/version", "`version` is not a semantic version")
            .help("use three numbers, such as `1.2.0`");
    }
    if let Some(Err(error)) = manifest.id.text().map(str::parse::<PublicKey>) {
        findings.report(
            &REGISTRATION_INVALID,
            "/id",
            format_args!("`id` is not an agent's key: {error}"),
        );
    }
    let urls = [
        ("/provider/url", manifest.provider.get().and_then(|provider| provider.url.text())),
        ("/descriptor/url", manifest.descriptor.get().and_then(|pointer| pointer.url.text())),
        ("/endpoint", manifest.endpoint.text().filter(|endpoint| endpoint.starts_with("http"))),
    ];
    for (pointer, url) in urls.into_iter().filter_map(|(pointer, url)| Some((pointer, url?))) {
        check_url(url, UrlUse::Link, scrutiny.private, pointer, findings);
    }

    if manifest.standing.get().is_some() {
        check_guest(findings);
    }
    if manifest.sealing.get().is_some() && manifest.encryption_key.is_silent() {
        findings.report(
            &SEALING_WITHOUT_KEY,
            "/sealing",
            "a sealing posture is stated without an encryption key",
        );
    }
    if let Some(access) = root.get("public").and_then(|public| public.get("access")) {
        check_access(access, findings);
    }
    let signature = verify(findings);
    if signature == SignatureState::Unsigned && manifest.encryption_key.get().is_some() {
        findings.report(
            &REGISTRATION_INVALID,
            "/encryption_key",
            "the encryption key has no key claim under `trust`",
        );
    }
    Some(signature)
}

/// A guest has no offerings and no price, under any of the names that manifests have had for them.
fn check_guest(findings: &mut Findings<'_>) {
    let root = findings.root();
    let is_stated = |node: &&Node<'_>| match node.value() {
        Value::Null => false,
        Value::Array(entries) => !entries.is_empty(),
        _ => true,
    };
    let owners = || [root].into_iter().chain(root.get("public"));
    let mut lists = owners().flat_map(|owner| ["offerings", "skills"].map(|name| owner.get(name)));
    if lists.any(|list| list.as_ref().is_some_and(is_stated)) {
        findings.report(&GUEST_SELLS, "/standing", "a guest may not have offerings");
    }
    for name in ["cost", "price", "price_ref", "pricing", "skus"] {
        for price in owners().filter_map(|owner| owner.get(name)).filter(is_stated) {
            findings.report(&GUEST_SELLS, price, format_args!("a guest may not have `{name}`"));
        }
    }
}
