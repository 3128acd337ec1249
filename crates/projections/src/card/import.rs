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
use agent_descriptor_scan::without_addresses;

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
    IMPORT_GUESS("import-guess", "6.8", Note, Decides::Never)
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
    let draft = importer
        .descriptor(document.root())
        .map(|draft| Conforming::check(tree(&draft).to_pretty(), options));
    let mut findings = importer.findings;
    match draft {
        Some(Ok(draft)) => return Ok((draft, findings.finish())),
        Some(Err(report)) => findings.report(
            &IMPORT_IMPOSSIBLE,
            "",
            format_args!("the draft would not conform: {report}"),
        ),
        None => findings.report(
            &IMPORT_IMPOSSIBLE,
            "/description",
            "this is not a card with a `description`",
        ),
    };
    Err(findings.finish().into_iter().filter(Finding::is_decisive).collect::<Vec<_>>().into())
}

struct Importer<'d> {
    findings: Findings<'d>,
}

impl Importer<'_> {
    fn guess(&mut self, node: &Node<'_>, message: impl std::fmt::Display) {
        self.findings.report(&IMPORT_GUESS, node, message);
    }

    /// The text of a string, with nothing in it that a Descriptor may not hold.
    fn text(&mut self, node: Option<&Node<'_>>) -> Option<String> {
        let (node, original) = (node?, node?.as_str().filter(|text| !text.trim().is_empty())?);
        let text = without_addresses(&original.replace(is_hidden, ""));
        if text != original {
            self.guess(
                node,
                "an address, a credential or an invisible character was removed from this text",
            );
        }
        Some(text)
    }

    fn descriptor(&mut self, card: &Node<'_>) -> Option<Descriptor> {
        let does = self.text(
            card.get("description")
                .filter(|_| card.get("name").is_some() || card.get("skills").is_some()),
        )?;
        let version = card
            .text("version")
            .filter(|version| !version.trim().is_empty() && redact(version) == *version);
        if version.is_none() {
            self.guess(card, "the card has no usable `version`, so `agent_version` is `0.1.0`");
        }
        let mut draft = Descriptor::new(Format::V1, version.unwrap_or("0.1.0"), does);
        draft.name = self.text(card.get("name")).into();

        let mut ids = HashSet::new();
        let offerings: Vec<_> = card
            .items("skills")
            .iter()
            .filter_map(|skill| self.offering(card, skill, &mut ids))
            .collect();
        if offerings.is_empty() {
            self.guess(card, "the card has no skills, so the draft states no offerings");
        } else {
            draft.offerings = offerings.into_iter().collect();
        }
        self.findings
            .report(
                &IMPORT_GUESS,
                "",
                "the card's endpoints, provider and security were left out, as connection facts",
            )
            .help("put them in a deployment file");
        Some(draft)
    }

    fn offering(
        &mut self,
        card: &Node<'_>,
        skill: &Node<'_>,
        ids: &mut HashSet<String>,
    ) -> Option<Offering> {
        let (id, name) = (self.text(skill.get("id")), self.text(skill.get("name")));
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
        for (name, list) in [("tags", &mut offering.tags), ("examples", &mut offering.examples)] {
            let texts: Vec<_> =
                skill.items(name).iter().filter_map(|text| self.text(Some(text))).collect();
            if !texts.is_empty() {
                *list = texts.into_iter().collect();
            }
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
        /// More modes than this on one skill describe no inputs that anyone could name.
        const MOST: usize = 32;
        let modes =
            if skill.items(own).is_empty() { card.items(default) } else { skill.items(own) };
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
