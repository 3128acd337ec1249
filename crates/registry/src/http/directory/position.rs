//! A place between two results.
//!
//! Scores change with every write. So a position also holds the event and the weights by which its first
//! page was ranked, and any replica can rank the later pages in the same order.

use std::{cmp::Reverse, fmt, str::FromStr};

use data_encoding::BASE64URL_NOPAD;

use crate::index::{Row, Weights};

/// The best come first, and among equals those that published first.
pub(super) type Rank = (Reverse<u32>, u64);

pub(super) fn rank(row: &Row) -> Rank {
    (Reverse(row.score), row.place)
}

#[derive(Clone, Debug)]
pub(super) struct Basis {
    pub(super) event: u64,
    pub(super) weights: Weights,
}

/// Just after the result at `place`. Written as `7` for a search without words, and otherwise as
/// `7.SCORE.EVENT.WEIGHTS`.
#[derive(Clone, Debug)]
pub(in crate::http) struct Position {
    pub(super) place: u64,
    pub(super) ranked: Option<(u32, Basis)>,
}

impl Position {
    pub(super) fn after((Reverse(score), place): Rank, basis: Option<&Basis>) -> Self {
        Self { place, ranked: basis.map(|basis| (score, basis.clone())) }
    }

    pub(super) fn before((score, place): Rank, basis: Option<&Basis>) -> Self {
        Self::after((score, place.saturating_sub(1)), basis)
    }

    /// Without words, every score is 1.
    pub(super) fn rank(&self) -> Rank {
        (Reverse(self.ranked.as_ref().map_or(1, |(score, _)| *score)), self.place)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.place)?;
        let Some((score, Basis { event, weights })) = &self.ranked else { return Ok(()) };
        write!(f, ".{score}.{event}.{}", BASE64URL_NOPAD.encode(&weights.to_bytes()))
    }
}

impl FromStr for Position {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (place, ranked) = match text.split('.').collect::<Vec<_>>()[..] {
            [place] => (place, None),
            [place, score, event, weights] => {
                let weights = BASE64URL_NOPAD.decode(weights.as_bytes()).map_err(drop)?;
                let weights = Weights::from_bytes(&weights).ok_or(())?;
                let basis = Basis { event: event.parse().map_err(drop)?, weights };
                (place, Some((score.parse().map_err(drop)?, basis)))
            }
            _ => return Err(()),
        };
        Ok(Self { place: place.parse().map_err(drop)?, ranked })
    }
}
