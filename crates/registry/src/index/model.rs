//! A static embedding model, by which a search finds what has other words for the same thing.

use std::{fmt, path::PathBuf, sync::Arc};

use agent_descriptor_caller::index::Part;

/// A model's first dimensions say the most, and only these are kept.
const DIMENSIONS: usize = 128;

/// The length of a meaning that has lost no credit.
const LENGTH: f64 = 127.0;

type Encode = dyn Fn(&str) -> Vec<f32> + Send + Sync;

/// A static embedding model in the layout of [Model2Vec](https://github.com/MinishLab/model2vec).
#[derive(Clone)]
pub struct Model {
    encode: Arc<Encode>,
    /// Of its files. An index that was made with another model is built again.
    pub(super) digest: String,
}

/// Why a model cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[error("{}: {reason}", path.display())]
pub struct ModelError {
    path: PathBuf,
    reason: String,
}

impl Model {
    /// Reads `tokenizer.json`, `model.safetensors` and `config.json` from `folder`.
    #[cfg(feature = "model")]
    pub fn load(folder: &std::path::Path) -> Result<Self, ModelError> {
        use agent_descriptor_checker::json::Digest;

        let read = |name: &str| {
            let path = folder.join(name);
            let is_a_file = |it: std::fs::Metadata| {
                it.is_file().then_some(()).ok_or(std::io::Error::other("it is not a file"))
            };
            let bytes = path.metadata().and_then(is_a_file).and_then(|()| std::fs::read(&path));
            bytes.map_err(|error| ModelError { path, reason: error.to_string() })
        };
        let files = [read("tokenizer.json")?, read("model.safetensors")?, read("config.json")?];
        let digests = files.each_ref().map(|bytes| Digest::of(bytes).to_hex());
        let [tokenizer, vectors, config] = files;
        let model = model2vec_rs::model::StaticModel::from_bytes(tokenizer, vectors, config, None)
            .map_err(|error| ModelError {
                path: folder.into(),
                reason: format!("it is not a Model2Vec model: {error:#}"),
            })?;
        Ok(Self {
            encode: Arc::new(move |text| model.encode_single(text)),
            digest: Digest::of(digests.concat().as_bytes()).to_hex(),
        })
    }

    #[expect(clippy::cast_possible_truncation, reason = "the cast saturates, and makes 0 of a NaN")]
    pub(super) fn of(&self, text: &str, credit: f64) -> Meaning {
        let vector: Vec<_> =
            (self.encode)(text).into_iter().take(DIMENSIONS).map(f64::from).collect();
        let scale = credit * LENGTH / vector.iter().map(|one| one * one).sum::<f64>().sqrt();
        Meaning(std::array::from_fn(|at| vector.get(at).map_or(0, |it| (it * scale).round() as i8)))
    }

    pub(super) fn of_part(&self, part: &Part<'_>) -> Meaning {
        self.of(&part.gist, part.credit)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("digest", &self.digest).finish_non_exhaustive()
    }
}

/// What a text is about.
#[derive(Clone, Copy)]
pub(super) struct Meaning([i8; DIMENSIONS]);

impl Meaning {
    /// The cosine of the two, less what credit either has lost.
    pub(super) fn likeness(&self, other: &Self) -> f64 {
        let products = self.0.iter().zip(&other.0).map(|(a, b)| i32::from(*a) * i32::from(*b));
        f64::from(products.sum::<i32>()) / (LENGTH * LENGTH)
    }

    /// As the numbers of a column.
    pub(super) fn packed(&self) -> impl Iterator<Item = u64> {
        let (chunks, _) = self.0.as_chunks::<8>();
        chunks.iter().map(|chunk| u64::from_le_bytes(chunk.map(i8::cast_unsigned)))
    }

    pub(super) fn unpacked(numbers: impl Iterator<Item = u64>) -> Self {
        let mut bytes = numbers.flat_map(u64::to_le_bytes);
        Self(std::array::from_fn(|_| bytes.next().unwrap_or(0).cast_signed()))
    }
}
