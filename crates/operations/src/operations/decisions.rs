//! The questions that a caller puts to a Descriptor.

use std::collections::BTreeMap;

use agent_descriptor_caller::{
    self as caller, Advice, Assessment, Job, Layers, Payload, Quote, Requirements, Resolution,
    Revision, parse_data_use,
};
use agent_descriptor_checker::{Conforming, kinds::MediaType, model::Timestamp};
use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error as _},
};
use serde_json::Value;

use crate::{
    Error,
    answer::{Detailed, Details},
    operation::{Operation, checking_request, now},
    values::{Bytes, Spelled, parse_optional},
};

checking_request! {
    /// Says whether a request fits an offering, before anything is sent.
    struct PreflightRequest {
        /// The Descriptor.
        descriptor: Bytes,
        /// The offering's id. It takes the place of the one in `request`.
        offering: Option<String>,
        /// What is given for each of some inputs, by name. They are added to those in `request`.
        #[serde(default)]
        inputs: BTreeMap<String, Input>,
        /// A request file, which can also state resources, authority and a spend limit.
        request: Option<Bytes>,
    }
}

/// What a request has for one input: a value, a file or a grant.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[serde(expecting = "each input is a string, a file's `size` and valid `media_type`, or a `grant`")]
enum Input {
    Value(String),
    #[serde(deserialize_with = "from_an_object")]
    File(FileInput),
    #[serde(deserialize_with = "from_an_object")]
    Grant(GrantInput),
}

/// serde would also read a struct from a list of its fields.
fn from_an_object<'de, D: Deserializer<'de>, T: DeserializeOwned>(given: D) -> Result<T, D::Error> {
    T::deserialize(serde_json::Value::Object(Deserialize::deserialize(given)?))
        .map_err(D::Error::custom)
}

/// A file, known by its size and type alone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FileInput {
    /// Its size in bytes.
    size: u64,
    /// Its media type.
    media_type: Option<Spelled<MediaType>>,
}

/// Something that the agent is given access to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GrantInput {
    /// The mechanism, such as `oauth`, or `identity` or `key`.
    #[serde(alias = "via")]
    grant: String,
}

impl From<Input> for Payload {
    fn from(input: Input) -> Self {
        match input {
            Input::Value(text) => Self::Value(text),
            Input::File(FileInput { size, media_type }) => {
                Self::File { size, media_type: media_type.map(|media_type| media_type.0) }
            }
            Input::Grant(GrantInput { grant }) => Self::Grant(grant),
        }
    }
}

impl Details for Advice {
    const REPORT: &'static str = "PreflightReport";
    const SUMMARY: &'static str = "Whether a request fits, and what its sender must know.";
}

impl Operation for PreflightRequest {
    type Answer = Detailed<Advice>;

    fn perform(self) -> Result<Self::Answer, Error> {
        if self.offering.is_none() && self.request.is_none() {
            return Err(Error::missing("offering"));
        }
        let options = self.options();
        let mut request =
            parse_optional(self.request.as_ref(), "request", caller::Request::parse, &options)?
                .unwrap_or_default();
        request.offering = self.offering.unwrap_or(request.offering);
        request.inputs.extend(self.inputs.into_iter().map(|(name, input)| (name, input.into())));
        let descriptor = Conforming::check(self.descriptor.0, &options)?;
        Ok(caller::preflight_request(&descriptor, &request).into())
    }
}

checking_request! {
    /// Says whether an agent's declarations meet a buyer's requirements. Silence meets none.
    struct MeetsRequest {
        /// The Descriptor.
        descriptor: Bytes,
        /// A requirements file.
        requirements: Bytes,
        /// The data-use declaration behind the Descriptor's `handling_ref`.
        handling: Option<Bytes>,
    }
}

impl Details for Assessment {
    const REPORT: &'static str = "MeetsReport";
    const SUMMARY: &'static str = "Whether an agent meets every requirement.";
}

impl Operation for MeetsRequest {
    type Answer = Detailed<Assessment>;

    fn perform(self) -> Result<Self::Answer, Error> {
        let options = self.options();
        let handling =
            parse_optional(self.handling.as_ref(), "handling", parse_data_use, &options)?;
        let requirements =
            self.requirements.parse("requirements", Requirements::parse, &options)?;
        let descriptor = Conforming::check(self.descriptor.0, &options)?;
        Ok(caller::meets(&descriptor, &requirements, handling.as_ref(), now(&options)?).into())
    }
}

checking_request! {
    /// Works out the settings that one run gets.
    struct ConfigRequest {
        /// The Descriptor.
        descriptor: Bytes,
        /// One of the author's named run configs.
        named: Option<String>,
        /// A layers file, with what the closer layers say.
        layers: Option<Bytes>,
        /// Values for this run, by setting. Each is read as text by its setting's type.
        #[serde(default)]
        set: BTreeMap<String, Value>,
        /// True when the sender does not own the agent, and may set only `job_may_set` settings.
        #[serde(default)]
        not_owner: bool,
    }
}

impl Details for Resolution {
    const REPORT: &'static str = "ConfigReport";
    const SUMMARY: &'static str = "The settings of a run, or why it has none.";
}

impl Operation for ConfigRequest {
    type Answer = Detailed<Resolution>;

    fn perform(self) -> Result<Self::Answer, Error> {
        let options = self.options();
        let descriptor = Conforming::check(self.descriptor.0, &options)?;
        let as_text = |value| match value {
            Value::String(text) => text,
            other => other.to_string(),
        };
        let mut job = Job::default();
        job.layers = parse_optional(self.layers.as_ref(), "layers", Layers::parse, &options)?
            .unwrap_or_default();
        job.set = self.set.into_iter().map(|(name, value)| (name, as_text(value))).collect();
        (job.named, job.not_owner) = (self.named, self.not_owner);
        Ok(caller::resolve(&descriptor, &job).into())
    }
}

checking_request! {
    /// Says what a revision of delivered work costs.
    struct QuoteRequest {
        /// The Descriptor.
        descriptor: Bytes,
        /// The offering's id.
        offering: String,
        /// When the work was first delivered, in RFC 3339.
        delivered: Spelled<Timestamp>,
        /// How many revisions were made before this one.
        used: u64,
        /// The ids of the steps to do again.
        #[serde(default)]
        steps: Vec<String>,
    }
}

impl Details for Quote {
    const REPORT: &'static str = "QuoteReport";
    const SUMMARY: &'static str = "The declared price of a revision.";
}

impl Operation for QuoteRequest {
    type Answer = Detailed<Quote>;

    fn perform(self) -> Result<Self::Answer, Error> {
        let options = self.options();
        let descriptor = Conforming::check(self.descriptor.0, &options)?;
        let steps = self.steps.iter().map(String::as_str);
        let revision = Revision::new(&self.offering, self.delivered.0, self.used, steps);
        Ok(caller::quote(&descriptor, &revision, now(&options)?).into())
    }
}
