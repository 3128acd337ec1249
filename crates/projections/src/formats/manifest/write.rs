use agent_descriptor_checker::{
    Bound, Report, Severity,
    json::{Node, Number, Object, Pointer},
    refusal::FILE_INVALID,
};
use agent_descriptor_model::{
    Ceiling, Descriptor, Expiry, List, Offering, Stated, Transport, ValueSchema,
};

use super::wire::{
    AgentLimits, Authority, Evidence, Lifecycle, Manifest, ManifestOperator, Protocol, Skill,
    SkillLimits,
};
use crate::{
    access::{label, schemes_over},
    address::UrlUse,
    deployment::{LastDay, ManifestFacts},
    projector::{IMPOSSIBLE, Projection, Projector, Writing, text_of, tree},
    protocol::major_minor,
};

const FIRST_VERSION: &str = "1.0.0";
const ATTESTATION: &str = "Everything in this manifest is self-declared by the operator. A \
    pointer to a record is not proof of work.";
const EXCLUDED: [&str; 5] = [
    "credentials",
    "private memory",
    "customer personal data",
    "internal cost data",
    "private endpoints",
];

impl Projector<'_> {
    /// The public capability manifest.
    pub fn manifest(&self, descriptor: &Bound) -> Result<Projection, Report> {
        self.run(descriptor, |writing| {
            let nothing = ManifestFacts::new();
            let facts = writing.facts.manifest.get().unwrap_or(&nothing);
            let id = &descriptor.subject().id;
            let mut manifest = Manifest::new(
                facts.version.text().unwrap_or(FIRST_VERSION),
                id,
                descriptor.agent_version(),
                operator(writing, id),
                self.now.to_string(),
                protocols(writing),
                skills(writing, facts),
            );
            manifest.cache_seconds = writing.facts.cache_seconds.clone();
            if manifest.cache_seconds.is_silent() {
                writing.lacks(
                    Severity::Warning,
                    "cache_seconds",
                    "so peers must treat every copy as stale",
                );
            }
            manifest.descriptor = writing.pointer(descriptor.digest().to_string()).into();
            // The model budget is an internal cost, which a public manifest leaves out.
            let per_hour =
                writing.descriptor.limits.get().and_then(|limits| limits.requests_per_hour.get());
            manifest.limits = per_hour
                .map(|ceiling| AgentLimits { requests_per_hour: plain(ceiling).into() })
                .into();
            manifest.authority = authority(writing.descriptor, facts).into();

            let mut evidence = Evidence { attestation: ATTESTATION.into(), ..Evidence::new() };
            if let Some(pointers) = facts.evidence.get() {
                (evidence.board, evidence.topics) =
                    (pointers.board.clone(), pointers.topics.clone());
            }
            manifest.evidence = evidence.into();
            let section = Pointer::root().child("manifest");
            let stated = last_day(writing, &facts.retires_on, &section);
            let lifecycle = Lifecycle {
                deprecation: facts.deprecation.clone(),
                retires_on: writing.facts.retires_on.get().or(stated.get()).cloned().into(),
                replaced_by: writing.facts.successor().map(str::to_owned).into(),
            };
            manifest.lifecycle = (lifecycle != Lifecycle::new()).then_some(lifecycle).into();
            manifest.excluded = EXCLUDED.map(String::from).into();
            tree(&manifest)
        })
    }
}

/// `section` is the object of the deployment file that has it.
fn last_day(
    writing: &mut Writing<'_>,
    stated: &Stated<LastDay>,
    section: &Pointer,
) -> Stated<Expiry> {
    let expiry = stated.get().map(LastDay::expiry);
    if expiry == Some(None) {
        let message = "`retires_on` is not an RFC 3339 date or time";
        writing.on_deployment.report(&FILE_INVALID, &section.clone().child("retires_on"), message);
    }
    expiry.flatten().into()
}

/// The number alone, without who decided it.
fn plain(ceiling: &Ceiling) -> Ceiling {
    let mut plain = ceiling.clone();
    plain.decided_by = Stated::Absent;
    plain
}

