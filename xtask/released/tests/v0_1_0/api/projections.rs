//! Every public item of `agent_descriptor_projections` 0.1.0.

use std::fmt::Debug;

use agent_descriptor_checker as checker;
use agent_descriptor_json as json;
use agent_descriptor_model as model;
use agent_descriptor_projections::{
    AgentDoc, CardVersion, Deployment, Inspector, Jwks, Projection, Projector, Reference, Source,
    describe, draft_from_card, manifest_is_stale, rules, schema,
};
use agent_descriptor_signing as signing;
use jiff::Timestamp;
use serde::Serialize;

fn pin_top_level() {
    let _: fn(&checker::Conforming, Timestamp) -> Result<String, checker::Report> = describe;
    let _: fn(
        &[u8],
        &checker::Options,
    ) -> Result<(checker::Conforming, Vec<checker::Finding>), checker::Report> = draft_from_card;
    let _: fn(&[u8], Timestamp, Timestamp) -> bool = manifest_is_stale;
    let _: fn() -> String = schema::deployment;
    let _: fn() -> String = schema::sow_reference;
    let _: fn() -> String = schema::registration;
    let _: fn() -> String = schema::manifest;
    fn call_rules() -> impl Iterator<Item = &'static checker::Rule> {
        rules()
    }
}

fn pin_agent_doc() {
    let _: fn(&AgentDoc) -> &str = AgentDoc::json;
    let _: fn(&AgentDoc) -> String = AgentDoc::html;
    let _: fn(&AgentDoc) -> &[checker::Finding] = AgentDoc::warnings;
    fn traits(value: AgentDoc) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_card_version() {
    fn variants(value: CardVersion) {
        match value {
            CardVersion::V1 | CardVersion::V0_3 => {}
            _ => {}
        }
    }
    fn traits(value: CardVersion) -> impl Copy + Debug + Default + Eq + Send + Sync {
        value
    }
}

fn pin_deployment() {
    let _: fn(Option<&str>, &[u8], &checker::Options) -> Result<Deployment, checker::Report> =
        Deployment::parse;
    let _: fn(&Deployment) -> Option<&str> = Deployment::descriptor_url;
    fn traits(value: Deployment) -> impl Clone + Debug + Default + Send + Sync {
        value
    }
}

fn pin_inspector() {
    let _: fn(&checker::Options) -> Inspector = Inspector::new;
    let _: fn(Inspector, Option<Jwks>) -> Inspector = Inspector::with_jwks;
    let _: fn(Inspector, bool) -> Inspector = Inspector::allow_private;
    let _: fn(&Inspector, &[u8]) -> checker::Report = Inspector::card;
    let _: fn(&Inspector, &[u8]) -> checker::Report = Inspector::manifest;
    let _: fn(&Inspector, &[u8]) -> checker::Report = Inspector::registration;
    let _: fn(&Inspector, &checker::Conforming, &[u8]) -> checker::Report = Inspector::drift;
    fn traits(value: Inspector) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_jwks() {
    let _: fn(Option<&str>, &[u8], &checker::Options) -> Result<Jwks, checker::Report> =
        Jwks::parse;
    fn traits(value: Jwks) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_projection() {
    let _: fn(&Projection) -> &str = Projection::text;
    let _: fn(&Projection) -> &[checker::Finding] = Projection::warnings;
    fn traits(value: Projection) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_projector() {
    fn methods<'a>() {
        let _: fn(
            &Projector<'a>,
            &checker::Bound,
            &[Source<'_>],
        ) -> Result<AgentDoc, checker::Report> = Projector::agentdoc;
        let _: fn(
            &Projector<'a>,
            &checker::Conforming,
            CardVersion,
        ) -> Result<Projection, checker::Report> = Projector::card;
        let _: fn(&Projector<'a>, &checker::Bound) -> Result<Projection, checker::Report> =
            Projector::manifest;
        let _: fn(&'a Deployment, Timestamp) -> Projector<'a> = Projector::new;
        let _: fn(Projector<'a>, Option<&'a signing::SecretKey>) -> Projector<'a> =
            Projector::with_key;
        let _: fn(&Projector<'a>, &checker::Bound) -> Result<Projection, checker::Report> =
            Projector::registration;
    }
    fn traits<'a>(value: Projector<'a>) -> impl Copy + Debug + Send + Sync {
        value
    }
}

fn pin_reference() {
    let _: fn(&[u8], &checker::Options) -> Result<Reference, checker::Report> = Reference::parse;
    let _: fn(
        &Reference,
        &[u8],
        &checker::Options,
    ) -> Result<Vec<(json::Pointer, json::Node<'static>)>, checker::Report> = Reference::resolve;
    let _: fn(&Reference) -> String = Reference::to_json;
    let _: fn(
        &Reference,
        &checker::Bound,
        &[u8],
        &signing::SecretKey,
        Timestamp,
        &checker::Options,
    ) -> Result<Projection, checker::Report> = Reference::attach;
    fn fields(value: Reference) {
        let _: json::Digest = value.digest;
        let _: String = value.subject;
        let _: model::List<json::Pointer> = value.members;
        let _: model::Stated<String> = value.url;
    }
    fn new(
        digest: impl Into<json::Digest>,
        subject: impl Into<String>,
        members: impl Into<model::List<json::Pointer>>,
    ) -> Reference {
        Reference::new(digest, subject, members)
    }
    fn to(
        descriptor: &checker::Bound,
        members: impl IntoIterator<Item = json::Pointer>,
        url: Option<&str>,
    ) -> Result<Reference, checker::Report> {
        Reference::to(descriptor, members, url)
    }
    fn traits(value: Reference) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_source() {
    fn methods<'a>() {
        let _: fn(&'a str, &'a [u8]) -> Source<'a> = Source::new;
    }
    fn traits<'a>(value: Source<'a>) -> impl Copy + Debug + Send + Sync {
        value
    }
}
