//! The operations by which a consumer decides something.

use std::collections::BTreeMap;

use agent_descriptor_caller::{
    self as caller, DiffOptions, Job, Layers, Payload, Requirements, Revision, parse_data_use,
};
use agent_descriptor_checker::{Report, Succession};
use serde::Deserialize;
use serde_json::json;

use super::{Performed, Stop};
use crate::protocol::Request;

pub(super) fn succession(request: &Request) -> Performed {
    let succession = Succession::new().allow_handle_change(request.flag("allow_handle_change")?);
    Ok(json!(Report::from(
        succession.check(&request.conforming("old")?, &request.conforming("new")?)
    )))
}

pub(super) fn diff(request: &Request) -> Performed {
    let mut options = DiffOptions::default();
    options.deny_breaking = request.flag("deny_breaking")?;
    Ok(json!(
        caller::diff(&request.conforming("old")?, &request.conforming("new")?, options).report
    ))
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Input {
    Value(String),
    File { size: u64, media_type: Option<String> },
    Grant { via: String },
}

pub(super) fn preflight(request: &Request) -> Performed {
    let payload = |input| match input {
        Input::Value(text) => Payload::Value(text),
        Input::File { size, media_type } => {
            Payload::File { size, media_type: media_type.and_then(|text| text.parse().ok()) }
        }
        Input::Grant { via } => Payload::Grant(via),
    };
    let inputs = request.argument::<BTreeMap<String, Input>>("inputs")?;
    let mut whole = request.parsed("request", caller::Request::parse)?.unwrap_or_default();
    whole.offering = request.argument("offering")?;
    whole.inputs.extend(inputs.into_iter().map(|(name, input)| (name, payload(input))));
    Ok(json!(caller::preflight_request(&request.conforming("descriptor")?, &whole).report))
}

pub(super) fn meets(request: &Request) -> Performed {
    let requirements = request
        .parsed("requirements", Requirements::parse)?
        .ok_or(Stop::Malformed("requirements"))?;
    let handling = request.parsed("handling", parse_data_use)?;
    Ok(json!(
        caller::meets(
            &request.conforming("descriptor")?,
            &requirements,
            handling.as_ref(),
            request.time("now")?
        )
        .report
    ))
}

pub(super) fn config(request: &Request) -> Performed {
    let mut job = Job::default();
    job.layers = request.parsed("layers", Layers::parse)?.unwrap_or_default();
    job.set = request.argument::<Option<BTreeMap<_, _>>>("set")?.into_iter().flatten().collect();
    (job.named, job.not_owner) = (request.argument("named")?, request.flag("not_owner")?);
    Ok(json!(caller::resolve(&request.conforming("descriptor")?, &job).report))
}

pub(super) fn quote(request: &Request) -> Performed {
    let steps: Vec<&str> = request.argument("steps")?;
    let revision = Revision::new(
        request.argument("offering")?,
        request.time("delivered")?,
        request.argument("used")?,
        steps,
    );
    Ok(json!(
        caller::quote(&request.conforming("descriptor")?, &revision, request.time("now")?).report
    ))
}
