//! What can be wrong with a catalog on its own.

use agent_descriptor_checker::{Finding, Report, json::Node};
use agent_descriptor_diagnostics::{Document, declare_rules};

declare_rules! {
    /// A file that should be a catalog is none: it has no list of `entries`.
    ///
    /// Readers of the well-known paths find nothing in it. `build` does not replace such a file.
    ///
    /// Example: a list of `services` at `/.well-known/ai-catalog.json`.
    ///
    /// Use instead: `{"specVersion": "0.9", "entries": []}`, with an entry for each service.
    pub(super) NOT_A_CATALOG("catalog-unrecognised", "AI Catalog", Error, Decides::Always)
        => "move the file elsewhere, or make it `{\"specVersion\": \"0.9\", \"entries\": […]}`";

    /// A catalog lacks a required member, has one of the wrong type, or repeats an identifier.
    ///
    /// An entry needs an `identifier`, a `type`, and either `url` or `data`. Two entries may share an identifier
    /// only if their versions differ. Catalogs may be nested four deep.
    ///
    /// Example: an entry with both `url` and `data`.
    ///
    /// Use instead: one of the two.
    ///
    /// Fix: corrects a value of the wrong type, or puts `sha256:` before a bare digest.
    pub(super) INVALID("catalog-invalid", "AI Catalog", Error, Decides::Always)
        => "write it as the AI Catalog's schema has it, or derive the catalog from a Descriptor";

    /// A catalog meets only one of AI Catalog and ARD, or lacks what ARD's search goes by.
    ///
    /// AI Catalog needs a `specVersion`. ARD needs a `displayName` and a `urn:air:` identifier, and advises 2 to 5
    /// `representativeQueries`. A fault against ARD is an error in a file that has no `specVersion`, since that
    /// file then meets neither.
    ///
    /// Example: the identifier `sorter`.
    ///
    /// Use instead: `urn:air:mail.example:sorter:a2a`.
    ///
    /// Fix: corrects a value of the wrong type.
    pub(super) PARTIAL("catalog-partial", "AI Catalog", Warning, Decides::ByCase)
        => "write it so that the readers of both standards can use it";
}

pub(super) const NO_ENTRIES: &str = "this is not a catalog: it has no list of `entries`";

/// The entries of a document that should be a catalog.
pub(super) fn entries_of<'d>(document: &'d Document<'d>) -> Result<&'d [Node<'d>], Report> {
    let entries = document.root().get("entries").and_then(Node::as_array);
    entries.ok_or_else(|| {
        vec![Finding::new(&NOT_A_CATALOG, document.place("/entries"), NO_ENTRIES)].into()
    })
}
