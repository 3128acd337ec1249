//! What every command shares: the options, the clock and the inputs read so far.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    time::Duration,
};

use agent_descriptor_checker::{
    Conforming, Edition, Options, Origin, Report, json::DEFAULT_MAX_BYTES,
};
use agent_descriptor_client::{Client, DocumentKind, Policy};
pub(crate) use agent_descriptor_operations::Input;
use agent_descriptor_operations::Operation;
use anyhow::{Context as _, bail, ensure};
use jiff::Timestamp;

use crate::{
    hints,
    input::{as_url, find_document, is_stdin, read_document},
    outcome::{Failure, Outcome, Status},
    output,
    project_file::{self, ProjectFile},
    render::{self, Format, Source},
    selection::{LevelArgs, Selection},
    values::{edition, seconds},
};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Global options")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct GlobalArgs {
    /// The edition of the standard that decides conformance [default: 0.26]
    #[arg(long, global = true, value_parser = edition())]
    edition: Option<Edition>,
    /// Use this project file, and not the nearest agent-descriptor.toml. A command that reads none refuses it
    #[arg(long, global = true, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Use no project file
    #[arg(long, global = true, conflicts_with = "project")]
    no_project: bool,
    /// Use this time in place of the clock, for reproducible output
    #[arg(long, global = true, value_name = "RFC3339")]
    now: Option<Timestamp>,
    /// Refuse any document larger than this
    #[arg(long, global = true, value_name = "BYTES", default_value_t = DEFAULT_MAX_BYTES)]
    max_bytes: usize,
    /// Exit with 1 on a warning too
    #[arg(long, global = true)]
    deny_warnings: bool,
    /// Show every finding with its source. Without it, a long report is grouped by rule
    #[arg(long, global = true)]
    all_findings: bool,
    /// Reach plain HTTP, and loopback and private addresses
    #[arg(long, global = true)]
    allow_private: bool,
    /// Send this header to the origins that you name, and to no other
    #[arg(long, global = true, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// Send every request through this HTTP proxy, which looks up names out of the address policy's sight
    #[arg(long, global = true, value_name = "URL")]
    proxy: Option<String>,
    /// How long one request may take, or a conformance harness stay silent
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = Policy::default().timeout.as_secs())]
    #[arg(value_parser = seconds())]
    timeout: u64,
}

#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) options: Options,
    pub(crate) now: Timestamp,
    pub(crate) flags: Flags,
    pub(crate) deny_warnings: bool,
    pub(crate) all_findings: bool,
    pub(crate) allow_private: bool,
    pub(crate) timeout: Duration,
    pub(crate) client: Client,
    /// `None` also for a command that never reads it.
    pub(crate) project: Option<ProjectFile>,
    /// The project's levels and waivers.
    selection: Selection,
    /// Kept so that findings can be shown with their source.
    inputs: RefCell<Vec<Input>>,
}

/// What the flags said, for a command that outlives one project file and one reading of the clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flags {
    pub(crate) edition: Option<Edition>,
    pub(crate) now: Option<Timestamp>,
    pub(crate) no_project: bool,
}

