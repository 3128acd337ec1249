//! The entry point for bindings: an operation by its name, with JSON in and out.

use std::fmt;

use agent_descriptor_checker::{model::Timestamp, redact};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    answer::{Answer, Reply},
    arguments::Arguments,
    error::Error,
    list::{Visitor, visit_each, visit_judgements},
    operation::Operation,
    settings::Settings,
};

/// One call of an operation. [`schema`](crate::schema) lists the operations and what each takes.
#[must_use]
pub struct Call<'a> {
    operation: &'a str,
    arguments: &'a [u8],
    documents: Vec<(String, Vec<u8>)>,
    clock: Option<Timestamp>,
}

impl<'a> Call<'a> {
    /// `arguments` is a JSON object, or empty. A member that is `null` counts as absent, but is an
    /// error for the pins `subject` and `digest`.
    pub fn new(operation: &'a str, arguments: &'a [u8]) -> Self {
        Self { operation, arguments, documents: Vec::new(), clock: None }
    }

    /// The same call with one more document. Where the operation takes a list, repeat the name.
    pub fn with_document(mut self, name: impl Into<String>, bytes: Vec<u8>) -> Self {
        self.documents.push((name.into(), bytes));
        self
    }

    /// The same call at this time, in seconds since 1970, unless its arguments have a `now`.
    pub fn with_clock(self, seconds: i64) -> Self {
        Self { clock: Timestamp::from_second(seconds).ok(), ..self }
    }

    /// Performs it. An argument with a bad value is refused with a report, as a bad document is.
    pub fn perform(self) -> Result<Reply, Error> {
        self.dispatch(visit_each, false)
    }

    /// Performs it if it is `verify`, `meets`, `preflight`, or `check` of a Descriptor. A program that calls only
    /// this links no other operation and no other format.
    pub fn judge(self) -> Result<Reply, Error> {
        self.dispatch(visit_judgements, false)
    }

    /// Performs it as the conformance protocol asks: unknown names are passed over, and an argument
    /// with a bad value is [`Error::Invalid`].
    #[doc(hidden)]
    pub fn perform_for_a_harness(self) -> Result<Reply, Error> {
        self.dispatch(visit_each, true)
    }

    fn ask<O: Operation + DeserializeOwned>(
        self,
        ignores_unknown: bool,
    ) -> Result<O::Answer, Error> {
        let mut arguments = Arguments::new(self.arguments, self.documents, ignores_unknown)?;
        let settings = arguments.split_off(O::SETTINGS);
        let request = O::deserialize(arguments)?;
        request.perform(&Settings::deserialize(settings)?.into_options(self.clock))
    }

    fn dispatch(
        self,
        visit: fn(&mut Dispatch<'a>),
        is_for_a_harness: bool,
    ) -> Result<Reply, Error> {
        let name = self.operation;
        let mut dispatch = Dispatch { call: Some(self), is_for_a_harness, outcome: None };
        visit(&mut dispatch);
        dispatch.outcome.unwrap_or_else(|| Err(Error::UnknownOperation(redact(name).into_owned())))
    }
}

/// The arguments may hold a seed.
impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("operation", &self.operation).finish_non_exhaustive()
    }
}

/// Performs the call once it meets the operation of that name.
struct Dispatch<'a> {
    call: Option<Call<'a>>,
    is_for_a_harness: bool,
    outcome: Option<Result<Reply, Error>>,
}

impl Visitor for Dispatch<'_> {
    fn visit<O>(&mut self, name: &'static str)
    where
        O: Operation<Answer: Answer> + DeserializeOwned + JsonSchema,
    {
        let Some(call) = self.call.take_if(|call| call.operation == name) else { return };
        let mut answer = call.ask::<O>(self.is_for_a_harness);
        if !self.is_for_a_harness {
            answer = answer.map_err(Error::with_invalid_as_refusal);
        }
        self.outcome = Some(match answer {
            Err(Error::Refused(report)) if O::Answer::IS_A_JUDGEMENT => Ok(Reply::of(&report)),
            answer => answer.map(Answer::into_reply),
        });
    }
}
