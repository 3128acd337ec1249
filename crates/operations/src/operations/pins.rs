//! Pins, for a program that makes the requests and keeps the lock file itself.

use agent_descriptor_caller::{Decision, Requirements};
use agent_descriptor_checker::{Options, signing::PublicKey};
use agent_descriptor_pins::{Addresses, Expectation, Lock, Served, Source, Summary};
use agent_descriptor_projections::{Beside, DocumentKind, Unchecked};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    answer::{Details, Plain},
    error::Error,
    input::{Input, parse_optional},
    operation::{Operation, now},
};

/// Declares a request that names an agent, and `expectation()`.
macro_rules! about_a_pin {
    ($(#[$meta:meta])* struct $name:ident { $($members:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($members)*
            /// The content of `agents.lock`.
            pub lock: Option<Input>,
            /// The pin's name. With a `url` or a `registry`, it may be a new one.
            pub name: Option<String>,
            /// The agent's domain or site, or its Descriptor's URL.
            pub url: Option<String>,
            /// A registry's URL, in place of `url`. It needs a `subject`.
            pub registry: Option<String>,
            /// The public key that must be the subject's.
            #[schemars(with = "Option<String>")]
            pub subject: Option<PublicKey>,
            /// What the agent must meet, in place of the pin's requirements.
            pub requirements: Option<Input>,
        }

        impl $name {
            fn expectation(&self, options: &Options) -> Result<(Lock, Expectation), Error> {
                let lock = self.lock.as_ref().map(|it| Lock::parse(it.name().unwrap_or(Lock::FILE), &it.bytes));
                let lock = lock.transpose()?.unwrap_or_default();
                let source = Source::of(self.url.as_deref(), self.registry.as_deref())?;
                let requirements =
                    parse_optional(self.requirements.as_ref(), "requirements", Requirements::parse, options)?;
                let expected = match (&self.name, source) {
                    (Some(name), source) => lock.expect(name, source, self.subject, requirements)?,
                    (None, Some(source)) => Expectation::new(source, self.subject, requirements),
                    (None, None) => return Err(Error::missing("name")),
                };
                Ok((lock, expected))
            }
        }
    };
}

about_a_pin! {
    /// Says which URLs to read for `judge-pin`.
    struct LocatePinRequest {}
}

impl Plain for Addresses {}

impl Operation for LocatePinRequest {
    type Answer = Addresses;

    fn perform(self, options: &Options) -> Result<Addresses, Error> {
        Ok(self.expectation(options)?.1.addresses()?)
    }
}

about_a_pin! {
    /// Judges what an agent publishes now against its pin, as `pin check` does.
    struct JudgePinRequest {
        /// The Descriptor that is served now.
        pub descriptor: Input,
        /// What is served at the listing's URL. Anything but a listing counts as none.
        pub listing: Option<Input>,
        /// What is served at the revocation's URL. Anything but a revocation counts as none.
        pub revocation: Option<Input>,
        /// Whether to give endpoints at loopback and private addresses.
        #[serde(default)]
        pub allow_private: bool,
    }
}

/// The outcome for one pin.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Pinned {
    /// The verdict, and what is known of the agent.
    #[serde(flatten)]
    pub summary: Summary,
    /// The text of the lock file with this pin in it. It is given for a `name` with a `url` or a `registry`, unless
    /// a person must look.
    pub lock: Option<String>,
}

impl Details for Pinned {
    const REPORT: &'static str = "PinReport";
    const SUMMARY: &'static str = "Whether a pinned agent can still be relied on.";
}

impl Operation for JudgePinRequest {
    type Answer = Decision<Pinned>;

    fn perform(self, options: &Options) -> Result<Self::Answer, Error> {
        let (mut lock, expected) = self.expectation(options)?;
        let is_to_be_recorded = self.url.is_some() || self.registry.is_some();
        let statement = |input: Option<Input>, kind: DocumentKind| {
            let bytes = input?.bytes;
            kind.may_be(&bytes).then(|| Unchecked { name: kind.as_str().into(), bytes })
        };
        let served = Served {
            descriptor: Unchecked {
                name: expected.addresses()?.descriptor.into(),
                bytes: self.descriptor.bytes,
            },
            beside: Beside {
                listing: statement(self.listing, DocumentKind::Listing),
                revocation: statement(self.revocation, DocumentKind::Revocation),
            },
        };
        let judgement = expected.judge(&served, self.allow_private, now(options)?, options);
        let mut pinned = Pinned { summary: judgement.summary.clone(), lock: None };
        if let Some((name, pin)) = self.name.filter(|_| is_to_be_recorded).zip(judgement.pin(false))
        {
            lock.insert(&name, pin);
            pinned.lock = Some(lock.to_text()?);
        }
        Ok(Decision::new(judgement.report.with_details(&pinned), pinned))
    }
}
