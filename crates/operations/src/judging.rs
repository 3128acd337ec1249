//! The judgements that the operations share with the command line. They are no part of the public
//! API and may change in any release.

use agent_descriptor_checker::{Conforming, Edition, Finding, Options, Pins, Report, Verified};

/// Whether a Descriptor conforms, is signed by its subject and matches `pins`. There is a proof only
/// if all of that holds.
pub fn verify(bytes: &[u8], pins: Pins, options: &Options) -> (Report, Option<Verified>) {
    let verified = Verified::check(bytes, options);
    let mut report = verified.as_ref().map_or_else(|report| report, |proof| proof.report()).clone();
    // Advice on the content is `check`'s to give.
    report.findings.retain(Finding::is_decisive);
    if report.state.is_some() && pins != Pins::default() {
        report.findings.extend(pins.check(bytes));
    }
    let verified = verified.ok().filter(|_| report.conforms());
    (report, verified)
}

/// Checks an earlier version. It may have been published under an earlier edition than today's.
pub fn published(bytes: &[u8], options: &Options) -> Result<Conforming, Report> {
    Conforming::check(bytes, options).or_else(|refusal| {
        let earliest = options.clone().with_edition(Edition::default());
        Conforming::check(bytes, &earliest).map_err(|_| refusal)
    })
}
