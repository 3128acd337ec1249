//! Where an agent's files come from: what `init` adopts, and `sync` and `audit` read again.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use agent_descriptor_checker::scan::{Context as Scan, suspects};
use agent_descriptor_client::{Adopted, Url};
use anyhow::Context as _;
use signal_hook::{consts::TERM_SIGNALS, flag};

use crate::{
    context::Context, outcome::Outcome, output, project_file::Source, words::without_secrets,
};

/// Ours to know, and no server's.
const SECRET_VARIABLES: [&str; 2] = ["AGENT_DESCRIPTOR_SEED", "AGENT_DESCRIPTOR_TOKEN"];

impl Source {
    /// Reads the source. A command is announced before it runs. `entry` chooses among a catalog's agents.
    pub(crate) fn adopt(&self, entry: Option<&str>, context: &Context) -> Outcome<Adopted> {
        match self {
            Self::Url(url) => Ok(context.client.adopt_url(url, entry)?),
            Self::File(path) => {
                let file = context.read(path)?;
                Ok(context.client.adopt_document(&file.name, &file.bytes, entry)?)
            }
            Self::Command { words, folder } => {
                let place = if folder == Path::new(".") {
                    String::new()
                } else {
                    format!(" in {}", folder.display())
                };
                output::remark(&format!("Running{place}: {}", without_secrets(words).join(" ")));
                let mut command = command(words, folder)?;
                Ok(interruptibly(|flag| context.client.adopt_command(&mut command, flag))??.into())
            }
        }
    }

    /// The same source as a project file in `project` records it, or `None` if it may hold a credential.
    pub(crate) fn as_seen_from(&self, project: &Path) -> anyhow::Result<Option<Self>> {
        Ok(match self {
            Self::Url(url) => is_public(url).then(|| self.clone()),
            Self::File(path) if path.is_absolute() => Some(self.clone()),
            Self::File(path) => {
                let folder = path.parent().filter(|folder| *folder != Path::new(""));
                let folder = way(project, folder.unwrap_or(Path::new(".")))?;
                Some(Self::File(folder.join(path.file_name().unwrap_or_default())))
            }
            Self::Command { words, .. } if without_secrets(words) != *words => None,
            Self::Command { words, folder } => {
                Some(Self::Command { words: words.clone(), folder: way(project, folder)? })
            }
        })
    }
}

fn command(words: &[String], folder: &Path) -> anyhow::Result<Command> {
    let (program, arguments) = words.split_first().context("there is no command")?;
    // Platforms differ on which folder a relative program is looked for in.
    let is_a_path = Path::new(program).components().count() > 1;
    let program =
        if is_a_path { std::path::absolute(folder.join(program))? } else { program.into() };
    anyhow::ensure!(
        folder.is_dir(),
        "cannot run the command in {}: there is no such folder",
        folder.display()
    );
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder);
    for variable in SECRET_VARIABLES {
        command.env_remove(variable);
    }
    Ok(command)
}

/// While `run` runs, Ctrl-C or a hangup only sets its flag, so that it can stop the server first. Then we end as usual.
fn interruptibly<T>(run: impl FnOnce(&AtomicBool) -> T) -> anyhow::Result<T> {
    static FLAGS: OnceLock<[Arc<AtomicBool>; 2]> = OnceLock::new();
    let is_first = FLAGS.get().is_none();
    let [is_idle, is_interrupted] = FLAGS.get_or_init(Default::default);
    let signals = TERM_SIGNALS.iter();
    #[cfg(unix)]
    let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
    for &signal in signals.filter(|_| is_first) {
        flag::register_conditional_default(signal, is_idle.clone())?;
        flag::register(signal, is_interrupted.clone())?;
    }
    is_idle.store(false, Ordering::SeqCst);
    let result = run(is_interrupted);
    is_idle.store(true, Ordering::SeqCst);
    if is_interrupted.load(Ordering::SeqCst) {
        signal_hook::low_level::raise(signal_hook::consts::SIGINT)?;
    }
    Ok(result)
}

/// A query or a user can be a credential of any shape.
fn is_public(url: &Url) -> bool {
    let mut parts = url.path().split('/').chain([url.as_str()]);
    url.query().is_none()
        && url.authority().rsplit_once('@').is_none()
        && parts.all(|part| suspects(&part.into(), Scan::NONE).is_empty())
}

/// The path from one folder to another. It is relative if the two would be moved together: when one holds
/// the other, or both are in one Git repository.
fn way(from: &Path, to: &Path) -> anyhow::Result<PathBuf> {
    let here = env::current_dir()?;
    let resolved = |path: &Path| {
        fs::canonicalize(here.join(path)).with_context(|| format!("cannot find {}", path.display()))
    };
    let (from, to) = (resolved(from)?, resolved(to)?);
    for (steps, shared) in from.ancestors().enumerate() {
        let Ok(down) = to.strip_prefix(shared) else { continue };
        if steps == 0
            || shared == to
            || shared.ancestors().any(|folder| folder.join(".git").exists())
        {
            return Ok(std::iter::repeat_n(Path::new(".."), steps)
                .chain([down])
                .flat_map(Path::components)
                .collect());
        }
        break;
    }
    Ok(to)
}
