//! Truths and lies about the servers of `current/mcp_servers.py` and `legacy/mcp_servers.py`.

use serde_json::{Value, json};

use super::{
    auditor::{Auditor, manifest},
    servers::Servers,
};
use crate::interop::tally::Tally;

const STATELESS: &str = "2026-07-28";
const HANDSHAKES: [&str; 2] = ["2025-11-25", "2025-06-18"];

/// Revisions that never existed, from either side of the handshake's end.
const UNKNOWN: [&str; 2] = ["2025-01-01", "2099-01-01"];

const OFFERED_EXTENSION: &str = "example.mail/postmarks";

/// The SDK's 2.x, which speaks both generations.
pub(super) fn current(auditor: &Auditor<'_>, servers: &Servers, tally: &mut Tally) {
    either(auditor, servers, &[&[STATELESS][..], &HANDSHAKES].concat(), &UNKNOWN, tally);
    let claims = manifests(servers, &[STATELESS], &[OFFERED_EXTENSION]);
    let cases = claims.iter().map(|manifest| auditor.passes(manifest, &["mcp.extension"]));
    tally.claim(&format!("{}: an extension that is offered passes", servers.label()), cases);
    let claims = manifests(servers, &[STATELESS, HANDSHAKES[0]], &[]);
    let cases = claims.iter().map(|manifest| auditor.passes(manifest, &["mcp.agent_version"]));
    tally.claim(&format!("{}: the server's own version is read", servers.label()), cases);
}

/// The SDK's 1.x, which has only the handshake.
pub(super) fn legacy(auditor: &Auditor<'_>, servers: &Servers, tally: &mut Tally) {
    either(auditor, servers, &HANDSHAKES, &[&[STATELESS][..], &UNKNOWN].concat(), tally);
}

fn either(
    auditor: &Auditor<'_>,
    servers: &Servers,
    spoken: &[&str],
    unspoken: &[&str],
    tally: &mut Tally,
) {
    let label = servers.label();
    let checks = ["mcp.version", "mcp.tools", "mcp.resources", "mcp.resource_templates", "skill"];
    let truths = manifests(servers, spoken, &[]);
    let cases = truths.iter().map(|manifest| auditor.passes(manifest, &checks));
    tally.claim(&format!("{label}: a truthful manifest passes"), cases);
    let cases = truths.iter().cloned().map(|mut manifest| {
        let endpoint = &mut manifest["protocols"][0]["endpoint"];
        *endpoint = json!(format!("{}/", endpoint.as_str().unwrap_or_default()));
        auditor.passes(&manifest, &checks)
    });
    tally.claim(&format!("{label}: so does one whose endpoint redirects"), cases);

    for (what, rule, lies) in [
        ("a wrong revision", "audit-version", manifests(servers, unspoken, &[])),
        (
            "an extension that is not offered",
            "audit-extension",
            manifests(servers, spoken, &["tasks"]),
        ),
    ] {
        let cases = lies.iter().map(|manifest| auditor.reports(manifest, rule));
        tally.claim(&format!("{label}: {what} is reported"), cases);
    }
}

/// A manifest for each server and revision.
fn manifests(servers: &Servers, revisions: &[&str], extensions: &[&str]) -> Vec<Value> {
    let at = |origin| {
        revisions.iter().map(move |revision| {
            manifest(&json!({
                "name": "mcp",
                "version": revision,
                "endpoint": format!("{origin}/mcp"),
                "extensions": extensions,
            }))
        })
    };
    servers.origins().flat_map(at).collect()
}
