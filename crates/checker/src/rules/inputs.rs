//! What edition 0.42 adds to an input or an output: grants (6.2), and members for people (6.13).

use agent_descriptor_diagnostics::{Findings, Severity, declare_rules};
use agent_descriptor_json::Node;
use agent_descriptor_kinds::Kind;
use agent_descriptor_model::{Edition, Grant, Input, List, Output, Presentation, Stated};

use super::prose;

declare_rules! {
    /// `accepts` is on an input whose kind is not `document`.
    ///
    /// Any other kind already says what is taken, so the list is ignored.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "text",
    /// "accepts": ["text/csv"]}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "document",
    /// "accepts": ["text/csv"]}]}]`
    pub(super) ACCEPTS_MISPLACED("accepts-misplaced", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "make the kind `document`, or remove `accepts`";

    /// A `presentation` cannot hold for the kind.
    ///
    /// A page would open a viewer that cannot show the thing. Only a clear misfit is reported.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "outputs": [{"name": "n", "kind": "text/csv",
    /// "presentation": "audio"}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "outputs": [{"name": "n", "kind": "text/csv",
    /// "presentation": "table"}]}]`
    PRESENTATION_UNSUITED("presentation-unsuited", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "correct the one or the other";

    /// Under edition 0.42, an offering takes or returns plain `application/json`.
    ///
    /// Outputs are matched to inputs by kind, and this one matches all JSON.
    ///
    /// Example: an output of the kind `application/json`.
    ///
    /// Use instead: a type of your own, such as `application/vnd.example.route+json`.
    KIND_BROAD("kind-broad", "6.13 of 0.42", Note, Decides::Never)
        => "use a vendor type that ends in `+json`";

    /// An input's `access`, `grant` or `provider` is there, and does not count.
    ///
    /// The three need `"external": true`. Beside `via`, `identity` also needs `seat`, and `key` needs `api_token`.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "url", "grant": "key"}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "url", "grant": "key",
    /// "external": true}]}]`
    pub(super) GRANT_IGNORED("grant-ignored", "6.2 of 0.42", Warning, Decides::Never)
        => "add `\"external\": true`, or remove it";

    /// An input has a `description`, or a setting has a `min`, `max` or `step` of its own.
    ///
    /// No edition defines these, so a page does not show the words and nothing holds a value to the bounds.
    /// The first is only a note.
    ///
    /// Example: `"run_config": {"settings": [{"name": "n", "kind": "preference", "default": 5, "max": 9}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "n", "kind": "preference", "default": 5,
    /// "range": {"max": 9}}]}`
    ///
    /// Fix: renames `description` to `about`, and moves a bound into `range`.
    pub(crate) MEMBER_NOT_STANDARD("member-not-standard", "6.13 of 0.42", Warning, Decides::Never)
        => "use the standard's member";
}

/// The inputs and outputs of an offering or a step, which is `work`.
pub(crate) fn check(
    inputs: &Stated<List<Input>>,
    outputs: &Stated<List<Output>>,
    work: &Node<'_>,
    findings: &mut Findings<'_>,
) {
    /// An entry with no more members than `name`, `kind` and this one has nothing to check.
    fn is_plain(node: &Node<'_>, has_the_usual_third: bool) -> bool {
        let usual = 2 + usize::from(has_the_usual_third);
        node.as_object().is_none_or(|object| object.members().len() <= usual)
    }
    let nodes = work.items("inputs");
    for (index, input) in inputs.indexed() {
        let node = &nodes[index];
        if !is_plain(node, !input.required.is_absent()) {
            check_input(input, node, findings);
            check_for_people(&input.kind, &input.presentation, node, findings);
        }
    }
    let nodes = work.items("outputs");
    for (index, output) in outputs.indexed() {
        if !is_plain(&nodes[index], !output.when.is_absent()) {
            check_for_people(&output.kind, &output.presentation, &nodes[index], findings);
        }
    }
}

/// Only an offering's own inputs and outputs are handed between agents.
pub(crate) fn check_kinds(offering: &Node<'_>, findings: &mut Findings<'_>) {
    let entries = offering.items("inputs").iter().chain(offering.items("outputs"));
    let without_a_schema = entries.filter(|entry| entry.get("json_schema").is_none());
    for kind in without_a_schema.filter_map(|entry| entry.get("kind")) {
        if kind.as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("application/json")) {
            findings.report(&KIND_BROAD, kind, "`application/json` does not say which JSON");
        }
    }
}

fn check_input(input: &Input, node: &Node<'_>, findings: &mut Findings<'_>) {
    let Some(object) = node.as_object() else { return };
    for member in object.members() {
        match member.name() {
            "accepts" if input.kind != Kind::Document => {
                let message = format!("`accepts` is on an input of the kind `{}`", input.kind);
                findings.report(&ACCEPTS_MISPLACED, member, message);
            }
            name @ ("access" | "grant" | "provider") if !input.external.is_true() => {
                let message = format!("`{name}` is ignored, because the input is not `external`");
                findings.report(&GRANT_IGNORED, member, message);
            }
            "grant" if input.grant.is_unreadable() => {
                let Some(grant) = member.value().as_str().and_then(Grant::from_word) else {
                    continue;
                };
                let mechanism = grant.mechanism();
                let message =
                    format!("`grant` is read as not stated, because `via` lacks `{mechanism}`");
                findings
                    .report(&GRANT_IGNORED, member, message)
                    .help(format_args!("add `{mechanism}` to `via`, or correct `grant`"));
            }
            "description" if input.about.is_absent() => {
                findings
                    .report_as(
                        Severity::Note,
                        &MEMBER_NOT_STANDARD,
                        member,
                        "an input's `description` is ignored",
                    )
                    .help("rename it to `about`")
                    .fix(|document| document.rename(node, member, "about"));
            }
            _ => {}
        }
    }
}

fn check_for_people(
    kind: &Kind,
    presentation: &Stated<Presentation>,
    node: &Node<'_>,
    findings: &mut Findings<'_>,
) {
    prose::check_about(node, findings);
    if let Some(presentation) =
        presentation.get().filter(|presentation| !suits(**presentation, kind))
        && let Some(place) = node.get("presentation")
    {
        let message = format!("`{kind}` cannot be presented as `{presentation}`");
        findings.report(&PRESENTATION_UNSUITED, place, message);
    }
}

fn suits(presentation: Presentation, kind: &Kind) -> bool {
    use Presentation::{Audio, Document, Media, Package, Table};
    let is_text = match kind {
        Kind::Text => true,
        Kind::File(media_type) => match media_type.essence().split_once('/') {
            Some(("audio", _)) => return presentation == Audio,
            Some(("video", _)) => return matches!(presentation, Media | Audio),
            // A picture may be a scan of a page or a table.
            Some(("image", _)) => return matches!(presentation, Media | Document | Table),
            // A page can hold a player.
            Some(("text", subtype)) => subtype != "html",
            Some(("application", "pdf")) => true,
            Some(("application", "json")) => return presentation != Audio,
            _ => false,
        },
        _ => false,
    };
    !(is_text && matches!(presentation, Audio | Media | Package))
}
