//! `init`, `sync` and `audit`, from a file that only leads to the agent.

use agent_descriptor_checker::json::Digest;
use serde_json::{Value, json};
use testkit::{
    agent::{agent, card},
    mock::{Mock, Reply},
};

use super::{A2A, MCP, NESTED, catalog, edit, entry, read, remote, server};
use crate::sandbox::{Run, Sandbox};

/// An agent with an A2A and an MCP endpoint, whose only well-known file is a catalog.
fn site(files: impl Fn(&str, &str) -> Option<Value> + Send + Sync + 'static) -> Mock {
    agent(move |request, origin| {
        let path = request.target();
        let file = files(path, origin).or_else(|| match path {
            "/card.json" => Some(card(origin, "JSONRPC", "1.0")),
            "/server.json" => Some(remote(&format!("{origin}/mcp"))),
            _ => None,
        });
        let is_hidden = path.starts_with("/.well-known/");
        file.map(|file| Reply::json(200, &file)).or(is_hidden.then(|| Reply::text(404, "")))
    })
}

fn listing(entries: impl Fn(&str) -> Vec<Value> + Send + Sync + 'static) -> Mock {
    site(move |path, origin| (path == "/.well-known/ard.json").then(|| catalog(&entries(origin))))
}

fn both(origin: &str) -> Vec<Value> {
    vec![
        entry("guide", "text/html", origin),
        entry("sorter:a2a", A2A, &format!("{origin}/card.json")),
        entry("sorter:mcp", MCP, &format!("{origin}/server.json")),
    ]
}

fn init(sandbox: &Sandbox, source: &str) -> Run {
    sandbox.run(&format!("init --out p --allow-private --from {source}"))
}

#[test]
fn several_agents_are_listed_and_sync_keeps_to_the_chosen_one() {
    let (sandbox, site) = (Sandbox::new(), listing(both));
    init(&sandbox, &site.origin)
        .exits(2)
        .says("--entry")
        .says("sorter:a2a")
        .says("sorter:mcp")
        .never_says("guide");
    init(&sandbox, &format!("{} --entry other", site.origin))
        .exits(2)
        .says("lists no agent \"other\"");
    assert!(!sandbox.path("p").exists());
    for ending in ["a2a", "mcp"] {
        init(
            &sandbox,
            &format!("{} --force --entry urn:air:mail.example:sorter:{ending}", site.origin),
        )
        .exits(0);
        assert!(read(&sandbox, "p/deployment.json")[ending].is_object());
        for command in ["sync --check", "audit"] {
            sandbox.ok(&format!("{command} --allow-private --project p/agent-descriptor.toml"));
        }
    }
}