impl Context {
    pub(crate) fn new(arguments: &GlobalArgs, reads_the_project: bool) -> anyhow::Result<Self> {
        ensure!(
            reads_the_project || arguments.project.is_none(),
            "this command reads no project file, so leave `--project` out"
        );
        let path = (reads_the_project && !arguments.no_project)
            .then(|| arguments.project.clone().or_else(project_file::find));
        let project =
            path.flatten().map(|path| ProjectFile::read(&path, arguments.edition)).transpose()?;
        let edition = project.as_ref().map(|project| project.edition).or(arguments.edition);
        let now = arguments.now.unwrap_or_else(|| {
            let now = Timestamp::now();
            Timestamp::from_second(now.as_second()).unwrap_or(now)
        });
        let selection = Selection::of(project.as_ref());
        let mut options = Options::new()
            .with_edition(edition.unwrap_or_default())
            .with_max_bytes(arguments.max_bytes)
            .with_now(now);
        options.lists_unknown_members = selection.lists_unknown_members();
        let GlobalArgs { deny_warnings, allow_private, .. } = *arguments;
        let timeout = Duration::from_secs(arguments.timeout);
        let mut policy = Policy::default();
        (policy.allow_private, policy.timeout, policy.options) =
            (allow_private, timeout, options.clone());
        // These are parsed here, because clap would repeat a value that it refuses.
        let proxy = arguments.proxy.as_deref().map(str::parse).transpose();
        policy.proxy = proxy.context("cannot use `--proxy`")?;
        for header in &arguments.header {
            let (name, value) = header.split_once(':').context("`--header` takes `NAME: VALUE`")?;
            policy.headers.push((name.trim().into(), value.trim().into()));
        }
        Ok(Self {
            options,
            now,
            flags: Flags {
                edition: arguments.edition,
                now: arguments.now,
                no_project: arguments.no_project,
            },
            deny_warnings,
            all_findings: arguments.all_findings,
            allow_private,
            timeout,
            client: Client::new(policy),
            project,
            selection,
            inputs: RefCell::default(),
        })
    }

    /// Reads a file, a URL, or stdin for `-`.
    pub(crate) fn read(&self, path: &Path) -> anyhow::Result<Input> {
        if is_stdin(path) && self.inputs.borrow().iter().any(|input| input.name == "-") {
            bail!("`-` is given twice, and stdin holds one document");
        }
        let (name, bytes) = read_document(path, &self.client, self.options.max_bytes)?;
        let origin = if as_url(path)?.is_some() { Origin::Network } else { Origin::Local };
        Ok(Input { origin, ..self.remember(name, &bytes) })
    }

    pub(crate) fn read_optional(&self, path: Option<&PathBuf>) -> anyhow::Result<Option<Input>> {
        path.map(|path| self.read(path)).transpose()
    }

    /// Performs an operation under the global options.
    pub(crate) fn ask<O: Operation>(&self, request: O) -> Outcome<O::Answer> {
        Ok(request.perform(&self.options)?)
    }

    /// Reads a file or stdin, or finds the document from a URL and shows any warning about where it is.
    pub(crate) fn find(&self, path: &Path, kind: DocumentKind) -> Outcome<Input> {
        let (name, bytes, warnings) =
            find_document(path, kind, &self.client, self.options.max_bytes)?;
        let input = self.remember(name, &bytes);
        self.admit(&Report::from(warnings).with_path(&input.name))?;
        Ok(input)
    }

    /// Reads a Descriptor, and refuses one that has an error.
    pub(crate) fn descriptor(&self, path: &Path) -> Outcome<Conforming> {
        self.conforming(&self.read(path)?)
    }

    pub(crate) fn conforming(&self, input: &Input) -> Outcome<Conforming> {
        match Conforming::check(&*input.bytes, &self.options) {
            Ok(descriptor) => Ok(descriptor.named(&input.name)),
            Err(report) => Err(report.with_path(&input.name).into()),
        }
    }

    /// Reads a file with one of the libraries' `parse` functions, which all take these arguments.
    pub(crate) fn parse<T>(
        &self,
        path: &Path,
        parse: impl FnOnce(Option<&str>, &[u8], &Options) -> Result<T, Report>,
    ) -> Outcome<T> {
        let input = self.read(path)?;
        Ok(parse(Some(&input.name), &input.bytes, &self.options)
            .map_err(|report| report.with_path(&input.name))?)
    }

    pub(crate) fn remember(&self, name: String, bytes: &[u8]) -> Input {
        let input = Input { name, ..Input::new(bytes) };
        self.inputs.borrow_mut().push(input.clone());
        input
    }

