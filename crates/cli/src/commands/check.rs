//! `check`.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use agent_descriptor_checker::{self as checker, Finding, Options, Report, Rule};
use agent_descriptor_operations::{
    self as operations, CheckRequest, Input, Operation, RecognizeRequest,
};
use agent_descriptor_projections::DocumentKind;
use anyhow::bail;

use super::drift::JwkArgs;
use crate::{
    batch::{self, Checked, Ending, Item, Items, Listing, Totals},
    context::Context,
    fixing::FixArgs,
    hints,
    input::{find_document, read_document},
    outcome::{Outcome, Status},
    output,
    project_file::ProjectFile,
    render::{self, Source, github, sarif},
    selection::{LevelArgs, Selection},
    values,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Check {
    /// Files, folders (every *.json below them), *.jsonl streams, URLs, or `-`. Without any, the
    /// project file's agents, or else the Descriptors below the working folder
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The edition of the rules
    #[arg(long, value_enum, default_value_t)]
    profile: Profile,
    /// Judge every file as this kind. Without it, a file is judged as the kind that it looks like, and otherwise as
    /// a Descriptor
    #[arg(long = "as", value_name = "KIND", conflicts_with = "profile")]
    #[arg(value_parser = values::kind(|_| true))]
    kind: Option<DocumentKind>,
    #[command(flatten)]
    jwk: JwkArgs,
    /// Read stdin, and each file that is named, as one document a line
    #[arg(long, requires = "paths")]
    jsonl: bool,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    fixes: FixArgs,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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

impl Check {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let selection = context.selection_with(&self.levels)?;
        let request = CheckRequest {
            profile: matches!(self.profile, Profile::Floor).then_some(operations::Profile::Floor),
            list_unknown_members: selection.lists_unknown_members(),
            jwk: self.jwk.read(context)?,
            allow_private: context.allow_private,
            ..CheckRequest::default()
        };
        let Listing { items, deployments } = self.listing(context)?;
        let run = Run {
            command: &self,
            request,
            options: &context.options,
            all_findings: context.all_findings,
            selection,
            deny_warnings: context.deny_warnings,
            folders: self.folders(context),
            has_judged_all: true.into(),
        };
        let (client, max_bytes) = (&context.client, context.options.max_bytes);
        let (project, options) = (context.project.as_ref(), &context.options);
        let work = |item| match item {
            Item::File(path) => {
                let is_listed =
                    |project: &ProjectFile| self.kind.is_none() && project.has_deployment(&path);
                let kind = if deployments.contains(&path) || project.is_some_and(is_listed) {
                    Some(DocumentKind::Deployment)
                } else {
                    self.kind
                };
                let (name, bytes, warnings) = if let Some(sought) = served_as(kind) {
                    find_document(&path, sought, client, max_bytes)?
                } else {
                    let (name, bytes) = read_document(&path, client, max_bytes)?;
                    (name, bytes, Vec::new())
                };
                let document = Input { name, ..Input::new(bytes) };
                let kind = match kind {
                    None if self.recognises(&path, project) => {
                        RecognizeRequest { document: document.clone() }.perform(options)?.kind
                    }
                    kind => kind,
                };
                run.check(kind, (&document.name, None), &document.bytes, warnings)
            }
            Item::Line { file, number, bytes } => {
                run.check(self.kind, (&file, Some(number)), &bytes, Vec::new())
            }
            Item::Failed(error) => Err(error),
        };

        let is_sarif = self.format == Format::Sarif;
        if is_sarif {
            output::print(&sarif::opening())?;
        }
        let mut totals = Totals::new(if is_sarif { sarif::SEPARATOR } else { "" });
        let emit = |results| output::try_print(&totals.add(results));
        if batch::run(items, work, emit)? == Ending::CutShort {
            return Ok(Status::CannotRun);
        }
        if let Some(project) = &context.project {
            run.report_unused_waivers(&project.path.to_string_lossy(), &mut totals)?;
        }
        match self.format {
            Format::Sarif => output::print(&sarif::closing(totals.status != Status::CannotRun))?,
            Format::Text if !self.fixes.prints_patches() => {
                totals.fixable.tell();
                if totals.documents > 1 || self.paths.is_empty() {
                    output::print(&totals.summary())?;
                }
            }
            _ => {}
        }
        Ok(totals.status)
    }

    /// A file that is meant to be a Descriptor must not pass as something else.
    fn recognises(&self, path: &Path, project: Option<&ProjectFile>) -> bool {
        !self.paths.is_empty()
            && !matches!(self.profile, Profile::Floor)
            && project.is_none_or(|project| project.agent_of(path).is_none())
    }

    fn folders(&self, context: &Context) -> Vec<PathBuf> {
        if !self.paths.is_empty() {
            return self.paths.clone();
        }
        let project = context.project.as_ref().and_then(|project| project.path.parent());
        vec![project.map(Path::to_owned).unwrap_or_default()]
    }

    fn listing(&self, context: &Context) -> anyhow::Result<Listing> {
        let (project, max_bytes) = (context.project.as_ref(), context.options.max_bytes);
        if !self.paths.is_empty() {
            let items = Items::new(&self.paths, self.jsonl, max_bytes);
            return Ok(Listing { items, deployments: HashSet::new() });
        }
        match self.kind {
            None | Some(DocumentKind::Descriptor) => Listing::new(project, max_bytes),
            Some(DocumentKind::Deployment) => Listing::deployments(project),
            Some(_) => bail!(
                "name the files to check; only Descriptors and deployment files are found without a path"
            ),
        }
    }
}

/// What the threads of one run share.
struct Run<'c> {
    command: &'c Check,
    /// What is asked about each document.
    request: CheckRequest,
    options: &'c Options,
    all_findings: bool,
    selection: Selection,
    deny_warnings: bool,
    /// The paths that were named, or else the folder in which files are looked for.
    folders: Vec<PathBuf>,
    /// False once a document was too broken for its rules to run.
    has_judged_all: AtomicBool,
}

