//! What every projection is made from.

use agent_descriptor_checker::{
    Conforming, Finding, Report, Severity,
    json::{self, Node},
    signing::SecretKey,
};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_model::{Access, Descriptor, Map, Stated, Timestamp};
use serde::Serialize;

use crate::{
    access::is_mesh_only,
    address::{UrlUse, check_url},
    deployment::{ACCESS_TWICE, Deployment, Facts, SKILL_UNKNOWN},
    pointer::DescriptorPointer,
    repetition,
};

declare_rules! {
    /// The deployment file lacks a fact that the projection needs.
    ///
    /// Nothing is invented. It is a warning where the projection is valid without the fact.
    ///
    /// Example: a capability manifest with no `operator.name`.
    ///
    /// Use instead: a deployment file that states it.
    pub FACT_MISSING("deployment-fact-missing", "6.8", Error, Decides::ByCase)
        => "add it to the deployment file; `agent-descriptor schema deployment` lists the members";

    /// This agent can have no such projection.
    ///
    /// A card needs a skill and an outside endpoint. An agent on a mesh has none until its operator opens
    /// it with an `http` scheme. `build` skips such a projection.
    ///
    /// Example: a card for an agent whose only scheme is `mesh-identity`.
    ///
    /// Use instead: its registration manifest.
    pub IMPOSSIBLE("projection-impossible", "6.8", Error, Decides::Always)
        => "add what is missing, or do without this projection";

    /// A projection cannot say exactly what the Descriptor does.
    ///
    /// The other format is coarser or stricter, so its readers may take it to mean something else.
    ///
    /// Example: a card for an agent whose access is not stated, which reads as needing no credentials.
    ///
    /// Use instead: a statement that the other format can carry.
    pub(crate) INEXACT("projection-inexact", "6.8", Warning, Decides::ByCase)
        => "state it in a form that the projection can carry";

    /// A projection needs the subject's key, and has none or another.
    ///
    /// A card's signature, a listing's signature and a registration's key claim are the subject's own.
    ///
    /// Example: `project registration` without `--key`, for an agent with an `encryption_key`.
    ///
    /// Use instead: `--key` with the seed of `subject.id`.
    pub KEY_WRONG("projection-key", "6.8", Error, Decides::Always)
        => "supply the key of `subject.id`";
}

/// Whether a refusal says only that the agent can have no such projection.
pub fn is_impossible(refusal: &Report) -> bool {
    let mut decisive = refusal.findings.iter().filter(|finding| finding.is_decisive());
    refusal.find(&IMPOSSIBLE).is_some()
        && decisive.all(|finding| [&IMPOSSIBLE, &FACT_MISSING].contains(&finding.rule))
}

/// A derived document.
#[derive(Clone, Debug)]
pub struct Projection {
    pub(crate) text: String,
    pub(crate) warnings: Vec<Finding>,
}

impl Projection {
    /// The document, as indented JSON.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What the operator should know about it. None is an error.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }
}

/// Derives projections for one deployment, at one time.
#[derive(Clone, Copy, Debug)]
pub struct Projector<'a> {
    pub(crate) deployment: &'a Deployment,
    pub(crate) now: Timestamp,
    pub(crate) key: Option<&'a SecretKey>,
    jwks_url: Option<&'a str>,
}

impl<'a> Projector<'a> {
    /// A projector that signs nothing.
    pub fn new(deployment: &'a Deployment, now: Timestamp) -> Self {
        Self { deployment, now, key: None, jwks_url: None }
    }

    /// The same projector, signing each document that has a place for a signature.
    #[must_use]
    pub fn with_key(self, key: Option<&'a SecretKey>) -> Self {
        Self { key, ..self }
    }

    /// The same projector, whose signatures on a card name this URL by `jku`. Serve
    /// [`Jwks::json_of`](crate::Jwks::json_of) there.
    #[must_use]
    pub fn with_jwks_url(self, jwks_url: Option<&'a str>) -> Self {
        Self { jwks_url, ..self }
    }

