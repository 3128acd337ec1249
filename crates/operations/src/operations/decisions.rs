//! The questions that a caller puts to a Descriptor.

use std::collections::BTreeMap;

use agent_descriptor_caller::{
    self as caller, Advice, Assessment, Decision, Job, Layers, Payload, Quote, Requirements,
    Resolution, Resource, Revision, parse_data_use,
};
use agent_descriptor_checker::{
    Finding, Options, Report, Trusted, Wanted,
    model::{Money, Timestamp},
    signing::PublicKey,
};
use agent_descriptor_projections::Standing;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{
    listings::standing,
    payloads::{self, Given},
};
use crate::{
    answer::Details,
    error::Error,
    input::{Input, parse_optional},
    operation::{Operation, now},
    values::spelled,
};

/// Declares a question that rests on a Descriptor's word, and `open()`.
macro_rules! question {
    ($(#[$meta:meta])* struct $name:ident { $($members:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The Descriptor. If it names a subject, that subject must have signed it.
            pub descriptor: Input,
            $($members)*
            /// The agent's listing. If it says that the agent has retired, the question is refused.
            pub listing: Option<Input>,
            /// A revocation. If it is the subject's, the question is refused.
            pub revocation: Option<Input>,
            /// The public key that must be the subject's. A draft is then refused too.
            #[schemars(with = "Option<String>")]
            pub subject: Option<PublicKey>,
            /// Whether to answer about a Descriptor that names a subject and has no signature. Anyone
            /// could have written it.
            #[serde(default)]
            pub allow_unsigned: bool,
        }

        impl $name {
            fn open(&self, options: &Options) -> Result<Opened, Error> {
                let wanted = Wanted::of(self.subject).allow_unsigned(self.allow_unsigned);
                let beside = [self.listing.as_ref(), self.revocation.as_ref()];
                Opened::new(self.descriptor.trusted(&wanted, options), beside, options)
            }
        }
    };
}

/// A Descriptor and what its listing adds to any answer, or else the refusal of every question.
struct Opened(Result<(Trusted, Vec<Finding>), Report>);

impl Opened {
    fn new(
        descriptor: Result<Trusted, Report>,
        beside: [Option<&Input>; 2],
        options: &Options,
    ) -> Result<Self, Error> {
        let descriptor = match descriptor {
            Ok(descriptor) => descriptor,
            Err(refusal) => return Ok(Self(Err(refusal))),
        };
        let findings = standing(&descriptor, beside, true, options)?
            .map_or_else(|refusal| refusal.findings, Standing::for_a_decision);
        Ok(Self(if findings.iter().any(Finding::is_decisive) {
            Err(descriptor.report_with(findings))
        } else {
            Ok((descriptor, findings))
        }))
    }

    fn ask<T>(self, ask: impl FnOnce(&Trusted) -> Decision<T>) -> Decision<T> {
        self.0.map_or_else(Decision::from, |(descriptor, findings)| {
            let mut decision = ask(&descriptor);
            decision.report.findings.extend(findings);
            decision
        })
    }
}

question! {
    /// Says whether a request fits an offering, before anything is sent.
    struct PreflightRequest {
        /// The offering's id. It takes the place of the one in `request`.
        pub offering: Option<String>,
        /// What is given for each of some inputs, by name. They are added to those in `request`.
        #[serde(default, deserialize_with = "payloads::by_name")]
        #[schemars(with = "BTreeMap<String, Given>")]
        pub inputs: Vec<(String, Payload)>,
        /// A request file, which can also state resources, authority and a spend limit.
        pub request: Option<Input>,
        /// More resources than those in `request`.
        #[serde(skip)]
        pub resources: Vec<Resource>,
        /// What the agent may do, in place of what `request` says.
        #[serde(skip)]
        pub authority: Option<Vec<String>>,
        /// The most that the agent may pay to others, in place of what `request` says.
        #[serde(skip)]
        pub spend_limit: Option<Money>,
    }
}

impl Details for Advice {
    const REPORT: &'static str = "PreflightReport";
    const SUMMARY: &'static str = "Whether a request fits, and what its sender must know.";
}

