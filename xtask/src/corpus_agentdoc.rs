//! The standard's AgentDoc cases. Exactly the rules that a case lists must fail.

use std::{collections::BTreeSet, fs, path::Path};

use agent_descriptor_checker::Options;
use agent_descriptor_projections::Inspector;
use anyhow::Context;
use serde::Deserialize;

use crate::corpus_tally::Tally;

#[derive(Deserialize)]
struct Case {
    name: String,
    agentdoc: serde_json::Value,
    expect: Verdict,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Verdict {
    ok: bool,
    fail: BTreeSet<String>,
}

pub(crate) fn cases(folder: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let case: Case = serde_json::from_slice(&fs::read(&path)?)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let report = Inspector::new(&Options::new()).agentdoc(case.agentdoc.to_string().as_bytes());
        let fail = report.findings.iter().map(|finding| finding.rule.name.to_owned()).collect();
        tally.compare(&case.name, &Verdict { ok: report.ok(), fail }, &case.expect);
    }
    Ok(())
}
