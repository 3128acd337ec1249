//! Tokens are put together here, so that no file holds a string that a secret scanner would stop.

use agent_descriptor_checker::{Options, diagnostics::shown, read, redact, scan::secret_spans};
use serde_json::{Value, json};

use crate::{checked, draft, key, places};

fn rules_on(text: &str) -> Vec<&'static str> {
    checked(&draft(&json!({"refusals": text})))
        .findings
        .iter()
        .map(|finding| finding.rule.name)
        .collect()
}

/// Each as (what comes before, the secret).
fn credentials() -> Vec<(&'static str, String)> {
    let body = |length| "Fake0".chars().cycle().take(length).collect::<String>();
    let tokens = [
        ("ghp_", 36),
        ("github_pat_", 60),
        ("glpat-", 20),
        ("xoxb-", 30),
        ("sk_live_", 24),
        ("sk-", 48),
        ("sk-proj-", 60),
        ("sk-ant-api03-", 80),
        ("AIza", 35),
        ("ya29.", 40),
        ("hf_", 34),
        ("npm_", 36),
        ("1//0", 60),
        ("tvly-", 32),
        ("dapi", 32),
        ("secret_", 43),
        ("123456789:AA", 33),
    ];
    let mut all: Vec<_> =
        tokens.iter().map(|(prefix, length)| ("", format!("{prefix}{}", body(*length)))).collect();
    all.extend([
        ("", format!("AKIA{}", "FAKE".repeat(4))),
        ("", format!("sk-{}", "fake".repeat(5))),
        ("", format!("sk-{}", "Ab1-".repeat(6))),
        ("", format!("eyJ{}.{}.{}", body(12), body(12), body(12))),
        ("", key().to_seed().to_string()),
        (concat!("-----BEGIN RSA ", "PRIVATE KEY-----\n"), body(64)),
        ("Authorization: Bearer ", body(12)),
        ("bearer ", "fake".repeat(5)),
        ("mysql -u root -p", "swordfish".into()),
        ("/usr/bin/mysqldump -h db -p'", "sword fish'".into()),
        ("sshpass -p ", "hunter22".into()),
        ("docker login -u me -p ", "hunter22".into()),
        ("<password>", "swordfish</password>".into()),
        ("<a><wsse:Password Type=\"x\">\n  ", "swordfish\n</wsse:Password>".into()),
        ("<apiKey><![CDATA[", "swordfish]]></apiKey>".into()),
        ("the Mistral API key ", body(32)),
        ("Basic ", "dXNlcjpwYXNz".into()),
        ("password=", "swordfish".into()),
        ("Passwort: ", "hunter22".into()),
        ("Contraseña: ", "hunter22".into()),
        ("Mot de passe : ", "hunter22".into()),
        ("user: admin pass: ", "hunter22".into()),
        ("The password is ", "Blue.Sky.2024".into()),
        ("password: ", "jwtSecret123".into()),
        ("password=", "Env.Prod#2024x".into()),
        ("password=", "abcd".into()),
        ("token: ", "abcdef.123456".into()),
        ("key,", format!("ghp_{}", body(20))),
        ("DB_PASS=", "hunter22".into()),
        ("Cookie: sessionid=", body(20)),
        ("https://", format!("{}@git.example/a.git", body(40))),
        ("https://hooks.zapier.com/hooks/", "catch/1/abcdef".into()),
        ("PGPASSWORD=", "swordfish".into()),
        ("stripeApiKey=", "swordfish".into()),
        ("smtpPassword:\t", "hunter22".into()),
        ("**Password:** ", "hunter22".into()),
        ("'password' => '", "hunter22".into()),
        ("--password ", "hunter22".into()),
        ("curl -u admin:", "swordfish".into()),
        ("admin:", "hunter22@db.example".into()),
        ("postgres://admin:", "sword/fish@db.example".into()),
        ("Server=db;Password={", "Fake0;fake}".into()),
        ("password=/", "Fake0Fake0".into()),
        ("https://a.example/f?code=", body(40)),
        ("Authorization: Token ", body(40)),
        ("Bearer \"", body(12)),
        ("The API key is ", "00000000-fake-0000-0000".into()),
        ("MAIL_DB_PASSWORD = ", "swordfish".into()),
        ("{\"api_key\": \"", "open sesame".into()),
        ("token: ", "abc123def".into()),
        ("API key: ", "abc123def".into()),
        ("the password is ", "hunter22".into()),
        ("postgres://mail:", "swordfish@db.example/mail".into()),
        ("https://files.example/a?x=1&X-Amz-Signature=", "abcdef".into()),
        ("https://files.example/a?sig=", "abcdef".into()),
        ("https://hooks.slack.com/services/", "T0/B0/abcdef".into()),
    ]);
    all
}

