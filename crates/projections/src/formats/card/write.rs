//! Writes a card. It has no empty or default value, so that the two canonical forms agree.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Conforming, Report,
    json::{Node, Pointer},
    kinds::MediaType,
    refusal::FILE_INVALID,
};
use agent_descriptor_model::{Descriptor, List, Modes, Offering, Stated};

use super::{
    check::check_binding,
    read::POINTER_EXTENSION,
    security, signature,
    versions::CardVersion,
    wire::{
        AgentCard, Capabilities, Endpoints, Extension, Interface, LegacyInterface, PointerParams,
        Provider, Skill,
    },
};
use crate::{
    address::UrlUse,
    deployment,
    projector::{IMPOSSIBLE, INEXACT, Projection, Projector, Writing, tree},
    protocol::major_minor,
};

impl Projector<'_> {
    /// The layout that the deployment's `a2a.card_version` asks for. Without it, 1.0.
    pub fn card_version(&self) -> CardVersion {
        self.deployment.facts.legacy_card_version().map_or(CardVersion::V1, |_| CardVersion::V0_3)
    }

    /// The A2A card, signed as a JWS if the projector has a key. A draft's card points at no Descriptor.
    pub fn card(
        &self,
        descriptor: &Conforming,
        version: CardVersion,
    ) -> Result<Projection, Report> {
        self.run(descriptor, |writing| write(writing, version))
    }
}

fn write(writing: &mut Writing<'_>, version: CardVersion) -> Node<'static> {
    let (descriptor, a2a) = (writing.descriptor, writing.facts.a2a.get());
    if descriptor.offerings.readable().next().is_none() {
        writing.on_descriptor.report(
            &IMPOSSIBLE,
            "/offerings",
            "a card needs a skill, and the agent has no offerings",
        );
    }
    let endpoints = endpoints(writing, version);
    let schemes = security::offered(writing, version);
    let provider = writing.facts.operator.get().and_then(|operator| {
        Some(Provider { organization: operator.name.text()?, url: operator.url.text()? })
    });
    let inputs =
        default_modes(descriptor, &descriptor.default_input_modes, Descriptor::input_modes);
    let outputs =
        default_modes(descriptor, &descriptor.default_output_modes, Descriptor::output_modes);
    let more = a2a.and_then(|a2a| a2a.skills.get());
    writing.check_skill_facts("a2a", more);
    let mut skills = Vec::new();
    for offering in descriptor.offerings.readable() {
        let mut skill = skill(descriptor, offering, [&inputs, &outputs]);
        if let Some(more) = more.and_then(|more| more.get(&offering.id)) {
            add_examples(&mut skill.examples, more);
            let at = Pointer::root().child("a2a").child("skills").child(&offering.id);
            skill.requirements =
                more.security.get().and_then(|stated| schemes.requirements(writing, stated, &at));
        }
        skills.push(skill);
    }
    let is_legacy = version == CardVersion::V0_3;
    let extended_card = a2a.and_then(|a2a| a2a.extended_card.get().copied());
    let mut card = tree(&AgentCard {
        protocol_version: is_legacy.then_some(legacy_version(writing)),
        name: writing.name(),
        description: writing.conforming.does(),
        version: writing.conforming.agent_version(),
        endpoints,
        provider,
        documentation_url: a2a.and_then(|a2a| a2a.documentation_url.text()),
        icon_url: a2a.and_then(|a2a| a2a.icon_url.text()),
        capabilities: capabilities(writing, extended_card.filter(|_| !is_legacy)),
        supports_authenticated_extended_card: extended_card.filter(|_| is_legacy),
        security: schemes.into_security(writing),
        default_input_modes: inputs,
        default_output_modes: outputs,
        skills,
    });
    if let Some(key) = writing.subject_key() {
        signature::sign(&mut card, version, key, writing.jwks_url);
    }
    card
}

/// The version that a card in the layout of 0.3 says its endpoints speak.
fn legacy_version<'a>(writing: &Writing<'a>) -> &'a str {
    writing.facts.legacy_card_version().unwrap_or("0.3.0")
}

fn endpoints<'a>(writing: &mut Writing<'a>, version: CardVersion) -> Endpoints<'a> {
    let published = interfaces(writing, version).into_iter().map(|(index, interface)| {
        let at = |member| format!("/a2a/interfaces/{index}/{member}");
        check_binding(&interface.binding, &at("binding"), &mut writing.on_deployment);
        let usage = UrlUse::of_binding(Some(&interface.binding));
        (writing.publish(&interface.url, usage, &at("url")), interface)
    });
    if version == CardVersion::V1 {
        let interfaces = published.map(|(url, interface)| Interface {
            url,
            protocol_binding: interface.binding.as_str(),
            protocol_version: major_minor(interface.version.as_str()).unwrap_or_default(),
            tenant: interface.tenant.text(),
        });
        return Endpoints::V1 { supported_interfaces: interfaces.collect() };
    }
    let all: Vec<_> = published
        .map(|(url, interface)| LegacyInterface { url, transport: interface.binding.as_str() })
        .collect();
    let LegacyInterface { url, transport } = all.first().cloned().unwrap_or_default();
    let additional_interfaces = if all.len() > 1 { all } else { Vec::new() };
    Endpoints::V0_3 { url, preferred_transport: transport, additional_interfaces }
}

