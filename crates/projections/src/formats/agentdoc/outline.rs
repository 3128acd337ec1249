//! What a person is shown, apart from how it is drawn. The page and the terminal draw the same outline,
//! so the chapter's rendering rules are applied once.

use agent_descriptor_diagnostics::render::printable_lines;
use agent_descriptor_model::{List, Stated};

pub(super) const NOT_STATED: &str = "not stated";

pub(super) struct Outline {
    /// That the agent has retired, which stands before all else.
    pub(super) retired: Option<String>,
    pub(super) title: String,
    pub(super) lead: String,
    /// All of `does`, where the lead is not that.
    pub(super) in_full: Option<String>,
    /// What a reader could be harmed by missing.
    pub(super) alerts: Vec<String>,
    pub(super) at_a_glance: Vec<Row>,
    /// How far any of it can be trusted.
    pub(super) notice: String,
    pub(super) sections: Vec<Section>,
    pub(super) footer: String,
}

pub(super) struct Section {
    pub(super) title: &'static str,
    /// The sources behind it, in words.
    pub(super) from: Option<String>,
    pub(super) rows: Vec<Row>,
    pub(super) groups: Vec<Group>,
}

/// One offering, or one source.
pub(super) struct Group {
    pub(super) title: String,
    pub(super) lead: Option<String>,
    /// What a reader could be harmed by missing.
    pub(super) alerts: Vec<String>,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub(super) label: &'static str,
    /// None means not stated.
    pub(super) entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Entry {
    pub(super) text: String,
    pub(super) style: Style,
    pub(super) details: Vec<String>,
    /// A word of caution, such as "stale".
    pub(super) caution: Option<String>,
    /// The entries among which this one is a choice.
    pub(super) choices: Vec<Self>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Style {
    #[default]
    Prose,
    Code,
    /// A block to copy.
    Snippet,
    /// A link, if the text is an `http` or `https` URL or an e-mail address.
    Link,
}

impl Entry {
    pub(super) fn new(text: impl std::fmt::Display) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub(super) fn styled(style: Style, text: impl std::fmt::Display) -> Self {
        Self { style, ..Self::new(text) }
    }

    pub(super) fn detail(mut self, detail: Option<impl std::fmt::Display>) -> Self {
        self.details.extend(detail.map(|detail| detail.to_string()));
        self
    }

    pub(super) fn with_details(mut self, details: Vec<String>) -> Self {
        self.details.extend(details);
        self
    }

    /// The entry that stands for those of a list that could not be read, if there are any.
    pub(super) fn for_lost(count: usize) -> Option<Self> {
        (count > 0).then(|| Self::new(format!("{count} more")).caution(Some("could not be read")))
    }

    /// The text, with its details in brackets and any caution in square ones.
    pub(super) fn in_words(&self) -> String {
        let details = joined(&self.details, "; ").map(|details| format!(" ({details})"));
        let caution = self.caution.as_ref().map(|caution| format!(" [{caution}]"));
        [self.text.clone()].into_iter().chain(details).chain(caution).collect()
    }

    pub(super) fn caution(self, caution: Option<impl std::fmt::Display>) -> Self {
        Self { caution: caution.map(|caution| caution.to_string()), ..self }
    }
}

impl Row {
    pub(super) fn of(label: &'static str, entries: impl IntoIterator<Item = Entry>) -> Self {
        Self { label, entries: entries.into_iter().collect() }
    }

    pub(super) fn text(label: &'static str, text: Option<impl std::fmt::Display>) -> Self {
        Self::of(label, text.map(Entry::new))
    }

    /// A list in its three states: silent, empty (shown as `none`), or entries and a count of any lost.
    pub(super) fn list<T>(
        label: &'static str,
        list: Option<&Stated<List<T>>>,
        none: &str,
        entry: impl Fn(&T) -> Entry,
    ) -> Self {
        let Some(list) = list.and_then(Stated::get) else { return Self::of(label, []) };
        let none = list.is_empty().then(|| Entry::new(none));
        let lost = Entry::for_lost(list.lost());
        Self::of(label, list.readable().map(entry).chain(none).chain(lost))
    }
}

/// The rows that say something, and one line that names all the others.
pub(super) fn apart_from_silence(rows: &[Row]) -> (Vec<&Row>, Option<String>) {
    let (silent, stated): (Vec<_>, _) = rows.iter().partition(|row| row.entries.is_empty());
    (
        stated,
        joined(silent.iter().map(|row| row.label), ", ")
            .map(|labels| format!("{labels}: {NOT_STATED}")),
    )
}

/// A document's text with its invisible characters made visible.
pub(super) fn visible(text: &str) -> String {
    printable_lines(&text.replace("\r\n", "\n")).into_owned()
}

pub(super) fn joined<T: AsRef<str>>(
    words: impl IntoIterator<Item = T>,
    separator: &str,
) -> Option<String> {
    let words: Vec<_> = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
    (!words.is_empty()).then(|| words.join(separator))
}
