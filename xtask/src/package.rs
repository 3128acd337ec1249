//! Shows that what is published works: the packages, the binary installed from them and from Git, and
//! single crates in a project of someone else's. It uses what is committed.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, ensure};

use crate::{cargo, interop::command::run as output_of, root};

const BINARY: &str = "agent-descriptor";
const VERSION: &str = agent_descriptor::catalog::VERSION;

/// The crates that are used alone, each with a program.
const LIBRARIES: [(&str, &str); 3] = [
    (
        "kinds",
        r#"assert_eq!("url".parse::<library::Kind>().unwrap().mode().as_str(), "text/plain");"#,
    ),
    (
        "signing",
        r#"let key = library::SecretKey::from_bytes(&[1; 32]); assert!(key.public_key().verifies(b"m", &key.sign(b"m")));"#,
    ),
    (
        "checker",
        r#"assert_eq!(library::check(b"{}", &library::Options::new()).findings.len(), 3);"#,
    ),
];

/// What none of them may bring along.
const HEAVY: [&str; 4] = ["clap", "tokio", "jsonschema", "ureq"];

pub(crate) fn run() -> anyhow::Result<()> {
    // Every build here shares one folder, so the dependencies are compiled once.
    let target = root().join("target/packaging");
    let cargo_in = |folder: &Path| {
        let mut cargo = cargo();
        cargo
            .current_dir(folder)
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_PROFILE_DEV_DEBUG", "0");
        cargo
    };
    let outside = tempfile::tempdir()?;
    // The installs below build every package, which is all that verifying would do.
    output_of(cargo_in(root()).args([
        "package",
        "--workspace",
        "--exclude=agent-descriptor-wasm",
        "--exclude=agent-descriptor-python",
        "--exclude=testkit",
        "--exclude=xtask",
        "--exclude=released",
        "--locked",
        "--no-verify",
    ]))?;
    let count = unpack(&target.join("package"), outside.path())?;
    println!("packaged {count} crates");

    let from_git = format!("--git=file://{}", root().display());
    let from_packages = format!("--path={BINARY}-{VERSION}");
    for (source, arguments) in
        [("the packages", &[&*from_packages][..]), ("Git", &[&from_git, "--locked", BINARY])]
    {
        let prefix = outside.path().join(source.replace(' ', "-"));
        // Only the packages need the patch that stands in for a registry.
        let folder = if source == "Git" { root() } else { outside.path() };
        let patch = (source != "Git").then_some("--config=patch.toml");
        output_of(
            cargo_in(folder)
                .args(["install", "--debug", "--root"])
                .arg(&prefix)
                .args(patch)
                .args(arguments),
        )?;
        fs::copy(root().join("docs/examples/clause-reviewer.json"), prefix.join("agent.json"))?;
        let binary = prefix.join("bin").join(BINARY);
        let checked =
            output_of(Command::new(&binary).current_dir(&prefix).args(["check", "agent.json"]))?;
        ensure!(checked.contains("agent.json: ok"), "the installed binary printed: {checked}");
        let suite = output_of(
            Command::new(&binary)
                .current_dir(&prefix)
                .args(["conformance", "run", "--timeout=120", "--"])
                .arg(&binary)
                .args(["conformance", "harness"]),
        )?;
        print!("installed from {source}: the example is ok; {suite}");
    }

    for (library, program) in LIBRARIES {
        let project = outside.path().join(format!("uses-{library}"));
        fs::create_dir_all(project.join("src"))?;
        let dependency =
            format!("library = {{ package = \"{BINARY}-{library}\", version = \"{VERSION}\" }}");
        fs::write(
            project.join("Cargo.toml"),
            format!(
                "[package]\nname = \"uses-{library}\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n"
            ),
        )?;
        fs::write(project.join("src/main.rs"), format!("fn main() {{ {program} }}"))?;
        output_of(cargo_in(&project).args(["run", "--config=../patch.toml"]))?;
        let tree = output_of(cargo_in(&project).args([
            "tree",
            "--prefix=none",
            "--config=../patch.toml",
        ]))?;
        ensure!(
            HEAVY.iter().all(|heavy| !tree.contains(heavy)),
            "{library} brings too much:\n{tree}"
        );
        println!("{library} builds and works alone");
    }
    Ok(())
}

/// Unpacks each package, and writes `patch.toml`, by which they find each other. Returns their number.
fn unpack(packages: &Path, folder: &Path) -> anyhow::Result<usize> {
    let suffix = format!("-{VERSION}.crate");
    let mut patch = "[patch.crates-io]\n".to_owned();
    let files = fs::read_dir(packages)?
        .map(|entry| Ok(entry?.path()))
        .collect::<anyhow::Result<Vec<PathBuf>>>()?;
    let names: Vec<_> = files
        .iter()
        .filter_map(|file| Some((file, file.file_name()?.to_str()?.strip_suffix(&suffix)?)))
        .collect();
    for (file, name) in &names {
        output_of(Command::new("tar").arg("-xf").arg(file).current_dir(folder))?;
        let unpacked = folder.join(format!("{name}-{VERSION}"));
        ensure!(
            unpacked.join("LICENSE").is_file() && unpacked.join("README.md").is_file(),
            "{name} lacks its licence or its README"
        );
        if *name != BINARY {
            writeln!(
                patch,
                "{name}.path = {:?}",
                unpacked.to_str().context("the path is not UTF-8")?
            )?;
        }
    }
    fs::write(folder.join("patch.toml"), patch)?;
    Ok(names.len())
}
