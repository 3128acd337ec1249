//! The operations on one document.

use agent_descriptor_checker::{
    self as checker, Binding, Finding, Pins, Profile, Verified,
    json::{Digest, Node, parse},
    kinds::Kind,
    model::{Descriptor, Fault, Problem},
    signing::{self, PublicKey, SecretKey},
};
use data_encoding::HEXLOWER;
use serde_json::json;

use super::{Performed, Stop, written};
use crate::protocol::Request;

pub(super) fn check(request: &Request) -> Performed {
    let profile = if request.argument::<Option<&str>>("profile")? == Some("floor") {
        Profile::Floor
    } else {
        Profile::Chapter
    };
    Ok(json!(checker::check(
        &request.document("document")?,
        &request.options()?.with_profile(profile)
    )))
}

/// The binary holds no schema validator. It answers with the reader that the schema is generated
/// beside, so these cases hold the two together.
pub(super) fn schema(request: &Request) -> Performed {
    let bytes = request.document("document")?;
    let edition = request.options()?.edition;
    let problems = parse(&bytes).map(|root| Descriptor::read_under(edition, &root).problems);
    let is_advice = |problem: &Problem| {
        matches!(problem.fault, Fault::Misspelt { .. } | Fault::Unfamiliar { .. })
            || !edition.at_least(problem.edition)
    };
    Ok(json!({"valid": problems.is_ok_and(|problems| problems.iter().all(is_advice))}))
}

pub(super) fn read(request: &Request) -> Performed {
    Ok(json!({"document": checker::read(&request.document("document")?, &request.options()?).1}))
}

pub(super) fn kind(request: &Request) -> Performed {
    let kind = request.argument::<&str>("text")?.parse::<Kind>().ok();
    Ok(json!({"valid": kind.is_some(), "mode": kind.map(|kind| kind.mode())}))
}

pub(super) fn canonical(request: &Request) -> Performed {
    let canonical = parse(&request.document("document")?).ok().map(|root| root.to_canonical());
    Ok(json!({"ok": canonical.is_some(), "canonical": canonical}))
}

pub(super) fn digest(request: &Request) -> Performed {
    Ok(json!({"digest": Digest::of(&request.document("document")?)}))
}

pub(super) fn key(request: &Request) -> Performed {
    let text: &str = request.argument("text")?;
    let key = match request.argument("type")? {
        "seed" => SecretKey::from_seed(text).map(|key| key.public_key()),
        _ => text.parse::<PublicKey>(),
    };
    let Ok(key) = key else { return Ok(json!({"valid": false})) };
    Ok(json!({"valid": true, "public": key, "hex": HEXLOWER.encode(key.as_bytes())}))
}

pub(super) fn sign(request: &Request) -> Performed {
    let (bytes, key) =
        (request.document("document")?, request.key()?.ok_or(Stop::Malformed("seed"))?);
    let tag = request.argument("tag")?;
    let signature = parse(&bytes)
        .ok()
        .as_ref()
        .and_then(Node::as_object)
        .map(|object| key.sign(&signing::signed_bytes(object, tag)));
    Ok(json!({"ok": signature.is_some(), "sig": signature.map(|signature| signature.to_base64())}))
}

pub(super) fn verify(request: &Request) -> Performed {
    let bytes = request.document("document")?;
    let mut report = Verified::check(&*bytes, &request.options()?)
        .map_or_else(|report| report, |verified| verified.report().clone());
    report.findings.retain(Finding::is_decisive);
    report
        .findings
        .extend(Pins::new(request.spelled("digest")?, request.spelled("subject")?).check(&bytes));
    Ok(json!(report))
}

pub(super) fn bind(request: &Request) -> Performed {
    let key = request.key()?.ok_or(Stop::Malformed("seed"))?;
    let mut binding = Binding::new(request.argument("handle")?);
    binding.acts_for = request.argument("acts_for")?;
    binding.organization_name = request.argument("organization_name")?;
    let signed = binding.sign(&request.document("document")?, &key, &request.options()?)?;
    Ok(written(signed.report().clone(), signed.bytes()))
}
