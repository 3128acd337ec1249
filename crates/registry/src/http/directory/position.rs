//! A place between two results.
//!
//! Scores change with every write. So a position also holds the event and the weights by which its first
//! page was ranked, and any replica can rank the later pages in the same order.

use std::{cmp::Reverse, collections::BTreeMap, fmt, str::FromStr};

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
    /// The places of the large versions that the index still lacked. Each has the event of the version that was
    /// ranked in its stead, or 0.
    pub(super) waiting: BTreeMap<u64, u64>,
}

impl Basis {
    /// How many waiting versions a position holds. They are those whose turn comes first.
    pub(super) const MOST_WAITING: usize = 64;

    /// The last event that counts for the agent at `place`.
    pub(super) fn event_for(&self, place: u64) -> u64 {
        self.waiting.get(&place).copied().unwrap_or(self.event)
    }
}

/// Just after the result at `place`. Written as `7` for a search without words, and otherwise as
/// `7.SCORE.EVENT.WEIGHTS`, with `.PLACE-EVENT` for each version that was waiting.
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
        let Some((score, Basis { event, weights, waiting })) = &self.ranked else { return Ok(()) };
        write!(f, ".{score}.{event}.{}", BASE64URL_NOPAD.encode(&weights.to_bytes()))?;
        waiting.iter().try_for_each(|(place, event)| write!(f, ".{place}-{event}"))
    }
}

impl FromStr for Position {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (place, ranked) = match text.split('.').collect::<Vec<_>>()[..] {
            [place] => (place, None),
            [place, score, event, weights, ref waiting @ ..]
                if waiting.len() <= Basis::MOST_WAITING =>
            {
                let pair = |text: &&str| {
                    let (place, event) = text.split_once('-')?;
                    place.parse().ok().zip(event.parse().ok())
                };
                let waiting = waiting.iter().map(pair).collect::<Option<_>>().ok_or(())?;
                let weights = BASE64URL_NOPAD.decode(weights.as_bytes()).map_err(drop)?;
                let weights = Weights::from_bytes(&weights).ok_or(())?;
                let basis = Basis { event: event.parse().map_err(drop)?, weights, waiting };
                (place, Some((score.parse().map_err(drop)?, basis)))
            }
            _ => return Err(()),
        };
        Ok(Self { place: place.parse().map_err(drop)?, ranked })
    }
}
