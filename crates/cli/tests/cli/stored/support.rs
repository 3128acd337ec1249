//! Runs today's command line in a copy of a release's files.

use std::{
    fs,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::sandbox::{BINARY, workspace};

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn of(release: &str) -> Self {
        let copy = tempfile::tempdir().unwrap();
        copy_folder(&workspace("crates/cli/tests/stored").join(release), copy.path());
        Self(copy)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, value: &Value) {
        fs::write(self.path(name), value.to_string()).unwrap();
    }

    /// Runs a command that must end with `status`, and returns its stdout. Spaces part arguments.
    pub(crate) fn run(&self, arguments: &str, status: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{arguments}\n{stdout}{stderr}");
        stdout
    }

    /// Runs a command that must end with `status`, and returns its JSON report.
    pub(crate) fn report(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --format json"), status)).unwrap()
    }

    /// Starts a registry on a free loopback port.
    pub(crate) fn serve(&self, arguments: &str) -> Serving {
        let mut command = self.command(&format!("serve --listen 127.0.0.1:0 {arguments}"));
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap());
        let mut serving = Serving { process, url: String::new() };
        let mut said = String::new();
        while !said.contains("listening on ") {
            assert_ne!(log.read_line(&mut said).unwrap(), 0, "the registry did not start: {said}");
        }
        serving.url.push_str(said.split_whitespace().last().unwrap());
        // A full pipe would stop the registry.
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        serving
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command.env_remove("AGENT_DESCRIPTOR_SEED").env_remove("AGENT_DESCRIPTOR_TOKEN");
        command
    }
}

/// A registry that runs until this is dropped.
pub(crate) struct Serving {
    process: Child,
    pub(crate) url: String,
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