#[test]
fn credentials_are_found_anywhere_and_never_repeated() {
    for (before, secret) in credentials() {
        let bare = format!("{before}{secret}");
        for text in [
            bare.clone(),
            format!("Use ({bare}), é"),
            format!("x\n{bare}\ny"),
            format!("Use {bare}."),
        ] {
            assert_eq!(rules_on(&text), ["credential"], "{text}");
            assert!(!redact(&text).contains(&secret), "{text}");
        }
        for members in [
            json!({"interaction": bare}),
            json!({"price_ref": bare}),
            json!({"subject": {"id": bare, "handle": bare}}),
            json!({"x": {&bare: {"y": "https://a.example"}}}),
            json!({"signatures": [{"tag": "other", "note": bare}]}),
            json!({"offerings": [{"id": bare}, {"id": bare, "inputs": [{"kind": bare}], "steps": [{"id": bare}], "revisions": {"steps": [{"id": "s"}]}}]}),
        ] {
            let report = checked(&draft(&members));
            assert!(
                report.findings.iter().any(|finding| finding.rule.name == "credential"),
                "{members}"
            );
            assert!(!format!("{report:?}").contains(&secret), "{members}");
        }
    }
    for text in ["Password: swordfish", "User: admin, password: swordfish. Then go."] {
        assert_eq!(rules_on(text), ["credential"], "{text}");
    }
}

