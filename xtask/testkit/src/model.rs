//! A tiny static embedding model.

use std::{fs, path::Path};

use serde_json::{Map, json};

/// Writes a model in which the words of each list mean the same, and nothing like those of another.
pub fn write_model(folder: &Path, meanings: &[&[&str]]) {
    let mut vocabulary = Map::from_iter([("[UNK]".to_owned(), 0.into())]);
    let mut vectors = vec![0.0; meanings.len()];
    for (dimension, words) in meanings.iter().enumerate() {
        for word in *words {
            vocabulary.insert((*word).into(), vocabulary.len().into());
            vectors.extend((0..meanings.len()).map(|at| f32::from(u8::from(at == dimension))));
        }
    }
    let bytes: Vec<_> = vectors.iter().flat_map(|number| number.to_le_bytes()).collect();
    let shape = [vocabulary.len(), meanings.len()];
    let tensor = json!({"dtype": "F32", "shape": shape, "data_offsets": [0, bytes.len()]});
    let header = json!({"embeddings": tensor}).to_string();
    let length = (header.len() as u64).to_le_bytes();
    fs::write(folder.join("model.safetensors"), [&length, header.as_bytes(), &bytes].concat())
        .unwrap();

    let tokenizer = json!({
        "version": "1.0", "added_tokens": [],
        "normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    });
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    fs::write(folder.join("config.json"), "{}").unwrap();
}
