//! The client against loopback servers: mocks that are not to be trusted, and a real registry.
#![cfg(test)]

mod audit;
mod audit_a2a;
mod audit_mcp;
mod discovery;
mod fetch;
mod proxy;
mod registry;
mod search;
mod transport;
mod watch;

use agent_descriptor_client::{Client, Error, Policy, Registry, Url};

/// A client that may reach loopback.
fn client() -> Client {
    client_with(|_| {})
}

fn client_with(configure: impl FnOnce(&mut Policy)) -> Client {
    let mut policy = Policy::default();
    policy.allow_private = true;
    configure(&mut policy);
    Client::new(policy)
}

fn url(origin: &str, path: &str) -> Url {
    format!("{origin}{path}").parse().unwrap()
}

fn registry_at(origin: &str) -> Registry {
    Registry::new(url(origin, ""))
}

/// The rules of the errors for which an answer was refused.
#[track_caller]
fn refusing_rules(error: Error) -> Vec<&'static str> {
    let Error::Refused(report) = error else { panic!("not a refusal: {error}") };
    let errors = report.findings.iter().filter(|finding| finding.is_error());
    errors.map(|finding| finding.rule.name).collect()
}
