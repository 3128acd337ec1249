//! Adopts a card: its draft, and its connection facts.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Options, Report,
    json::{Node, Object},
    kinds::Kind,
};
use agent_descriptor_diagnostics::{Document, Findings, quoted};
use agent_descriptor_model::{Descriptor, List, Stated};
use agent_descriptor_scan::has_credential;

use super::{
    adopt_security::{self, Schemes},
    differences,
    import::Imported,
    read::{Card, MESH_EXTENSION, POINTER_EXTENSION},
    versions::Layout,
};
use crate::{
    adopt::{
        Adoption,
        importer::{Importer, is_fit_for_a_descriptor},
        source::{stated_list, stated_text},
    },
    deployment::{
        A2a, CardExample, CardSkill, Extension, Facts, Interface, Operator, ProtocolVersion, WebUrl,
    },
};

impl Adoption {
    /// Adopts a card of any version. The differences come from deriving a card from the result, and
    /// comparing the two.
    pub fn from_card(bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let document = Document::parse(None, bytes, options.max_bytes)?;
        let mut importer = Importer { findings: Findings::new(&document) };
        let (draft, facts) = read(&mut importer, document.root(), options)?;
        let mut adoption = Self::settle(importer, &draft, &facts, options)?;
        adoption.differences = differences::list(&document, &adoption.draft, &adoption.deployment);
        Ok(adoption)
    }
}

/// Neither result has been checked.
fn read<'n>(
    importer: &mut Importer<'_>,
    card: &'n Node<'n>,
    options: &Options,
) -> Result<(Descriptor, Facts), Report> {
    let Imported { descriptor: mut draft, skills } = importer.descriptor(card)?;
    let mut modes =
        |member| stated_list(importer.kinds_of(card.items(member)).iter().map(Kind::mode));
    draft.default_input_modes = modes("defaultInputModes");
    draft.default_output_modes = modes("defaultOutputModes");

    let mut facts = Facts::new();
    if let Some(name) = card.text("name").filter(|name| draft.name.text() != Some(name)) {
        facts.name = Some(name.to_owned()).filter(|name| !has_credential(name)).into();
    }
    facts.operator = card.get("provider").and_then(operator).into();
    facts.descriptor_url = Card(card).pointers().find_map(|pointer| url(pointer, "url")).into();

    let schemes = Schemes::read(importer, Card(card), options)?;
    let mut a2a = service(importer, card);
    let skills = skills.into_iter().filter_map(|(id, skill)| {
        let more = CardSkill { examples: examples(skill), security: schemes.of_skill(skill) };
        (more != CardSkill::new()).then_some((id, more))
    });
    let skills: Vec<_> = skills.collect();
    a2a.skills = (!skills.is_empty()).then(|| skills.into_iter().collect()).into();
    adopt_security::state(importer, card, schemes, &mut facts, &mut a2a);
    facts.a2a = a2a.into();
    Ok((draft, facts))
}

fn url(owner: &Node<'_>, member: &str) -> Option<WebUrl> {
    WebUrl::new(owner.text(member)?)
}

fn operator(provider: &Node<'_>) -> Option<Operator> {
    let (name, url) = (stated_text(provider, "organization"), url(provider, "url").into());
    Some(Operator { name, url, ..Operator::new() }).filter(|operator| *operator != Operator::new())
}

fn service(importer: &mut Importer<'_>, card: &Node<'_>) -> A2a {
    let capabilities = card.get("capabilities");
    let flag = |name| capabilities?.get(name)?.as_bool();
    let legacy_flag = || card.get("supportsAuthenticatedExtendedCard")?.as_bool();
    let extensions = capabilities.map(|all| all.items("extensions")).unwrap_or_default();
    let stated = card.text("protocolVersion").and_then(ProtocolVersion::new);
    let card_version = match Layout::of(card) {
        Layout::Legacy => stated.or_else(|| ProtocolVersion::new("0.3.0")),
        Layout::V1 => ProtocolVersion::new("1.0"),
        Layout::Hybrid => {
            let message = "the card mixes A2A 1.0 and 0.3, and the built card is for 1.0 alone";
            importer.guess(card, message);
            ProtocolVersion::new("1.0")
        }
    };
    A2a {
        streaming: flag("streaming").into(),
        push_notifications: flag("pushNotifications").into(),
        extended_card: flag("extendedAgentCard").or_else(legacy_flag).into(),
        documentation_url: url(card, "documentationUrl").into(),
        icon_url: url(card, "iconUrl").into(),
        interfaces: interfaces(importer, card, card_version.as_ref()),
        extensions: stated_list(extensions.iter().filter_map(extension)),
        card_version: card_version.into(),
        ..A2a::new()
    }
}

fn interfaces(
    importer: &mut Importer<'_>,
    card: &Node<'_>,
    card_version: Option<&ProtocolVersion>,
) -> Stated<List<Interface>> {
    let mut seen = HashSet::new();
    let mut found = Card(card).interfaces();
    found.retain(|one| seen.insert((one.url, one.binding, one.version, one.tenant)));
    stated_list(found.into_iter().filter_map(|found| {
        let binding = found.binding.filter(|binding| !binding.is_empty()).unwrap_or_else(|| {
            importer.guess(card, "an endpoint names no binding, and is taken to speak `JSONRPC`");
            "JSONRPC"
        });
        let version = found.version.and_then(ProtocolVersion::new).or_else(|| {
            let assumed = quoted(card_version?.as_str());
            let message = format!("an endpoint names no version, and is taken to speak {assumed}");
            importer.guess(card, message);
            card_version.cloned()
        })?;
        let tenant = found.tenant.map(str::to_owned).into();
        Some(Interface { tenant, ..Interface::new(found.url, binding, version) })
    }))
}

/// A pointer to an earlier Descriptor would be stale, so none is kept.
fn extension(node: &Node<'_>) -> Option<Extension> {
    let uri = node.text("uri").filter(|uri| *uri != POINTER_EXTENSION)?;
    let params = node.get("params").and_then(Node::as_object).map(|params| {
        let members = params.members().iter();
        let kept = members.filter(|member| uri != MESH_EXTENSION || member.name() != "descriptor");
        let kept = kept.map(|member| (member.name().to_owned(), member.value().clone()));
        Node::from(kept.collect::<Object<'_>>()).into_owned()
    });
    Some(Extension {
        description: stated_text(node, "description"),
        required: node.get("required").and_then(Node::as_bool).filter(|is| *is).into(),
        params: params.into(),
        ..Extension::new(uri)
    })
}

/// Those that the draft does not have.
fn examples(skill: &Node<'_>) -> Stated<List<CardExample>> {
    let texts = skill.items("examples").iter().filter_map(Node::as_str);
    let kept = texts.filter(|text| !text.trim().is_empty() && !has_credential(text));
    let ours = kept.zip(0_u64..).filter(|(text, _)| !is_fit_for_a_descriptor(text));
    stated_list(ours.map(|(text, position)| CardExample {
        position: position.into(),
        ..CardExample::new(text)
    }))
}
