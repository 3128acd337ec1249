//! The keys at hand for a command that acts on several agents.

use std::{fs, path::PathBuf};

use agent_descriptor_checker::signing::{PublicKey, SecretKey};
use anyhow::{Context as _, bail};

use crate::{
    git,
    input::cannot_read,
    key::{KeyArgs, read_seed},
};

#[derive(Debug, clap::Args)]
pub(crate) struct KeyringArgs {
    #[command(flatten)]
    key: KeyArgs,
    /// A folder of seeds, one a file. Each agent takes the one of its `subject`
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
}

pub(crate) struct Keyring {
    /// The key of `--key`, or else of the environment.
    single: Option<SecretKey>,
    folder: Option<Folder>,
}

struct Folder {
    path: PathBuf,
    keys: Vec<SecretKey>,
    /// Why each of its other files is no key. It matters only when a key is missing.
    faults: Vec<String>,
}

impl KeyringArgs {
    pub(crate) fn read(&self) -> anyhow::Result<Keyring> {
        let folder = self.keys.clone().map(Folder::read).transpose()?;
        Ok(Keyring { single: self.key.available()?, folder })
    }
}

impl Folder {
    fn read(path: PathBuf) -> anyhow::Result<Self> {
        let entries: Vec<_> =
            fs::read_dir(&path).and_then(Iterator::collect).with_context(|| cannot_read(&path))?;
        let (mut keys, mut faults) = (Vec::new(), Vec::new());
        let may_be_a_key = |file: &PathBuf| file.is_file() && !file.ends_with(git::IGNORE_FILE);
        for file in entries.iter().map(fs::DirEntry::path).filter(may_be_a_key) {
            match read_seed(&file) {
                Ok(key) => keys.push(key),
                Err(error) => faults.push(format!("; {error}")),
            }
        }
        faults.sort();
        Ok(Self { path, keys, faults })
    }
}

impl Keyring {
    pub(crate) fn is_empty(&self) -> bool {
        self.single.is_none() && self.folder.is_none()
    }

    pub(crate) fn find(&self, subject: Option<PublicKey>) -> Option<&SecretKey> {
        let in_folder = self.folder.iter().flat_map(|folder| &folder.keys);
        self.single.iter().chain(in_folder).find(|key| Some(key.public_key()) == subject)
    }

    /// The key of `subject` for the document `name`, or else the single key if that `may_stand_in`. The caller
    /// must still hold it to the agent's pins. `None` means that no key was given at all.
    pub(crate) fn choose(
        &self,
        name: &str,
        subject: Option<PublicKey>,
        may_stand_in: bool,
    ) -> anyhow::Result<Option<&SecretKey>> {
        let key = self.find(subject).or(self.single.as_ref().filter(|_| may_stand_in));
        if key.is_some() || self.is_empty() {
            return Ok(key);
        }
        match (subject, &self.folder) {
            (Some(subject), Some(Folder { path, faults, .. })) => {
                bail!(
                    "no key for {name}: {} has no seed of {subject}{}",
                    path.display(),
                    faults.concat()
                )
            }
            (Some(subject), None) => bail!("no key for {name}: the one given is not {subject}"),
            (None, _) => bail!(
                "no key for {name}: give the agent a `subject` in the project file, or name it \
                alone with `--key FILE`"
            ),
        }
    }
}
