//! Writes an AgentDoc as JSON, as a page and as text.

use agent_descriptor_checker::{Bound, Conforming, Finding, Report, Severity};
use agent_descriptor_model::Timestamp;

use super::{check::offerings::missing_bounds, html, json, sections, text, view::View};
use crate::{
    deployment::Deployment,
    formats::listing::signed::Listing,
    placement::offering,
    projector::{INEXACT, Projection, Projector, Writing},
    repetition,
};

/// An assembled AgentDoc.
#[derive(Clone, Debug)]
pub struct AgentDoc {
    pub(crate) json: String,
    pub(crate) view: View,
    pub(crate) warnings: Vec<Finding>,
}

impl Projector<'_> {
    /// The page that an AgentDoc of this Descriptor would have. It takes a draft too.
    pub fn preview(&self, descriptor: &Conforming) -> Result<String, Report> {
        repetition::admit(descriptor)?;
        Ok(html::render(&sections::outline(&View::of(descriptor, self.deployment, self.now)), ""))
    }
}

pub(crate) fn json_of(
    projector: &Projector<'_>,
    descriptor: &Bound,
    view: &View,
) -> Result<Projection, Report> {
    projector.run(descriptor, |writing| {
        if writing.facts.descriptor_url.is_silent() {
            writing.lacks(
                Severity::Warning,
                "descriptor_url",
                "so the Descriptor is cited by its digest alone",
            );
        }
        warn_of_missing_bounds(writing);
        json::write(view, projector.key)
    })
}

/// The default edition accepts an open offering without its bounds, and we invent none for it.
fn warn_of_missing_bounds(writing: &mut Writing<'_>) {
    for (index, one) in writing.descriptor.offerings.indexed() {
        let missing = missing_bounds(&offering::entry(writing.descriptor, one).0);
        if !missing.is_empty() {
            let message = format!(
                "this offering is read as `{}` and lacks {}, so the AgentDoc breaks `open-offering-members`",
                one.effective_scope(),
                missing.join(", ")
            );
            writing
                .on_descriptor
                .report(&INEXACT, &format!("/offerings/{index}"), message)
                .help("state what bounds the offering, or correct its `scope`");
        }
    }
}

impl AgentDoc {
    /// The AgentDoc as indented JSON.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The same AgentDoc, whose page also shows what the agent's listing says.
    #[must_use]
    pub fn with_listing(mut self, listing: &Listing) -> Self {
        self.view.take_listing(listing);
        self
    }

    /// The same view as one HTML page that loads nothing and runs no script.
    pub fn html(&self) -> String {
        self.html_under("")
    }

    /// As [`Self::html`], below a registry's own links. `banner` is HTML, and is not escaped.
    #[doc(hidden)]
    pub fn html_under(&self, banner: &str) -> String {
        html::render(&sections::outline(&self.view), banner)
    }

    /// What the operator should know about it, such as a source that has drifted. None is an error.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }
}

/// A Descriptor, draft or bound, as plain text for a person. It is the view that an AgentDoc gives.
pub fn describe(descriptor: &Conforming, now: Timestamp) -> Result<String, Report> {
    describe_listed(descriptor, None, now)
}

/// As [`describe`], with what the agent's listing says, if it has one.
pub fn describe_listed(
    descriptor: &Conforming,
    listing: Option<&Listing>,
    now: Timestamp,
) -> Result<String, Report> {
    repetition::admit(descriptor)?;
    let mut view = View::of(descriptor, &Deployment::default(), now);
    if let Some(listing) = listing {
        view.take_listing(listing);
    }
    Ok(text::render(&sections::outline(&view)))
}
