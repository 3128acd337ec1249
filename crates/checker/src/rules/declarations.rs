//! The agent-level members, and the declarations of 6.9.

use agent_descriptor_diagnostics::{Findings, declare_rules};
use agent_descriptor_json::Node;
use agent_descriptor_model::Descriptor;
use jiff::Timestamp;

use super::{members::MEMBER_UNREADABLE, retired};

declare_rules! {
    /// A system is named by `role`.
    ///
    /// The member is now `name`, and the next revision of the format drops the alias.
    ///
    /// Example: `"systems": [{"role": "archive"}]`
    ///
    /// Use instead: `"systems": [{"name": "archive"}]`
    ///
    /// Fix: renames it, or removes it beside a `name` that says the same.
    SYSTEM_ROLE_ALIAS("system-role-alias", "6.2", Warning, Decides::Never)
        => "use `name` alone";

    /// A guest has an offering or a price.
    ///
    /// A guest buys and never sells.
    ///
    /// Example: `"standing": "guest", "price_ref": "https://mail.example/price.json"`
    ///
    /// Use instead: `"standing": "guest"`
    pub GUEST_SELLS("guest-sells", "6.9", Error, Decides::Always)
        => "remove it, or remove `standing` if the agent is not a guest";

    /// `sealing` is stated without a readable `encryption_key`.
    ///
    /// Nobody can seal to an agent that has no key. A key without a posture is fine.
    ///
    /// Example: `"sealing": "required"`
    ///
    /// Use instead: `"sealing": "required", "encryption_key": "hSDwCYkwp1R0i33ctD73Wg2_Og0mOBr066SpjqqbTmo"`
    pub SEALING_WITHOUT_KEY("sealing-without-key", "6.9", Error, Decides::Always)
        => "add `\"encryption_key\": \"…\"`, a raw X25519 public key in unpadded base64url";

    /// Data use is declared in two places, or on an offering.
    ///
    /// It is declared once for the whole agent, so that no offering can carry a softer promise. An
    /// offering's own is ignored.
    ///
    /// Example: `"data_use": {}, "handling_ref": "https://mail.example/handling.json"`
    ///
    /// Use instead: `"handling_ref": "https://mail.example/handling.json"`
    pub(super) DATA_USE_MISPLACED("data-use-misplaced", "6.9", Warning, Decides::Never)
        => "declare it once: in the top-level `data_use`, or behind `handling_ref`";

    /// A compliance attestation is past its expiry.
    ///
    /// The claim is still read, but is shown as stale and meets no requirement.
    ///
    /// Example: `"compliance": [{"standard": "soc2", "attestation": {"expires_at": "2020-01-31"}}]`
    ///
    /// Use instead: `"compliance": [{"standard": "soc2", "attestation": {"expires_at": "2099-01-31"}}]`
    pub(super) ATTESTATION_STALE("attestation-stale", "6.9", Warning, Decides::Never)
        => "point at the current attestation, or remove the claim";
}

pub(crate) fn check(descriptor: &Descriptor, now: Option<Timestamp>, findings: &mut Findings<'_>) {
    let root = findings.root();
    for system in root.items("systems") {
        let Some(role) = system.as_object().and_then(|object| object.member("role")) else {
            continue;
        };
        findings
            .report(&SYSTEM_ROLE_ALIAS, role, "`role` is the old name of a system's `name`")
            .fix(|document| retired::rename_or_drop(document, system, role, "name"));
    }
    if descriptor.standing.get().is_some() {
        let offerings = root
            .get("offerings")
            .filter(|list| list.as_array().is_some_and(|list| !list.is_empty()));
        for (name, node) in [
            ("offerings", offerings),
            ("price_ref", root.get("price_ref")),
            ("price", root.get("price")),
        ] {
            if let Some(node) = node {
                findings.report(&GUEST_SELLS, node, format_args!("a guest may not have `{name}`"));
            }
        }
    }
    if descriptor.sealing.get().is_some() && descriptor.encryption_key.is_silent() {
        findings.report(
            &SEALING_WITHOUT_KEY,
            "/sealing",
            "a sealing posture is stated without an encryption key",
        );
    }
    check_data_use(root, findings);
    for (index, claim) in descriptor.compliance.indexed() {
        if let Some(expiry) = now.and_then(|now| claim.expired(now)) {
            let message = format!("the `{}` attestation expired on {expiry}", claim.standard);
            findings.report(
                &ATTESTATION_STALE,
                &format!("/compliance/{index}/attestation/expires_at"),
                message,
            );
        }
    }
}

fn check_data_use(root: &Node<'_>, findings: &mut Findings<'_>) {
    if let (Some(data_use), Some(pointer)) = (root.get("data_use"), root.get("handling_ref")) {
        let pointer = findings.document().place(pointer);
        findings
            .report(
                &DATA_USE_MISPLACED,
                data_use,
                "`data_use` restates what `handling_ref` points at",
            )
            .related(pointer);
    }
    if let Some(data_use) =
        root.get("data_use").filter(|stated| stated.text("memory") != Some("remembers-across-jobs"))
        && let Some(learning) = data_use.get("learns_from").or(data_use.get("memory_pool"))
    {
        findings
            .report(
                &MEMBER_UNREADABLE,
                learning,
                "this is read as not stated, because the agent does not say that it remembers",
            )
            .help("remove it, or set `memory` to `remembers-across-jobs`");
    }
    for data_use in root.items("offerings").iter().filter_map(|offering| offering.get("data_use")) {
        findings.report(&DATA_USE_MISPLACED, data_use, "an offering's `data_use` is ignored");
    }
}
