//! Reads the text of any source into what a Descriptor may hold.

use agent_descriptor_checker::{
    Finding, Report,
    json::{Node, Pointer},
};
use agent_descriptor_diagnostics::{Findings, declare_rules, quoted, render::is_hidden};
use agent_descriptor_scan::{Class, Context, find, without_addresses};

use super::prose::reworded;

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

    /// An MCP server lists a tool that cannot be adopted.
    ///
    /// The tool has no name, shares its name with another, or has a schema that is invalid, too deep or too
    /// costly to match. Nothing is written, because a draft without the tool would claim to be the whole server.
    ///
    /// Example: two tools named `find_ticket`.
    ///
    /// Use instead: one tool for each name.
    pub(crate) TOOL_INVALID("import-tool-invalid", "MCP", Error, Decides::Always)
        => "correct the tool in the server, and try again";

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

    /// The refusal of a list of tools, for a fault at `node`.
    pub(crate) fn invalid(&self, node: &Node<'_>, problem: &str) -> Report {
        let document = self.findings.document();
        let place = document.place(node);
        let tool = place.pointer.steps().take(2).fold(Pointer::root(), Pointer::child);
        let name = document.root().nearest(&tool).text("name").map(quoted);
        let tool = name.map_or("a tool".into(), |name| format!("the tool {name}"));
        let message = format!("{tool} is refused at `{}`: {problem}", place.pointer);
        vec![Finding::new(&TOOL_INVALID, place, message)].into()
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
        // As a version, `1.0.0.0` is no IP address.
        let is_fit = |version: &&str| {
            can_name_something(version)
                || version.contains(|letter: char| letter.is_ascii_digit())
                    && !version.contains(is_hidden)
                    && Context::under("agent_version").hits(version).is_empty()
        };
        owner.text("version").filter(is_fit).unwrap_or_else(|| {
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
        self.cleaned(node, |text| without_addresses(&text.replace(is_hidden, "")))
    }

    /// As [`Self::text`], with words in place of what is removed. A tool's prose is often full of links.
    pub(crate) fn prose(&mut self, node: Option<&Node<'_>>) -> Option<String> {
        self.cleaned(node, reworded)
    }

    fn cleaned(&mut self, node: Option<&Node<'_>>, clean: fn(&str) -> String) -> Option<String> {
        let (node, original) = (node?, node?.as_str().filter(|text| !text.trim().is_empty())?);
        let text = clean(original);
        if text != original {
            self.guess(
                node,
                "an address, a credential or an invisible character was removed from this text",
            );
        }
        Some(text).filter(|text| !text.trim().is_empty())
    }
}
