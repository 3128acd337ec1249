//! Writes a card. It has no empty or default value, so that the two canonical forms agree.

use std::collections::HashSet;

use agent_descriptor_checker::{Conforming, Report, json::Node, kinds::MediaType};
use agent_descriptor_model::{Descriptor, List, Modes, Offering, Stated};
use serde_json::{Value, json};

use super::{POINTER_EXTENSION, major_minor, security, signature};
use crate::{
    Projection, Projector,
    address::UrlUse,
    projector::{IMPOSSIBLE, INEXACT, Job, tree},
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
        self.run(descriptor, |job| write(job, version))
    }
}

/// The object without its `null` members, which stand for facts that are not stated.
pub(super) fn object(mut value: Value) -> Value {
    if let Some(members) = value.as_object_mut() {
        members.retain(|_, member| !member.is_null());
    }
    value
}

fn write(job: &mut Job<'_>, version: CardVersion) -> Node<'static> {
    let (descriptor, a2a) = (job.descriptor, job.facts.a2a.get());
    if descriptor.offerings.readable().next().is_none() {
        job.on_descriptor.report(
            &IMPOSSIBLE,
            "/offerings",
            "a card needs a skill, and the agent has no offerings",
        );
    }
    let interfaces = interfaces(job, version);
    let (schemes, requirements) = security::write(job, version);
    let is_v1 = version == CardVersion::V1;
    let legacy = |value: Option<&Value>, member: &str| {
        value.filter(|_| !is_v1).map(|interface| interface[member].clone())
    };
    let operator = job.facts.operator.get();

    let mut card = tree(&object(json!({
        "protocolVersion": (!is_v1).then_some("0.3.0"),
        "name": job.name(),
        "description": job.conforming.does(),
        "version": job.conforming.agent_version(),
        "supportedInterfaces": is_v1.then_some(&interfaces),
        "url": legacy(interfaces.first(), "url"),
        "preferredTransport": legacy(interfaces.first(), "transport"),
        "additionalInterfaces": (!is_v1 && interfaces.len() > 1).then_some(&interfaces),
        "provider": operator.and_then(|operator| Some(json!({"organization": operator.name.get()?, "url": operator.url.get()?}))),
        "documentationUrl": a2a.map(|a2a| &a2a.documentation_url),
        "iconUrl": a2a.map(|a2a| &a2a.icon_url),
        "capabilities": capabilities(job),
        "securitySchemes": schemes,
        (if is_v1 { "securityRequirements" } else { "security" }): requirements,
        "defaultInputModes": default_modes(descriptor, &descriptor.default_input_modes, Descriptor::input_modes),
        "defaultOutputModes": default_modes(descriptor, &descriptor.default_output_modes, Descriptor::output_modes),
        "skills": descriptor.offerings.readable().map(|offering| skill(descriptor, offering)).collect::<Vec<_>>(),
    })));
    if let Some(key) = job.subject_key() {
        signature::sign(&mut card, version, key);
    }
    card
}

fn interfaces(job: &mut Job<'_>, version: CardVersion) -> Vec<Value> {
    if job.is_mesh_only() {
        job.on_deployment
            .report(&IMPOSSIBLE, "/access", "the agent is on a mesh and has no `http` scheme, so no card may name an outside endpoint")
            .help("to open it to outside callers, add an `http` scheme to `access`");
        return Vec::new();
    }
    let mut interfaces: Vec<_> =
        job.facts.a2a.get().into_iter().flat_map(|a2a| a2a.interfaces.indexed()).collect();
    if interfaces.is_empty() {
        job.on_deployment.report(
            &IMPOSSIBLE,
            "/a2a/interfaces",
            "a card needs an endpoint, and there is none in `a2a.interfaces`",
        );
    } else if version == CardVersion::V0_3 {
        let speaks = |interface: &crate::deployment::Interface| {
            major_minor(interface.version.as_str()) == Some("0.3")
        };
        if interfaces.iter().any(|(_, interface)| speaks(interface)) {
            interfaces.retain(|(_, interface)| speaks(interface));
        } else {
            job.on_deployment
                .report(&INEXACT, "/a2a/interfaces", "a 0.3 card says that its endpoints speak 0.3, and none is listed with that version")
                .help("list the endpoint again with `\"version\": \"0.3\"`, if it does");
        }
    }
    let write = |(index, interface): (usize, &crate::deployment::Interface)| {
        let url =
            job.publish(&interface.url, UrlUse::Endpoint, &format!("/a2a/interfaces/{index}/url"));
        match version {
            CardVersion::V0_3 => json!({"url": url, "transport": interface.binding}),
            CardVersion::V1 => object(json!({
                "url": url,
                "protocolBinding": interface.binding,
                "protocolVersion": major_minor(interface.version.as_str()),
                "tenant": interface.tenant,
            })),
        }
    };
    interfaces.into_iter().map(write).collect()
}

fn capabilities(job: &mut Job<'_>) -> Value {
    let a2a = job.facts.a2a.get();
    let extensions = job.descriptor.subject.get().map(|_| {
        json!([{
            "uri": POINTER_EXTENSION,
            "description": "The Agent Descriptor that this card is derived from.",
            "params": {"descriptor": job.pointer(job.conforming.digest().to_string())},
        }])
    });
    let capabilities = object(json!({
        "streaming": a2a.map(|a2a| &a2a.streaming),
        "pushNotifications": a2a.map(|a2a| &a2a.push_notifications),
        "extensions": extensions,
    }));
    // It must have a member to survive the SDKs' canonical form. To A2A, absent already means false.
    if capabilities == json!({}) { json!({"streaming": false}) } else { capabilities }
}

fn skill(descriptor: &Descriptor, offering: &Offering) -> Value {
    let tags: Vec<_> = offering.tags.readable().collect();
    object(json!({
        "id": offering.id,
        "name": offering.name,
        "description": offering.does.get().unwrap_or(&offering.name),
        "tags": if tags.is_empty() { vec![&offering.id] } else { tags },
        "inputModes": descriptor.input_modes(offering).map(|modes| modes.types),
        "outputModes": descriptor.output_modes(offering).map(|modes| modes.types),
    }))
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
