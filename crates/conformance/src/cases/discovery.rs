//! The catalog, the server card and `server.json`.

use serde_json::{Value, json};

use super::{
    drift::against,
    fixtures::{Edit, NOW, digest, draft, offering, signed},
};
use crate::{
    Case, Operation,
    clauses::{CATALOG, MCP_SERVER, MESH_ONLY},
};

const CARD_SCHEMA: &str =
    "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json";
const DESCRIPTOR_URL: &str = "https://mail.example/.well-known/agent-descriptor.json";

pub(super) fn cases() -> Vec<Case> {
    [writing(), catalogs(), server_cards(), server_files(), drift()]
        .concat()
        .into_iter()
        .map(Case::extension)
        .collect()
}

fn sorter() -> Value {
    signed(offering(json!({})))
}

fn deployment() -> Value {
    json!({
        "name": "Mail Sorter", "descriptor_url": DESCRIPTOR_URL,
        "mcp": {"endpoint": "https://api.mail.example:8443/mcp", "version": "2026-07-28"},
    })
}

fn server_card() -> Value {
    json!({
        "$schema": CARD_SCHEMA, "name": "example.mail.api/mail-sorter", "title": "Mail Sorter",
        "description": sorter()["does"], "version": sorter()["agent_version"],
        "remotes": [{"type": "streamable-http", "url": deployment()["mcp"]["endpoint"], "supportedProtocolVersions": ["2026-07-28"]}],
        "_meta": {"agent-descriptor/pointer": {"digest": digest(sorter()), "url": DESCRIPTOR_URL}},
    })
}

fn server_json() -> Value {
    server_card()
        .set("/$schema", schema_of("2025-12-11"))
        .without("/remotes/0/supportedProtocolVersions")
        .set(
            "/_meta",
            json!({"io.modelcontextprotocol.registry/publisher-provided": server_card()["_meta"]}),
        )
}

fn schema_of(date: &str) -> String {
    format!("https://static.modelcontextprotocol.io/schemas/{date}/server.schema.json")
}

/// The entry for the Descriptor.
fn entry() -> Value {
    json!({
        "identifier": "urn:air:mail.example:mail-sorter:descriptor", "displayName": "Mail Sorter",
        "type": "application/json", "url": DESCRIPTOR_URL, "digest": digest(sorter()),
        "description": sorter()["does"], "version": sorter()["agent_version"], "capabilities": ["sort"],
        "representativeQueries": [sorter()["offerings"][0]["name"], sorter()["does"]],
    })
}

fn catalog(entries: &[Value]) -> Value {
    json!({"specVersion": "0.9", "entries": entries})
}