    /// Lets go of the bytes that have been read, so that a long run keeps one document at a time. That
    /// stdin has been read is remembered.
    pub(crate) fn forget_inputs(&self) {
        self.inputs.borrow_mut().retain(|input| input.name == "-");
    }

    /// The project's levels and waivers, under a command's own flags.
    pub(crate) fn selection_with(&self, flags: &LevelArgs) -> anyhow::Result<Selection> {
        Selection::of(self.project.as_ref()).with_flags(flags, self.options.edition)
    }

    pub(crate) fn status_of(&self, report: &Report) -> Status {
        Status::of(report, self.deny_warnings)
    }

    fn with_flags(&self, report: Report) -> Report {
        let inputs = self.inputs.borrow();
        let source = inputs.iter().rev().find(|input| Some(&input.name) == report.path.as_ref());
        hints::with_flags(report, source.map(|input| &*input.bytes))
    }

    fn findings_as_text(&self, report: &Report) -> String {
        let inputs = self.inputs.borrow();
        let sources: Vec<_> =
            inputs.iter().map(|input| Source::new(&input.name, &input.bytes)).collect();
        render::findings(report, &sources, self.all_findings)
    }

    /// Shows findings beside a command's real result, on stderr.
    pub(crate) fn tell(&self, report: &Report) {
        let mut report = self.with_flags(report.clone());
        self.selection.hide_excused(&mut report);
        output::aside(&self.findings_as_text(&report));
    }

    /// Shows the warnings of a command that is about to write something, and stops it if they are denied.
    pub(crate) fn admit(&self, report: &Report) -> Outcome<()> {
        self.admit_made_from(Path::new(report.path.as_deref().unwrap_or_default()), report)
    }

    /// As [`Self::admit`], for a document that was made from `source`, whose waivers hold in it too.
    pub(crate) fn admit_made_from(&self, source: &Path, report: &Report) -> Outcome<()> {
        let mut report = report.clone();
        self.selection.apply(&mut report, source);
        if self.status_of(&report) != Status::Fine {
            return Err(report.into());
        }
        self.tell(&report);
        Ok(())
    }

    /// Prints the result of a command that judges something. A refusal is a result too.
    pub(crate) fn judge(&self, format: Format, judgement: Outcome<(Report, String)>) -> Outcome {
        let (report, summary) = match judgement {
            Ok(judgement) => judgement,
            Err(Failure::Refused(report)) => (report, String::new()),
            Err(failure) => return Err(failure),
        };
        let report = self.with_flags(report);
        match format {
            Format::Json => output::print(&render::json_line(&report))?,
            Format::Text => output::print(
                &(self.findings_as_text(&report) + &render::printable_lines(&summary)),
            )?,
        }
        Ok(Status::of(&report, self.deny_warnings))
    }
}

/// Judges each path in turn. One that cannot be read does not stop the rest.
pub(crate) fn for_each(paths: &[PathBuf], mut judge: impl FnMut(&Path) -> Outcome) -> Outcome {
    let mut worst = Status::Fine;
    for path in paths {
        worst = worst.max(match judge(path) {
            Err(Failure::CannotRun(error)) => {
                output::complain(&error);
                Status::CannotRun
            }
            judged => judged?,
        });
    }
    Ok(worst)
}

// No doc comment: clap would show it as the summary of each command that has these arguments.
#[derive(Debug, clap::Args)]
pub(crate) struct OutputArgs {
    /// Write to this file, atomically, and not to stdout
    #[arg(short, long = "output", value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

impl OutputArgs {
    /// What writing would replace, if that is a regular file.
    pub(crate) fn present_content(&self) -> Option<Vec<u8>> {
        std::fs::read(self.output.as_deref().filter(|path| !is_stdin(path) && path.is_file())?).ok()
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Outcome {
        match self.output.as_deref().filter(|path| !is_stdin(path)) {
            Some(path) => output::replace_file(path, bytes)?,
            None => output::print_document(bytes)?,
        }
        Ok(Status::Fine)
    }
}