#[test]
fn each_kind_of_file_leads_to_the_live_server() {
    let site = listing(both);
    let url = format!("{}/mcp", site.origin);
    let template = json!({"type": "streamable-http", "url": format!("{}/{{path}}", site.origin), "variables": {"path": {"default": "mcp"}}});
    let inline = json!({"identifier": "s", "type": MCP, "data": remote(&url)});
    for file in [
        remote(&url),
        server(
            &json!({"remotes": [{"type": "sse", "url": format!("{}/sse", site.origin)}, template]}),
        ),
        json!({"serverInfo": {"name": "sorter"}, "transport": {"endpoint": url}, "tools": [{"name": "stale"}]}),
        catalog(&[inline]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("f.json", file.to_string());
        let asked = site.seen().len();
        sandbox.run("init --out p --from f.json").exits(2).says("the address policy forbids");
        assert_eq!(site.seen().len(), asked);
        init(&sandbox, "f.json").exits(0);
        assert_eq!(read(&sandbox, "p/agent.json")["offerings"][0]["id"], "count");
        assert_eq!(read(&sandbox, "p/deployment.json")["mcp"]["endpoint"], url);
    }
}

#[test]
fn a_header_goes_only_to_the_origin_that_was_named() {
    let elsewhere = Mock::start(|_, _| Reply::text(401, ""));
    let card = remote(&format!("{}/mcp", elsewhere.origin));
    let site = listing(move |_| vec![json!({"identifier": "s", "type": MCP, "data": card})]);
    init(&Sandbox::new(), &format!("{} --header X-Door:sesame", site.origin))
        .exits(2)
        .says("if you trust that address");
    let has_it =
        |mock: &Mock| mock.seen().iter().any(|request| request.headers.contains_key("x-door"));
    assert!(has_it(&site) && !elsewhere.seen().is_empty() && !has_it(&elsewhere));
}

#[test]
fn a_document_with_another_digest_is_refused_and_fails_an_audit() {
    for (is_right, status) in [(true, 0), (false, 1)] {
        let site = listing(move |origin| {
            let bytes =
                if is_right { card(origin, "JSONRPC", "1.0").to_string() } else { String::new() };
            let mut listed = both(origin).remove(1);
            listed["digest"] = Digest::of(bytes.as_bytes()).to_string().into();
            vec![listed]
        });
        let sandbox = Sandbox::new();
        for run in [
            init(&sandbox, &site.origin),
            sandbox.run(&format!("audit {} --allow-private", site.origin)),
        ] {
            let run = run.exits(status);
            assert_eq!(
                format!("{}{}", run.stdout, run.stderr).contains("catalog-digest"),
                !is_right
            );
        }
    }
}

#[test]
fn an_audit_asks_each_listed_agent_and_fails_where_there_is_none() {
    let audit = |site: Mock| Sandbox::new().run(&format!("audit {} --allow-private", site.origin));
    let packed = json!({"identifier": "s", "type": MCP, "data": server(&json!({"packages": []}))});
    audit(listing(move |_| vec![packed.clone()])).exits(1).says("so it was not asked");
    audit(listing(both)).exits(0).says("a2a.card").says("the endpoint speaks MCP");
    audit(listing(|origin| both(origin)[..1].into())).exits(1).says("no agent was asked");
    audit(listing(|origin| vec![entry("gone", A2A, &format!("{origin}/gone.json"))]))
        .exits(1)
        .says("audit-dead-pointer");
}

#[test]
fn nested_catalogs_stop_at_four_levels_and_at_a_cycle() {
    // `/N.json` is N levels above the catalog that lists the agent.
    let site = site(|path, origin| {
        let nested =
            |next: &str| Some(catalog(&[entry(next, NESTED, &format!("{origin}/{next}.json"))]));
        match path.strip_prefix('/')?.strip_suffix(".json")? {
            "0" => Some(catalog(&both(origin)[..2])),
            "ping" => nested("pong"),
            "pong" => nested("ping"),
            level => nested(&(level.parse::<u8>().ok()? - 1).to_string()),
        }
    });
    let from = |name: &str| init(&Sandbox::new(), &format!("{}/{name}.json", site.origin));
    from("ping").exits(2).says("cycle");
    assert_eq!(site.seen().len(), 2);
    from("5").exits(2).says("more than four levels");
    from("4").exits(0);
}

#[test]
fn a_package_is_shown_as_a_command_and_never_run() {
    let sandbox = Sandbox::new();
    let package = json!({
        "registryType": "npm", "identifier": "@mail/sorter", "version": "1.0.0", "transport": {"type": "stdio"},
        "runtimeHint": "touch", "environmentVariables": [{"name": "MAIL_TOKEN", "isRequired": true}],
        "packageArguments": [{"type": "positional", "valueHint": "folder", "isRequired": true}],
    });
    sandbox.write("s.json", server(&json!({"packages": [package]})).to_string());
    let run = init(&sandbox, "s.json").exits(2).says("`MAIL_TOKEN`");
    run.says("init --out DIR --stdio -- npx -y @mail/sorter@1.0.0 '<folder>'\n");
    for (identifier, shown) in [
        ("a; touch b", "npx -y 'a; touch b@1.0.0'"),
        ("--call=b", "-- COMMAND"),
        ("a\nb", "-- COMMAND"),
    ] {
        edit(&sandbox, "s.json", |file| file["packages"][0]["identifier"] = identifier.into());
        init(&sandbox, "s.json").exits(2).says(shown);
    }
    assert!(!sandbox.path("p").exists());
}
