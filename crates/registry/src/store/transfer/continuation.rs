//! Whether a later export holds all that an earlier file does.

use std::io::{self, BufRead};

use super::lines::{DamagedLine, Header, Line};

/// What would be lost if an export took the place of an earlier file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Loss {
    /// The file is something else.
    #[error("it is not an export that this release knows")]
    NotAnExport,
    /// The later export ends before this line.
    #[error("the store lacks the versions on its line {0} and after")]
    Missing(u64),
    /// The later export has something else on this line.
    #[error("the store does not have the version on its line {0}")]
    Differs(u64),
}

impl Loss {
    /// The first thing that `earlier` holds and the export `later` does not. `None` means that `later`
    /// continues it, as a later export of the same store does.
    pub fn between(mut earlier: impl BufRead, later: impl BufRead) -> io::Result<Option<Self>> {
        if earlier.fill_buf()?.is_empty() {
            return Ok(None);
        }
        if Header::read(&mut earlier)?.is_none() {
            return Ok(Some(Self::NotAnExport));
        }
        let mut later = later.split(b'\n').skip(1);
        for (number, line) in (2..).zip(earlier.split(b'\n')) {
            let line = line?;
            if line.trim_ascii().is_empty() {
                continue;
            }
            match later.next().transpose()? {
                None => return Ok(Some(Self::Missing(number))),
                Some(next) if !holds_all_of(&next, line.trim_ascii()) => {
                    return Ok(Some(Self::Differs(number)));
                }
                Some(_) => {}
            }
        }
        Ok(None)
    }
}

/// The earlier line may be cut short, spelt another way, or have marked damage that is now mended.
fn holds_all_of(later: &[u8], earlier: &[u8]) -> bool {
    if later.starts_with(earlier) {
        return true;
    }
    match (version_on(earlier), version_on(later)) {
        (Some(earlier), Some(later)) => later.holds_all_of(&earlier),
        (Some(_), None) => false,
        (None, _) => serde_json::from_slice::<DamagedLine>(earlier).is_ok(),
    }
}

fn version_on(line: &[u8]) -> Option<Line> {
    let misplaced = || serde_json::from_slice::<DamagedLine>(line).ok()?.misplaced;
    serde_json::from_slice(line).ok().or_else(misplaced)
}