impl Run<'_> {
    /// The request for one document: a Descriptor, unless it is of another `kind`.
    fn request(&self, kind: Option<DocumentKind>, bytes: &[u8]) -> CheckRequest {
        CheckRequest { document: Input::new(bytes), kind, ..self.request.clone() }
    }

    /// Fixes one document if asked to, and renders what is left. `warnings` are about where it was found.
    fn check(
        &self,
        kind: Option<DocumentKind>,
        (file, line): (&str, Option<usize>),
        bytes: &[u8],
        warnings: Vec<Finding>,
    ) -> anyhow::Result<Checked> {
        let Check { fixes, format, paths, .. } = self.command;
        let select = |mut report| {
            self.selection.apply(&mut report, Path::new(file));
            report
        };
        let mended = fixes.mend(file, line, &self.folders, bytes, |unsafe_fixes| {
            let request = self.request(kind, bytes).into_fix(unsafe_fixes);
            request.perform_selecting(self.options, |report| {
                self.selection.apply(report, Path::new(file));
            })
        })?;
        let bytes = mended.written().unwrap_or(bytes);
        let mut report = self.request(kind, bytes).perform(self.options)?;
        report.findings.extend(warnings);
        if let Some(kind) = kind.filter(|kind| *kind != DocumentKind::Descriptor) {
            report = report.with_details(&serde_json::json!({"kind": kind}));
        }
        if report.state.is_some() || report.conforms() {
            // Other commands report on a Descriptor and its deployment file too, and may need a waiver.
            let is_a_projection = kind.is_some_and(DocumentKind::is_projection);
            self.selection
                .note_judged(Path::new(file), |rule| is_a_projection || is_run_by_check(rule));
        } else {
            self.has_judged_all.store(false, Relaxed);
        }
        let name = line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"));
        let report = select(hints::with_flags(report, Some(bytes)).with_path(&name));
        // Of a whole project, people are shown only the files that need them.
        let is_quiet = paths.is_empty() && *format == Format::Text && report.findings.is_empty();
        let rendered = match mended.patch() {
            Some(patch) => patch,
            None if is_quiet => String::new(),
            None => {
                let text = format.render(&report, (file, line), bytes, self.all_findings);
                let is_a_guess = *format == Format::Text && self.command.kind.is_none();
                match is_a_guess.then(|| judged_as(kind, &report, bytes)).flatten() {
                    Some(words) => format!("{}; {words}\n", text.trim_end_matches('\n')),
                    None => text,
                }
            }
        };
        Ok(Checked::new(&report, rendered, self.deny_warnings))
    }

    fn report_unused_waivers(&self, project_file: &str, totals: &mut Totals) -> anyhow::Result<()> {
        let Check { fixes, format, paths, kind, .. } = self.command;
        let is_whole = paths.is_empty() && kind.is_none() && totals.status != Status::CannotRun;
        if is_whole && self.has_judged_all.load(Relaxed) {
            self.selection.note_all_judged(is_run_by_check);
        }
        let report = Report::from(self.selection.unused_waivers()).with_path(project_file);
        if report.findings.is_empty() || fixes.prints_patches() {
            return Ok(());
        }
        let rendered = match format {
            Format::Text => render::findings(&report, &[], self.all_findings),
            _ => format.render(&report, (project_file, None), &[], true),
        };
        let mut text = String::new();
        totals.add_findings(&Checked::new(&report, rendered, self.deny_warnings), &mut text);
        output::print(&text)
    }
}

/// The end of a document's last line, unless it is plainly a Descriptor.
fn judged_as(kind: Option<DocumentKind>, report: &Report, bytes: &[u8]) -> Option<String> {
    if let Some(kind) = kind {
        return Some(format!("judged as `{kind}`"));
    }
    report.find(&checker::refusal::REQUIRED_MEMBER)?;
    let is_unknown = DocumentKind::of(&checker::json::parse(bytes).ok()?).is_none();
    is_unknown.then(|| "of no known kind, so judged as a Descriptor".into())
}

/// What to look for at an agent's URL. No agent serves its deployment file.
fn served_as(kind: Option<DocumentKind>) -> Option<DocumentKind> {
    Some(kind.unwrap_or(DocumentKind::Descriptor)).filter(|kind| *kind != DocumentKind::Deployment)
}

fn is_run_by_check(rule: &Rule) -> bool {
    checker::document_rules().any(|known| known == rule)
}

impl Format {
    fn render(
        self,
        report: &Report,
        (file, line): (&str, Option<usize>),
        bytes: &[u8],
        shows_all: bool,
    ) -> String {
        let source = Source::new(file, bytes).on_line(line);
        match self {
            Self::Json => render::json_line(report),
            Self::Sarif => sarif::results(report, &source, line.map(|_| bytes)),
            Self::Github => {
                report.findings.iter().map(|finding| github::annotation(finding, &source)).collect()
            }
            Self::Text => render::findings(report, &[source], shows_all) + &render::summary(report),
        }
    }
}
