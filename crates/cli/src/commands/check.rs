//! `check`.

use std::path::PathBuf;

use agent_descriptor_checker::{self as checker, Finding, Report, Severity};
use agent_descriptor_client::DocumentKind;

use super::drift::JwkArgs;
use crate::{
    batch::{self, Ending, Item, Items},
    context::Context,
    fixing::{FixArgs, Fixable},
    hints,
    input::find_document,
    outcome::{Outcome, Status},
    output,
    render::{self, Source, count, github, sarif},
};

#[derive(Debug, clap::Args)]
pub(crate) struct Check {
    /// Files, folders (every *.json below them), *.jsonl streams, URLs, or `-`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The edition of the rules
    #[arg(long, value_enum, default_value_t)]
    profile: Profile,
    /// Check projections of this kind, and not Descriptors
    #[arg(long = "as", value_enum, value_name = "KIND", conflicts_with = "profile")]
    kind: Option<Kind>,
    #[command(flatten)]
    jwk: JwkArgs,
    /// Read stdin, and each file that is named, as one document a line
    #[arg(long)]
    jsonl: bool,
    #[command(flatten)]
    fixes: FixArgs,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Kind {
    /// A2A cards of any version
    Card,
    /// Capability manifests
    Manifest,
    /// Registration manifests
    Registration,
    /// AgentDocs, from any assembler
    Agentdoc,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Profile {
    /// Section 6 of the specification
    #[default]
    Chapter,
    /// The chapter, and the floor that later drafts raised
    Floor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For people, with source snippets
    #[default]
    Text,
    /// One JSON object a line, one line a document
    Json,
    /// One SARIF 2.1.0 log
    Sarif,
    /// GitHub Actions annotations
    Github,
}

/// What is left of a document once its findings are rendered.
struct Checked {
    rendered: String,
    status: Status,
    errors: usize,
    warnings: usize,
    fixable: Fixable,
}

#[derive(Default)]
struct Totals {
    status: Status,
    documents: usize,
    errors: usize,
    warnings: usize,
    fixable: Fixable,
    has_printed: bool,
}

impl Check {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let options = context.options.clone().with_fixes().with_profile(match self.profile {
            Profile::Chapter => checker::Profile::Chapter,
            Profile::Floor => checker::Profile::Floor,
        });
        let (inspector, deny_warnings) =
            (self.jwk.inspector(context, &options)?, context.deny_warnings);
        let examine = |bytes: &[u8]| match self.kind {
            None => checker::check(bytes, &options),
            Some(Kind::Card) => inspector.card(bytes),
            Some(Kind::Manifest) => inspector.manifest(bytes),
            Some(Kind::Registration) => inspector.registration(bytes),
            Some(Kind::Agentdoc) => inspector.agentdoc(bytes),
        };
        let check = |file: &str, line: Option<usize>, bytes: &[u8], warnings: Vec<Finding>| {
            let mended = self.fixes.mend(file, line, bytes, examine)?;
            let bytes = mended.written().unwrap_or(bytes);
            let mut report = examine(bytes);
            report.findings.extend(warnings);
            let report = hints::with_flags(report, Some(bytes))
                .with_path(&line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}")));
            Ok(Checked {
                rendered: mended
                    .patch()
                    .unwrap_or_else(|| self.format.render(&report, file, line, bytes)),
                fixable: Fixable::of(&report),
                status: Status::of(&report, deny_warnings),
                errors: report.count(Severity::Error),
                warnings: report.count(Severity::Warning),
            })
        };
        let client = &context.client;
        let sought = match self.kind {
            None => DocumentKind::Descriptor,
            Some(Kind::Card) => DocumentKind::Card,
            Some(Kind::Manifest) => DocumentKind::Manifest,
            Some(Kind::Registration) => DocumentKind::Registration,
            Some(Kind::Agentdoc) => DocumentKind::AgentDoc,
        };
        let work = |item| match item {
            Item::File(path) => find_document(&path, sought, client, options.max_bytes)
                .and_then(|(name, bytes, warnings)| check(&name, None, &bytes, warnings)),
            Item::Line { file, number, bytes } => check(&file, Some(number), &bytes, Vec::new()),
            Item::Failed(error) => Err(error),
        };

        if self.format == Format::Sarif {
            output::print(&sarif::opening())?;
        }
        let mut totals = Totals::default();
        let items = Items::new(&self.paths, self.jsonl, options.max_bytes);
        let emit = |results| output::try_print(&totals.add(results, self.format));
        if batch::run(items, work, emit)? == Ending::CutShort {
            return Ok(Status::CannotRun);
        }
        match self.format {
            Format::Sarif => output::print(&sarif::closing(totals.status != Status::CannotRun))?,
            Format::Text if !self.fixes.prints_patches() => {
                totals.fixable.tell();
                if totals.documents > 1 {
                    output::print(&totals.summary())?;
                }
            }
            _ => {}
        }
        Ok(totals.status)
    }
}

impl Format {
    fn render(self, report: &Report, file: &str, line: Option<usize>, bytes: &[u8]) -> String {
        let source = Source::new(file, bytes).on_line(line);
        match self {
            Self::Json => render::json_line(report),
            Self::Sarif => sarif::results(report, &source, line.map(|_| bytes)),
            Self::Github => {
                report.findings.iter().map(|finding| github::annotation(finding, &source)).collect()
            }
            Self::Text => render::colored_text(report, &[source]) + &render::summary(report),
        }
    }
}

impl Totals {
    /// Counts a batch of results, and returns the text to print for it.
    fn add(&mut self, results: Vec<anyhow::Result<Checked>>, format: Format) -> String {
        let mut text = String::new();
        for result in results {
            let Ok(checked) = result.inspect_err(output::complain) else {
                self.status = Status::CannotRun;
                continue;
            };
            self.status = self.status.max(checked.status);
            self.documents += 1;
            self.fixable.add(checked.fixable);
            self.errors += checked.errors;
            self.warnings += checked.warnings;
            if !checked.rendered.is_empty() {
                if format == Format::Sarif && self.has_printed {
                    text.push_str(sarif::SEPARATOR);
                }
                text.push_str(&checked.rendered);
                self.has_printed = true;
            }
        }
        text
    }

    fn summary(&self) -> String {
        let (errors, warnings) = (count(self.errors, "error"), count(self.warnings, "warning"));
        format!("\nChecked {}: {errors}, {warnings}\n", count(self.documents, "document"))
    }
}
