//! The catalog of a site's agents. One file meets both AI Catalog and Agentic Resource Discovery (ARD).

mod check;
mod compare;
mod entry;
pub(crate) mod file;
mod layout;
mod rules;
mod write;

use agent_descriptor_checker::{Conforming, Report, SignatureState, json::Node};
use agent_descriptor_diagnostics::{Document, Findings};

use crate::{
    discovery::leads::Leads,
    drift::comparison::Comparison,
    format::{Format, Likeness, has_any},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct CatalogFormat;

impl Format for CatalogFormat {
    fn paths(&self) -> &'static [&'static str] {
        &["/.well-known/ai-catalog.json", "/.well-known/ard.json"]
    }

    fn media_type(&self) -> &'static str {
        entry::CATALOG_TYPE
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        let is_an_entry = |entry: &Node<'_>| has_any(entry, &["identifier", "displayName"]);
        if has_any(root, &["specVersion"]) && has_any(root, &["entries", "host"])
            || root.items("entries").iter().any(is_an_entry)
        {
            return Some(Likeness::Marked);
        }
        let is_empty = root.get("entries").and_then(Node::as_array).is_some_and(<[_]>::is_empty);
        is_empty.then_some(Likeness::Resembles)
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["specVersion", "entries", "host"]
    }

    fn check(&self, scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        check::check(scrutiny, findings);
        None
    }

    fn write(
        &self,
        projector: &Projector<'_>,
        descriptor: &Conforming,
    ) -> Result<Projection, Report> {
        write::with_its_cards(projector, descriptor)
    }

    fn compare(
        &self,
        scrutiny: &Scrutiny,
        comparison: &mut Comparison<'_, '_>,
    ) -> Option<SignatureState> {
        compare::compare(self, scrutiny, comparison);
        None
    }

    fn leads(&self, document: &Document<'_>) -> Result<Option<Leads>, Report> {
        let entries = rules::entries_of(document)?.iter().enumerate();
        let leads = entries.filter_map(|(index, one)| entry::lead(index, one, document));
        Ok(Some(Leads::Entries(leads.collect())))
    }
}
