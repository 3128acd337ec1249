//! What an agent brings and draws on: `views` (edition 0.42, 6.13.6) and `can_use` (6.14).

use std::collections::HashSet;

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_kinds::Kind;
use agent_descriptor_model::{Descriptor, Edition, Output, Presentation};

use super::offerings::check_unique;

declare_rules! {
    /// Two views share an `id`, or two `can_use` entries a `schema`.
    ///
    /// A reader could not tell which is meant.
    ///
    /// Example: `"views": [{"id": "chart"}, {"id": "chart"}]`
    ///
    /// Use instead: `"views": [{"id": "chart"}, {"id": "form"}]`
    ENTRY_REPEATED("entry-repeated", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "merge the two, or tell them apart";

    /// A view is `for` an offering or an output that is not declared.
    ///
    /// No page would ever show it.
    ///
    /// Example: `"views": [{"id": "chart", "for": {"offering": "a"}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A"}], "views": [{"id": "chart", "for": {"offering": "a"}}]`
    VIEW_TARGET_UNKNOWN("view-target-unknown", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "use an offering's `id`, and the `name` of one of its outputs";

    /// Under edition 0.42, an agent that writes for people has no `can_use`.
    ///
    /// An organization cannot tell whether its brand or style guide would be followed. An output counts if
    /// its `presentation` is `document` or `quiz`, or its kind is Markdown, HTML or PDF.
    ///
    /// Example: an agent with a `text/markdown` output and no `can_use`.
    ///
    /// Use instead: a `can_use` list, even an empty one.
    CAN_USE_MISSING("can-use-missing", "6.14 of 0.42", Warning, Decides::Never)
        => "list the organization's material that it reads, or write `\"can_use\": []`";
}

pub(crate) fn check(descriptor: &Descriptor, findings: &mut Findings<'_>) {
    if !descriptor.views.is_absent() {
        check_views(findings);
    }
    if !descriptor.can_use.is_absent() {
        check_unique(&ENTRY_REPEATED, findings.root().items("can_use"), "schema", findings);
    } else if findings.edition().at_least(Edition::V0_42) {
        let mut outputs =
            descriptor.offerings.readable().flat_map(|offering| offering.outputs.readable());
        if let Some(output) = outputs.find(|output| is_for_people(output)) {
            let message = format!(
                "{} is written for people, and there is no `can_use`",
                quoted(&output.name)
            );
            findings.report(&CAN_USE_MISSING, "/can_use", message);
        }
    }
}

fn is_for_people(output: &Output) -> bool {
    let is_prose = match (output.presentation.get(), &output.kind) {
        (Some(presentation), _) => {
            matches!(presentation, Presentation::Document | Presentation::Quiz)
        }
        (None, Kind::File(media_type)) => {
            ["text/markdown", "text/html", "application/pdf"].contains(&media_type.essence())
        }
        _ => false,
    };
    is_prose && !output.working.is_true()
}

fn check_views(findings: &mut Findings<'_>) {
    let root = findings.root();
    check_unique(&ENTRY_REPEATED, root.items("views"), "id", findings);
    let mut targets = HashSet::new();
    for offering in root.items("offerings") {
        let outputs = offering.items("outputs").iter().map(|output| output.text("name"));
        targets.extend(outputs.chain([None]).map(|output| (offering.text("id"), output)));
    }
    for target in root.items("views").iter().filter_map(|view| view.get("for")) {
        let Some(offering) = target.text("offering") else { continue };
        let message = match target.text("output") {
            _ if !targets.contains(&(Some(offering), None)) => {
                format!("there is no offering {}", quoted(offering))
            }
            Some(output) if !targets.contains(&(Some(offering), Some(output))) => {
                format!("{} has no output {}", quoted(offering), quoted(output))
            }
            _ => continue,
        };
        findings.report(&VIEW_TARGET_UNKNOWN, target, message);
    }
}
