//! Each way to install the package, into a new environment outside the checkout.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use agent_descriptor::catalog::VERSION;
use anyhow::ensure;

use crate::{
    dist::python::{Maturin, NOTICES},
    interop::{binary::Binary, command, folders, tally::Tally, venv::Venv},
    root, without_our_package,
};

pub(super) fn run(
    binary: &Binary,
    maturin: &Maturin,
    wheel: &Path,
    tally: &mut Tally,
) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let outside = Outside::new(binary, folder.path())?;

    let from_the_wheel = outside.main_job("wheel", |venv| {
        let mut pip = venv.python();
        pip.env("PATH", venv.programs()).args(["-m", "pip", "install", "--no-index"]);
        command::run(pip.arg(wheel))
    });
    tally.claim("the wheel signs as the binary does, with no Rust on the path", [from_the_wheel]);

    let notices = || {
        let unpacked = folder.path().join("unpacked");
        let mut unzip = Command::new("python3");
        command::run(unzip.args(["-m", "zipfile", "--extract"]).arg(wheel).arg(&unpacked))?;
        let path = format!("agent_descriptor-{VERSION}.dist-info/licenses/{NOTICES}");
        let text = folders::read(&unpacked.join(path))?;
        for name in ["pyo3", "ring", "libsqlite3-sys"] {
            ensure!(text.contains(&format!("==== {name} ")), "{NOTICES} lacks {name}");
        }
        Ok(())
    };
    tally.claim("the wheel has the licences of what it links", [notices()]);

    let from_the_sdist = outside.main_job("sdist", |venv| {
        // With `-m` the files are new, so Cargo cannot take an earlier build for theirs.
        let sdist = maturin.sdist(folder.path())?;
        command::run(Command::new("tar").arg("-xmf").arg(sdist).current_dir(folder.path()))?;
        build_and_install(venv, folder.path().join(format!("agent_descriptor-{VERSION}")))
    });
    tally.claim("so does the sdist", [from_the_sdist]);

    let url = format!("git+file://{}", root().display());
    let from_git = outside.main_job("git", |venv| build_and_install(venv, url));
    tally.claim("so does what is committed, from a Git URL", [from_git]);
    Ok(())
}

/// The dependencies that the checkout has compiled are used again.
fn build_and_install(venv: &Venv, source: impl AsRef<OsStr>) -> anyhow::Result<String> {
    let mut pip = venv.python();
    without_our_package(&mut pip)
        .env("MATURIN_PEP517_ARGS", "--profile=dev")
        .env("CARGO_TARGET_DIR", root().join("target"))
        // It changes only our own crates, and so keeps their builds apart from the checkout's.
        .env("CARGO_PROFILE_DEV_DEBUG", "line-directives-only");
    command::run(pip.args(["-m", "pip", "install", "--no-cache-dir"]).arg(source))
}

/// A user's folder, with a draft and a key.
struct Outside {
    dir: PathBuf,
    signed_by_the_binary: String,
}

impl Outside {
    fn new(binary: &Binary, dir: &Path) -> anyhow::Result<Self> {
        fs::copy(root().join("docs/examples/clause-reviewer.json"), dir.join("agent.json"))?;
        fs::copy(folders::source("python/main_job.py"), dir.join("main_job.py"))?;
        let run =
            |line: &str| command::run(binary.command().args(line.split(' ')).current_dir(dir));
        run("keygen -o agent.key")?;
        let signed = run("sign agent.json --key agent.key --handle reviewer@clauses.example")?;
        Ok(Self { dir: dir.to_owned(), signed_by_the_binary: signed })
    }

    /// Installs into a new environment, and uses the library and the command with nothing else on the path.
    fn main_job(
        &self,
        name: &str,
        install: impl FnOnce(&Venv) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        let venv = Venv::empty(self.dir.join(name), &self.dir)?;
        install(&venv)?;
        let run = |program: &str, arguments: &[&str]| {
            let mut command = Command::new(venv.program(program));
            command::run(
                command.args(arguments).current_dir(&self.dir).env("PATH", venv.programs()),
            )
        };
        let signed = run("python", &["main_job.py", "agent.json", "agent.key"])?;
        ensure!(signed == self.signed_by_the_binary, "it signed other bytes:\n{signed}");
        let checked = run("agent-descriptor", &["check", "agent.json"])?;
        ensure!(checked.contains("agent.json: ok"), "its command printed: {checked}");
        Ok(())
    }
}