#[rustfmt::skip]
fn writing() -> Vec<Case> {
    let write = |kind: &str, name: &str, descriptor: Value, deployment: Value| {
        let clause = if kind == "catalog" { &CATALOG } else { &MCP_SERVER };
        Case::new(Operation::Project, &format!("{kind}{name}"), clause).with("descriptor", descriptor).with("deployment", deployment).argument("as", kind).argument("now", NOW)
    };
    let long = || draft(offering(json!({}))).set("/does", format!("Sorts {}mail.", "very ".repeat(20)));
    let bearer = json!({"id": "b", "transport": "http", "type": "http", "scheme": "bearer"});
    let key = |place: &str| json!({"id": "k", "transport": "http", "type": "apiKey", "in": place, "name": "X-Key"});
    let behind = |schemes: Value| deployment().set("/access", json!({"schemes": schemes}));
    vec![
        write("catalog", "", sorter(), deployment()).gives("/document/specVersion", "0.9").gives("/document/entries/0", entry())
            .gives("/document/entries/1/identifier", "urn:air:mail.example:mail-sorter:mcp").gives("/document/entries/1/url", "https://mail.example/.well-known/mcp-server-card.json").lacks("/document/entries/2"),
        write("catalog", "-does-not-list-a-draft", draft(offering(json!({}))), deployment()).gives("/document/entries/0/type", "application/mcp-server-card+json").lacks("/document/entries/1"),
        write("catalog", "-without-a-site", sorter(), deployment().without("/descriptor_url")).error("projection-impossible", ""),
        write("server-card", "", sorter(), deployment()).gives("/document", server_card()),
        write("server-json", "", sorter(), deployment()).gives("/document", server_json()),
        write("server-card", "-cuts-a-long-sentence", long(), deployment()).warning("projection-inexact", "/does").gives("/document/description", format!("Sorts{}…", " very".repeat(18))),
        write("server-card", "-takes-the-summary", long().set("/summary", "Sorts."), deployment()).gives("/document/description", "Sorts.").keeps(&["projection-inexact"]).since_0_42(),
        write("server-card", "-with-a-bearer-token", sorter(), behind(json!([bearer]))).gives("/document/remotes/0/headers/0/name", "Authorization")
            .gives("/document/remotes/0/headers/0/isRequired", true).gives("/document/remotes/0/headers/0/isSecret", true).lacks("/document/remotes/0/headers/0/value"),
        write("server-card", "-requires-neither-of-two-headers", sorter(), behind(json!([bearer, key("header")]))).gives("/document/remotes/0/headers/0/isRequired", false).gives("/document/remotes/0/headers/1/name", "X-Key"),
        write("server-card", "-with-a-key-in-the-query", sorter(), behind(json!([key("query")]))).warning("projection-inexact", "/access/schemes"),
        write("server-json", "-without-an-endpoint", sorter(), deployment().without("/mcp")).error("projection-impossible", ""),
        Case::new(Operation::Project, "server-card-of-a-mesh-only-agent", &MESH_ONLY).with("descriptor", sorter()).with("deployment", deployment().set("/mesh", json!({})))
            .argument("as", "server-card").argument("now", NOW).error("projection-impossible", ""),
    ]
}

#[rustfmt::skip]
fn catalogs() -> Vec<Case> {
    let file = |name: &str, document: Value| Case::new(Operation::CheckProjection, &format!("catalog{name}"), &CATALOG).with("document", document).argument("as", "catalog");
    let one = |name, entry| file(name, catalog(&[entry]));
    let nesting = |inner: Value| catalog(&[entry().without("/url").without("/digest").and(json!({"type": "application/ai-catalog+json", "data": inner}))]);
    let nested = |levels| (0..levels).fold(catalog(&[]), |inner, _| nesting(inner));
    vec![
        one("", entry()).keeps(&["catalog-invalid", "catalog-partial", "catalog-unrecognised", "discovery-legacy", "discovery-misspelt", "version-inexact"]),
        file("-that-is-none", json!({"name": "Sorter", "services": []})).error("catalog-unrecognised", ""),
        file("-for-ard-alone", catalog(&[entry()]).without("/specVersion")).note("catalog-partial", ""),
        file("-for-neither-standard", catalog(&[entry().without("/displayName")]).without("/specVersion")).error("catalog-partial", "/entries/0"),
        one("-for-ai-catalog-alone", entry().set("/identifier", "sorter")).warning("catalog-partial", "/entries/0/identifier"),
        one("-with-a-slash-in-a-name", entry().set("/identifier", "urn:air:mail.example:post/sorter:a2a")).keeps(&["catalog-partial"]),
        one("-with-url-and-data", entry().set("/data", json!({}))).error("catalog-invalid", "/entries/0/data"),
        one("-with-neither-url-nor-data", entry().without("/url")).error("catalog-invalid", "/entries/0"),
        one("-with-a-short-digest", entry().set("/digest", "sha256:abc")).error("catalog-invalid", "/entries/0/digest"),
        one("-with-a-private-address", entry().set("/url", "https://10.0.0.1/d.json")).error("url-private", "/entries/0/url"),
        one("-with-a-secret-inline", entry().without("/url").set("/data", server_card().set("/remotes/0/headers", json!([{"name": "X-Door", "isSecret": true, "value": "sesame7"}]))))
            .error("credential", "/entries/0/data/remotes/0/headers/0/value"),
        one("-with-a-range", entry().set("/version", "^1.0")).error("version-inexact", "/entries/0/version"),
        one("-with-the-old-prefix", entry().set("/identifier", "urn:ai:mail.example:sorter")).warning("discovery-legacy", "/entries/0/identifier"),
        one("-of-an-early-draft", entry().without("/type").set("/mediaType", "application/json")).error("discovery-legacy", "/entries/0/mediaType"),
        file("-repeats-an-identifier", catalog(&[entry(), entry()])).error("catalog-invalid", "/entries/1/identifier"),
        file("-lists-two-versions", catalog(&[entry(), entry().set("/version", "2.0.0")])).keeps(&["catalog-invalid"]),
        file("-nested-four-deep", nested(4)).keeps(&["catalog-invalid"]),
        file("-nested-five-deep", nested(5)).error("catalog-invalid", &"/entries/0/data".repeat(5)),
    ]
}

