//! What operations answer with.

use std::{borrow::Cow, marker::PhantomData};

use agent_descriptor_caller::Decision;
use agent_descriptor_checker::Report;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;

use crate::values::Bytes;

/// What a call gives back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The answer as JSON, without its documents.
    pub answer: String,
    /// The documents that were produced, each under its member's name.
    pub documents: Vec<(&'static str, Vec<u8>)>,
}

impl Reply {
    pub(crate) fn of(answer: &impl Serialize) -> Self {
        // An answer holds only what JSON can, so it always serializes.
        Self { answer: serde_json::to_string(answer).unwrap_or_default(), documents: Vec::new() }
    }
}

/// How a binding gets the typed answer of an operation.
pub(crate) trait Answer {
    /// The type that describes it in the schema.
    type Schema: JsonSchema;

    /// Whether a refusal is an answer of this type too, and so no error.
    const IS_A_JUDGEMENT: bool;

    fn into_reply(self) -> Reply;
}

/// An answer that is written as JSON just as it is.
pub(crate) trait Plain: Serialize + JsonSchema + Sized {
    /// The members that are documents. They are not serialized.
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }
}

impl<T: Plain> Answer for T {
    type Schema = Self;
    const IS_A_JUDGEMENT: bool = false;

    fn into_reply(self) -> Reply {
        Reply { answer: Reply::of(&self).answer, documents: self.into_documents() }
    }
}

impl Answer for Report {
    type Schema = Self;
    const IS_A_JUDGEMENT: bool = true;

    fn into_reply(self) -> Reply {
        Reply::of(&self)
    }
}

impl<T: Details> Answer for Decision<T> {
    type Schema = Detailed<T>;
    const IS_A_JUDGEMENT: bool = true;

    fn into_reply(self) -> Reply {
        Reply::of(&self.report)
    }
}

/// The members that one sort of report adds.
pub(crate) trait Details: JsonSchema {
    /// The name of that sort of report.
    const REPORT: &'static str;
    /// What it says, in a sentence.
    const SUMMARY: &'static str;
}

/// Stands in the schema for a report that holds the members of `T`.
pub(crate) struct Detailed<T>(PhantomData<T>);

impl<T: Details> JsonSchema for Detailed<T> {
    fn schema_name() -> Cow<'static, str> {
        T::REPORT.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        #[derive(JsonSchema)]
        #[expect(dead_code, reason = "only its schema is needed")]
        struct Members<T> {
            #[serde(flatten)]
            report: Report,
            #[serde(flatten)]
            details: Option<T>,
        }

        let mut schema = Members::<T>::json_schema(generator);
        let description = format!(
            "{} The members beyond a plain report's are absent if the question itself was refused.",
            T::SUMMARY
        );
        schema.insert("description".into(), description.into());
        schema
    }
}

/// A document that was produced, and a report of the warnings about it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Produced {
    /// The findings.
    #[serde(flatten)]
    pub report: Report,
    /// The document.
    #[serde(skip)]
    #[schemars(!skip, with = "Bytes")]
    pub document: Vec<u8>,
}

impl Produced {
    pub(crate) fn new(document: impl Into<Vec<u8>>, report: Report) -> Self {
        Self { report, document: document.into() }
    }
}

impl Plain for Produced {
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        vec![("document", self.document)]
    }
}
