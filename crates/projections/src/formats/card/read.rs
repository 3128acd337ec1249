//! Reads a card of any version, in any of the layouts that servers emit.

use agent_descriptor_checker::json::{Member, Node, Object};
use agent_descriptor_model::SchemeType;

use crate::access::label;

/// The extension under which a card points at its Descriptor. It is ours.
pub(super) const POINTER_EXTENSION: &str = "urn:agent-descriptor:pointer:v1";

/// Where the reference platform puts the same pointer.
pub(crate) const MESH_EXTENSION: &str = "mesh://extensions/agent-messaging-over-a2a/v1";

/// Each type of scheme, with the member that holds it in a 1.0 card.
pub(super) const SCHEME_MEMBERS: [(SchemeType, &str); 5] = [
    (SchemeType::ApiKey, "apiKeySecurityScheme"),
    (SchemeType::Http, "httpAuthSecurityScheme"),
    (SchemeType::OAuth2, "oauth2SecurityScheme"),
    (SchemeType::OpenIdConnect, "openIdConnectSecurityScheme"),
    (SchemeType::MutualTls, "mtlsSecurityScheme"),
];

/// The members that list requirements, and whether each is that of 0.3.
const REQUIREMENT_MEMBERS: [(&str, bool); 2] =
    [("securityRequirements", false), ("security", true)];

/// A view of a card's tree.
#[derive(Clone, Copy, Debug)]
pub struct Card<'n>(pub &'n Node<'n>);

/// One endpoint of a card.
#[derive(Clone, Copy, Debug)]
pub struct Interface<'n> {
    /// Where requests go.
    pub url: &'n str,
    /// `JSONRPC`, `HTTP+JSON` and so on.
    pub binding: Option<&'n str>,
    /// The version of A2A.
    pub version: Option<&'n str>,
    /// The tenant that requests must name.
    pub tenant: Option<&'n str>,
}

/// One security scheme of a card.
#[derive(Clone, Copy, Debug)]
pub struct CardScheme<'n> {
    /// Its name in `securitySchemes`.
    pub id: &'n str,
    /// `None` if it is in no known layout.
    pub kind: Option<SchemeType>,
    /// The object that holds its details.
    pub body: &'n Node<'n>,
}

/// One list of alternatives, of the whole card or of a skill.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RequirementList<'n> {
    pub(crate) node: &'n Node<'n>,
    /// It is 0.3's `security`.
    pub(crate) is_legacy: bool,
    pub(crate) is_of_a_skill: bool,
}

impl<'n> RequirementList<'n> {
    /// The list of a card or a skill that has entries. That of 1.0 wins.
    pub(crate) fn of(owner: &'n Node<'n>, is_of_a_skill: bool) -> Option<Self> {
        let mut members = REQUIREMENT_MEMBERS.into_iter();
        let (member, is_legacy) = members.find(|(member, _)| !owner.items(member).is_empty())?;
        Some(Self { node: owner.get(member)?, is_legacy, is_of_a_skill })
    }

    /// Each alternative's schemes, with their scopes. A caller must satisfy all of one alternative.
    pub(crate) fn alternatives(self) -> impl Iterator<Item = &'n [Member<'n>]> {
        self.node.as_array().unwrap_or_default().iter().map(|entry| {
            let wrapped = entry.get("schemes").filter(|schemes| schemes.as_array().is_none());
            wrapped.unwrap_or(entry).as_object().map(Object::members).unwrap_or_default()
        })
    }
}

impl CardScheme<'_> {
    /// What a caller presents, as a capability manifest names it: `bearer`, `apiKey`, `oauth2`.
    pub fn label(&self) -> Option<String> {
        Some(label(self.kind?, self.body.text("scheme")))
    }
}

impl<'n> Card<'n> {
    /// The endpoints, the preferred one first.
    pub fn interfaces(self) -> Vec<Interface<'n>> {
        let version = self.0.text("protocolVersion");
        let entry = |node: &'n Node<'n>| {
            Some(Interface {
                url: node.text("url")?,
                binding: node.text("protocolBinding").or(node.text("transport")),
                version: node.text("protocolVersion").or(version),
                tenant: node.text("tenant").filter(|tenant| !tenant.is_empty()),
            })
        };
        let mut interfaces: Vec<_> =
            self.0.items("supportedInterfaces").iter().filter_map(entry).collect();
        if interfaces.is_empty() {
            let binding = self.0.text("preferredTransport").or(Some("JSONRPC"));
            interfaces.extend(self.0.text("url").map(|url| Interface {
                url,
                binding,
                version,
                tenant: None,
            }));
            interfaces.extend(self.0.items("additionalInterfaces").iter().filter_map(entry));
        }
        interfaces
    }

    /// The security schemes.
    pub fn schemes(self) -> impl Iterator<Item = CardScheme<'n>> {
        let members = self
            .0
            .get("securitySchemes")
            .and_then(Node::as_object)
            .into_iter()
            .flat_map(Object::members);
        members.map(|member| {
            let node = member.value();
            // The JS SDK writes its in-memory form: `{"scheme": {"$case": …, "value": …}}`.
            let case = node
                .get("scheme")
                .and_then(|scheme| Some((scheme.text("$case")?, scheme.get("value")?)));
            let wrapped = SCHEME_MEMBERS.iter().find_map(|&(kind, name)| {
                Some((
                    Some(kind),
                    node.get(name)
                        .or(case.filter(|(case, _)| *case == name).map(|(_, body)| body))?,
                ))
            });
            let (kind, body) =
                wrapped.unwrap_or((node.text("type").and_then(SchemeType::from_word), node));
            CardScheme { id: member.name(), kind, body }
        })
    }

    /// The alternatives that satisfy the card. Each is an object whose members name schemes.
    pub fn requirements(self) -> Vec<&'n Node<'n>> {
        match self.0.items("securityRequirements") {
            [] => self.0.items("security").iter().collect(),
            requirements => requirements
                .iter()
                .map(|requirement| requirement.get("schemes").unwrap_or(requirement))
                .collect(),
        }
    }

    /// Every list of requirements, in either version's member.
    pub(crate) fn requirement_lists(self) -> impl Iterator<Item = RequirementList<'n>> {
        let skills = self.0.items("skills").iter().map(|skill| (skill, true));
        [(self.0, false)].into_iter().chain(skills).flat_map(|(owner, is_of_a_skill)| {
            REQUIREMENT_MEMBERS.into_iter().filter_map(move |(member, is_legacy)| {
                Some(RequirementList { node: owner.get(member)?, is_legacy, is_of_a_skill })
            })
        })
    }

    /// Whether every alternative asks for something.
    pub fn requires_credentials(self) -> bool {
        let requirements = self.requirements();
        let asks = |requirement: &&Node<'_>| {
            requirement.as_object().is_some_and(|schemes| !schemes.members().is_empty())
        };
        !requirements.is_empty() && requirements.iter().all(asks)
    }

    /// Each `{url, digest}` by which the card points at a Descriptor.
    pub fn pointers(self) -> impl Iterator<Item = &'n Node<'n>> {
        let extensions = self
            .0
            .get("capabilities")
            .map(|capabilities| capabilities.items("extensions"))
            .unwrap_or_default();
        extensions
            .iter()
            .filter(|extension| {
                matches!(extension.text("uri"), Some(POINTER_EXTENSION | MESH_EXTENSION))
            })
            .filter_map(|extension| extension.get("params")?.get("descriptor"))
    }
}
