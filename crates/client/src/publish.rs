//! Hands a Descriptor to a registry.

use std::{fmt, thread, time::Duration};

use agent_descriptor_checker::{
    Bound, Finding, Latest, Pins, Rule,
    diagnostics::Decides,
    json::{self, Digest, Node},
    signing::{PublicKey, SecretKey, write_proof_bytes},
};
use agent_descriptor_diagnostics::{declare_rules, quoted};
use serde::Serialize;
use ureq::http::Method;

use crate::{
    Client, Error, Registry,
    http::{Chosen, Request},
};

/// How often a write is tried when other writers keep getting in first.
const ATTEMPTS: u64 = 20;

declare_rules! {
    /// The registry refused a write.
    ///
    /// The message gives its status and its own words: a bad proof, an illegal successor, or a limit.
    ///
    /// Example: a changed agent under an `agent_version` that the registry already holds.
    ///
    /// Use instead: a new `agent_version`.
    pub REGISTRY_REFUSED("registry-refused", "6.7", Error, Decides::Always)
        => "mend what the registry names, and publish again";
}

/// What authorizes a write.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Credential<'a> {
    /// The subject's own key.
    Key(&'a SecretKey),
    /// A hosting platform's token.
    Token(&'a str),
}

impl fmt::Debug for Credential<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credential").finish_non_exhaustive()
    }
}

/// A registry's acknowledgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Published {
    /// Whether it took the place of another version. It is false for a first version, and when it was
    /// already the current one.
    pub replaced: bool,
}

impl Client {
    /// Makes `descriptor` its subject's current version at `registry`.
    ///
    /// A rollback is refused, unless the policy [allows it](crate::Policy::allow_rollback).
    pub fn publish(
        &self,
        registry: &Registry,
        descriptor: &Bound,
        credential: Credential<'_>,
    ) -> Result<Published, Error> {
        let name = descriptor.report().path.as_deref();
        let subject: PublicKey = match (credential, descriptor.subject().id.parse()) {
            (Credential::Key(key), _) => key.public_key(),
            (_, Ok(subject)) => subject,
            (_, Err(error)) => {
                return Err(Error::refused(
                    &REGISTRY_REFUSED,
                    name,
                    format_args!("a registry stores Descriptors by key, and {error}"),
                ));
            }
        };
        Pins::new(None, Some(subject)).require(descriptor)?;

        let mut attempt = 1;
        let response = loop {
            let sequence = self.history_length(registry, subject)? + 1;
            if sequence > 1 && !self.policy.allow_rollback {
                self.refuse_a_rollback(registry, subject, descriptor)?;
            }
            let authorization = match credential {
                Credential::Token(token) => format!("Bearer {token}"),
                Credential::Key(key) => {
                    format!(
                        "Descriptor {}",
                        key.sign(&write_proof_bytes(
                            &registry.origin(),
                            &subject,
                            &descriptor.digest(),
                            sequence
                        ))
                        .to_base64()
                    )
                }
            };
            let request = Request::new(Method::PUT, registry.current(subject), Chosen::AsRegistry)
                .header("authorization", authorization)
                .header("x-descriptor-sequence", sequence.to_string())
                .body("application/json", descriptor.bytes());
            match self.send(request).map_err(uncertain)? {
                response if response.status() != 409 || attempt == ATTEMPTS => break response,
                // Writers that collided must not collide again.
                _ => thread::sleep(Duration::from_millis(
                    getrandom::u64().unwrap_or_default() % (10 * attempt),
                )),
            }
            attempt += 1;
        };

        let status = response.status();
        if !matches!(status, 200 | 201 | 400..=403 | 409..=428) {
            return Err(response.into_error());
        }
        let body = response.bytes()?;
        let answer = json::parse(&body).unwrap_or_else(|_| json::Value::Null.into());
        if status >= 400 {
            return Err(descriptor
                .report_with(refusals(descriptor, status, &answer, credential))
                .into());
        }
        if answer.text("digest").and_then(|digest| digest.parse::<Digest>().ok())
            != Some(descriptor.digest())
        {
            return Err(Error::unreachable(
                &registry.current(subject),
                "its answer does not acknowledge these bytes",
            ));
        }
        Ok(Published { replaced: answer.get("replaced").and_then(Node::as_bool) == Some(true) })
    }

    /// The write names the history's length, so it fails if another version becomes current after this.
    fn refuse_a_rollback(
        &self,
        registry: &Registry,
        subject: PublicKey,
        new: &Bound,
    ) -> Result<(), Error> {
        let Some(current) = self.stored_version(&registry.current(subject), subject)? else {
            return Ok(());
        };
        // The second request is made only when its answer can matter.
        if Latest::new(&current, [new.digest()]).advance(new).is_ok() {
            return Ok(());
        }
        let replaced = self.stored_version(&registry.by_digest(new.digest()), subject)?;
        Ok(Latest::new(&current, replaced.map(|version| version.digest())).advance(new)?)
    }
}

/// A write that got no answer may have arrived all the same.
pub(crate) fn uncertain(mut error: Error) -> Error {
    if let Error::Unreachable { reason, .. } = &mut error {
        reason.push_str("; the write may or may not be stored, and is safe to repeat");
    }
    error
}

/// The registry's errors as findings of our own, at the places that it names.
fn refusals(
    descriptor: &Bound,
    status: u16,
    answer: &Node<'_>,
    credential: Credential<'_>,
) -> Vec<Finding> {
    let document = descriptor.document();
    let words = |text: Option<&str>| match (text.unwrap_or("no reason given"), credential) {
        (text, Credential::Token(token)) => quoted(&text.replace(token, "[redacted]")),
        (text, _) => quoted(text),
    };
    let decides = |finding: &&Node<'_>| {
        let stated = finding.get("decides").and_then(Node::as_bool);
        stated.unwrap_or(finding.text("severity") == Some("error"))
    };
    let errors = answer.items("findings").iter().filter(decides);
    let mut findings: Vec<_> = errors
        .map(|finding| {
            let rule = finding
                .text("rule")
                .and_then(Rule::named)
                .filter(|rule| rule.decides != Decides::Never);
            let message = format!("the registry refused it: {}", words(finding.text("message")));
            Finding::new(
                rule.unwrap_or(&REGISTRY_REFUSED),
                document.place(finding.text("pointer").unwrap_or_default()),
                message,
            )
            .into_refusal()
        })
        .collect();
    if findings.is_empty() {
        findings.push(Finding::new(
            &REGISTRY_REFUSED,
            document.place(""),
            format_args!("the registry answered {status}: {}", words(answer.text("error"))),
        ));
    }
    findings
}
