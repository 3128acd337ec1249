//! Preflight from the agent's side: one Descriptor, many requests.

use agent_descriptor_checker::{Finding, Trusted};
use agent_descriptor_diagnostics::{Document, Findings};
use agent_descriptor_model::{Input, Offering};

use crate::{
    arguments::Matchers,
    decision::{FIT_UNKNOWN, find_offering},
    formats::DocumentModes,
    preflight::{check_input, check_whole},
    request::Payload,
};

/// Finds the faults that [`preflight`](crate::preflight()) is sure of in a request's offering and inputs. It
/// keeps the compiled schemas and reads no document again, so its findings have no place.
#[derive(Debug)]
pub struct Gate {
    descriptor: Trusted,
    matchers: Matchers,
}

impl Gate {
    /// A gate for this Descriptor.
    pub fn new(descriptor: Trusted) -> Self {
        Self { matchers: Matchers::of(descriptor.descriptor()), descriptor }
    }

    /// The Descriptor.
    pub fn descriptor(&self) -> &Trusted {
        &self.descriptor
    }

    /// The faults of a whole request.
    pub fn faults<'r>(
        &self,
        offering: &str,
        inputs: impl IntoIterator<Item = (&'r str, &'r Payload)>,
    ) -> Vec<Finding> {
        let model = self.descriptor.descriptor();
        // Where offerings are not stated or could not be read, an unknown one may yet be real.
        if model.offering(offering).is_none()
            && (model.offerings.is_silent() || model.offerings.lost_any())
        {
            return Vec::new();
        }
        certain(|findings| {
            if let Some((at, offering)) = find_offering(model, offering, findings) {
                check_whole(offering, &at, inputs.into_iter(), &self.matchers, findings);
            }
        })
    }

    /// The faults of one payload for one input. The offering and the input each come with their index.
    pub fn faults_of_one(
        &self,
        (index, offering): (usize, &Offering),
        input: (usize, &Input),
        payload: &Payload,
    ) -> Vec<Finding> {
        let (at, modes) = (format!("/offerings/{index}"), DocumentModes::of(offering));
        certain(|findings| {
            drop(check_input(input, (&at, &modes), payload, &self.matchers, findings));
        })
    }
}

fn certain(check: impl FnOnce(&mut Findings<'_>)) -> Vec<Finding> {
    let nowhere = Document::reparse(None, b"{}");
    let mut findings = Findings::new(&nowhere);
    check(&mut findings);
    let mut faults = findings.finish();
    faults.retain(|finding| finding.is_decisive() && *finding.rule != FIT_UNKNOWN);
    faults
}
