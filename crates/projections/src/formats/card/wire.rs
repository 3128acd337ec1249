//! A card as it is written, in either layout. A member that is `None` or empty is left out.

use agent_descriptor_checker::{json::Node, kinds::MediaType};
use agent_descriptor_model::{KeyLocation, Map, SchemeType};
use serde::Serialize;

use crate::pointer::DescriptorPointer;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AgentCard<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) protocol_version: Option<&'a str>,
    pub(super) name: String,
    pub(super) description: &'a str,
    pub(super) version: &'a str,
    #[serde(flatten)]
    pub(super) endpoints: Endpoints<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) provider: Option<Provider<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) documentation_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) icon_url: Option<&'a str>,
    pub(super) capabilities: Capabilities<'a>,
    /// What 0.3 has in place of `capabilities.extendedAgentCard`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) supports_authenticated_extended_card: Option<bool>,
    #[serde(flatten)]
    pub(super) security: Option<Security<'a>>,
    pub(super) default_input_modes: Vec<MediaType>,
    pub(super) default_output_modes: Vec<MediaType>,
    pub(super) skills: Vec<Skill<'a>>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(super) enum Endpoints<'a> {
    V1 {
        supported_interfaces: Vec<Interface<'a>>,
    },
    V0_3 {
        url: String,
        preferred_transport: &'a str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        additional_interfaces: Vec<LegacyInterface<'a>>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Interface<'a> {
    pub(super) url: String,
    pub(super) protocol_binding: &'a str,
    pub(super) protocol_version: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tenant: Option<&'a str>,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct LegacyInterface<'a> {
    pub(super) url: String,
    pub(super) transport: &'a str,
}

#[derive(Serialize)]
pub(super) struct Provider<'a> {
    pub(super) organization: &'a str,
    pub(super) url: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Capabilities<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) streaming: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) push_notifications: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extended_agent_card: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) extensions: Vec<Extension<'a>>,
}

#[derive(Serialize)]
pub(super) struct Extension<'a> {
    pub(super) uri: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) description: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) params: Option<Node<'static>>,
}

#[derive(Serialize)]
pub(super) struct PointerParams {
    pub(super) descriptor: DescriptorPointer,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skill<'a> {
    pub(super) id: &'a str,
    pub(super) name: &'a str,
    pub(super) description: &'a str,
    pub(super) tags: Vec<&'a String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) examples: Vec<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) input_modes: Option<Vec<MediaType>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) output_modes: Option<Vec<MediaType>>,
    #[serde(flatten)]
    pub(super) requirements: Option<Requirements<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Security<'a> {
    pub(super) security_schemes: Schemes<'a>,
    #[serde(flatten)]
    pub(super) requirements: Option<Requirements<'a>>,
}

/// The schemes by id.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Schemes<'a> {
    /// Each scheme is wrapped in one member that names its type.
    V1(Map<Map<SchemeBody<'a>>>),
    V0_3(Map<SchemeBody<'a>>),
}

/// The alternatives, of which a caller must satisfy one.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(super) enum Requirements<'a> {
    V1 { security_requirements: Vec<Requirement<'a>> },
    V0_3 { security: Vec<Map<Vec<&'a str>>> },
}

#[derive(Serialize)]
pub(super) struct Requirement<'a> {
    pub(super) schemes: Map<Scopes<'a>>,
}

#[derive(Serialize)]
pub(super) struct Scopes<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) list: Vec<&'a str>,
}

/// The members of every type of scheme. Each type has a few.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SchemeBody<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) description: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) location: Option<KeyLocation>,
    /// What 0.3 calls `location`.
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub(super) legacy_location: Option<KeyLocation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scheme: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) bearer_format: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) open_id_connect_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) flows: Option<Map<Flow<'a>>>,
    /// Only in 0.3.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub(super) legacy_type: Option<SchemeType>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Flow<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) authorization_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) device_authorization_url: Option<&'a str>,
    pub(super) token_url: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) refresh_url: Option<&'a str>,
    pub(super) scopes: Map<&'a str>,
}