#[rustfmt::skip]
fn server_cards() -> Vec<Case> {
    let case = |name: &str, document: Value| Case::new(Operation::CheckProjection, &format!("server-card{name}"), &MCP_SERVER).with("document", document).argument("as", "server-card");
    let with = |name, pointer: &str, value: Value| case(name, server_card().set(pointer, value));
    let header = |name, header: Value| with(name, "/remotes/0/headers", json!([header]));
    let old = || json!({"serverInfo": {"name": "sorter", "version": "1.0.0"}, "transport": {"endpoint": "https://mail.example/mcp"}, "tools": []});
    let per_tenant = || server_card().set("/remotes/0/url", "https://{tenant}.mail.example:{port}/mcp");
    vec![
        case("", server_card()).keeps(&["server-invalid", "server-variable-undeclared", "discovery-legacy"]),
        with("-counts-characters", "/description", json!("é".repeat(100))).keeps(&["server-invalid"]),
        with("-with-a-long-description", "/description", json!("e".repeat(101))).error("server-invalid", "/description"),
        with("-with-no-namespace", "/name", json!("sorter")).error("server-invalid", "/name"),
        case("-without-its-schema", server_card().without("/$schema")).error("server-invalid", ""),
        with("-with-a-range", "/version", json!("1.x")).error("version-inexact", "/version"),
        with("-with-a-private-endpoint", "/remotes/0/url", json!("https://localhost/{path}")).error("url-private", "/remotes/0/url").warning("server-variable-undeclared", "/remotes/0/url"),
        case("-with-variables", per_tenant().set("/remotes/0/variables", json!({"tenant": {}, "port": {}}))).keeps(&["server-variable-undeclared", "url-invalid"]),
        header("-with-a-secret-in-a-header", json!({"name": "X-Door", "isSecret": true, "value": "sesame7"})).error("credential", "/remotes/0/headers/0/value"),
        header("-with-a-short-bearer-token", json!({"name": "Authorization", "value": "Bearer sesame7"})).error("credential", "/remotes/0/headers/0/value"),
        header("-with-a-template-in-a-header", json!({"name": "Authorization", "isSecret": true, "value": "Bearer {token2}", "variables": {"token2": {"isSecret": true}}})).keeps(&["credential"]),
        header("-in-snake-case", json!({"name": "X-Door", "is_secret": true})).warning("discovery-misspelt", "/remotes/0/headers/0/is_secret"),
        case("-in-the-old-layout", old()).error("discovery-legacy", ""),
        case("-in-both-layouts", server_card().and(old())).warning("discovery-legacy", ""),
    ]
}

