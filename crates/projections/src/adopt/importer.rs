//! Reads the text of any source into what a Descriptor may hold.

use agent_descriptor_checker::{Finding, Report, json::Node};
use agent_descriptor_diagnostics::{Findings, declare_rules, render::is_hidden};
use agent_descriptor_scan::{Class, find, without_addresses};

declare_rules! {
    /// A draft made from a card holds a guess, or leaves something out.
    ///
    /// A card is coarser than a Descriptor. It has no names for inputs, and does not say which are required.
    /// Its addresses and credentials may not be carried over.
    ///
    /// Example: an input named `text`, made from the mode `text/plain`.
    ///
    /// Use instead: the input's real name and kind.
    pub(crate) IMPORT_GUESS("import-guess", "6.8", Note, Decides::Never)
        => "confirm it in the draft, or correct it";

    /// No draft can be made from this document.
    ///
    /// A Descriptor must say what the agent does, and only a card's `description` can supply that.
    ///
    /// Example: a card without a description.
    ///
    /// Use instead: `agent-descriptor init`, and your own words.
    pub IMPORT_IMPOSSIBLE("import-impossible", "6.2", Error, Decides::Always)
        => "start from `agent-descriptor init` instead";

    /// Something that a running agent says of itself does not survive its adoption as it is.
    ///
    /// For a card, the finding comes from comparing it with the card that would be built. A Descriptor holds
    /// no address, neither file holds a credential, and members that A2A does not define have no place.
    ///
    /// Example: a card with a `pricing` member, or with a URL in its `description`.
    ///
    /// Use instead: an extension's `params`, or `a2a.documentation_url` in the deployment file.
    pub(crate) DIFFERENCE("import-difference", "6.8", Warning, Decides::Never)
        => "restate it in the draft or the deployment file, or do without it";
}

/// Whether a Descriptor can hold this text as it is.
pub(crate) fn is_fit_for_a_descriptor(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains(is_hidden) && without_addresses(text) == text
}

/// Whether the text is at worst shaped like a host's name, as dotted ids often are.
pub(crate) fn can_name_something(text: &str) -> bool {
    let is_harmless = |class| matches!(class, Class::Host | Class::Random);
    !text.trim().is_empty()
        && !text.contains(is_hidden)
        && find(text).iter().all(|hit| is_harmless(hit.class))
}

/// Reads what an agent says of itself, and keeps a note of each guess.
pub(crate) struct Importer<'d> {
    pub(crate) findings: Findings<'d>,
}

impl Importer<'_> {
    pub(crate) fn impossible(&self, at: &str, message: impl std::fmt::Display) -> Report {
        vec![Finding::new(&IMPORT_IMPOSSIBLE, self.findings.document().place(at), message)].into()
    }

    pub(crate) fn nonconforming(&self, what: &str, report: &Report) -> Report {
        self.impossible("", format_args!("{what} would not conform: {report}"))
    }

    /// As [`Self::text`], for an id, a name or a tag.
    pub(crate) fn label(&mut self, node: Option<&Node<'_>>) -> Option<String> {
        let whole = node?.as_str().filter(|text| can_name_something(text));
        whole.map(str::to_owned).or_else(|| self.text(node))
    }

    /// The `version` of `owner`, if a Descriptor can hold it.
    pub(crate) fn version<'n>(&mut self, owner: &'n Node<'_>, whose: &str) -> &'n str {
        owner.text("version").filter(|version| can_name_something(version)).unwrap_or_else(|| {
            let message = format!("{whose} has no usable `version`, so `agent_version` is `0.1.0`");
            self.guess(owner, message);
            "0.1.0"
        })
    }

    pub(crate) fn guess(&mut self, node: &Node<'_>, message: impl std::fmt::Display) {
        self.findings.report(&IMPORT_GUESS, node, message);
    }

    /// The text of a string, with nothing in it that a Descriptor may not hold.
    pub(crate) fn text(&mut self, node: Option<&Node<'_>>) -> Option<String> {
        let (node, original) = (node?, node?.as_str().filter(|text| !text.trim().is_empty())?);
        let text = without_addresses(&original.replace(is_hidden, ""));
        if text != original {
            self.guess(
                node,
                "an address, a credential or an invisible character was removed from this text",
            );
        }
        Some(text).filter(|text| !text.trim().is_empty())
    }
}
