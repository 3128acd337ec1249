//! This toolkit's own answers, through the same protocol as anyone's.

mod core;
mod decisions;
mod projections;

use agent_descriptor_checker::{Conforming, Options, Report, model::Timestamp, signing::SecretKey};
use data_encoding::BASE64;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Operation, protocol::Request};

/// Answers one request line, without a line end.
pub fn answer(line: &[u8]) -> String {
    let request: Request = match serde_json::from_slice(line) {
        Ok(request) => request,
        Err(error) => {
            return json!({"id": null, "error": format!("the request cannot be read: {error}")})
                .to_string();
        }
    };
    let id = &request.id;
    let answer = match Operation::from_word(&request.operation)
        .map(|operation| perform(operation, &request))
    {
        None => json!({"id": id, "unsupported": true}),
        Some(Ok(result)) => json!({"id": id, "result": result}),
        Some(Err(Stop::Refused(report))) => json!({"id": id, "result": report}),
        Some(Err(Stop::Malformed(name))) => {
            json!({"id": id, "error": format!("the request has no valid `{name}`")})
        }
    };
    answer.to_string()
}

/// Why an operation ends early.
enum Stop {
    /// A refusal is a result like any other.
    Refused(Report),
    /// The request lacks this document or argument.
    Malformed(&'static str),
}

impl From<Report> for Stop {
    fn from(report: Report) -> Self {
        Self::Refused(report)
    }
}

type Performed<T = Value> = Result<T, Stop>;

fn perform(operation: Operation, request: &Request) -> Performed {
    match operation {
        Operation::Check => core::check(request),
        Operation::Schema => core::schema(request),
        Operation::Read => core::read(request),
        Operation::Kind => core::kind(request),
        Operation::Canonical => core::canonical(request),
        Operation::Digest => core::digest(request),
        Operation::Key => core::key(request),
        Operation::Sign => core::sign(request),
        Operation::Verify => core::verify(request),
        Operation::Bind => core::bind(request),
        Operation::ProjectA2a
        | Operation::ProjectRegistration
        | Operation::ProjectManifest
        | Operation::ProjectAgentdoc => projections::project(operation, request),
        Operation::ProjectSow => projections::sow(request),
        Operation::CheckProjection => projections::check(request),
        Operation::ImportCard => projections::import(request),
        Operation::Drift => projections::drift(request),
        Operation::Succession => decisions::succession(request),
        Operation::Diff => decisions::diff(request),
        Operation::Preflight => decisions::preflight(request),
        Operation::Meets => decisions::meets(request),
        Operation::Config => decisions::config(request),
        Operation::Quote => decisions::quote(request),
    }
}

/// A report, with the document that was written beside it.
fn written(report: Report, document: &[u8]) -> Value {
    json!(
        report.with_details(
            &json!({"document": agent_descriptor_checker::json::parse(document).ok()})
        )
    )
}

impl Request {
    fn optional_document(&self, role: &'static str) -> Performed<Option<Vec<u8>>> {
        self.documents
            .get(role)
            .map(|text| BASE64.decode(text.as_bytes()).map_err(|_| Stop::Malformed(role)))
            .transpose()
    }

    fn document(&self, role: &'static str) -> Performed<Vec<u8>> {
        self.optional_document(role)?.ok_or(Stop::Malformed(role))
    }

    /// A document that is read by one of the libraries' `parse` functions, if it is there.
    fn parsed<T>(
        &self,
        role: &'static str,
        parse: impl FnOnce(Option<&str>, &[u8], &Options) -> Result<T, Report>,
    ) -> Performed<Option<T>> {
        let options = self.options()?;
        Ok(self
            .optional_document(role)?
            .map(|bytes| parse(Some(role), &bytes, &options))
            .transpose()?)
    }

    fn conforming(&self, role: &'static str) -> Performed<Conforming> {
        Ok(Conforming::check(self.document(role)?, &self.options()?)?)
    }

    /// An argument of any type. Ask for an `Option` if it may be absent.
    fn argument<'r, T: Deserialize<'r>>(&'r self, name: &'static str) -> Performed<T> {
        T::deserialize(self.arguments.get(name).unwrap_or(&Value::Null))
            .map_err(|_| Stop::Malformed(name))
    }

    fn flag(&self, name: &'static str) -> Performed<bool> {
        Ok(self.argument::<Option<bool>>(name)? == Some(true))
    }

    /// An argument that is text in a type's own syntax.
    fn spelled<T: std::str::FromStr>(&self, name: &'static str) -> Performed<Option<T>> {
        self.argument::<Option<&str>>(name)?
            .map(|text| text.parse().map_err(|_| Stop::Malformed(name)))
            .transpose()
    }

    fn time(&self, name: &'static str) -> Performed<Timestamp> {
        self.spelled(name)?.ok_or(Stop::Malformed(name))
    }

    fn options(&self) -> Performed<Options> {
        let mut options = Options::new();
        options.edition = self.argument::<Option<_>>("edition")?.unwrap_or_default();
        options.now = self.spelled("now")?;
        options.lists_unknown_members = self.flag("list_unknown_members")?;
        Ok(options)
    }

    fn key(&self) -> Performed<Option<SecretKey>> {
        self.argument::<Option<&str>>("seed")?
            .map(|seed| SecretKey::from_seed(seed).map_err(|_| Stop::Malformed("seed")))
            .transpose()
    }
}
