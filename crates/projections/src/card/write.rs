//! Writes a card. It has no empty or default value, so that the two canonical forms agree.

use std::collections::HashSet;

use agent_descriptor_checker::{Conforming, Report, json::Node, kinds::MediaType};
use agent_descriptor_model::{Descriptor, List, Modes, Offering, Stated};

use super::{
    POINTER_EXTENSION,
    check::check_binding,
    security, signature,
    wire::{
        AgentCard, Capabilities, Endpoints, Interface, LegacyInterface, PointerExtension,
        PointerParams, Provider, Skill,
    },
};
use crate::{
    Projection, Projector,
    address::UrlUse,
    deployment,
    projector::{IMPOSSIBLE, INEXACT, Writing, tree},
    protocol::major_minor,
};

/// The layout of a card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CardVersion {
    /// A2A 1.0.
    #[default]
    V1,
    /// A2A 0.3.
    V0_3,
}

impl Projector<'_> {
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
    let security = security::write(writing, version);
    let provider = writing.facts.operator.get().and_then(|operator| {
        Some(Provider { organization: operator.name.text()?, url: operator.url.text()? })
    });
    let inputs =
        default_modes(descriptor, &descriptor.default_input_modes, Descriptor::input_modes);
    let outputs =
        default_modes(descriptor, &descriptor.default_output_modes, Descriptor::output_modes);
    let offerings = descriptor.offerings.readable();
    let skills =
        offerings.map(|offering| skill(descriptor, offering, [&inputs, &outputs])).collect();
    let mut card = tree(&AgentCard {
        protocol_version: (version == CardVersion::V0_3).then_some("0.3.0"),
        name: writing.name(),
        description: writing.conforming.does(),
        version: writing.conforming.agent_version(),
        endpoints,
        provider,
        documentation_url: a2a.and_then(|a2a| a2a.documentation_url.text()),
        icon_url: a2a.and_then(|a2a| a2a.icon_url.text()),
        capabilities: capabilities(writing),
        security,
        default_input_modes: inputs,
        default_output_modes: outputs,
        skills,
    });
    if let Some(key) = writing.subject_key() {
        signature::sign(&mut card, version, key);
    }
    card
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
        let speaks = |interface: &deployment::Interface| {
            major_minor(interface.version.as_str()) == Some("0.3")
        };
        if interfaces.iter().any(|(_, interface)| speaks(interface)) {
            interfaces.retain(|(_, interface)| speaks(interface));
        } else {
            writing
                .on_deployment
                .report(
                    &INEXACT,
                    "/a2a/interfaces",
                    "a 0.3 card says that its endpoints speak 0.3, and none is \
                    listed with that version",
                )
                .help("list the endpoint again with `\"version\": \"0.3\"`, if it does");
        }
    }
    interfaces
}

fn capabilities(writing: &mut Writing<'_>) -> Capabilities {
    let a2a = writing.facts.a2a.get();
    let pointer = writing.descriptor.subject.get().map(|_| PointerExtension {
        uri: POINTER_EXTENSION,
        description: "The Agent Descriptor that this card is derived from.",
        params: PointerParams {
            descriptor: writing.pointer(writing.conforming.digest().to_string()),
        },
    });
    let push_notifications = a2a.and_then(|a2a| a2a.push_notifications.get().copied());
    // It must have a member to survive the SDKs' canonical form. To A2A, absent already means false.
    let filler = (pointer.is_none() && push_notifications.is_none()).then_some(false);
    Capabilities {
        streaming: a2a.and_then(|a2a| a2a.streaming.get().copied()).or(filler),
        push_notifications,
        extensions: pointer.into_iter().collect(),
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
