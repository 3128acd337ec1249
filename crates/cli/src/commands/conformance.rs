//! `conformance`.

use std::{
    collections::HashSet,
    ffi::OsString,
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
};

use agent_descriptor_conformance::{Case, Operation, Outcome as CaseOutcome, Tag, answer, cases};
use anyhow::{Context as _, ensure};
use clap::builder::PossibleValuesParser;
use serde_json::json;

use crate::{
    context::Context,
    harness,
    outcome::{Outcome, Status},
    output,
    render::{self, junit, printable},
    text_file,
};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Conformance {
    /// Start a harness once, and judge its answer to every case up to `--edition`
    Run(Run),
    /// Be a harness: answer requests on stdin with this toolkit
    Harness,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Run {
    /// Only the cases of these operations
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Operation::WORDS), hide_possible_values = true)]
    operation: Vec<String>,
    /// Only the cases that have one of these tags
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(Tag::WORDS))]
    tag: Vec<String>,
    /// Leave out the cases that have one of these tags
    #[arg(long, value_delimiter = ',', value_name = "TAG", value_parser = PossibleValuesParser::new(Tag::WORDS))]
    skip_tag: Vec<String>,
    /// The ids of cases that are expected to fail, one a line. An entry that does not fail is a failure
    #[arg(long, value_name = "FILE")]
    xfail: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The harness and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    /// Each failure, and the counts
    #[default]
    Text,
    /// One JSON object with every case
    Json,
    /// JUnit XML
    Junit,
}

impl Conformance {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Run(run) => run.run(context),
            Self::Harness => Ok(answer_requests().map(|()| Status::Fine)?),
        }
    }
}

fn answer_requests() -> anyhow::Result<()> {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    loop {
        line.clear();
        let length = stdin
            .by_ref()
            .take(harness::MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .context("cannot read stdin")?;
        ensure!(
            (length as u64) < harness::MAX_LINE_BYTES,
            "a request is longer than {} bytes",
            harness::MAX_LINE_BYTES
        );
        let reply = || render::printable_json(&answer(&line)).into_owned() + "\n";
        if length == 0 || !line.trim_ascii().is_empty() && !output::try_print(&reply())? {
            return Ok(());
        }
    }
}

/// How a case came out, once the expected failures are taken into account.
#[derive(serde::Serialize)]
struct Verdict {
    id: String,
    result: &'static str,
    reason: Option<String>,
}

impl Verdict {
    const RESULTS: [&str; 4] = ["passed", "failed", "expected_failures", "unsupported"];

    fn new(id: String, outcome: CaseOutcome, is_listed: bool) -> Self {
        let [passed, failed, expected, unsupported] = Self::RESULTS;
        let (result, reason) = match (outcome, is_listed) {
            (CaseOutcome::Passed, false) => (passed, None),
            (CaseOutcome::Unsupported, false) => (unsupported, None),
            (CaseOutcome::Failed(reason), false) => (failed, Some(reason)),
            (CaseOutcome::Failed(reason), true) => (expected, Some(reason)),
            (_, true) => (
                failed,
                Some(
                    "it is listed as an expected failure and did not fail; remove the entry".into(),
                ),
            ),
        };
        Self { id, result, reason }
    }

    fn failure(&self) -> Option<&str> {
        self.reason.as_deref().filter(|_| self.result == "failed")
    }
}

impl Run {
    fn selects(&self, case: &Case) -> bool {
        let has_any = |tags: &[String]| {
            case.tags().iter().any(|tag| tags.iter().any(|wanted| wanted == tag.as_str()))
        };
        (self.operation.is_empty()
            || self.operation.iter().any(|wanted| wanted == case.operation().as_str()))
            && (self.tag.is_empty() || has_any(&self.tag))
            && !has_any(&self.skip_tag)
    }

    fn run(self, context: &Context) -> Outcome {
        let all = cases();
        let listed = self.xfail.as_deref().map(expected_failures).transpose()?.unwrap_or_default();
        let is_selected =
            |case: &&Case| context.options.edition.at_least(case.edition()) && self.selects(case);
        let selected: Vec<_> = all.iter().filter(is_selected).cloned().collect();
        let outcomes = harness::run(&self.command, &selected, context.timeout)?;

        let verdict = |(case, outcome): (&Case, _)| {
            Verdict::new(case.id(), outcome, listed.contains(&case.id()))
        };
        let mut verdicts: Vec<_> = selected.iter().zip(outcomes).map(verdict).collect();
        let ids: HashSet<_> = all.iter().map(Case::id).collect();
        let unknown = || {
            CaseOutcome::Failed(
                "it is listed as an expected failure, and the suite has no such case".into(),
            )
        };
        verdicts.extend(
            listed
                .iter()
                .filter(|id| !ids.contains(*id))
                .map(|id| Verdict::new(id.clone(), unknown(), false)),
        );

        let counts = Verdict::RESULTS
            .map(|result| verdicts.iter().filter(|verdict| verdict.result == result).count());
        let [passed, failed, expected, unsupported] = counts;
        let ok = failed == 0 && passed > 0;
        output::print(&match self.format {
            Format::Text => {
                let failures = verdicts.iter().filter_map(|verdict| {
                    Some(format!(
                        "FAIL {}: {}\n",
                        printable(&verdict.id),
                        printable(verdict.failure()?)
                    ))
                });
                let nothing = if passed == 0 { "; nothing passed, so the run fails" } else { "" };
                let summary = format!(
                    "{passed} passed, {failed} failed, {expected} failed as expected, \
                        {unsupported} unsupported{nothing}\n"
                );
                failures.chain([summary]).collect()
            }
            Format::Json => render::json_line(&json!({
                "ok": ok,
                "passed": passed,
                "failed": failed,
                "expected_failures": expected,
                "unsupported": unsupported,
                "findings": [],
                "cases": verdicts,
            })),
            Format::Junit => {
                let outcome = |verdict: &Verdict| match verdict.failure() {
                    Some(reason) => CaseOutcome::Failed(reason.into()),
                    None if verdict.result == "passed" => CaseOutcome::Passed,
                    None => CaseOutcome::Unsupported,
                };
                let nothing = (passed == 0 && failed == 0).then(|| {
                    ("run/something-passes".into(), CaseOutcome::Failed("nothing passed".into()))
                });
                junit::suite(
                    &verdicts
                        .iter()
                        .map(|verdict| (verdict.id.clone(), outcome(verdict)))
                        .chain(nothing)
                        .collect::<Vec<_>>(),
                )
            }
        })?;
        Ok(if ok { Status::Fine } else { Status::Refused })
    }
}

/// A `#` starts a comment.
fn expected_failures(path: &Path) -> anyhow::Result<Vec<String>> {
    let text = text_file::read(path)?;
    let entries = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let ids: Vec<_> = entries.filter(|id| !id.is_empty()).map(str::to_owned).collect();
    let is_id =
        |id: &String| id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_".contains(&byte));
    ensure!(ids.iter().all(is_id), "{} must hold one case's id a line", path.display());
    Ok(ids)
}
