//! Keeps secret keys out of a folder that is about to be published.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use agent_descriptor_checker::{Finding, Place, Report, signing::SecretKey};
use agent_descriptor_diagnostics::declare_rules;
use walkdir::WalkDir;
use zeroize::Zeroizing;

use crate::error::Error;

declare_rules! {
    /// A file in the folder to publish holds a secret key.
    ///
    /// Whoever downloads it can sign as that agent. `build` reads every file in the folder, whatever it is
    /// called, and follows links as a web server would.
    ///
    /// Example: `build --key site/agent.key --out site`.
    ///
    /// Use instead: a key that is kept outside the folder.
    pub KEY_IN_SITE("key-in-site", "agent-descriptor", Error, Decides::Always)
        => "move the key out of the folder, or build into another one; if the folder was ever \
            published, that key is no longer secret";
}

const SEED_LENGTH: usize = 58;
const CHUNK_BYTES: usize = 64 << 10;

pub(crate) fn refuse_any_below(folder: &Path) -> Result<(), Error> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut findings = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let (path, holds_one) = match entry {
            Ok(entry) if !entry.file_type().is_file() => continue,
            Ok(entry) => (entry.path().to_owned(), File::open(entry.path()).and_then(holds_a_seed)),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // Any other error is a link back to a folder that is being read.
                let Some(error) = error.into_io_error() else { continue };
                (path, Err(error))
            }
        };
        match holds_one {
            // A link may lead nowhere, and another build's temporary file may be gone.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(Error::Read { path, cause }),
            Ok(false) => {}
            Ok(true) => findings.push(Finding::new(
                &KEY_IN_SITE,
                Place::whole(Some(&path.to_string_lossy())),
                "this file holds a secret key, and would be published with the site",
            )),
        }
    }
    if findings.is_empty() { Ok(()) } else { Err(Report::from(findings).into()) }
}

/// Whether a seed is anywhere in a file of any size, in UTF-8, UTF-16 or UTF-32.
pub fn holds_a_seed(mut file: impl Read) -> io::Result<bool> {
    let is_a_seed =
        |word: &[u8]| str::from_utf8(word).is_ok_and(|word| SecretKey::from_seed(word).is_ok());
    let mut text = Zeroizing::new(Vec::with_capacity(CHUNK_BYTES + SEED_LENGTH));
    while file.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut text)? > 0 {
        text.retain(|byte| *byte != 0);
        let starts = memchr::memmem::find_iter(&text, b"SU");
        if starts.filter_map(|start| text.get(start..start + SEED_LENGTH)).any(is_a_seed) {
            return Ok(true);
        }
        let searched = text.len().saturating_sub(SEED_LENGTH);
        text.drain(..searched);
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::{CHUNK_BYTES, SEED_LENGTH, SecretKey, holds_a_seed};

    #[test]
    fn a_seed_is_found_wherever_a_chunk_ends() {
        let seed = SecretKey::from_bytes(&[7; 32]).to_seed();
        for before in CHUNK_BYTES - SEED_LENGTH..=CHUNK_BYTES {
            let file = |seed: &str| ["S".repeat(before), seed.into(), "U".into()].concat();
            assert!(holds_a_seed(file(&seed).as_bytes()).unwrap(), "{before}");
            assert!(!holds_a_seed(file(&seed[..SEED_LENGTH - 2]).as_bytes()).unwrap(), "{before}");
        }
    }
}
