//! The index at one point of the log. It never changes, so a search sees one state throughout.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use agent_descriptor_checker::signing::PublicKey;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tantivy::{
    DocAddress, DocId, InvertedIndexReader, Result, Searcher, SegmentReader, TantivyDocument,
    TantivyError,
    postings::TermInfo,
    schema::{Field, IndexRecordOption, Value},
};

use super::{
    model::Meaning,
    terms::{FIELDS, FLAGS, MEANING, PLACE, SINCE, spelled},
};

/// Up to this many documents of a term are counted one by one. Beyond that, the few that were replaced
/// make no difference.
const MOST_COUNTED: u32 = 2048;

/// How far the index has got. It is committed with the documents, so the two agree after any crash.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Progress {
    /// The number and the mark of the last event that was looked at.
    pub(crate) event: u64,
    pub(crate) mark: String,
    /// The subjects whose current version is large, and still waits its turn. Each has its place.
    pub(crate) large: VecDeque<(String, u64)>,
    /// The subjects whose current version could not be read.
    pub(crate) damaged: BTreeSet<String>,
    /// The subjects that are indexed without their listing, which could not be read.
    pub(crate) damaged_listings: BTreeSet<String>,
}

impl Progress {
    /// Mending a row adds no event, so these subjects have to be read again.
    pub(crate) fn to_revisit(&self) -> impl Iterator<Item = String> {
        self.damaged.union(&self.damaged_listings).cloned()
    }
}

/// One segment's columns, unpacked, since a ranking goes through them all.
pub(super) struct Columns {
    pub(super) places: Vec<u64>,
    pub(super) since: Vec<u64>,
    pub(super) flags: Vec<u8>,
    /// Empty without a model.
    pub(super) meanings: Vec<Meaning>,
}

impl Columns {
    pub(super) fn of(segment: &SegmentReader, has_a_model: bool) -> Result<Self> {
        let (columns, documents) = (segment.fast_fields(), 0..segment.max_doc());
        let numbers = |name| -> Result<Vec<u64>> {
            let column = columns.u64(name)?;
            Ok(documents.clone().map(|document| column.first(document).unwrap_or(0)).collect())
        };
        let mut meanings = Vec::new();
        if has_a_model {
            let column = columns.u64(MEANING)?;
            let meaning = |document| Meaning::unpacked(column.values_for_doc(document));
            meanings = documents.clone().map(meaning).collect();
        }
        let flags = numbers(FLAGS)?.into_iter().map(|flags| flags.to_le_bytes()[0]).collect();
        Ok(Self { places: numbers(PLACE)?, since: numbers(SINCE)?, flags, meanings })
    }
}

/// One field's terms in one segment, and the documents of each. Those include any that were replaced.
pub(super) struct Postings(Arc<InvertedIndexReader>);

impl Postings {
    pub(super) fn of(segment: &SegmentReader, field: Field) -> Result<Self> {
        segment.inverted_index(field).map(Self)
    }

    fn find(&self, term: &[u8]) -> Result<Option<TermInfo>> {
        Ok(self.0.terms().get(term)?)
    }

    /// Shows `visit` a block of documents at a time, until it gives something.
    fn search<T>(
        &self,
        term: &TermInfo,
        mut visit: impl FnMut(&[DocId]) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut blocks =
            self.0.read_block_postings_from_terminfo(term, IndexRecordOption::Basic)?;
        while !blocks.docs().is_empty() {
            if let Some(found) = visit(blocks.docs()) {
                return Ok(Some(found));
            }
            blocks.advance();
        }
        Ok(None)
    }

    fn visit(&self, term: &TermInfo, mut visit: impl FnMut(&[DocId])) -> Result<()> {
        let all = |block: &[DocId]| {
            visit(block);
            None::<()>
        };
        self.search(term, all).map(drop)
    }

    pub(super) fn each(&self, term: &[u8], visit: impl FnMut(&[DocId])) -> Result<()> {
        self.find(term)?.map_or(Ok(()), |term| self.visit(&term, visit))
    }

