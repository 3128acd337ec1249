//! What operations answer with.

use std::{borrow::Cow, marker::PhantomData};

use agent_descriptor_caller::Decision;
use agent_descriptor_checker::{Finding, Report};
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
    pub(crate) fn of(answer: impl Answer) -> Self {
        // An answer holds only what JSON can, so it always serializes.
        let json = serde_json::to_string(&answer).unwrap_or_default();
        Self { answer: json, documents: answer.into_documents() }
    }
}

/// The typed answer of an operation.
pub(crate) trait Answer: Serialize + JsonSchema + Sized {
    /// Whether a refusal is an answer of this type too, and so no error.
    const IS_A_JUDGEMENT: bool = false;

    /// The members of type [`Bytes`], which are not serialized.
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }
}

impl Answer for Report {
    const IS_A_JUDGEMENT: bool = true;
}

/// The members that one sort of report adds.
pub(crate) trait Details: JsonSchema {
    /// The name of that sort of report.
    const REPORT: &'static str;
    /// What it says, in a sentence.
    const SUMMARY: &'static str;
}

/// A report that holds the members of `T`, unless the question itself was refused.
#[derive(Serialize)]
#[serde(transparent, bound = "")]
pub(crate) struct Detailed<T> {
    report: Report,
    #[serde(skip)]
    details: PhantomData<T>,
}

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

impl<T: Details> Answer for Detailed<T> {
    const IS_A_JUDGEMENT: bool = true;
}

impl<T> From<Report> for Detailed<T> {
    fn from(report: Report) -> Self {
        Self { report, details: PhantomData }
    }
}

impl<T> From<Decision<T>> for Detailed<T> {
    fn from(decision: Decision<T>) -> Self {
        decision.report.into()
    }
}

/// A document that was produced, and a report of the warnings about it.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Produced {
    #[serde(flatten)]
    report: Report,
    /// The document.
    #[serde(skip)]
    #[schemars(!skip)]
    document: Bytes,
}

impl Produced {
    pub(crate) fn new(document: impl Into<Vec<u8>>, report: Report) -> Self {
        Self { report, document: Bytes(document.into()) }
    }

    pub(crate) fn with_warnings(document: impl Into<Vec<u8>>, warnings: &[Finding]) -> Self {
        Self::new(document, warnings.to_vec().into())
    }
}

impl Answer for Produced {
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        vec![("document", self.document.0)]
    }
}