#[rustfmt::skip]
fn server_files() -> Vec<Case> {
    let case = |name: &str, document: Value| Case::new(Operation::CheckProjection, &format!("server-json{name}"), &MCP_SERVER).with("document", document).argument("as", "server-json");
    let package = || json!({"registryType": "npm", "identifier": "sorter", "version": "1.0.0", "transport": {"type": "stdio"}});
    let packed = |package: Value| server_json().without("/remotes").set("/packages", json!([package]));
    vec![
        case("", server_json().without("/$schema")).keeps(&["server-invalid"]),
        case("-with-a-placeholder", server_json().set("/version", "${VERSION}")).error("version-inexact", "/version"),
        case("-with-the-latest-package", packed(package().set("/version", "latest"))).error("version-inexact", "/packages/0/version"),
        case("-with-a-package-on-loopback", packed(package().set("/transport", json!({"type": "sse", "url": "http://localhost:{port}/sse"})))).keeps(&["url-private"]),
        case("-without-a-transport", packed(package().without("/transport"))).error("server-invalid", "/packages/0"),
        case("-with-a-nameless-argument", packed(package().set("/packageArguments", json!([{"type": "named"}])))).error("server-invalid", "/packages/0/packageArguments/0"),
        case("-for-an-older-schema", server_json().set("/$schema", schema_of("2025-09-29"))).warning("discovery-legacy", "/$schema"),
        case("-that-only-an-older-schema-takes", packed(package().without("/transport")).set("/$schema", schema_of("2025-07-09"))).error("discovery-legacy", "/$schema"),
    ]
}

#[rustfmt::skip]
fn drift() -> Vec<Case> {
    let case = |name, projection| against(name, sorter(), projection);
    let listing = |name, entry| case(name, catalog(&[entry]));
    let neighbour = || entry().and(json!({"identifier": "urn:air:mail.example:burner:descriptor", "digest": digest("other"), "description": "Burns.", "capabilities": ["burn"]}));
    let long = format!("Sorts {}mail.", "very ".repeat(20));
    let wordy = || draft(offering(json!({}))).set("/does", &*long);
    let described = |text: &str| server_card().without("/_meta").set("/description", text);
    let guarded = draft(offering(json!({})).set("/access", json!({"schemes": [{"id": "b", "transport": "http", "type": "http", "scheme": "bearer"}]})));
    vec![
        case("catalog-with-a-neighbour", catalog(&[neighbour(), entry()])).gives("/kind", "catalog").keeps(&["drift", "drift-digest"]),
        case("catalog-of-other-agents", catalog(&[neighbour(), neighbour().set("/identifier", "urn:air:mail.example:mover:descriptor")])).error("drift", "/entries"),
        listing("catalog-stale", entry().set("/digest", digest("older"))).error("drift-digest", "/entries/0/digest"),
        listing("catalog-description", entry().set("/description", "Burns.")).error("drift", "/entries/0/description"),
        listing("catalog-capabilities", entry().set("/capabilities", json!(["sort", "burn"]))).error("drift", "/entries/0/capabilities"),
        listing("catalog-lacks-the-server-card", entry()).with("deployment", deployment()).error("drift", "/entries"),
        case("server-card-agrees", server_card()).with("deployment", deployment()).gives("/kind", "server-card").keeps(&["drift", "drift-not-compared"]),
        case("server-card-version", server_card().set("/version", "2.0.0")).error("drift", "/version"),
        case("server-card-endpoint", server_card().set("/remotes/0/url", "https://mail.example/old")).with("deployment", deployment()).error("drift", "/remotes/0/url"),
        against("server-card-cut-elsewhere", wordy(), described(&long[..60])).keeps(&["drift"]),
        against("server-card-cut-to-a-word", wordy(), described("Sorts")).error("drift", "/description"),
        against("server-card-lacks-a-header", guarded, server_card().without("/_meta")).error("drift", "/remotes/0"),
        against("server-json-stale", signed(offering(json!({"name": "Sort it"}))), server_json()).gives("/kind", "server-json")
            .error("drift-digest", "/_meta/io.modelcontextprotocol.registry~1publisher-provided/agent-descriptor~1pointer/digest"),
    ]
}