/// The deployment's interfaces that a card of this version names, each with its index.
fn interfaces<'a>(
    writing: &mut Writing<'a>,
    version: CardVersion,
) -> Vec<(usize, &'a deployment::Interface)> {
    if writing.is_mesh_only() {
        writing
            .on_deployment
            .report(
                &IMPOSSIBLE,
                "/access",
                "the agent is on a mesh and has no `http` scheme, so no card may \
                name an outside endpoint",
            )
            .help("to open it to outside callers, add an `http` scheme to `access`");
        return Vec::new();
    }
    let mut interfaces: Vec<_> =
        writing.facts.a2a.get().into_iter().flat_map(|a2a| a2a.interfaces.indexed()).collect();
    if interfaces.is_empty() {
        writing.on_deployment.report(
            &IMPOSSIBLE,
            "/a2a/interfaces",
            "a card needs an endpoint, and there is none in `a2a.interfaces`",
        );
    } else if version == CardVersion::V0_3 {
        let wanted = major_minor(legacy_version(writing)).unwrap_or_default();
        let speaks = |interface: &deployment::Interface| {
            major_minor(interface.version.as_str()) == Some(wanted)
        };
        if interfaces.iter().any(|(_, interface)| speaks(interface)) {
            interfaces.retain(|(_, interface)| speaks(interface));
        } else {
            writing
                .on_deployment
                .report(
                    &INEXACT,
                    "/a2a/interfaces",
                    format_args!(
                        "a {wanted} card says that its endpoints speak {wanted}, and none is \
                        listed with that version"
                    ),
                )
                .help(format_args!(
                    "list the endpoint again with `\"version\": \"{wanted}\"`, if it does"
                ));
        }
    }
    interfaces
}

fn capabilities<'a>(
    writing: &mut Writing<'a>,
    extended_agent_card: Option<bool>,
) -> Capabilities<'a> {
    let a2a = writing.facts.a2a.get();
    let pointer = writing.descriptor.subject.get().map(|_| Extension {
        uri: POINTER_EXTENSION,
        description: Some("The Agent Descriptor that this card is derived from."),
        required: false,
        params: Some(tree(&PointerParams {
            descriptor: writing.pointer(writing.conforming.digest().to_string()),
        })),
    });
    let mut extensions = Vec::new();
    for (index, extension) in a2a.into_iter().flat_map(|a2a| a2a.extensions.indexed()) {
        if extension.uri == POINTER_EXTENSION {
            let at = format!("/a2a/extensions/{index}");
            let message = "the pointer to the Descriptor is derived, and cannot be stated";
            writing.on_deployment.report(&FILE_INVALID, &at, message).help("remove it");
        }
        extensions.push(Extension {
            uri: &extension.uri,
            description: extension.description.text(),
            required: extension.required.is_true(),
            params: extension.params.get().cloned(),
        });
    }
    extensions.extend(pointer);
    let push_notifications = a2a.and_then(|a2a| a2a.push_notifications.get().copied());
    // It must have a member to survive the SDKs' canonical form. To A2A, absent already means false.
    let filler = (extensions.is_empty() && push_notifications.is_none()).then_some(false);
    Capabilities {
        streaming: a2a.and_then(|a2a| a2a.streaming.get().copied()).or(filler),
        push_notifications,
        extended_agent_card,
        extensions,
    }
}

/// Puts the deployment file's examples among the offering's.
fn add_examples<'a>(examples: &mut Vec<&'a String>, more: &'a deployment::CardSkill) {
    for example in more.examples.readable() {
        let position = example.position.get().and_then(|position| usize::try_from(*position).ok());
        examples.insert(position.unwrap_or(usize::MAX).min(examples.len()), &example.text);
    }
}

fn skill<'a>(
    descriptor: &Descriptor,
    offering: &'a Offering,
    [inputs, outputs]: [&[MediaType]; 2],
) -> Skill<'a> {
    // A skill without modes has the card's defaults, which may be gathered from its neighbours.
    let own = |modes: Option<Modes>, defaults: &[MediaType]| {
        let text = vec![MediaType::text()];
        modes.map(|modes| modes.types).or((defaults != text).then_some(text))
    };
    let tags: Vec<_> = offering.tags.readable().collect();
    Skill {
        id: &offering.id,
        name: &offering.name,
        description: offering.does.get().unwrap_or(&offering.name),
        tags: if tags.is_empty() { vec![&offering.id] } else { tags },
        examples: offering.examples.readable().collect(),
        input_modes: own(descriptor.input_modes(offering), inputs),
        output_modes: own(descriptor.output_modes(offering), outputs),
        requirements: None,
    }
}

/// The agent's own defaults, else all that its skills have, else text.
fn default_modes(
    descriptor: &Descriptor,
    declared: &Stated<List<MediaType>>,
    of_offering: fn(&Descriptor, &Offering) -> Option<Modes>,
) -> Vec<MediaType> {
    let mut modes: Vec<_> = declared.readable().map(MediaType::without_parameters).collect();
    if modes.is_empty() {
        let all = descriptor
            .offerings
            .readable()
            .filter_map(|offering| of_offering(descriptor, offering));
        modes = all.flat_map(|modes| modes.types).collect();
    }
    let mut seen = HashSet::new();
    modes.retain(|mode| seen.insert(mode.clone()));
    if modes.is_empty() { vec![MediaType::text()] } else { modes }
}
