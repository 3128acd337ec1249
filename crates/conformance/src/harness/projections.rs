//! The operations that write or judge a projection.

use agent_descriptor_checker::{Bound, Report, json::Pointer};
use agent_descriptor_projections::{
    Adoption, CardVersion, Deployment, Inspector, Jwks, Projection, Projector, Reference, Source,
    draft_from_card,
};
use serde_json::{Value, json};

use super::{Performed, Stop, written};
use crate::{Operation, protocol::Request};

fn projected(projection: &Projection) -> Value {
    written(projection.warnings().to_vec().into(), projection.text().as_bytes())
}

pub(super) fn project(operation: Operation, request: &Request) -> Performed {
    let (descriptor, key) = (request.conforming("descriptor")?, request.key()?);
    let deployment = request.parsed("deployment", Deployment::parse)?.unwrap_or_default();
    let projector = Projector::new(&deployment, request.time("now")?).with_key(key.as_ref());
    let projection = match operation {
        Operation::ProjectA2a => {
            let version = if request.argument::<Option<&str>>("version")? == Some("0.3") {
                CardVersion::V0_3
            } else {
                CardVersion::V1
            };
            projector.card(&descriptor, version)
        }
        Operation::ProjectRegistration => projector.registration(&descriptor.try_into()?),
        Operation::ProjectManifest => projector.manifest(&descriptor.try_into()?),
        _ => {
            let source = request.optional_document("source")?;
            let sources: Vec<_> = source.iter().map(|bytes| Source::new("source", bytes)).collect();
            let agentdoc = projector.agentdoc(&descriptor.try_into()?, &sources)?;
            return Ok(written(agentdoc.warnings().to_vec().into(), agentdoc.json().as_bytes()));
        }
    };
    Ok(projected(&projection?))
}

pub(super) fn sow(request: &Request) -> Performed {
    let descriptor = Bound::try_from(request.conforming("descriptor")?)?;
    let reference = Reference::to(&descriptor, request.argument::<Vec<Pointer>>("members")?, None)?;
    let Some(proposal) = request.optional_document("proposal")? else {
        return Ok(written(Report::default(), reference.to_json().as_bytes()));
    };
    let key = request.key()?.ok_or(Stop::Malformed("seed"))?;
    Ok(projected(&reference.attach(
        &descriptor,
        &proposal,
        &key,
        request.time("now")?,
        &request.options()?,
    )?))
}

fn inspector(request: &Request) -> Performed<Inspector> {
    Ok(Inspector::new(&request.options()?).with_jwks(request.parsed("jwk", Jwks::parse)?))
}

pub(super) fn check(request: &Request) -> Performed {
    let (inspector, bytes) = (inspector(request)?, request.document("document")?);
    Ok(json!(match request.argument("as")? {
        "card" => inspector.card(&bytes),
        "manifest" => inspector.manifest(&bytes),
        "registration" => inspector.registration(&bytes),
        "agentdoc" => inspector.agentdoc(&bytes),
        _ => return Err(Stop::Malformed("as")),
    }))
}

pub(super) fn import(request: &Request) -> Performed {
    let (card, options) = (request.document("document")?, request.options()?);
    if request.flag("with_deployment")? {
        let Adoption { draft, deployment, guesses, differences, .. } =
            Adoption::from_card(&card, &options)?;
        let mut answer = written([guesses, differences].concat().into(), draft.bytes());
        answer["deployment"] = json!(deployment.facts());
        return Ok(answer);
    }
    let (draft, guesses) = draft_from_card(&card, &options)?;
    Ok(written(guesses.into(), draft.bytes()))
}

pub(super) fn drift(request: &Request) -> Performed {
    Ok(json!(
        inspector(request)?
            .drift(&request.conforming("descriptor")?, &request.document("projection")?)
    ))
}
