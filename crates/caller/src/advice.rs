//! What a caller must know before it sends, whether or not its request fits (6.9).

use agent_descriptor_checker::kinds::MediaType;
use agent_descriptor_model::{
    self as model, Authority, Descriptor, Interaction, Modes, Offering, Scope, Sealing,
    SystemAccess,
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{BoundaryRefusal, Seal};

/// What a caller must know before it sends. All of it is the operator's own word.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Advice {
    /// The media types that the offering takes.
    #[schemars(with = "Vec<String>")]
    pub input_modes: Vec<MediaType>,
    /// The media types that it returns.
    #[schemars(with = "Vec<String>")]
    pub output_modes: Vec<MediaType>,
    /// Whether to encrypt the request to the agent.
    pub seal: Seal,
    /// Whether sending may interrupt a person.
    pub interaction: Interaction,
    /// The members above that the Descriptor does not state, and that hold the cautious reading. Silent
    /// modes are read as text, and refuse nothing else.
    pub assumed: Vec<&'static str>,
    /// The sign-ins that the offering needs.
    pub credentials: Vec<CredentialNeed>,
    /// The inputs that are granted rather than sent.
    pub grants: Vec<Grant>,
    /// The schemas of the organization's material without which a job is refused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required_material: Vec<String>,
    /// How widely the offering applies. Whether a request is within a focus, only the agent's model decides.
    pub scope: Scope,
    /// All that the offering may do on the way, unless that is not stated.
    #[schemars(extend("nullable" = true))]
    pub authority: Option<Vec<Authority>>,
    /// The refusal that the agent would give at its boundary, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<BoundaryRefusal>,
}

/// A sign-in to a third party's service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CredentialNeed {
    /// The service's name.
    pub service: String,
    /// The scope, if it is stated.
    pub scope: Option<String>,
}

/// An input that the agent reaches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "GrantedInput")]
#[non_exhaustive]
pub struct Grant {
    /// The input's name.
    pub input: String,
    /// The mechanisms that the operator accepts. Empty when they are not stated.
    pub via: Vec<String>,
    /// What the agent does with it, if that is stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<SystemAccess>,
    /// What the caller hands over, if that is stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grant: Option<model::Grant>,
    /// The product that holds it, if that is stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
}

impl Advice {
    pub(crate) fn on(
        descriptor: &Descriptor,
        offering: &Offering,
        refusal: Option<BoundaryRefusal>,
    ) -> Self {
        let (takes, returns) =
            (descriptor.input_modes(offering), descriptor.output_modes(offering));
        let silences = [
            ("input_modes", takes.is_none()),
            ("output_modes", returns.is_none()),
            ("interaction", descriptor.interaction.is_silent()),
        ];
        let or_text = |modes: Option<Modes>| {
            modes.map_or_else(|| vec![MediaType::text()], |modes| modes.types)
        };
        let grants = offering.inputs.readable().filter(|input| input.is_grant());
        Self {
            input_modes: or_text(takes),
            output_modes: or_text(returns),
            seal: match descriptor.sealing.get() {
                Some(Sealing::Required) => Seal::Must,
                Some(_) => Seal::Should,
                None => Seal::MustNot,
            },
            interaction: descriptor.interaction.get().copied().unwrap_or(Interaction::Interactive),
            assumed: silences
                .into_iter()
                .filter(|(_, is_silent)| *is_silent)
                .map(|(member, _)| member)
                .collect(),
            credentials: offering
                .needs
                .readable()
                .filter_map(|need| {
                    Some(CredentialNeed {
                        service: need.credential.get()?.clone(),
                        scope: need.scope.get().cloned(),
                    })
                })
                .collect(),
            grants: grants
                .map(|input| Grant {
                    input: input.name.clone(),
                    via: input.via.readable().map(|via| via.as_ref().into()).collect(),
                    access: input.access.get().copied(),
                    grant: input.grant.get().copied(),
                    provider: input.provider.text().map(String::from),
                })
                .collect(),
            required_material: descriptor
                .can_use
                .readable()
                .filter(|entry| entry.required.is_true())
                .map(|entry| entry.schema.to_string())
                .collect(),
            scope: offering.effective_scope(),
            authority: offering.authority.get().map(|words| words.readable().copied().collect()),
            refusal,
        }
    }
}
