//! Reads the values of a TOML table, and says where a wrong one is.

use std::{fmt::Display, ops::Range};

use agent_descriptor_checker::{
    diagnostics::{listed, quoted},
    model::nearest,
};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::keys::Key;

/// What is wrong with a project file, and at which bytes.
pub(super) struct Fault {
    pub(super) span: Range<usize>,
    pub(super) message: String,
}

impl Fault {
    pub(super) fn new(span: Range<usize>, message: impl Display) -> Self {
        Self { span, message: format!("{message:#}") }
    }
}

/// A string that is not blank.
pub(super) struct Text<'t> {
    pub(super) value: &'t str,
    pub(super) span: Range<usize>,
}

impl<'t> Text<'t> {
    pub(super) fn of(name: &str, value: &'t Spanned<DeValue<'t>>) -> Result<Self, Fault> {
        let span = value.span();
        match value.get_ref().as_str() {
            None => Err(Fault::new(span, format!("`{name}` must be text, in quotes"))),
            Some(text) if text.trim().is_empty() => {
                Err(Fault::new(span, format!("`{name}` is blank")))
            }
            Some(value) => Ok(Self { value, span }),
        }
    }

    pub(super) fn fault(&self, message: impl Display) -> Fault {
        Fault::new(self.span.clone(), message)
    }

    /// The fault of a word that is none of `words`.
    pub(super) fn is_not(&self, what: &str, words: &[&str]) -> Fault {
        self.fault(format!("{} is not {what}; {}", quoted(self.value), advice(self.value, words)))
    }
}

fn advice(given: &str, words: &[&str]) -> String {
    // One number is much like another, so the nearest would be no guess at all.
    match nearest(given, words.iter().copied()).filter(|_| given.contains(char::is_alphabetic)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use one of {}", listed(words)),
    }
}

/// A table that has no key but those it may have.
pub(super) struct Table<'t> {
    entries: &'t DeTable<'t>,
    span: Range<usize>,
    /// What a message calls it.
    title: String,
}

impl<'t> Table<'t> {
    pub(super) fn new(
        entries: &'t DeTable<'t>,
        span: Range<usize>,
        title: String,
        keys: &[Key],
    ) -> Result<Self, Fault> {
        let names: Vec<_> = keys.iter().map(|key| key.name).collect();
        let unknown = entries.keys().filter(|key| !names.contains(&key.get_ref().as_ref()));
        if let Some(key) = unknown.min_by_key(|key| key.span().start) {
            let (name, advice) = (quoted(key.get_ref()), advice(key.get_ref(), &names));
            return Err(Fault::new(key.span(), format!("{title} has no key {name}; {advice}")));
        }
        Ok(Self { entries, span, title })
    }

    pub(super) fn get(&self, name: &str) -> Option<&'t Spanned<DeValue<'t>>> {
        self.entries.get(name)
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<Text<'t>>, Fault> {
        self.get(name).map(|value| Text::of(name, value)).transpose()
    }

    pub(super) fn required(&self, name: &str) -> Result<Text<'t>, Fault> {
        let missing = || Fault::new(self.span.clone(), format!("{} needs `{name}`", self.title));
        self.text(name)?.ok_or_else(missing)
    }

    /// The tables that are each written `[[name]]`.
    pub(super) fn tables(&self, name: &str, keys: &[Key]) -> Result<Vec<Self>, Fault> {
        let Some(value) = self.get(name) else { return Ok(Vec::new()) };
        let misshapen = |span| Fault::new(span, format!("start each {name} with `[[{name}]]`"));
        let items = value.get_ref().as_array().ok_or_else(|| misshapen(value.span()))?;
        let table = |item: &'t Spanned<DeValue<'t>>| {
            let entries = item.get_ref().as_table().ok_or_else(|| misshapen(item.span()))?;
            Self::new(entries, item.span(), format!("`[[{name}]]`"), keys)
        };
        items.iter().map(table).collect()
    }
}
