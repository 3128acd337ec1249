//! Which findings an author is shown, and how: the levels of the flags and the project file, and its waivers.

use std::{
    cell::LazyCell,
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use agent_descriptor_checker::{
    Edition, Finding, Place, Report, Rule,
    diagnostics::{Level, Levels, Waiver, declare_rules},
    json::Position,
    warning::{DRAFT_LACKS_ACTS_FOR, MEMBER_UNKNOWN},
};
use anyhow::ensure;

use crate::{project_file::ProjectFile, values::rule};

declare_rules! {
    /// A waiver in the project file matches no finding.
    ///
    /// It would hide the next finding at that place, which nobody has judged. A run reports only the
    /// waivers that it could have used, and those whose file is gone.
    ///
    /// Example: a waiver of `host-name` for a sentence that no longer names a host.
    ///
    /// Use instead: a project file without that waiver.
    WAIVER_UNUSED("waiver-unused", "agent-descriptor", Warning, Decides::Never)
        => "remove the waiver, or correct its `file` and `pointer`";
}

// No doc comment: clap would show it as the summary of each command that has these arguments.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct LevelArgs {
    /// Leave out this rule's findings. Not for a rule that decides conformance
    #[arg(long, value_name = "RULE", value_parser = rule, value_delimiter = ',')]
    allow: Vec<&'static Rule>,
    /// Show this rule's findings as warnings
    #[arg(long, value_name = "RULE", value_parser = rule, value_delimiter = ',')]
    warn: Vec<&'static Rule>,
    /// Show this rule's findings as errors
    #[arg(long, value_name = "RULE", value_parser = rule, value_delimiter = ',')]
    deny: Vec<&'static Rule>,
}

impl LevelArgs {
    pub(crate) fn names(&self, rule: &Rule) -> bool {
        self.given().any(|(named, _)| named == rule)
    }

    fn given(&self) -> impl Iterator<Item = (&'static Rule, Level)> {
        [(&self.allow, Level::Allow), (&self.warn, Level::Warn), (&self.deny, Level::Deny)]
            .into_iter()
            .flat_map(|(rules, level)| rules.iter().map(move |rule| (*rule, level)))
    }
}

/// The levels and waivers of one run.
#[derive(Debug, Default)]
pub(crate) struct Selection {
    pub(crate) levels: Levels,
    waivers: Vec<Tracked>,
    /// The real paths of the drafts whose `acts_for` the project file gives.
    given_acts_for: HashSet<PathBuf>,
    /// The indices of the waivers, by the real path of their file and by their pointer. `None` is every file.
    index: HashMap<Option<PathBuf>, HashMap<String, Vec<usize>>>,
}

/// A waiver, and what the run has seen of it.
#[derive(Debug)]
struct Tracked {
    waiver: Waiver,
    files: Files,
    /// Where it is in the project file.
    place: Place,
    could_have_matched: AtomicBool,
    has_matched: AtomicBool,
}

/// The files that a waiver holds in.
#[derive(Debug)]
enum Files {
    Every,
    /// Its real path.
    One(PathBuf),
    Gone(PathBuf),
}

impl Selection {
    pub(crate) fn of(project: Option<&ProjectFile>) -> Self {
        let Some(project) = project else { return Self::default() };
        // The waivers are in the order of the file, so one pass finds all their lines.
        let mut last = (0, Position::START);
        let mut position = |offset| {
            let (from, start) = if offset < last.0 { (0, Position::START) } else { last };
            last = (offset, start.advanced(project.text.as_bytes(), from..offset));
            (last.1.line, last.1.column)
        };
        let waivers = project.waivers.iter().map(|listed| {
            let mut place = Place::whole(Some(&project.path.to_string_lossy()));
            (place.line, place.column) = position(listed.span.start);
            (place.end_line, place.end_column) = position(listed.span.end);
            let files = listed.file.as_ref().map_or(Files::Every, |file| {
                let real = fs::canonicalize(file).ok().filter(|real| real.is_file());
                real.map_or_else(|| Files::Gone(file.clone()), Files::One)
            });
            Tracked {
                waiver: listed.waiver.clone(),
                files,
                place,
                could_have_matched: false.into(),
                has_matched: false.into(),
            }
        });
        let waivers: Vec<_> = waivers.collect();
        let mut index = HashMap::<_, HashMap<_, Vec<_>>>::new();
        for (number, tracked) in waivers.iter().enumerate() {
            let file = match &tracked.files {
                Files::Every => None,
                Files::One(real) => Some(real.clone()),
                Files::Gone(_) => continue,
            };
            let pointer = tracked.waiver.pointer().to_string();
            index.entry(file).or_default().entry(pointer).or_default().push(number);
        }
        let agents = project.agents.iter().filter(|agent| agent.acts_for.is_some());
        let given_acts_for =
            agents.filter_map(|it| fs::canonicalize(&it.descriptor).ok()).collect();
        Self { levels: project.levels.clone(), waivers, given_acts_for, index }
    }

    /// The real path of a file, if anything could need it.
    fn real(&self, file: &Path) -> Option<PathBuf> {
        (!self.waivers.is_empty() || !self.given_acts_for.is_empty())
            .then(|| fs::canonicalize(file).ok())?
    }