#[test]
fn escapes_hide_nothing_from_the_scan_or_from_the_mask() {
    let text = draft(&json!({"note": format!("ghp_{}", "fake".repeat(9)), "pwd": ["abc"]}))
        .replace("ghp_", "\\u0067hp_");
    assert_eq!(places(&checked(&text)), ["credential /note", "credential /pwd/0"]);
    let masked = |text: &str| {
        secret_spans(text).iter().map(|span| text[span.range()].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(masked(&text), [format!("\\u0067hp_{}", "fake".repeat(9)), "abc".into()]);
    assert_eq!(
        masked(
            r#"{"access": {"credentials": {"pass": "a"}}, "x": {"name": "pwd", "default": 12}}"#
        ),
        ["a", "12"]
    );
    assert_eq!(masked("{\"pwd\": \"a b\", \"on\": true, // c d\n}"), ["a b", "c d"]);
}

#[test]
fn addresses_are_errors() {
    for text in [
        "https://mail.example/a",
        "(s3://bucket)",
        "file:///etc/mail",
        "git+ssh://git.example/a",
        "http://[::1]/",
        "mailto:ops",
        "jdbc:oracle:thin",
        "tel:+15550100",
        "unix:/run/mail.sock",
        "ops@mail.example",
        "josé@correo.example.",
        "root@localhost",
        "localhost:3000",
        "db.internal:5432,",
        "redis:6379",
        "10.0.0.7",
        "at 10.0.0.7:80.",
        "10.0.0.0/8",
        "ip-192.168.0.1",
        "2001:db8::1",
        "[fe80::1]:80",
        "::1",
        "Server=db;Database=mail",
        "host=db dbname=mail",
        "arn:aws:s3:::bucket",
        "projects/mail/locations/eu/queues/q",
        "/subscriptions/00000000-0000-0000-0000-000000000000/x",
        "api.example.com/v1/run",
        "https://{tenant}.example.com",
        "bob@firma.rs",
        "//cdn.example.com/a.js",
        r"\\files\letters",
        "AWS account 123456789012",
        "tenant ID: 00000000-0000-0000-0000-000000000000",
        "1.2.3.4",
        "8.8.8.8",
        "server 3.2.1.9",
        "and writes to 3.2.1.9",
        "3.2.1.9:80",
        "Oracle 52.14.3.7",
        "Its IP is 3.15.22.8",
        "Uses host=3.15.22.8",
        "IPs: 13.14.2.9",
        "SERVERS 13.14.2.9",
        "Connects to 3.15.22.8",
        "Edge: 52.14.3.7",
        "org.acme.io/hook",
        "api.example.sh:8443",
        "contact:ops@mail.example",
        "https://a.example:8443/@ops",
        "postgres://user:${PASSWORD}@db.example/mail",
        "https://hooks.slack.com/services/T000/B000/XXXXXXXXXXXX",
        "profile=https://mail.example/p",
        "this; profile=https://mail.example/p",
        r#"text/html; source="https://mail.example/p""#,
        r#"text/html;profile="https://mail.example/p";at="https://mail.example/a""#,
        r#"text/html; profile="https://mail.example/p" https://mail.example/a"#,
    ] {
        assert_eq!(rules_on(&format!("Reads {text} daily")), ["address"], "{text}");
    }
    for text in [
        "api.example.com",
        "WWW.Example.ORG.",
        "a.b.example.co.uk",
        "api.example.com/",
        "api.co.com",
        "io.example.com",
        "api.example.io",
    ] {
        assert_eq!(rules_on(text), ["host-name"], "{text}");
    }
}

#[test]
fn prose_is_quiet() {
    for text in [
        "example.ai",
        "SUBSCRIPTIONMANAGEMENT",
        "SUMMARYSUMMARYSUMMARYSUMMARYSUMMARYSUMMARYSUMMARYSUMMARY01",
        "Basic YWJjZGVm, basic YTo, basic OgECAwQF",
        "token abc123def",
        "example.co.uk",
        "robots.txt, notes/build-2.4.0.md and a.tar.gz",
        "type.heading.family or palette.link",
        "application/vnd.acme.report.app",
        "example/model-a, llama3.1:70b, model@20240229, pkg@1.2.3",
        "logo@2x.png, @someone",
        "version 1.2.3.4, v1.2.3.4, tool-1.2.3.4, section 4.1.2.3, 1.2.3.4.5, 1.2.3.4b, 300.1.1.1",
        "at 12:30:45, 16:9, main.rs:42",
        "ISO:9001, iso27001:2022, limit:3000, max_port:8080, a.b:1",
        "std::io, face::cafe, x[1::2], og:title",
        "an https:// link or mailto: link",
        "Never asks for a token, a password or a private key.",
        "Bearer authentication, bearer tokens, Bearer <token>, bearer OAuth2.0",
        "basic arithmetic, Basic understanding",
        "password: required",
        "token: the unit of text",
        "secret: never shared",
        "api_key=<your key>, token=$TOKEN, password=****, api_key=YOUR_API_KEY",
        "max_tokens=4096, key=value",
        "token: ed25519",
        "the token is short-lived, the key is ed25519",
        "Cost per token: $0.002/1k",
        "Input token: gpt-4o pricing",
        "Uses Bearer JWT-RS256 tokens.",
        "Never stores a password: period.",
        "The secret is Argon2id hashed",
        "pad_token=eos_token",
        "Oracle 11.2.0.4, Rails 7.0.4.3 to 7.1.3.4 and .NET 4.8.1.0",
        "Kapitel 4.2.1.3, IATF 16949 8.5.1.1, 第4.2.1.3条",
        "Rp 1.250.150.200, rules open to 0.0.0.0/0",
        "networking.k8s.io/v1, app.kubernetes.io/name, ASP.NET/C#, fly.io/render.com",
        "Microsoft.Extensions.AI, org.apache.commons.io, com.android.app, index.html.de",
        "Password: bcrypt",
        "SECTIONS 10.2.1.1, WINDOWS 10.0.0.1",
        "@mail.example, mail.example:1",
        "Upgrades the firmware to 4.1.2.3, booking.com/Expedia, x.ai/grok-4",
        "Formato da resenha: markdown2",
        "Wachtwoord: verplicht",
        "Password: Argon2id",
        "Token: JWT/OAuth2",
        "Design token: color.primary.500",
        "api_key=os.environ[\"KEY\"], second pass: utf8mb4",
        r"\\d+\w, order 123456789012",
        "PCI DSS 8.3.10.1, sections 4.1.2.3 and 4.1.2.4, Chrome 120.0.0.0, app.dart:55",
        "sk-learn-based-classification-pipeline, task-list-with-a-very-long-name",
        "source=web, projects/mail/notes, arn:aws",
        "-----BEGIN CERTIFICATE-----",
        concat!("Flags -----BEGIN ", "PRIVATE KEY----- and reports it."),
        concat!("-----BEGIN RSA ", "PRIVATE KEY-----\n...\n-----END RSA PRIVATE KEY-----"),
        concat!(
            "AKIAIOSFODNN7",
            "EXAMPLE, secret_key=wJalrXUtnFEMI/K7MDENG/bPxRfiCY",
            "EXAMPLEKEY"
        ),
        "api_key=REPLACE_ME, password=changeme, token=sk-your-api-key-goes-here, Bearer YOUR_ACCESS_TOKEN",
        "sk-ant-api03-xxxxxxxxxxxxxxxxxxxx, xoxb-your-bot-token, bearer xxxxxxxxxxxxxxxxxxxxxxxx",
        "sk-SK-Chirp3-HD-Achernar, sk-SK-ViktoriaNeural-Standard-2, pa-IN-Chirp3-HD-Achernar-Preview-2025-Voice",
        "Qwen3-235B-A22B-Instruct-2507-FP8, Llama-4-Maverick-17B-128E-Instruct-FP8",
        "AbstractSingletonProxyFactoryBean, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, getHTTPSProxyURLForOAuth2Client",
        "the password PBKDF2WithHmacSHA256, the API key MISTRAL_API_KEY_2025, a token text-embedding-3-large",
        "mysql -u root -p mail, mysql -p$MYSQL_PWD, mysql -p<password>, mkdir -parents, the sshpass -p option",
        "<password></password>, <password>${PW}</password>, <token>word</token>, <password> is replaced",
        r#"application/ld+json; profile="https://www.example.org/ns/a https://www.example.org/ns/b""#,
        "Returns application/json;charset=utf-8;profile=https://mail.example/p to callers.",
        "ASIAPACIFIC, hf_hub_download, npm_config_cache",
        "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    ] {
        assert_eq!(rules_on(text), [""; 0], "{text}");
    }
    assert_eq!(rules_on(&key().public_key().to_string()), [""; 0]);
}

#[test]
fn names_and_positions_decide() {
    const URL: &str = "https://mail.example/a";
    const OPAQUE: &str = "Fake0Fake0Fake0Fake0";
    let subject =
        |handle| json!({"subject": {"id": key().public_key().to_string(), "handle": handle}});
    let cases: &[(Value, &[&str])] = &[
        (
            json!({"handling_ref": URL, "price_ref": URL, "samples_ref": URL, "can_use": [{"schema": URL, "reads": ["a"], "does": "a", "without": "a"}]}),
            &[],
        ),
        (json!({"compliance": [{"standard": "soc2", "attestation": {"url": URL}}]}), &[]),
        (json!({"data_use": {"processors": [{"service": "A", "domain": "api.example.com"}]}}), &[]),
        (
            json!({"agent_version": "1.2.3.4", "max_tokens": "9", "tokenUrl": "none", "password": " ", "account": ""}),
            &[],
        ),
        (subject("sorter@mail.example"), &["unsigned /subject"]),
        (subject(URL), &["unsigned /subject", "address /subject/handle"]),
        (subject("write to a@mail.example"), &["unsigned /subject", "address /subject/handle"]),
        (
            json!({"x": {"price_ref": URL}, "subject/handle": "a@mail.example"}),
            &["address /x/price_ref", "address /subject~1handle"],
        ),
        (
            json!({"can_use": {"schema": URL}}),
            &["member-invalid /can_use", "address /can_use/schema"],
        ),
        (json!({"x": {URL: 1}}), &["address /x/https:~1~1mail.example~1a"]),
        (json!({"hosted_in": ["eu-west-1", "example.com", "U.S."]}), &["address /hosted_in/1"]),
        (
            json!({"x": {"tenantId": "acme", "account_id": 7}}),
            &["address /x/tenantId", "address /x/account_id"],
        ),
        (json!({"x": [{"name": "API-KEY", "value": "abc"}]}), &["credential /x/0/value"]),
        (json!({"run_config": {"x": {"rating": "PG"}}}), &[]),
        (
            json!({"env": {"MAIL_API_KEY": OPAQUE, "MAPS_KEY": OPAQUE, "Authorization": OPAQUE}}),
            &[
                "credential /env/MAIL_API_KEY",
                "credential /env/MAPS_KEY",
                "credential /env/Authorization",
            ],
        ),
        (
            json!({"env": {"MAIL_API_KEY": "${MAIL_API_KEY_2024ABCD}", "PUBLIC_KEY": OPAQUE, "sort_key": OPAQUE, "auth": "oauth2ClientCredentials"}}),
            &[],
        ),
        (
            json!({"x": {"endpoint": "example.com/a2a", "host": "api.example.com", "url": "item.link", "server": "github.com"}}),
            &["address /x/endpoint", "address /x/host"],
        ),
        (json!({"password": {"value": "abc", "type": "string"}}), &["credential /password/value"]),
        (json!({"access": {"x": {"scopes": {"account": "Read it", "token": "Renew it"}}}}), &[]),
        (subject("a@mail.example,10.0.0.1"), &["unsigned /subject", "address /subject/handle"]),
        (json!({"x": {"y".repeat(600): "::1"}}), &["address /x"]),
    ];
    for (members, expected) in cases {
        assert_eq!(places(&checked(&draft(members))), *expected, "{members}");
    }
}

#[test]
fn an_access_block_with_a_binding_is_dropped_whole() {
    let party = key().public_key().to_string();
    for (extra, kept) in [
        (json!({}), true),
        (json!({"members": [], "note": "ask {us}", "scopes": {"users": "read"}}), true),
        (json!({"friends": [party]}), false),
        (json!({"note": "@acme"}), false),
        (json!({"note": "by example/model@2, or ask @"}), true),
        (json!({"members": {"acme": true}}), false),
        (json!({"schemes": [{"key": "abc"}]}), false),
        (json!({"token": "abc"}), false),
    ] {
        let mut access = extra.clone();
        access["admission"] = "allowlist".into();
        let (report, view) = read(draft(&json!({"access": access})).as_bytes(), &Options::new());
        assert_eq!((report.ok(), view.unwrap().access.get().is_some()), (kept, kept), "{extra}");
    }
}

#[test]
fn a_message_shows_each_sort_of_address_once_and_never_its_path() {
    let report = checked(&draft(
        &json!({"x": "https://me@a.example/private https://b.example ::1 then https://c.example/"}),
    ));
    let messages: Vec<_> = report.findings.iter().map(|finding| &finding.message).collect();
    assert_eq!(
        messages,
        [
            "the text holds a URL, \"https://…@a.example/…\"",
            "the text holds an IPv6 address, \"::1\""
        ]
    );
    assert_eq!(
        checked(&draft(&json!({"x": "https://c.example/"}))).findings[0].message,
        "the text holds a URL, \"https://c.example/\""
    );
    assert_eq!(
        checked(&draft(&json!({"server": "db.example.com, sa, swordfish"}))).findings[0].message,
        "the text holds an endpoint, \"db.example.com\""
    );
    assert_eq!(
        checked(&draft(&json!({"x": "(redis:6379)"}))).findings[0].message,
        "the text holds a host and port, \"redis:6379\""
    );
    assert_eq!(
        [shown("password", &"abc".into()), shown("note", &"abc".into())],
        ["[redacted]", "\"abc\""]
    );
}
