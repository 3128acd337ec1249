//! Truths and lies about the agents of `current/a2a_agents.py`.

use serde_json::{Value, json};

use super::{
    auditor::{Auditor, manifest},
    servers::Servers,
};
use crate::interop::tally::Tally;

/// The version, binding, path and media type of each interface that every agent has.
const INTERFACES: [[&str; 4]; 4] = [
    ["1.0", "JSONRPC", "/rpc", "application/json"],
    ["1.0", "HTTP+JSON", "/rest", "application/a2a+json"],
    ["0.3", "JSONRPC", "/rpc", "application/json"],
    ["0.3", "HTTP+JSON", "/rest", "application/json"],
];

/// What passes whether or not authentication is in front.
const CHECKS: [&str; 6] =
    ["a2a.card", "a2a.endpoint", "a2a.binding", "a2a.schemes", "a2a.authentication", "skill"];

pub(super) fn run(
    auditor: &Auditor<'_>,
    agents: &Servers,
    tally: &mut Tally,
) -> anyhow::Result<()> {
    let open = manifests(agents.origin("open")?, &[]);
    let guarded = manifests(agents.origin("guarded")?, &["bearer"]);
    let unenforced = manifests(agents.origin("unenforced")?, &["bearer"]);

    let checks = [&CHECKS[..], &["a2a.version", "a2a.media_type"]].concat();
    let cases = open.iter().map(|manifest| auditor.passes(manifest, &checks));
    tally.claim("A2A: a truthful manifest passes", cases);
    let cases = guarded.iter().map(|manifest| auditor.passes(manifest, &CHECKS));
    tally.claim("A2A: so does one behind bearer authentication", cases);
    let cases = unenforced.iter().map(|manifest| auditor.reports(manifest, "audit-authentication"));
    tally.claim("A2A: authentication that is not enforced is reported", cases);

    let [_, _, older @ ..] = manifests(agents.origin("only-current")?, &[]);
    let cases = older.iter().map(|manifest| auditor.reports(manifest, "audit-version"));
    tally.claim("A2A: a version that only the card has is reported", cases);

    let mut lie = |what: &str, rule: &str, plant: &dyn Fn(&mut Value)| {
        let cases = open.iter().chain(&guarded).cloned().map(|mut manifest| {
            plant(&mut manifest);
            auditor.reports(&manifest, rule)
        });
        tally.claim(&format!("A2A: {what} is reported"), cases);
    };
    lie("a missing skill", "audit-skill-missing", &|manifest| {
        manifest["skills"] = json!([{"id": "example.mail.sort"}, {"id": "example.mail.send"}]);
    });
    lie("a wrong version", "audit-version", &|manifest| {
        manifest["protocols"][0]["version"] = json!("1.1");
    });
    lie("an endpoint that differs from the card's", "audit-endpoint", &|manifest| {
        let endpoint = &mut manifest["protocols"][0]["endpoint"];
        *endpoint = json!(format!("{}/v2", endpoint.as_str().unwrap_or_default()));
    });
    Ok(())
}

/// A manifest for each interface.
fn manifests(origin: &str, authentication: &[&str]) -> [Value; 4] {
    INTERFACES.map(|[version, binding, path, media_type]| {
        manifest(&json!({
            "name": "a2a",
            "version": version,
            "transport": binding,
            "endpoint": format!("{origin}{path}"),
            "mediaType": media_type,
            "authentication": authentication,
        }))
    })
}