    /// The waivers that match a finding in the file with this real path, in the order of the project file.
    fn matching(&self, finding: &Finding, real: Option<&PathBuf>) -> Vec<&Tracked> {
        let pointer = finding.place.pointer.as_str();
        let outer = pointer.match_indices('/').map(|(end, _)| &pointer[..end]).chain([pointer]);
        let files = [None].into_iter().chain(real.cloned().map(Some));
        let by_pointer = files.filter_map(|file| self.index.get(&file));
        let mut numbers: Vec<_> = by_pointer
            .flat_map(|waivers| outer.clone().filter_map(|pointer| waivers.get(pointer)))
            .flatten()
            .collect();
        numbers.sort_unstable();
        let waivers = numbers.into_iter().map(|number| &self.waivers[*number]);
        waivers.filter(|tracked| tracked.waiver.matches(finding)).collect()
    }

    /// The same selection, with the levels of the flags in place of the file's.
    pub(crate) fn with_flags(
        mut self,
        flags: &LevelArgs,
        edition: Edition,
    ) -> anyhow::Result<Self> {
        for (rule, level) in flags.given() {
            let has_one_level = flags.given().all(|other| other.0 != rule || other.1 == level);
            ensure!(has_one_level, "`{}` is given two levels", rule.name);
            self.levels.set(rule, level, edition)?;
        }
        Ok(self)
    }

    /// `member-unknown` runs only once it is given a level.
    pub(crate) fn lists_unknown_members(&self) -> bool {
        matches!(self.levels.of(&MEMBER_UNKNOWN), Some(Level::Warn | Level::Deny))
    }

    /// Applies the waivers and the levels to a report on `file`, or on a document that was made from it.
    pub(crate) fn apply(&self, report: &mut Report, file: &Path) {
        let (path, own) = (&report.path, LazyCell::new(|| self.real(file)));
        report.findings.retain_mut(|finding| {
            let another =
                finding.place.document.as_ref().filter(|name| Some(*name) != path.as_ref());
            let real = another.map_or_else(|| own.clone(), |name| self.real(Path::new(name)));
            let waivers = self.matching(finding, real.as_ref());
            for tracked in &waivers {
                tracked.has_matched.store(true, Relaxed);
            }
            let is_given = *finding.rule == DRAFT_LACKS_ACTS_FOR
                && real.is_some_and(|real| self.given_acts_for.contains(&real));
            if is_given || waivers.iter().any(|tracked| tracked.waiver.excuses(finding)) {
                return false;
            }
            let is_lowered = self.levels.of(finding.rule).is_some_and(|level| level != Level::Deny);
            if let Some(tracked) = waivers.first() {
                let line = tracked.place.line;
                say_it_stays(finding, &format!("the waiver on line {line} of the project file"));
            } else if is_lowered && finding.is_decisive() {
                say_it_stays(finding, "the rule's level");
            }
            true
        });
        self.levels.apply(report);
    }

    /// Leaves out the warnings and notes that are allowed or waived, and changes nothing else.
    pub(crate) fn hide_excused(&self, report: &mut Report) {
        let path = &report.path;
        report.findings.retain(|finding| {
            let file = finding.place.document.as_ref().or(path.as_ref());
            let real = file.and_then(|file| self.real(Path::new(file)));
            let is_allowed = self.levels.of(finding.rule) == Some(Level::Allow);
            finding.is_error()
                || finding.is_decisive()
                || !is_allowed && self.matching(finding, real.as_ref()).is_empty()
        });
    }

    /// Records that `file` was judged by each rule for which `ran` holds.
    pub(crate) fn note_judged(&self, file: &Path, ran: impl Fn(&Rule) -> bool) {
        let of_the_file = self.real(file).and_then(|real| self.index.get(&Some(real)));
        for number in of_the_file.into_iter().flat_map(HashMap::values).flatten() {
            let tracked = &self.waivers[*number];
            if ran(tracked.waiver.rule()) {
                tracked.could_have_matched.store(true, Relaxed);
            }
        }
    }

    /// Records that every file of the project was judged by each rule for which `ran` holds.
    pub(crate) fn note_all_judged(&self, ran: impl Fn(&Rule) -> bool) {
        for tracked in &self.waivers {
            if matches!(tracked.files, Files::Every) && ran(tracked.waiver.rule()) {
                tracked.could_have_matched.store(true, Relaxed);
            }
        }
    }

    /// A finding for each waiver that could have matched and did not, or whose file is gone.
    pub(crate) fn unused_waivers(&self) -> Vec<Finding> {
        let unused = self.waivers.iter().filter_map(|tracked| {
            let rule = tracked.waiver.rule().name;
            let message = match &tracked.files {
                Files::Gone(file) => {
                    format!(
                        "this waiver of `{rule}` is for {}, and there is no such file",
                        file.display()
                    )
                }
                _ if tracked.has_matched.load(Relaxed)
                    || !tracked.could_have_matched.load(Relaxed) =>
                {
                    return None;
                }
                _ => format!("this waiver of `{rule}` matches no finding"),
            };
            Some(Finding::new(&WAIVER_UNUSED, tracked.place.clone(), message))
        });
        let mut report = Report::from(unused.collect::<Vec<_>>());
        self.levels.apply(&mut report);
        report.findings
    }
}

fn say_it_stays(finding: &mut Finding, despite: &str) {
    finding.help =
        format!("{}; this decides conformance, so {despite} does not apply", finding.help).into();
}
