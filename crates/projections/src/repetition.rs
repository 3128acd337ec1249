//! Agent-wide modes apply to every offering, so the work of a projection is the product of two lists.

use agent_descriptor_checker::{Conforming, Report, json::Node};
use agent_descriptor_diagnostics::{Findings, declare_rules};

/// The most text that repeating one list may come to.
const MAX_BYTES: usize = 8_000_000;

/// What holding a mode costs, however short it is.
const LEAST_BYTES_EACH: usize = 32;

const LISTS: [&str; 4] =
    ["default_input_modes", "default_output_modes", "defaultInputModes", "defaultOutputModes"];

declare_rules! {
    /// A list of default modes, repeated for every offering, would come to more than 8 MB.
    ///
    /// A file within the size limit could otherwise ask for gigabytes. Each mode counts as 32 bytes or more.
    ///
    /// Example: 600 offerings, and 600 `default_input_modes`.
    ///
    /// Use instead: `document` as an input's kind, which takes a file of any type.
    pub TOO_LARGE("projection-limit", "6.9", Error, Decides::Always)
        => "shorten the list, and state modes on the offerings that need them";
}

/// Reports each list of default modes, in a Descriptor or a projection, that is too long to repeat for
/// so many offerings. Returns whether there is none.
pub(crate) fn fits(offerings: usize, findings: &mut Findings<'_>) -> bool {
    let root = findings.root();
    let bytes = |mode: &Node<'_>| mode.span().range().len().max(LEAST_BYTES_EACH);
    let mut fits = true;
    for name in LISTS {
        let modes = root.items(name);
        if modes.iter().map(bytes).sum::<usize>().saturating_mul(offerings) > MAX_BYTES {
            let message =
                format!("{} modes are too many to repeat for {offerings} offerings", modes.len());
            findings.report(&TOO_LARGE, &format!("/{name}"), message);
            fits = false;
        }
    }
    fits
}

/// Refuses a Descriptor whose own default modes do not fit.
pub(crate) fn admit(descriptor: &Conforming) -> Result<(), Report> {
    let document = descriptor.document();
    let mut findings = Findings::new(&document);
    if fits(document.root().items("offerings").len(), &mut findings) {
        Ok(())
    } else {
        Err(descriptor.report_with(findings.finish()))
    }
}