fn operator(writing: &mut Writing<'_>, id: &str) -> ManifestOperator {
    let stated = writing.facts.operator.get();
    let name = stated.and_then(|operator| operator.name.text());
    let mut operator = ManifestOperator::new(name.unwrap_or_default());
    operator.verification_key = id.into();
    if let Some(stated) = stated {
        (operator.url, operator.contact) = (text_of(&stated.url), stated.contact.clone());
    }
    if name.is_none() {
        writing.lacks(
            Severity::Error,
            "operator.name",
            "and a manifest must say who answers for the agent",
        );
    } else if operator.contact.is_silent() {
        writing.lacks(
            Severity::Warning,
            "operator.contact",
            "so peers have nowhere to escalate a problem",
        );
    }
    operator
}

fn protocols(writing: &mut Writing<'_>) -> List<Protocol> {
    let mut protocols = Vec::new();
    if writing.is_mesh_only() {
        let version = writing.facts.mesh.get().and_then(|mesh| mesh.protocol_version.get());
        return version
            .map(|version| Protocol::new("agent-messaging", version))
            .into_iter()
            .collect();
    }
    if let Some(a2a) = writing.facts.a2a.get() {
        let card_url =
            a2a.card_url.get().map(|url| writing.publish(url, UrlUse::Link, "/a2a/card_url"));
        for (index, interface) in a2a.interfaces.indexed() {
            let mut protocol = Protocol::new("a2a", interface.version.as_str());
            let media_type =
                match (interface.binding.as_str(), major_minor(interface.version.as_str())) {
                    ("JSONRPC", _) | ("HTTP+JSON", Some("0.3")) => "application/json".parse().ok(),
                    ("HTTP+JSON", _) => "application/a2a+json".parse().ok(),
                    _ => None,
                };
            protocol.media_type = media_type.into();
            protocol.transport = interface.binding.as_str().into();
            protocol.endpoint = writing
                .publish(
                    &interface.url,
                    UrlUse::of_binding(Some(&interface.binding)),
                    &format!("/a2a/interfaces/{index}/url"),
                )
                .into();
            protocol.card_url = card_url.clone().into();
            protocols.push(protocol);
        }
    }
    if let Some(mcp) = writing.facts.mcp.get() {
        let needed = [("mcp.endpoint", mcp.endpoint.text()), ("mcp.version", mcp.version.text())];
        for (member, _) in needed.iter().filter(|(_, stated)| stated.is_none()) {
            writing.lacks(Severity::Error, member, "which an MCP service needs");
        }
        if let (Some(endpoint), Some(version)) = (mcp.endpoint.get(), mcp.version.get()) {
            protocols.push(Protocol {
                transport: "streamable-http".into(),
                endpoint: writing.publish(endpoint, UrlUse::Endpoint, "/mcp/endpoint").into(),
                extensions: mcp.extensions.clone(),
                ..Protocol::new("mcp", version)
            });
        }
    }
    if protocols.is_empty() {
        writing.lacks(
            Severity::Warning,
            "a2a.interfaces",
            "and no `mcp`, so the manifest names no way to call the agent",
        );
    }
    let schemes = schemes_over(writing.access(), Transport::Http)
        .map(|scheme| label(scheme.kind, scheme.scheme.text()));
    let authentication = writing
        .access()
        .and_then(|access| access.schemes.get())
        .map(|_| schemes.collect::<List<_>>());
    if authentication.is_none() && !protocols.is_empty() {
        writing.lacks(
            Severity::Warning,
            "access.schemes",
            "so the manifest names no authentication",
        );
    }
    protocols
        .into_iter()
        .map(|protocol| Protocol { authentication: authentication.clone().into(), ..protocol })
        .collect()
}