impl Operation for PreflightRequest {
    type Answer = Decision<Advice>;

    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        let file =
            parse_optional(self.request.as_ref(), "request", caller::Request::parse, options)?;
        let mut request = file.unwrap_or_default();
        if self.offering.is_none() && request.offering.is_empty() {
            return Err(Error::missing("offering"));
        }
        let opened = self.open(options)?;
        request.offering = self.offering.unwrap_or(request.offering);
        request.inputs.extend(self.inputs);
        request.resources.extend(self.resources);
        request.authority = self.authority.or(request.authority);
        request.spend_limit = self.spend_limit.or(request.spend_limit);
        Ok(opened.ask(|descriptor| caller::preflight_request(descriptor, &request)))
    }
}

question! {
    /// Says whether an agent's declarations meet a buyer's requirements. Silence meets none.
    struct MeetsRequest {
        /// A requirements file.
        pub requirements: Input,
        /// The data-use declaration behind the Descriptor's `handling_ref`.
        pub handling: Option<Input>,
        /// More such declarations, each of which counts only for the `handling_ref` beside it.
        #[serde(skip)]
        pub handling_by_url: Vec<(String, Input)>,
    }
}

impl Details for Assessment {
    const REPORT: &'static str = "MeetsReport";
    const SUMMARY: &'static str = "Whether an agent meets every requirement.";
}

impl Operation for MeetsRequest {
    type Answer = Decision<Assessment>;

    /// A fault in the requirements or a declaration is an error, since no Descriptor could be judged by them.
    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        let parse = |input: &Input| input.parse("handling", parse_data_use, options);
        let mut declarations = Vec::new();
        for (url, input) in &self.handling_by_url {
            declarations.push((&**url, parse(input)?));
        }
        let for_any = self.handling.as_ref().map(parse).transpose()?;
        let requirements = self.requirements.parse("requirements", Requirements::parse, options)?;
        let now = now(options)?;
        Ok(self.open(options)?.ask(|descriptor| {
            let pointer = descriptor.descriptor().handling_ref.text();
            let own = declarations.iter().find(|(url, _)| Some(*url) == pointer);
            caller::meets(
                descriptor,
                &requirements,
                own.map(|(_, own)| own).or(for_any.as_ref()),
                now,
            )
        }))
    }
}

question! {
    /// Works out the settings that one run gets.
    struct ConfigRequest {
        /// One of the author's named run configs.
        pub named: Option<String>,
        /// A layers file, with what the closer layers say.
        pub layers: Option<Input>,
        /// Values for this run, by setting. Each is read as text by its setting's type.
        #[serde(default)]
        pub set: BTreeMap<String, Value>,
        /// True when the sender does not own the agent, and may set only `job_may_set` settings.
        #[serde(default)]
        pub not_owner: bool,
    }
}

impl Details for Resolution {
    const REPORT: &'static str = "ConfigReport";
    const SUMMARY: &'static str = "The settings of a run, or why it has none.";
}

impl Operation for ConfigRequest {
    type Answer = Decision<Resolution>;

    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        let opened = self.open(options)?;
        let as_text = |value| match value {
            Value::String(text) => text,
            other => other.to_string(),
        };
        let mut job = Job::default();
        job.layers = parse_optional(self.layers.as_ref(), "layers", Layers::parse, options)?
            .unwrap_or_default();
        job.set = self.set.into_iter().map(|(name, value)| (name, as_text(value))).collect();
        (job.named, job.not_owner) = (self.named, self.not_owner);
        Ok(opened.ask(|descriptor| caller::resolve(descriptor, &job)))
    }
}

question! {
    /// Says what a revision of delivered work costs.
    struct QuoteRequest {
        /// The offering's id.
        pub offering: String,
        /// When the work was first delivered, in RFC 3339.
        #[serde(deserialize_with = "spelled")]
        #[schemars(with = "String")]
        pub delivered: Timestamp,
        /// How many revisions were made before this one.
        pub used: u64,
        /// The ids of the steps to do again.
        #[serde(default)]
        pub steps: Vec<String>,
    }
}

impl Details for Quote {
    const REPORT: &'static str = "QuoteReport";
    const SUMMARY: &'static str = "The declared price of a revision.";
}

impl Operation for QuoteRequest {
    type Answer = Decision<Quote>;

    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        let steps = self.steps.iter().map(String::as_str);
        let (revision, now) =
            (Revision::new(&self.offering, self.delivered, self.used, steps), now(options)?);
        Ok(self.open(options)?.ask(|descriptor| caller::quote(descriptor, &revision, now)))
    }
}
