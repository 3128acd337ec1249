//! `check --fix`, `--unsafe-fixes` and `--diff`.

use std::{
    fs,
    io::{self, IsTerminal},
    path::{Component, Path, PathBuf},
};

use agent_descriptor_checker::Report;
use agent_descriptor_diagnostics::{Applicability, masked};
use agent_descriptor_operations::{Error, FixReport};
use anyhow::Context;

use crate::{
    input::is_stdin,
    output, patch,
    render::{count, printable, printable_lines},
};

// No doc comment: clap would show it as the summary of each command that has these arguments.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true))]
pub(crate) struct FixArgs {
    /// Apply the safe fixes to each file, then check what is left
    #[arg(long)]
    fix: bool,
    /// Apply the unsafe fixes too. They may delete a comment, make a promise, grant something or take out a signature
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Print the fixes as a patch in place of the findings, and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,
}

/// What fixing did with one document.
pub(crate) enum Mended {
    Nothing,
    Written(Vec<u8>),
    Patch(String),
}

impl Mended {
    /// The file's new bytes, if it has any.
    pub(crate) fn written(&self) -> Option<&[u8]> {
        if let Self::Written(bytes) = self { Some(bytes) } else { None }
    }

    /// What is printed in place of the findings, if anything.
    pub(crate) fn patch(&self) -> Option<String> {
        if let Self::Patch(patch) = self { Some(patch.clone()) } else { None }
    }
}

impl FixArgs {
    pub(crate) fn prints_patches(&self) -> bool {
        self.diff
    }

    /// `line` is the document's line, if `name` is a stream of them. `fix` is told whether to apply the
    /// unsafe fixes too. `folders` are those in which files were looked for.
    pub(crate) fn mend(
        &self,
        name: &str,
        line: Option<usize>,
        folders: &[PathBuf],
        bytes: &[u8],
        fix: impl FnOnce(bool) -> Result<FixReport, Error>,
    ) -> anyhow::Result<Mended> {
        if !self.fix && !self.diff {
            return Ok(Mended::Nothing);
        }
        let fixed = fix(self.unsafe_fixes)?;
        if self.diff {
            return Ok(Mended::Patch(patch(name, bytes, &fixed)));
        }
        if fixed.fixed == 0 {
            return Ok(Mended::Nothing);
        }
        let own_file = Some(Path::new(name))
            .filter(|file| line.is_none() && !is_stdin(file) && file.is_file());
        let no_file = || {
            format!(
                "{name} is not a file of its own, so it cannot be fixed; `--diff` shows the fixes"
            )
        };
        let file = own_file.with_context(no_file)?;
        if is_behind_a_link_out(file, folders) {
            output::remark(&format!(
                "note: {name} is not fixed, because a link leads out of the folder; name the file itself to fix it"
            ));
            return Ok(Mended::Nothing);
        }
        output::replace_file(file, &fixed.document)?;
        output::remark(&format!("{name}: fixed {}", count(fixed.fixed, "finding")));
        Ok(Mended::Written(fixed.document))
    }
}

/// Whether `file` seems to be in one of `folders`, and really is in none. A file that was named is its own folder.
fn is_behind_a_link_out(file: &Path, folders: &[PathBuf]) -> bool {
    let seems_inside = |folder: &&PathBuf| {
        let is_a_step_in = |step| matches!(step, Component::Normal(_) | Component::CurDir);
        file.strip_prefix(folder).is_ok_and(|rest| rest.components().all(is_a_step_in))
    };
    let is_inside = |folder: &PathBuf| {
        let real =
            fs::canonicalize(file).ok().zip(fs::canonicalize(Path::new(".").join(folder)).ok());
        real.is_some_and(|(file, folder)| file.starts_with(folder))
    };
    let mut holders = folders.iter().filter(seems_inside).peekable();
    holders.peek().is_some() && !holders.any(is_inside)
}

/// A unified diff. A line with a credential is masked, and then does not apply.
fn patch(name: &str, bytes: &[u8], fixed: &FixReport) -> String {
    if fixed.fixed == 0 {
        return String::new();
    }
    if str::from_utf8(bytes).is_err() || bytes.contains(&0) {
        output::remark(&format!("{name} would be saved as UTF-8, which a patch cannot show"));
    }
    let (before, after, name) = (masked(bytes), masked(&fixed.document), printable(name));
    let patch = patch::unified(&name, &before, &after);
    if io::stdout().is_terminal() {
        printable_lines(&patch.replace("\r\n", "\n")).into_owned()
    } else {
        patch
    }
}

/// How many findings have a safe fix, and how many an unsafe one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fixable([usize; 2]);

impl Fixable {
    pub(crate) fn of(report: &Report) -> Self {
        let fixes = || report.findings.iter().filter_map(|finding| finding.fix.as_ref());
        let safe = fixes().filter(|fix| fix.applicability == Applicability::Safe).count();
        Self([safe, fixes().count() - safe])
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.0 = [self.0[0] + other.0[0], self.0[1] + other.0[1]];
    }

    /// Says on stderr which flag would apply them.
    pub(crate) fn tell(self) {
        match self.0 {
            [0, 0] => {}
            [safe, 0] => output::remark(&format!("`--fix` mends {safe} of these")),
            [0, others] => {
                output::remark(&format!("`--fix --unsafe-fixes` mends {others} of these"));
            }
            [safe, others] => {
                output::remark(&format!(
                    "`--fix` mends {safe} of these, and `--unsafe-fixes` {others} more"
                ));
            }
        }
    }
}