fn skills(writing: &mut Writing<'_>, facts: &ManifestFacts) -> List<Skill> {
    let descriptor = writing.descriptor;
    writing.check_skill_facts("manifest", facts.skills.get());
    if facts.namespace.is_silent() && descriptor.offerings.readable().next().is_some() {
        if writing.facts.manifest.is_silent() {
            writing.on_deployment.report(
                &IMPOSSIBLE,
                "",
                "a capability manifest needs `manifest.namespace`, and there is \
                no `manifest` section",
            );
        } else {
            writing.lacks(
                Severity::Error,
                "manifest.namespace",
                "which every skill's id starts with",
            );
        }
    }
    let namespaced = |id: &str| format!("{}.{id}", facts.namespace.text().unwrap_or_default());
    let skill = |offering: &Offering| {
        let mut skill = Skill::new(namespaced(&offering.id));
        skill.description = offering.does.get().unwrap_or(&offering.name).clone().into();
        skill.input_modes =
            descriptor.input_modes(offering).map(|modes| List::from_iter(modes.types)).into();
        skill.output_modes =
            descriptor.output_modes(offering).map(|modes| List::from_iter(modes.types)).into();
        skill.json_schemas = json_schemas(offering).into();
        skill.effects = offering.effects.get().map(tree).into();
        skill.tool_digest = offering.tool_digest.get().map(tree).into();
        let mut limits =
            SkillLimits { max_input_bytes: max_input_bytes(offering).into(), ..SkillLimits::new() };
        if let Some(more) = facts.skills.get().and_then(|skills| skills.get(&offering.id)) {
            limits.timeout_seconds = more.timeout_seconds.clone();
            (skill.input_schema, skill.output_schema) =
                (text_of(&more.input_schema), text_of(&more.output_schema));
            (skill.caller_scopes, skill.deprecation) =
                (more.caller_scopes.clone(), more.deprecation.clone());
            let section = Pointer::root().child("manifest").child("skills").child(&offering.id);
            skill.retires_on = last_day(writing, &more.retires_on, &section);
            let replacement = |id: &String| {
                if descriptor.offering(id).is_some() { namespaced(id) } else { id.clone() }
            };
            skill.replaced_by = more.replaced_by.get().map(replacement).into();
        }
        skill.limits = (limits != SkillLimits::new()).then_some(limits).into();
        skill
    };
    descriptor.offerings.readable().map(skill).collect()
}

/// Every schema of an offering, if it has any.
pub(super) fn json_schemas(offering: &Offering) -> Option<Node<'static>> {
    let named = |name: &String, schema: &Stated<ValueSchema>| {
        let schema = schema.get()?.as_node().clone();
        Some(Node::from(Object::new().with("name", name.clone()).with("json_schema", schema)))
    };
    let inputs = offering.inputs.readable().filter_map(|it| named(&it.name, &it.json_schema));
    let outputs = offering.outputs.readable().filter_map(|it| named(&it.name, &it.json_schema));
    let lists = [("inputs", inputs.collect::<Vec<_>>()), ("outputs", outputs.collect())];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    let whole = offering.json_schema.get().map(|it| ("json_schema", it.as_node().clone()));
    let all: Object<'_> = lists.map(|(name, list)| (name, list.into())).chain(whole).collect();
    (!all.members().is_empty()).then(|| all.into())
}

/// The sum of the inputs' limits, if every input has one.
pub(crate) fn max_input_bytes(offering: &Offering) -> Option<u64> {
    let inputs = offering.inputs.complete().filter(|inputs| !inputs.is_empty())?;
    inputs
        .readable()
        .try_fold(0_u64, |sum, input| sum.checked_add(*input.max_bytes.get()?))
        .filter(|sum| *sum <= Number::MAX_SAFE)
}

/// The most days for which content is kept.
pub(crate) fn retention(descriptor: &Descriptor) -> Option<u64> {
    Some(descriptor.data_use.get()?.retention.get()?.max_days.get())
}

fn authority(descriptor: &Descriptor, facts: &ManifestFacts) -> Authority {
    let regions = descriptor.data_use.get().and_then(|data_use| data_use.processed_in.get());
    Authority {
        accepts: facts.accepts.clone(),
        caller_scopes: facts.caller_scopes.clone(),
        data_classes: facts.data_classes.clone(),
        retention: retention(descriptor)
            .map(|days| format!("content is kept for at most {days} days"))
            .into(),
        regions: regions
            .map(|regions| regions.readable().map(ToString::to_string).collect::<List<_>>())
            .into(),
        hosted_in: descriptor.hosted_in.complete().cloned().into(),
    }
}