    /// Runs one projection, and refuses its result if any finding decides against it.
    pub(crate) fn run(
        &self,
        descriptor: &Conforming,
        write: impl FnOnce(&mut Writing<'_>) -> Node<'static>,
    ) -> Result<Projection, Report> {
        repetition::admit(descriptor)?;
        let (on_descriptor, on_deployment) = (descriptor.document(), self.deployment.document());
        let mut writing = Writing {
            conforming: descriptor,
            descriptor: descriptor.descriptor(),
            facts: &self.deployment.facts,
            key: self.key,
            jwks_url: self.jwks_url,
            on_descriptor: Findings::new(&on_descriptor),
            on_deployment: Findings::new(&on_deployment),
        };
        if !writing.descriptor.access.is_absent() && !writing.facts.access.is_absent() {
            writing
                .on_deployment
                .report(&ACCESS_TWICE, "/access", "the Descriptor declares `access` too")
                .related(on_descriptor.place("/access"));
        }
        let text = write(&mut writing).to_pretty();
        let retired = self.deployment.retirements(self.now);
        let findings = [writing.on_descriptor.finish(), writing.on_deployment.finish(), retired];
        let report = descriptor.report_with(findings.concat());
        if report.conforms() {
            Ok(Projection { text, warnings: report.findings })
        } else {
            Err(report)
        }
    }
}

/// One projection being written.
pub(crate) struct Writing<'a> {
    pub(crate) conforming: &'a Conforming,
    pub(crate) descriptor: &'a Descriptor,
    pub(crate) facts: &'a Facts,
    key: Option<&'a SecretKey>,
    pub(crate) jwks_url: Option<&'a str>,
    pub(crate) on_descriptor: Findings<'a>,
    pub(crate) on_deployment: Findings<'a>,
}

impl<'a> Writing<'a> {
    /// Names a member that the deployment file lacks, by its dotted path.
    pub(crate) fn lacks(&mut self, severity: Severity, member: &str, consequence: &str) {
        let pointer = format!("/{}", member.replace('.', "/"));
        self.on_deployment.report_as(
            severity,
            &FACT_MISSING,
            &pointer,
            format_args!("there is no `{member}`, {consequence}"),
        );
    }

    pub(crate) fn name(&mut self) -> String {
        let handle = self.descriptor.subject.get().and_then(|subject| subject.handle.text());
        let name = self.facts.name.text().or(self.descriptor.name.text()).or(handle);
        if name.is_none() {
            self.lacks(
                Severity::Error,
                "name",
                "and the Descriptor has no name or handle to use in its place",
            );
        }
        name.unwrap_or_default().to_owned()
    }

    /// The pointer to the Descriptor, with the digest in the spelling that the projection uses.
    pub(crate) fn pointer(&mut self, digest: String) -> DescriptorPointer {
        let mut pointer = DescriptorPointer::new(digest);
        match self.facts.descriptor_url.get() {
            Some(url) => pointer.url = self.publish(url, UrlUse::Link, "/descriptor_url").into(),
            None => self.lacks(
                Severity::Warning,
                "descriptor_url",
                "so a reader gets the digest and no place to fetch it from",
            ),
        }
        pointer
    }

    /// A URL of the deployment file that is about to be made public.
    pub(crate) fn publish(
        &mut self,
        url: &impl AsRef<str>,
        usage: UrlUse,
        pointer: &str,
    ) -> String {
        check_url(url.as_ref(), usage, Severity::Warning, pointer, &mut self.on_deployment);
        url.as_ref().to_owned()
    }

    /// The key, if there is one and it is the subject's. A draft's subject is yet to be.
    pub(crate) fn subject_key(&mut self) -> Option<&'a SecretKey> {
        let key = self.key?;
        let public = key.public_key().to_string();
        if self.descriptor.subject.get().is_some_and(|subject| subject.id != public) {
            self.on_descriptor.report(
                &KEY_WRONG,
                "/subject/id",
                format_args!("the key given is {public}, which is not the subject's"),
            );
        }
        Some(key)
    }

    /// The access declaration, from whichever file has it.
    pub(crate) fn access(&self) -> Option<&'a Access> {
        self.descriptor.access.get().or(self.facts.access.get())
    }

    pub(crate) fn is_mesh_only(&self) -> bool {
        is_mesh_only(self.access(), self.facts.mesh.get().is_some())
    }

    /// Reports each of a section's `skills` that is no offering.
    pub(crate) fn check_skill_facts<T>(&mut self, section: &str, skills: Option<&Map<T>>) {
        for (id, _) in skills.into_iter().flat_map(Map::entries) {
            if self.descriptor.offering(id).is_none() {
                let ids = listed(self.descriptor.offerings.readable().map(|offering| &offering.id));
                let pointer = json::Pointer::root().child(section).child("skills").child(id);
                self.on_deployment
                    .report(
                        &SKILL_UNKNOWN,
                        &pointer,
                        format_args!("the Descriptor has no offering {}", quoted(id)),
                    )
                    .help(format_args!("its offerings are: {ids}"));
            }
        }
    }
}

/// The tree of one of this crate's own values, which are all plain data.
pub(crate) fn tree(value: &impl Serialize) -> Node<'static> {
    json::to_node(value).unwrap_or_else(|_| json::Value::Null.into())
}

/// The statement, if it is one, as the text that a projection carries.
pub(crate) fn text_of<T: AsRef<str>>(stated: &Stated<T>) -> Stated<String> {
    stated.text().map(str::to_owned).into()
}
