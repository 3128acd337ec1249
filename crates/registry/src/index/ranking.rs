//! Every agent that a question finds, with its score.
//!
//! It adds up one term at a time over whole segments. tantivy's own queries skip what cannot be among the
//! best, which gives no total, and weigh a text by lengths that spam can move.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use agent_descriptor_caller::index::Sure;
use jiff::Timestamp;
use tantivy::{DocAddress, DocId, Result, SegmentReader};

use super::{
    card::{Card, Offered},
    question::{NAMED, Question},
    snapshot::{Columns, Postings, Snapshot},
    terms::{
        ACTIVE, APPROXIMATE, FIELDS, FIRST, OPEN_ENDED, UNLISTED, followed_by, moment, spelled,
        value,
    },
};

/// One agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub(crate) place: u64,
    /// That of its best part.
    pub(crate) score: u32,
    /// The terms that its best part has.
    bits: u32,
    /// Its first document.
    segment: u16,
    first: DocId,
    /// If not, its Descriptor has to be held to the search.
    pub(crate) is_sure: bool,
}

/// What the index shows of one agent.
pub(crate) struct Shown {
    pub(crate) card: Card,
    pub(crate) offerings: Vec<Offered>,
    pub(crate) words: Vec<String>,
    pub(crate) is_named: bool,
    pub(crate) shares_handle: bool,
}

pub(crate) struct Ranking {
    snapshot: Arc<Snapshot>,
    pub(crate) question: Question,
    now: Timestamp,
    /// Each document's score in each segment, or 0 if it is not found.
    scores: Vec<Vec<u32>>,
    /// How many agents have an open-ended offering that would have been found.
    pub(crate) hidden: usize,
}

impl Ranking {
    /// The rows come in no order.
    pub(crate) fn of(
        snapshot: &Arc<Snapshot>,
        question: Question,
        now: Timestamp,
    ) -> Result<(Self, Vec<Row>)> {
        let mut ranking =
            Self { snapshot: snapshot.clone(), question, now, scores: Vec::new(), hidden: 0 };
        let mut rows = Vec::new();
        for (number, (_, segment, columns)) in (0..).zip(snapshot.segments()) {
            let passes = ranking.passing(segment)?;
            let sums = ranking.sums(segment)?;
            let scores = ranking.gather((number, columns), &passes, &sums, &mut rows);
            ranking.scores.push(scores);
        }
        Ok((ranking, rows))
    }

    /// Whether each document is current, and meets the conditions.
    fn passing(&self, segment: &SegmentReader) -> Result<Vec<bool>> {
        let plan = &self.question.plan;
        // How many of the conditions each has met in a row. A plan has fewer than 255.
        let (mut met, mut all) = (vec![0_u8; segment.max_doc() as usize], 0);
        let facts = Postings::of(segment, FIELDS.facts)?;
        for condition in &plan.conditions {
            for fact in condition {
                facts.each(&spelled(fact), |block| {
                    for document in block {
                        let met = &mut met[*document as usize];
                        *met += u8::from(*met == all);
                    }
                })?;
            }
            all += 1;
        }
        let mut passes: Vec<_> = met.into_iter().map(|met| met == all).collect();
        let lapses = Postings::of(segment, FIELDS.lapses)?;
        let active = (!plan.includes_retired).then_some(ACTIVE);
        for fact in plan.lasting.iter().map(String::as_str).chain(active) {
            let bounds = [followed_by(fact, &[]), followed_by(fact, &moment(self.now))];
            lapses.each_between([&bounds[0], &bounds[1]], |_, block| {
                for document in block {
                    passes[*document as usize] = false;
                }
            })?;
        }
        if let Some(alive) = segment.alive_bitset() {
            for (document, passes) in (0..).zip(&mut passes) {
                *passes &= alive.is_alive(document);
            }
        }
        Ok(passes)
    }

