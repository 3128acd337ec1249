//! The AgentDoc: one agent's assembled view, in which every section names its sources and every
//! silence is named.

mod bounds;
mod drawings;
mod glance;
mod html;
mod json;
mod offerings;
mod outline;
mod published;
mod rows;
mod sections;
mod settings;
mod silences;
mod sources;
mod text;
mod trying;
mod words;

use agent_descriptor_checker::{Bound, Conforming, Finding, Report, Severity};
use agent_descriptor_model::Timestamp;
pub use html::PAGE_STYLE;
pub use sources::Source;
use sources::View;

use crate::{
    Deployment, Projector,
    agentdoc_check::missing_bounds,
    placement::offering,
    projector::{INEXACT, Writing},
};

/// An assembled AgentDoc.
#[derive(Clone, Debug)]
pub struct AgentDoc {
    json: String,
    view: View,
    warnings: Vec<Finding>,
}

impl Projector<'_> {
    /// The page that an AgentDoc of this Descriptor would have. It takes a draft too.
    pub fn preview(&self, descriptor: &Conforming) -> Result<String, Report> {
        crate::repetition::admit(descriptor)?;
        Ok(html::render(&sections::outline(&View::of(descriptor, self.deployment, self.now)), ""))
    }

    /// Assembles an AgentDoc from the Descriptor and any cards, registration manifests and proposals.
    ///
    /// The deployment file is not a source: it says only where the sources are served. The projector's
    /// key, if it has one, signs as the assembler and may be anyone's.
    pub fn agentdoc(&self, descriptor: &Bound, sources: &[Source<'_>]) -> Result<AgentDoc, Report> {
        crate::repetition::admit(descriptor)?;
        let (view, mut warnings) = View::assemble(descriptor, self.deployment, sources, self.now)?;
        let projection = self.run(descriptor, |writing| {
            if writing.facts.descriptor_url.is_silent() {
                writing.lacks(
                    Severity::Warning,
                    "descriptor_url",
                    "so the Descriptor is cited by its digest alone",
                );
            }
            warn_of_missing_bounds(writing);
            json::write(&view, self.key)
        })?;
        warnings.extend(projection.warnings);
        Ok(AgentDoc { json: projection.text, view, warnings })
    }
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
    crate::repetition::admit(descriptor)?;
    Ok(text::render(&sections::outline(&View::of(descriptor, &Deployment::default(), now))))
}