    /// Shows `visit` the terms from the first bound up to the second, with their documents.
    pub(super) fn each_between(
        &self,
        [from, to]: [&[u8]; 2],
        mut visit: impl FnMut(&[u8], &[DocId]),
    ) -> Result<()> {
        let mut terms = self.0.terms().range().ge(from).lt(to).into_stream()?;
        while let Some((term, info)) = terms.next() {
            self.visit(info, |block| visit(term, block))?;
        }
        Ok(())
    }
}

pub(crate) struct Snapshot {
    pub(super) searcher: Searcher,
    /// In the order of the searcher's segments.
    pub(super) columns: Vec<Arc<Columns>>,
    pub(crate) progress: Progress,
}

/// One document's stored fields.
pub(super) struct Stored(TantivyDocument);

impl Stored {
    fn bytes(&self, field: Field) -> Option<&[u8]> {
        self.0.get_first(field)?.as_bytes()
    }

    pub(super) fn read<T: DeserializeOwned>(&self, field: Field) -> Result<T> {
        let unreadable = |error: serde_json::Error| TantivyError::InternalError(error.to_string());
        serde_json::from_slice(self.bytes(field).unwrap_or_default()).map_err(unreadable)
    }
}

#[derive(Deserialize)]
struct Named {
    subject: String,
}

impl Snapshot {
    pub(super) fn segments(&self) -> impl Iterator<Item = (u32, &SegmentReader, &Columns)> {
        let segments = self.searcher.segment_readers().iter().zip(&self.columns);
        (0..).zip(segments).map(|(number, (segment, columns))| (number, segment, &**columns))
    }

    pub(super) fn stored(&self, address: DocAddress) -> Result<Stored> {
        self.searcher.doc(address).map(Stored)
    }

    pub(super) fn place(&self, address: DocAddress) -> u64 {
        self.columns[address.segment_ord as usize].places[address.doc_id as usize]
    }

    /// How many agents make this term commoner.
    pub(super) fn count(&self, term: &str) -> Result<u32> {
        let (term, mut count) = (spelled(term), 0);
        for (_, segment, _) in self.segments() {
            let postings = Postings::of(segment, FIELDS.counted)?;
            let Some(term) = postings.find(&term)? else { continue };
            count += term.doc_freq;
            if segment.has_deletes() && term.doc_freq <= MOST_COUNTED {
                postings.visit(&term, |block| {
                    count -= block.iter().map(|it| u32::from(segment.is_deleted(*it))).sum::<u32>();
                })?;
            }
        }
        Ok(count)
    }

    /// A document that has the term, and is not of the agent at this place.
    fn first(&self, field: Field, term: &[u8], but: Option<u64>) -> Result<Option<DocAddress>> {
        for (number, segment, columns) in self.segments() {
            let postings = Postings::of(segment, field)?;
            let Some(term) = postings.find(term)? else { continue };
            let fits =
                |it: &DocId| !segment.is_deleted(*it) && Some(columns.places[*it as usize]) != but;
            if let Some(document) =
                postings.search(&term, |block| block.iter().copied().find(fits))?
            {
                return Ok(Some(DocAddress::new(number, document)));
            }
        }
        Ok(None)
    }

    /// The first document of another agent that claims the handle of the one whose first this is.
    pub(super) fn namesake(
        &self,
        first: DocAddress,
        stored: &Stored,
    ) -> Result<Option<DocAddress>> {
        let Some(handle) = stored.bytes(FIELDS.handle) else { return Ok(None) };
        self.first(FIELDS.facts, handle, Some(self.place(first)))
    }

    /// Another subject that claims this one's handle.
    pub(crate) fn sharing_the_handle_of(&self, subject: PublicKey) -> Result<Option<PublicKey>> {
        let Some(first) = self.first(FIELDS.subject, subject.as_bytes(), None)? else {
            return Ok(None);
        };
        let Some(other) = self.namesake(first, &self.stored(first)?)? else { return Ok(None) };
        Ok(self.stored(other)?.read::<Named>(FIELDS.card)?.subject.parse().ok())
    }

    /// Whether any agent states this fact.
    pub(crate) fn has_fact(&self, fact: &str) -> Result<bool> {
        Ok(self.first(FIELDS.facts, &spelled(fact), None)?.is_some())
    }
}