    /// For each document, the sum of its terms' weights in the high half, and their bits in the low.
    fn sums(&self, segment: &SegmentReader) -> Result<Vec<u64>> {
        if !self.question.has_text() {
            return Ok(Vec::new());
        }
        let mut sums = vec![0; segment.max_doc() as usize];
        let weighted = Postings::of(segment, FIELDS.weighted)?;
        for (term, weight, bit) in self.question.terms() {
            let bounds = [followed_by(term, &[]), followed_by(term, &[u8::MAX])];
            weighted.each_between([&bounds[0], &bounds[1]], |term, block| {
                let own = term.last().map_or(0, |level| value(*level));
                let added = (u64::from(weight * own) << 32) | u64::from(bit);
                for document in block {
                    sums[*document as usize] += added;
                }
            })?;
        }
        Ok(sums)
    }

    /// Adds a row for each agent of one segment, and returns the documents' scores.
    #[expect(clippy::cast_possible_truncation, reason = "the halves of a sum are taken apart")]
    fn gather(
        &mut self,
        (segment, columns): (u16, &Columns),
        passes: &[bool],
        sums: &[u64],
        rows: &mut Vec<Row>,
    ) -> Vec<u32> {
        let (question, mut scores) = (&self.question, vec![0; passes.len()]);
        let (mut first, mut last_hidden) = (0, None);
        for (at, (&place, &flags)) in columns.places.iter().zip(&columns.flags).enumerate() {
            if flags & FIRST != 0 {
                first = at;
            }
            if !passes[at] || flags & UNLISTED != 0 {
                continue;
            }
            let (score, bits) = match sums.get(at).map(|sum| ((sum >> 32) as u32, *sum as u32)) {
                None => (Some(1), 0),
                Some(sum) => (question.score(sum, columns.meanings.get(at)), sum.1),
            };
            let Some(score) = score else { continue };
            if question.plan.hides_open_ended && flags & OPEN_ENDED != 0 && bits & NAMED == 0 {
                self.hidden += usize::from(last_hidden.replace(place) != Some(place));
                continue;
            }
            scores[at] = score;
            let is_sure = match question.plan.sure {
                Sure::Always => true,
                Sure::IfExact => flags & APPROXIMATE == 0,
                Sure::Never => false,
            };
            match rows.last_mut().filter(|row| row.place == place) {
                None => {
                    rows.push(Row { place, score, bits, segment, first: first as DocId, is_sure });
                }
                Some(row) => {
                    (row.score, row.bits) = (row.score, row.bits).max((score, bits));
                    row.is_sure |= is_sure;
                }
            }
        }
        scores
    }

    /// The number of the event of the row's current version.
    pub(crate) fn since(&self, row: &Row) -> u64 {
        self.snapshot.columns[usize::from(row.segment)].since[row.first as usize]
    }

    pub(crate) fn show(&self, row: &Row) -> Result<Shown> {
        let address = |document| DocAddress::new(row.segment.into(), document);
        let (snapshot, segment) = (&self.snapshot, usize::from(row.segment));
        let first = snapshot.stored(address(row.first))?;

        let documents = (0..).zip(&snapshot.columns[segment].places).zip(&self.scores[segment]);
        let own = documents.skip(row.first as usize).take_while(|((_, it), _)| **it == row.place);
        let mut found: Vec<_> = own.filter(|(_, score)| **score > 0).collect();
        found.sort_by_key(|(_, score)| Reverse(**score));
        let (mut parts, mut count) = (BTreeMap::new(), 0);
        for ((document, _), _) in found {
            if count < Offered::MOST {
                let part: Vec<(Offered, _)> =
                    snapshot.stored(address(document))?.read(FIELDS.offerings)?;
                count += part.len();
                parts.insert(document, part);
            }
        }
        let mut offerings = self.question.plan.best(parts.into_values().flatten().collect());
        offerings.truncate(Offered::MOST);
        Ok(Shown {
            card: first.read::<Card>(FIELDS.card)?.at(self.now),
            offerings,
            words: self.question.words(row.bits),
            is_named: row.bits & NAMED != 0,
            shares_handle: snapshot.namesake(address(row.first), &first)?.is_some(),
        })
    }
}
