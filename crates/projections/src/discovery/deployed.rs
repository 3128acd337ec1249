//! Compares the facts that come from the deployment file, where one is given.

use agent_descriptor_checker::json::{self, Node};
use agent_descriptor_diagnostics::shown;

use crate::{
    drift::{DRIFT, comparison::Comparison},
    format::Format,
    projector::Projector,
    scrutiny::Scrutiny,
};

impl Comparison<'_, '_> {
    /// The document as it would be derived now. Without one, a finding says that `facts` were not compared.
    pub(crate) fn derived(
        &mut self,
        format: &dyn Format,
        scrutiny: &Scrutiny,
        facts: &str,
    ) -> Option<Node<'static>> {
        let Some(deployment) = &scrutiny.deployment else {
            let message = format!("{facts} come from the deployment file, and none was given");
            self.not_compared(self.root(), message);
            return None;
        };
        let projector = Projector::new(deployment, scrutiny.options.now.unwrap_or_default());
        match format.write(&projector, self.conforming) {
            Ok(derived) => json::parse_with_limit(derived.text().as_bytes(), usize::MAX)
                .map(Node::into_owned)
                .ok(),
            Err(refusal) => {
                let message = format!("the deployment file gives no such document: {refusal}");
                self.findings.report(&DRIFT, "", message);
                None
            }
        }
    }

    /// A member of the projection against the same member of the `derived` object.
    pub(crate) fn deployed(&mut self, theirs: &Node<'_>, derived: &Node<'_>, member: &str) {
        let (found, expected) = (theirs.get(member), derived.get(member));
        if found != expected {
            let [here, there] = [found, expected]
                .map(|value| value.map_or("not stated".into(), |value| shown(member, value)));
            let message = format!("`{member}` is {here} here, and {there} by the deployment file");
            self.findings.report(&DRIFT, found.unwrap_or(theirs), message);
        }
    }
}
