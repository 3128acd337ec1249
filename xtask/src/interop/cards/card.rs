//! A card in a file, and the spoiled copies that serve as controls.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use serde_json::Value;

use crate::interop::folders;

#[derive(Clone)]
pub(super) struct Card(PathBuf);

impl Card {
    pub(super) fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    /// Copies that only a strict parser rejects.
    pub(super) fn malformed(&self) -> anyhow::Result<Vec<Self>> {
        let (mut missing, mut unknown) = (self.read()?, self.read()?);
        missing.as_object_mut().and_then(|card| card.remove("version")).context("no version")?;
        unknown["skills"][0]["unheardOf"] = true.into();
        Ok(vec![self.copy("missing", &missing)?, self.copy("unknown", &unknown)?])
    }

    /// Copies that are still valid cards, each with one signed fact changed.
    pub(super) fn tampered(&self) -> anyhow::Result<Vec<Self>> {
        let mut card = self.read()?;
        let is_legacy = card.get("url").is_some();
        let interface = if is_legacy { &mut card } else { &mut card["supportedInterfaces"][0] };
        interface["url"] = "https://elsewhere.example/a2a".into();
        let mut copies = vec![self.copy("other-endpoint", &card)?];

        // The JavaScript SDK can lose the schemes while reading a card, and would then not cover them.
        let mut card = self.read()?;
        let scheme = card.get_mut("securitySchemes").and_then(first);
        if let Some(scheme) = if is_legacy { scheme } else { scheme.and_then(first) } {
            scheme["description"] = "Changed after signing.".into();
            copies.push(self.copy("other-scheme", &card)?);
        }
        Ok(copies)
    }

    /// Writes `card` beside this one, with `label` added to the name.
    pub(super) fn copy(&self, label: &str, card: &Value) -> anyhow::Result<Self> {
        let path = self.0.with_extension(format!("{label}.json"));
        fs::write(&path, format!("{card:#}\n"))?;
        Ok(Self(path))
    }

    fn read(&self) -> anyhow::Result<Value> {
        Ok(serde_json::from_str(&folders::read(&self.0)?)?)
    }
}

fn first(object: &mut Value) -> Option<&mut Value> {
    object.as_object_mut()?.values_mut().next()
}

impl fmt::Display for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.strip_prefix(crate::root()).unwrap_or(&self.0).display().fmt(formatter)
    }
}
