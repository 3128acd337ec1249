//! Opens the index, in a folder or in memory, and changes it.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::Path,
    sync::Arc,
};

use agent_descriptor_checker::signing::PublicKey;
use serde_json::json;
use tantivy::{
    Index, IndexReader, IndexWriter, ReloadPolicy, Result, Term,
    index::SegmentId,
    indexer::{IndexWriterOptions, LogMergePolicy, UserOperation},
};

use super::{
    documents::{Documents, VERSION},
    model::Model,
    snapshot::{Columns, Progress, Snapshot},
    terms::FIELDS,
};

/// The names in the index's folder. Nothing else there is touched.
const LOCK: &str = "registry-index.lock";
const SEGMENTS: &str = "registry-index";

/// Segments up to this size are merged together. Most commits hold only a few documents.
const SMALL_SEGMENT: u32 = 100;

/// A segment is written again once this share of it has been replaced.
const MOST_REPLACED: f32 = 0.3;

/// How many blocks of stored fields each segment keeps unpacked.
const CACHED_BLOCKS: usize = 8;

pub(crate) struct Writer {
    documents: IndexWriter,
    reader: IndexReader,
    columns: HashMap<SegmentId, Arc<Columns>>,
    /// The digest of the model, if there is one.
    model: Option<String>,
    /// Last, so that it is held until the rest has stopped.
    _lock: Option<File>,
}

/// The index in this folder with its progress, if it is whole, and of this release and this model.
fn sound(folder: &Path, model: Option<&str>) -> Option<(Index, Progress)> {
    let index = Index::open_in_dir(folder).ok()?;
    let (version, made_with, progress): (usize, Option<String>, _) =
        serde_json::from_str(&index.load_metas().ok()?.payload?).ok()?;
    let is_ours = version == VERSION && made_with.as_deref() == model;
    let is_whole = || index.validate_checksum().is_ok_and(|damaged| damaged.is_empty());
    (is_ours && index.schema() == FIELDS.schema && is_whole()).then_some((index, progress))
}

impl Writer {
    pub(crate) fn in_memory(model: Option<&Model>) -> Result<Self> {
        Self::new(Index::create_in_ram(FIELDS.schema.clone()), model, None)
    }

    /// Goes on with the index that the folder has, if `keep` says so and it is sound. Otherwise it starts
    /// an empty one there. It fails if another replica uses the folder.
    pub(crate) fn in_folder(
        folder: &Path,
        model: Option<&Model>,
        keep: bool,
    ) -> Result<(Self, Progress)> {
        fs::create_dir_all(folder)?;
        let lock = File::options().create(true).append(true).open(folder.join(LOCK))?;
        lock.try_lock().map_err(|error| match error {
            fs::TryLockError::WouldBlock => io::Error::other("another replica uses it"),
            fs::TryLockError::Error(error) => error,
        })?;
        let segments = folder.join(SEGMENTS);
        let kept = keep.then(|| sound(&segments, model.map(|model| &*model.digest))).flatten();
        if let Some((index, progress)) = kept
            && let Ok(writer) = Self::new(index, model, Some(lock.try_clone()?))
        {
            return Ok((writer, progress));
        }
        if segments.exists() {
            fs::remove_dir_all(&segments)?;
        }
        fs::create_dir(&segments)?;
        let index = Index::create_in_dir(segments, FIELDS.schema.clone())?;
        Ok((Self::new(index, model, Some(lock))?, Progress::default()))
    }

    #[expect(clippy::needless_pass_by_value, reason = "the caller has no more use for the index")]
    fn new(index: Index, model: Option<&Model>, lock: Option<File>) -> Result<Self> {
        let options = IndexWriterOptions::builder().num_worker_threads(1).num_merge_threads(1);
        let documents = index.writer_with_options(options.build())?;
        let mut policy = LogMergePolicy::default();
        policy.set_min_layer_size(SMALL_SEGMENT);
        policy.set_del_docs_ratio_before_merge(MOST_REPLACED);
        documents.set_merge_policy(Box::new(policy));
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual);
        Ok(Self {
            documents,
            reader: reader.doc_store_cache_num_blocks(CACHED_BLOCKS).try_into()?,
            columns: HashMap::new(),
            model: model.map(|model| model.digest.clone()),
            _lock: lock,
        })
    }

    /// Puts these in the place of the subject's documents, from the next commit on.
    pub(crate) fn replace(&self, subject: PublicKey, documents: Documents) -> Result<()> {
        let old = UserOperation::Delete(Term::from_field_bytes(FIELDS.subject, subject.as_bytes()));
        let all: Vec<_> =
            [old].into_iter().chain(documents.0.into_iter().map(UserOperation::Add)).collect();
        self.documents.run(all).map(drop)
    }

    pub(crate) fn commit(&mut self, progress: &Progress) -> Result<()> {
        let mut commit = self.documents.prepare_commit()?;
        commit.set_payload(&json!([VERSION, self.model, progress]).to_string());
        commit.commit().map(drop)
    }

    /// Whether segments have been merged since the last snapshot, which still holds on to the old ones.
    pub(crate) fn has_merged(&self) -> Result<bool> {
        let segments = self.documents.index().searchable_segment_ids()?;
        Ok(segments.iter().any(|segment| !self.columns.contains_key(segment)))
    }

    /// What has been committed.
    pub(crate) fn snapshot(&mut self, progress: Progress) -> Result<Snapshot> {
        self.reader.reload()?;
        let (searcher, known) = (self.reader.searcher(), std::mem::take(&mut self.columns));
        let mut columns = Vec::new();
        for segment in searcher.segment_readers() {
            let one = match known.get(&segment.segment_id()) {
                Some(one) => one.clone(),
                None => Arc::new(Columns::of(segment, self.model.is_some())?),
            };
            self.columns.insert(segment.segment_id(), one.clone());
            columns.push(one);
        }
        Ok(Snapshot { searcher, columns, progress })
    }
}
