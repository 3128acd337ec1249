//! The page as a list of rows in plain text, so that two versions can be compared in the page's own words.

use std::collections::HashMap;

use agent_descriptor_checker::{Conforming, Report};
use agent_descriptor_model::Timestamp;

use super::{
    outline::{Entry, Row},
    sections,
    view::View,
};
use crate::{deployment::Deployment, repetition};

/// One row of the page. The text is the operator's, and is not escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The heading that it stands under, or an offering's id. With the label, it names the row.
    pub place: String,
    /// Its label.
    pub label: &'static str,
    /// What it says. There is at least one entry.
    pub entries: Vec<String>,
}

/// All that the page says of a Descriptor, from top to bottom, but for its silences and its sources.
pub fn statements(descriptor: &Conforming, now: Timestamp) -> Result<Vec<Statement>, Report> {
    repetition::admit(descriptor)?;
    let agent = descriptor.descriptor();
    let outline = sections::outline(&View::of(descriptor, &Deployment::default(), now));
    let mut all = Statements::default();
    for (label, text) in [("Name", &agent.name), ("Summary", &agent.summary), ("Does", &agent.does)]
    {
        all.add("Agent", label, text.get().cloned());
    }
    let mut offerings = agent.offerings.readable();
    for section in &outline.sections {
        // The groups are the offerings, and after them the sources.
        for (group, offering) in section.groups.iter().zip(offerings.by_ref()) {
            let place = format!("Offering {}", offering.id);
            all.add(&place, "Name", [group.title.clone()]);
            all.add(&place, "Does", group.lead.clone());
            all.add(&place, "Take note", group.alerts.clone());
            all.add_rows(&place, &group.rows);
        }
        all.add_rows(section.title, &section.rows);
    }
    Ok(all.list)
}

#[derive(Default)]
struct Statements {
    list: Vec<Statement>,
    /// Where each row is in the list. Two that have the same name are one statement.
    positions: HashMap<(String, &'static str), usize>,
}

impl Statements {
    fn add(&mut self, place: &str, label: &'static str, entries: impl IntoIterator<Item = String>) {
        for entry in entries {
            let position = *self.positions.entry((place.into(), label)).or_insert_with(|| {
                self.list.push(Statement { place: place.into(), label, entries: Vec::new() });
                self.list.len() - 1
            });
            self.list[position].entries.push(entry);
        }
    }

    fn add_rows(&mut self, place: &str, rows: &[Row]) {
        for row in rows {
            self.add(place, row.label, row.entries.iter().map(with_choices));
        }
    }
}

fn with_choices(entry: &Entry) -> String {
    let choices: Vec<_> = entry.choices.iter().map(Entry::in_words).collect();
    if choices.is_empty() {
        entry.in_words()
    } else {
        format!("{} {}", entry.in_words(), choices.join(", "))
    }
}
