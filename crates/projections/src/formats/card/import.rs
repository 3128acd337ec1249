//! A first draft from a card, for an operator who has nothing else.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Conforming, Finding, Options, Report,
    json::Node,
    kinds::{Kind, MediaType},
    redact,
};
use agent_descriptor_diagnostics::{Document, Findings, quoted};
use agent_descriptor_model::{Descriptor, Format, Input, Offering, Output, Stated};

use crate::{
    adopt::importer::{IMPORT_GUESS, Importer, is_fit_for_a_descriptor},
    adopt::other_files,
    projector::tree,
    protocol::mode,
};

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

/// A draft that is yet to be checked.
pub(super) struct Imported<'n> {
    pub(super) descriptor: Descriptor,
    /// Each skill that became an offering, under that offering's id.
    pub(super) skills: Vec<(String, &'n Node<'n>)>,
}

impl Importer<'_> {
    pub(super) fn descriptor<'n>(&mut self, card: &'n Node<'n>) -> Result<Imported<'n>, Report> {
        if let Some(sort) = other_files::sort_of(card) {
            return Err(self.impossible("", format_args!("this is {sort}, and not an A2A card")));
        }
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

    pub(super) fn kinds_of(&mut self, modes: &[Node<'_>]) -> Vec<Kind> {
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
