//! Audits a manifest with the binary, and holds the report to what is expected.

use std::{cell::Cell, collections::BTreeSet, ffi::OsStr, fs, path::Path};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::interop::{binary::Binary, command};

/// A manifest with one protocol, and the skill that every server has.
pub(super) fn manifest(protocol: &Value) -> Value {
    json!({
        "manifestVersion": "1.0.0",
        "agentId": "did:example:sorter",
        "agentVersion": "1.0.0",
        "updatedAt": "2020-01-01T00:00:00Z",
        "cacheSeconds": 60,
        "operator": {"name": "Example Post", "contact": "ops@mail.example"},
        "protocols": [protocol],
        "skills": [{"id": "example.mail.sort"}],
        "authority": {},
        "evidence": {"board": "example-board", "topics": []},
        "excluded": [],
    })
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
    checks: Vec<Check>,
}

#[derive(Deserialize)]
struct Finding {
    rule: String,
    severity: String,
}

#[derive(Deserialize)]
struct Check {
    check: String,
    outcome: String,
}

pub(super) struct Auditor<'a> {
    binary: &'a Binary,
    dir: &'a Path,
    audits: Cell<usize>,
}

impl<'a> Auditor<'a> {
    /// Each manifest and its report are kept in `dir`.
    pub(super) fn new(binary: &'a Binary, dir: &'a Path) -> Self {
        Self { binary, dir, audits: Cell::new(0) }
    }

    /// The audit finds no error, and each of `checks` ran and passed.
    pub(super) fn passes(&self, manifest: &Value, checks: &[&str]) -> anyhow::Result<()> {
        self.expect(manifest, None, checks)
    }

    /// The audit fails under `rule`, and under no other.
    pub(super) fn reports(&self, manifest: &Value, rule: &str) -> anyhow::Result<()> {
        self.expect(manifest, Some(rule), &[])
    }

    /// As [`Self::passes`], for what is served under `url`.
    pub(super) fn passes_at(&self, url: &str, checks: &[&str]) -> anyhow::Result<()> {
        self.audit(url.as_ref(), None, checks)
    }

    fn expect(&self, manifest: &Value, rule: Option<&str>, passed: &[&str]) -> anyhow::Result<()> {
        let input = self.dir.join(format!("{}-manifest.json", self.audits.get()));
        fs::write(&input, format!("{manifest:#}"))?;
        self.audit(input.as_ref(), rule, passed)
    }

    fn audit(&self, input: &OsStr, rule: Option<&str>, passed: &[&str]) -> anyhow::Result<()> {
        let number = self.audits.replace(self.audits.get() + 1);
        let kept = self.dir.join(format!("{number}-report.json"));
        let mut audit = self.binary.command();
        audit.arg("audit").arg(input).args(["--allow-private", "--format", "json"]);
        let output = command::output(&mut audit)?;
        fs::write(&kept, &output.stdout)?;

        let name = kept.display();
        let Report { findings, checks } = serde_json::from_slice(&output.stdout)
            .with_context(|| format!("{name}: {}", String::from_utf8_lossy(&output.stderr)))?;
        let errors = findings.iter().filter(|finding| finding.severity == "error");
        let errors: BTreeSet<_> = errors.map(|finding| finding.rule.as_str()).collect();
        ensure!(errors.iter().copied().eq(rule), "{name}: expected {rule:?}, found {errors:?}");
        let status = output.status;
        ensure!(status.code() == Some(rule.is_some().into()), "{name}: {status}");
        for wanted in passed {
            let named = checks.iter().filter(|check| check.check == *wanted);
            let outcomes: BTreeSet<_> = named.map(|check| check.outcome.as_str()).collect();
            ensure!(outcomes == ["passed"].into(), "{name}: `{wanted}` is {outcomes:?}");
        }
        Ok(())
    }
}
