//! Finds the signing key. A seed is never an argument, where other users could read it.

use std::{
    env,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::signing::SecretKey;
use anyhow::{Context, bail, ensure};
use zeroize::Zeroizing;

use crate::{input::read_limited, text_file};

const SEED_VARIABLE: &str = "AGENT_DESCRIPTOR_SEED";

/// Room for a seed and any white space around it.
pub(crate) const MAX_KEY_FILE_BYTES: usize = 4096;

#[derive(Debug, clap::Args)]
pub(crate) struct KeyArgs {
    /// The file that holds the seed. Without it, the seed may be in `AGENT_DESCRIPTOR_SEED`
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl KeyArgs {
    fn named(&self) -> anyhow::Result<Option<SecretKey>> {
        let Some(path) = &self.key else { return Ok(None) };
        if path.to_str().is_some_and(|text| SecretKey::from_seed(text).is_ok()) {
            bail!(
                "`--key` takes a file, never the seed itself; put it in a file or in {SEED_VARIABLE}"
            );
        }
        read_seed(path).map(Some)
    }

    /// The key of `--key`, or else of the environment.
    pub(crate) fn available(&self) -> anyhow::Result<Option<SecretKey>> {
        match env::var_os(SEED_VARIABLE).filter(|seed| self.key.is_none() && !seed.is_empty()) {
            None => self.named(),
            Some(seed) => parse_seed(&Zeroizing::new(seed.into_encoded_bytes()))
                .map(Some)
                .with_context(|| format!("{SEED_VARIABLE} does not hold a seed")),
        }
    }

    pub(crate) fn required(&self) -> anyhow::Result<SecretKey> {
        self.available()?.with_context(|| {
            format!(
                "no key to sign with: pass `--key FILE` or set {SEED_VARIABLE}; \
                `agent-descriptor keygen` makes one"
            )
        })
    }
}

pub(crate) fn read_seed(path: &Path) -> anyhow::Result<SecretKey> {
    let bytes = Zeroizing::new(read_limited(path, MAX_KEY_FILE_BYTES)?);
    parse_seed(&bytes).with_context(|| format!("{} does not hold a seed", path.display()))
}

fn parse_seed(bytes: &[u8]) -> anyhow::Result<SecretKey> {
    let error = match SecretKey::from_seed(str::from_utf8(bytes).unwrap_or_default()) {
        Ok(key) => return Ok(key),
        Err(error) => error,
    };
    text_file::refuse_spoiled(bytes)?;
    ensure!(!bytes.trim_ascii().is_empty(), "it is empty");
    ensure!(
        bytes.starts_with(b"-") || !bytes.iter().any(|byte| b"#/".contains(byte)),
        "it has a comment or other text; keep the seed alone"
    );
    Err(error.into())
}
