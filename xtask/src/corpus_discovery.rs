//! Holds the catalog, the server card and `server.json` against their official schemas.

use std::{fs, path::Path};

use agent_descriptor_checker::{Binding, Options, json, signing::SecretKey};
use agent_descriptor_projections::{Deployment, DocumentKind, Inspector, Projector};
use anyhow::anyhow;
use jsonschema::Validator;
use serde_json::{Value, json};

use crate::corpus_tally::Tally;

/// Each kind, with the folder of its real files, its schema, and the definition there that is a whole file.
const KINDS: [(DocumentKind, &str, &str, Option<&str>); 3] = [
    (DocumentKind::Catalog, "catalogs", "ard-entry", Some("ArdManifest")),
    (DocumentKind::ServerCard, "server-cards", "server-card", Some("ServerCard")),
    (DocumentKind::ServerJson, "server-json", "server", None),
];

/// The faults that no schema sees, and that the real files have.
const BEYOND_THE_SCHEMAS: [&str; 1] = ["version-inexact"];

fn validator(folder: &Path, name: &str, definition: Option<&str>) -> anyhow::Result<Validator> {
    let mut schema: Value =
        serde_json::from_slice(&fs::read(folder.join(format!("{name}.schema.json")))?)?;
    if let Some(definition) = definition {
        schema["$ref"] = format!("#/$defs/{definition}").into();
    }
    jsonschema::options()
        .should_validate_formats(true)
        .build(&schema)
        .map_err(|error| anyhow!("{name}: {error}"))
}

/// Each file is recognised. It has no error if its schema accepts it, and a finding if not.
pub(crate) fn real_files(folder: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let inspector = Inspector::new(&Options::new());
    for (kind, files, schema, definition) in KINDS {
        let validator = validator(&folder.join("schemas"), schema, definition)?;
        for entry in fs::read_dir(folder.join(files))? {
            let path = entry?.path();
            let (name, bytes) = (path.display().to_string(), fs::read(&path)?);
            let (report, root) = (inspector.check(kind, &bytes), json::parse(&bytes)?);
            let rules: Vec<_> = report.findings.iter().map(|finding| finding.rule.name).collect();
            if name.contains("not-a-catalog") {
                tally.compare(
                    &name,
                    &(DocumentKind::of(&root), rules),
                    &(None, vec!["catalog-unrecognised"]),
                );
                continue;
            }
            tally.compare(&name, &DocumentKind::of(&root), &Some(kind));
            if validator.is_valid(&serde_json::from_slice(&bytes)?) {
                let errors = report.findings.iter().filter(|finding| finding.is_error());
                let errors = errors.map(|finding| finding.rule.name);
                let unexpected: Vec<_> =
                    errors.filter(|rule| !BEYOND_THE_SCHEMAS.contains(rule)).collect();
                tally.compare(&name, &unexpected, &Vec::new());
            } else {
                tally.compare(&name, &rules.is_empty(), &false);
            }
        }
    }
    Ok(())
}

/// The example, under every mix of some awkward sentences, offerings, hosts and names.
pub(crate) fn what_we_write(schemas: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let (options, key) = (Options::new(), SecretKey::from_bytes(&[7; 32]));
    let example = |name: &str| fs::read_to_string(crate::root().join("docs/examples").join(name));
    let mut draft: Value = serde_json::from_str(&example("clause-reviewer.json")?)?;
    let mut validators = Vec::new();
    for (kind, _, schema, definition) in KINDS {
        validators.push((kind, validator(schemas, schema, definition)?));
    }
    let (long_name, words, letters) =
        ("Long name ".repeat(30), "Reads every word. ".repeat(20), "契".repeat(150));
    let examples: Vec<_> = (0..9).map(|number| format!("Read contract {number}")).collect();
    for (member, value) in [
        ("does", draft["does"].clone()),
        ("does", json!(words.trim())),
        ("does", json!(letters)),
        ("offerings", json!([{"id": "read", "name": "Read", "examples": examples}])),
        ("offerings", json!([])),
    ] {
        draft[member] = value;
        let signed = Binding::new(None).sign(draft.to_string().as_bytes(), &key, &options)?;
        for host in [
            "clauses.example",
            "clauses.example:8443",
            "Bücher.example.",
            "a_b.example",
            "[2001:db8::1]:8443",
        ] {
            let mut facts: Value = serde_json::from_str(
                &example("deployment.json")?.replace("//clauses.example", &format!("//{host}")),
            )?;
            for name in [
                "Clause Reviewer",
                "契約レビュー",
                "Проверка 2",
                "مراجع",
                "📄",
                "a/b:c",
                long_name.trim(),
            ] {
                facts["name"] = name.into();
                let deployment = Deployment::parse(None, facts.to_string().as_bytes(), &options)?;
                let projector = Projector::new(&deployment, "2027-01-01T00:00:00Z".parse()?);
                let inspector = Inspector::new(&options)
                    .allow_private(true)
                    .with_deployment(Some(deployment.clone()));
                for (kind, validator) in &validators {
                    let written = projector.write(*kind, &signed)?;
                    let (bytes, value) =
                        (written.text().as_bytes(), serde_json::from_str(written.text())?);
                    let mut faults: Vec<_> =
                        validator.iter_errors(&value).map(|it| it.to_string()).collect();
                    let reports = [inspector.check(*kind, bytes), inspector.drift(&signed, bytes)];
                    faults.extend(reports.iter().filter(|it| !it.ok()).map(ToString::to_string));
                    tally.compare(&format!("{kind} of {name} at {host}"), &faults, &Vec::new());
                }
            }
        }
    }
    Ok(())
}
