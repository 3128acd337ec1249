//! A first draft from a card, for an operator who has nothing else.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Conforming, Finding, Options, Report,
    json::Node,
    kinds::{Kind, MediaType},
    redact,
};
use agent_descriptor_diagnostics::{Document, Findings, declare_rules, quoted, render::is_hidden};
use agent_descriptor_model::{Descriptor, Format, Input, Offering, Output, Stated};
use agent_descriptor_scan::{Class, find, without_addresses};

use super::mode;
use crate::projector::tree;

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
}

/// A conforming draft from a card of any version, and a note on the card for each guess.
pub fn draft_from_card(
    bytes: &[u8],
    options: &Options,
) -> Result<(Conforming, Vec<Finding>), Report> {
    let document = Document::parse(None, bytes, options.max_bytes)?;
    let mut importer = Importer { findings: Findings::new(&document) };
    let draft = importer.descriptor(document.root())?.descriptor;
    let draft = Conforming::check(tree(&draft).to_pretty(), options)
        .map_err(|report| importer.nonconforming("the draft", &report))?;
    let mut findings = importer.findings;
    let message = "the card's endpoints, provider and security were left out, as connection facts";
    findings.report(&IMPORT_GUESS, "", message).help("put them in a deployment file");
    Ok((draft, findings.finish()))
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

/// A draft that is yet to be checked.
pub(crate) struct Imported<'n> {
    pub(crate) descriptor: Descriptor,
    /// Each skill that became an offering, under that offering's id.
    pub(crate) skills: Vec<(String, &'n Node<'n>)>,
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

    pub(crate) fn descriptor<'n>(&mut self, card: &'n Node<'n>) -> Result<Imported<'n>, Report> {
        let is_a_card = card.get("name").is_some() || card.get("skills").is_some();
        let Some(does) = self.text(card.get("description").filter(|_| is_a_card)) else {
            return Err(self.impossible("/description", "this is not a card with a `description`"));
        };
        let mut descriptor = Descriptor::new(Format::V1, self.version(card, "the card"), does);
        descriptor.name = self.text(card.get("name")).into();

        let (mut ids, mut offerings, mut skills) = (HashSet::new(), Vec::new(), Vec::new());
        for skill in card.items("skills") {
            if let Some(offering) = self.offering(card, skill, &mut ids) {
                skills.push((offering.id.clone(), skill));
                offerings.push(offering);
            }
        }
        if offerings.is_empty() {
            self.guess(card, "the card has no skills, so the draft states no offerings");
        } else {
            descriptor.offerings = offerings.into_iter().collect();
        }
        Ok(Imported { descriptor, skills })
    }

    fn offering(
        &mut self,
        card: &Node<'_>,
        skill: &Node<'_>,
        ids: &mut HashSet<String>,
    ) -> Option<Offering> {
        let (id, name) = (self.label(skill.get("id")), self.label(skill.get("name")));
        let Some(mut unique) = id.clone().or(name.clone()) else {
            self.guess(skill, "this skill has no id or name, and was left out");
            return None;
        };
        while !ids.insert(unique.clone()) {
            unique = format!("{unique}-{}", ids.len() + 1);
        }
        if id.as_ref() != Some(&unique) || name.is_none() {
            self.guess(
                skill,
                format_args!(
                    "the skill lacks a name or an id of its own, so it is {}",
                    quoted(&unique)
                ),
            );
        }
        let mut offering = Offering::new(&unique, name.as_ref().unwrap_or(&unique));
        offering.does = self.text(skill.get("description")).into();
        let tags: Vec<_> =
            skill.items("tags").iter().filter_map(|tag| self.label(Some(tag))).collect();
        if !tags.is_empty() {
            offering.tags = tags.into_iter().collect();
        }
        let examples = skill.items("examples").iter().filter_map(Node::as_str);
        let examples: Vec<_> = examples.filter(|text| is_fit_for_a_descriptor(text)).collect();
        if examples.len() < skill.items("examples").len() {
            let message =
                "the draft lacks an example; one with an address belongs in the deployment file";
            self.guess(skill, message);
        }
        if !examples.is_empty() {
            offering.examples = examples.into_iter().map(str::to_owned).collect();
        }

        let inputs = self.kinds(card, skill, "inputModes", "defaultInputModes");
        let outputs = self.kinds(card, skill, "outputModes", "defaultOutputModes");
        let summary = |kinds: &[Kind]| {
            if kinds.is_empty() {
                "not stated".into()
            } else {
                kinds.iter().map(Kind::as_str).collect::<Vec<_>>().join(", ")
            }
        };
        let needed = match inputs.len() {
            0 => "",
            1 => "; the input is taken to be required",
            _ => "; any one input is taken to be enough",
        };
        let (takes, returns) = (summary(&inputs), summary(&outputs));
        self.guess(
            skill,
            format_args!(
                "the inputs ({takes}) and outputs ({returns}) of {} are guessed from modes{needed}",
                quoted(&unique)
            ),
        );

        if !inputs.is_empty() {
            let input = |kind: &Kind| {
                let mut input = Input::new(kind.as_str(), kind.clone());
                input.required = (inputs.len() == 1).into();
                input.one_of = if inputs.len() == 1 { Stated::Absent } else { "request".into() };
                input
            };
            offering.inputs = inputs.iter().map(input).collect();
        }
        if !outputs.is_empty() {
            offering.outputs =
                outputs.iter().map(|kind| Output::new(kind.as_str(), kind.clone())).collect();
        }
        Some(offering)
    }

    fn kinds(&mut self, card: &Node<'_>, skill: &Node<'_>, own: &str, default: &str) -> Vec<Kind> {
        self.kinds_of(if skill.items(own).is_empty() {
            card.items(default)
        } else {
            skill.items(own)
        })
    }

    pub(crate) fn kinds_of(&mut self, modes: &[Node<'_>]) -> Vec<Kind> {
        /// More modes than this on one skill describe no inputs that anyone could name.
        const MOST: usize = 32;
        let mut kinds = Vec::new();
        for node in modes.iter().take(MOST) {
            let text = node.as_str().filter(|text| redact(text) == *text).unwrap_or_default();
            let kind = match mode(text) {
                Some(media_type) if media_type == MediaType::text() => Some(Kind::Text),
                Some(media_type) if media_type == MediaType::octet_stream() => Some(Kind::Document),
                Some(media_type) => Some(media_type.into()),
                None => (text.contains('*') || text == "file").then_some(Kind::Document),
            };
            match kind {
                Some(kind) if kinds.contains(&kind) => {}
                Some(kind) => kinds.push(kind),
                None => self.guess(node, "this mode is not a media type, and was left out"),
            }
        }
        if let Some(first_left_out) = modes.get(MOST) {
            self.guess(
                first_left_out,
                format_args!("only the first {MOST} modes were carried over"),
            );
        }
        kinds
    }
}
