//! Nothing that a tool's schema says is lost.

use agent_descriptor_checker::json::Digest;
use serde_json::{Value, json};
use testkit::mock::{Mock, Reply};

use super::server::{NEW_TICKETS, Served, TICKETS};
use crate::sandbox::Sandbox;

#[test]
fn types_enums_and_hints_are_kept_under_every_edition() {
    for (edition, build_flags) in [("0.26", ""), ("0.42", "--acts-for anyone")] {
        let served = Served::new(TICKETS);
        served.init(&format!("--edition {edition}")).exits(0);
        let (offering, listed) =
            (&served.draft()["offerings"][0], serde_json::from_str::<Value>(TICKETS).unwrap());
        let inputs = offering["inputs"].as_array().unwrap();
        assert_eq!(inputs.len(), 4);
        for input in inputs {
            let schema =
                &listed["tools"][0]["inputSchema"]["properties"][input["name"].as_str().unwrap()];
            assert_eq!(&input["json_schema"], schema);
        }
        assert_eq!(offering["effects"], json!({"read_only": false, "destructive": true}));
        served.build(build_flags).exits(0);
    }
}

#[test]
fn the_digest_is_of_the_tool_without_its_meta() {
    let served = Served::new(
        r#"{"tools": [{"name": "t", "_meta": {"a": 1}, "inputSchema": {"type": "object"}}]}"#,
    );
    let digest = Digest::of(br#"{"inputSchema":{"type":"object"},"name":"t"}"#);
    assert_eq!(served.adopted().draft()["offerings"][0]["tool_digest"], digest.to_string());
}

#[test]
fn preflight_and_diff_go_by_the_adopted_schemas() {
    let served = Served::new(TICKETS).adopted();
    let sandbox = &served.sandbox;
    sandbox.write("fits.json", include_str!("request-json-values.json"));
    sandbox.write("misfit.json", include_str!("request-not-allowed.json"));
    sandbox.ok("preflight p/agent.json --request fits.json");
    sandbox
        .run("preflight p/agent.json --request misfit.json")
        .exits(1)
        .says(r#"input "ticket""#)
        .says(r#"input "reason""#);

    sandbox.write("new.json", Served::new(NEW_TICKETS).adopted().sandbox.read("p/agent.json"));
    let report = sandbox.run("diff p/agent.json new.json --format json").reports().remove(0);
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(
        findings.iter().filter(|finding| finding["rule"] == "breaking-change").count(),
        2,
        "{report}"
    );
}

#[test]
fn a_reference_is_followed() {
    let draft = Served::new(include_str!("tools-ref.json")).adopted().draft();
    let [priority, owner] = [0, 1].map(|index| &draft["offerings"][0]["inputs"][index]);
    assert_eq!([&priority["kind"], &owner["kind"]], ["text", "text"]);
    assert_eq!(priority["json_schema"], json!({"type": "string", "enum": ["low", "high"]}));
}

#[test]
fn a_root_union_refuses_no_valid_call() {
    let served = Served::new(include_str!("tools-root-union.json")).adopted();
    for (offering, inputs, status) in [
        ("move_ticket", json!({"ticket": 1, "queue": "a"}), 0),
        ("move_ticket", json!({"ticket": 1}), 1),
        ("find_ticket", json!({"number": 1}), 0),
        ("find_ticket", json!({"title": "a"}), 0),
        ("find_ticket", json!({"title": "a", "number": "one"}), 0),
        ("find_ticket", json!({"number": "one"}), 1),
        ("find_ticket", json!({}), 1),
    ] {
        served.preflight(offering, &inputs).exits(status);
    }
}

#[test]
fn preflight_agrees_with_the_tools_own_schema() {
    const DRAFT_07: &str = "http://json-schema.org/draft-07/schema#";
    let node = json!({"type": "object", "properties": {"next": {"$ref": "#/$defs/a~1b%20c"}}, "additionalProperties": false});
    let schemas = [
        json!({"properties": {"a": {"$ref": "#/$defs/a~1b%20c"}, "b": {"$ref": "#"}}, "$defs": {"a/b c": node}}),
        json!({"$schema": DRAFT_07, "dependencies": {"a": ["b"]}, "definitions": {"n": {"type": "integer"}}, "properties": {
            "a": {"type": "array", "items": [{"type": "integer"}], "additionalItems": false},
            "b": {"$ref": "#/definitions/n", "minimum": 5},
        }}),
        json!({"$id": "https://mail.example/t", "$defs": {"n": {"$anchor": "n", "type": "integer"}}, "properties": {
            "a": {"$ref": "https://mail.example/t#n", "minimum": 5},
            "b": {"type": "integer", "maximum": i64::MAX},
        }}),
        json!({"$ref": "#/$defs/in", "$defs": {"in": {"properties": {"a": true, "b": {"type": "null"}}, "required": ["a"]}}}),
        json!({"properties": {"a": {"type": "integer"}}, "additionalProperties": false, "allOf": [{"properties": {"a": {"minimum": 5}, "b": {}}}]}),
        json!({"allOf": [{"properties": {"a": {}}}], "anyOf": [{"properties": {"b": {"type": "integer"}}}, true], "unevaluatedProperties": false}),
        json!({"properties": {"a": {}}, "if": {"properties": {"a": {"const": 1}}}, "then": {"required": ["b"]}}),
    ];
    let values = [
        json!(1),
        json!(null),
        json!([1]),
        json!([1, 2]),
        json!({"next": {"next": {}}}),
        json!({"next": {"a": 7}}),
    ];
    for schema in schemas {
        let (served, oracle) =
            (Served::with_schema(&schema).adopted(), jsonschema::validator_for(&schema).unwrap());
        served.build("").exits(0);
        let calls = values.iter().flat_map(|value| {
            [json!({"a": value}), json!({"a": value, "b": 1}), json!({"a": 7, "b": value})]
        });
        for call in calls {
            let run = served.preflight("t", &call);
            assert_eq!(run.code == 0, oracle.is_valid(&call), "{call} for {schema}: {run:?}");
        }
    }
}

#[test]
fn what_cannot_be_carried_refuses_no_valid_call_and_is_never_fetched() {
    let elsewhere = Mock::serving(b"false".into());
    let outside = json!({"$ref": format!("{}/schema.json", elsewhere.origin)});
    let served = Served::with_schema(&json!({"properties": {
        "a": {"oneOf": [outside, {"type": "integer"}]},
        "b": {"enum": ["https://mail.example/a", "none"], "default": "https://mail.example/a"},
        "c": {"type": "string", "pattern": "^a(?<!b)c$"},
    }}));
    served
        .init("")
        .exits(0)
        .says("is not fetched")
        .says("`enum` holds an address")
        .says("`pattern`");
    served.preflight("t", &json!({"a": 1, "b": "https://mail.example/a", "c": "ac"})).exits(0);
    assert!(elsewhere.seen().is_empty());
}

#[test]
fn a_faulty_tool_is_refused_with_its_place() {
    let mut doubling = json!({"d40": {"type": "string"}});
    for step in 0..40 {
        let next = json!({"$ref": format!("#/$defs/d{}", step + 1)});
        doubling[format!("d{step}")] = json!({"allOf": [next, next]});
    }
    let deep = (0..70).fold(json!({}), |inner, _| json!({"items": inner}));
    for (schema, status, place) in [
        (
            json!({"properties": {"a": {"minimum": "one"}}}),
            1,
            "/tools/0/inputSchema/properties/a/minimum",
        ),
        (
            json!({"properties": {"a": {"pattern": "(a)\\1"}}}),
            1,
            "/tools/0/inputSchema/properties/a/pattern",
        ),
        (
            json!({"properties": {"a": {"$ref": "#/$defs/gone"}}}),
            1,
            "/tools/0/inputSchema/properties/a/$ref",
        ),
        (
            json!({"properties": {"a": {"$ref": "#/properties/a"}}}),
            1,
            "/tools/0/inputSchema/properties/a",
        ),
        (
            json!({"properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": doubling}),
            1,
            "/tools/0/inputSchema/properties/a",
        ),
        (json!({"required": "a"}), 1, "/tools/0/inputSchema/required"),
        (json!({"properties": {"a": deep}}), 2, "/tools/0/inputSchema/properties/a/items"),
    ] {
        let served = Served::with_schema(&schema);
        served.init("").exits(status).says(place);
        assert!(!served.sandbox.path("p").exists());
    }
    let twins = Served::new(include_str!("tools-duplicate.json"));
    twins.init("").exits(1).says(r#""find_ticket": `/tools/0` and `/tools/1`"#);
}

#[test]
fn a_list_above_the_limit_says_how_to_raise_it() {
    let shared = json!({"type": "string", "description": "Long. ".repeat(200)});
    let arguments: Value =
        (0..20).map(|index| (format!("a{index}"), json!({"$ref": "#/$defs/s"}))).collect();
    let served = Served::with_schema(&json!({"properties": arguments, "$defs": {"s": shared}}));
    served.init("--max-bytes 1000").exits(2).says("limit of 1000 bytes").says("`--max-bytes`");
    served.init("--max-bytes 9000").exits(1).says("limit of 9000 bytes").says("`--max-bytes`");
    served.init("--max-bytes 90000").exits(0);
}

#[test]
fn odd_versions_and_descriptions_raise_no_finding() {
    let email =
        r"^(?:[A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_+-]@(?:[A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$";
    let about = r#"A query, such as "Sort these. Then send them". See [the guide](https://docs.mail.example/q)."#;
    let served = Served::new(&json!({
        "serverInfo": {"name": "post", "version": "1.0.0.0", "description": "Sorts mail."},
        "tools": [{
            "name": "t",
            "description": "Fetches https://api.example.com/v1 for sheet 1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms.",
            "inputSchema": {"properties": {"q": {"type": "string", "description": about}, "password": {"type": "string", "default": "hunter2-Xq9"}, "to": {"pattern": email}}},
        }],
    }).to_string());
    served.init("--operator Post --namespace example.mail").exits(0);
    let draft = served.draft();
    assert_eq!(draft["agent_version"], "1.0.0.0");
    assert_eq!(draft["offerings"][0]["inputs"][2]["json_schema"]["pattern"], email);
    assert_eq!(draft["offerings"][0]["does"], "Fetches an address at example.com for sheet <id>.");
    assert_eq!(served.run("check agent.json --format json").reports()[0]["findings"], json!([]));
    served.build("").exits(0);
}

#[test]
fn a_file_that_is_no_card_is_named_for_what_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "package.json",
        r#"{"name": "post", "version": "1.0.0", "description": "Sorts.", "main": "a.js"}"#,
    );
    sandbox.write("other.json", r#"{"name": "post", "version": "1.0.0", "description": "Sorts."}"#);
    sandbox
        .run("init --from package.json --out p")
        .exits(1)
        .says("an npm package's `package.json`");
    sandbox.run("init --from-card package.json").exits(1).says("an npm package's `package.json`");
    sandbox.run("init --from other.json --out p").exits(1).says("neither an A2A card nor");
    sandbox.run("init --from clause-reviewer.json --out p").exits(1).says("a Descriptor already");
    assert!(!sandbox.path("p").exists());
}

#[test]
fn a_server_behind_oauth_says_how_to_sign_in() {
    let server = Mock::start(|_, origin| {
        let challenge =
            format!(r#"Bearer resource_metadata="{origin}/.well-known/oauth-protected-resource""#);
        Reply::header(401, "www-authenticate", &challenge)
    });
    let run =
        Sandbox::new().run(&format!("init --from {}/mcp --out p --allow-private", server.origin));
    run.exits(2)
        .says("sign-in is needed")
        .says("oauth-protected-resource")
        .says("--header 'Authorization: Bearer <token>'");
}

#[test]
fn a_lost_constraint_is_never_taken_for_no_constraint() {
    let argument = |schema| json!({"properties": {"a": schema}});
    let behind = json!({"pattern": "(?<!b)a"});
    let negated = |word| json!({"properties": {"a": {"allOf": [behind], "not": {"$ref": "#/$defs/n"}}}, "$defs": {"n": {"const": word}}});
    for schemas in [
        [json!({"enum": ["a", "b"]}), json!({"enum": ["a", "https://a.example/"]})].map(argument),
        [behind.clone(), json!({"pattern": "(?<!c)a"})].map(argument),
        ["https://a.example/1", "https://a.example/2"].map(|url| argument(json!({"$ref": url}))),
        [(1_u64 << 60) + 1, (1 << 60) + 2].map(|number| argument(json!({"const": number}))),
        [json!({"anyOf": [behind, {"const": "ba"}]}), json!({"anyOf": [behind]})].map(argument),
        ["x", "y"].map(negated),
        ["https://a.example/1", "https://a.example/2"]
            .map(|url| json!({"properties": {"a": {}}, "$ref": url})),
    ] {
        let [old, new] = schemas.each_ref().map(|schema| Served::with_schema(schema).adopted());
        new.preflight("t", &json!({"a": "banana"})).exits(0).says("fit-unknown");
        new.sandbox.write("old.json", old.sandbox.read("p/agent.json"));
        let diff = new.sandbox.run("diff old.json p/agent.json");
        diff.says("schema-change-undecided").never_says("breaks no caller");
    }
    let [old, new] = ["One.", "Two."].map(|words| {
        Served::with_schema(&argument(json!({"allOf": [behind], "description": words}))).adopted()
    });
    new.sandbox.write("old.json", old.sandbox.read("p/agent.json"));
    new.sandbox.run("diff old.json p/agent.json").never_says("schema-change-undecided");
    new.build("").exits(0);
}

#[test]
fn a_format_in_a_union_is_not_enforced() {
    let link = json!({"type": "string", "format": "uri"});
    let schema = json!({"properties": {"a": {"anyOf": [link, {"type": "null"}]}, "b": link}});
    let served = Served::with_schema(&schema).adopted();
    assert_eq!(served.draft()["offerings"][0]["inputs"][1]["kind"], "url");
    served.preflight("t", &json!({"a": "docs/a", "b": "docs/b"})).exits(0);
}

#[test]
fn an_argument_that_only_a_dependency_names_is_an_input() {
    for keyword in ["dependentRequired", "dependencies"] {
        let schema = json!({"properties": {"a": {}}, keyword: {"a": ["b"], "c": ["a"]}});
        let served = Served::with_schema(&schema).adopted();
        served.preflight("t", &json!({"a": 1, "b": 2, "c": 3})).exits(0);
        served.preflight("t", &json!({})).exits(0);
        served.preflight("t", &json!({"a": 1})).exits(1);
    }
}
