//! The floor that later drafts raised, applied under `Profile::Floor`.

use agent_descriptor_diagnostics::{Findings, declare_rules};
use agent_descriptor_json::Node;
use agent_descriptor_model::{ActsFor, Descriptor};

declare_rules! {
    /// Under `--profile floor`, the Descriptor is not both bound and signed.
    ///
    /// Later drafts serve no draft and no unsigned document.
    ///
    /// Example: a draft.
    ///
    /// Use instead: the output of `agent-descriptor sign`.
    FLOOR_SIGNATURE("floor-signature", "floor", Error, Decides::Always)
        => "bind and sign it with `agent-descriptor sign`";

    /// Under `--profile floor`, `acts_for` is absent or unknown, or `organization_name` does not fit it.
    ///
    /// Later drafts make every agent say whom it works for.
    ///
    /// Example: an `organization_name` beside an `acts_for` of `anyone`.
    ///
    /// Use instead: `person`, `anyone`, or `organization` with an optional `organization_name`.
    FLOOR_ACTS_FOR("floor-acts-for", "floor", Error, Decides::Always)
        => "set `acts_for` to `person`, `organization` or `anyone`";

    /// Under `--profile floor`, `offerings` is absent, or an offering lacks `inputs` or `outputs`.
    ///
    /// Later drafts do not accept silence here. An empty list is an answer.
    ///
    /// Example: a Descriptor with no `offerings`.
    ///
    /// Use instead: a list, even an empty one.
    FLOOR_OFFERINGS("floor-offerings", "floor", Error, Decides::Always)
        => "add the list; `[]` says that there are none";

    /// Under `--profile floor`, the Descriptor has a `shape`.
    ///
    /// Later drafts take the shape from the deployment's record.
    ///
    /// Example: any `shape` member.
    ///
    /// Use instead: the top-level `fleet`, the one part that stays.
    FLOOR_SHAPE("floor-shape", "floor", Error, Decides::Always)
        => "remove `shape`; `fleet` moves to the top level";
}

pub(crate) fn check(descriptor: &Descriptor, is_verified: bool, findings: &mut Findings<'_>) {
    let root = findings.root();
    if !is_verified {
        findings.report(
            &FLOOR_SIGNATURE,
            "/signatures",
            "the floor needs a bound Descriptor with a verified signature",
        );
    }
    if descriptor.acts_for.is_silent() {
        findings.report(&FLOOR_ACTS_FOR, "/acts_for", "the floor needs a valid `acts_for`");
    }
    if !descriptor.organization_name.is_absent()
        && descriptor.acts_for.get() != Some(&ActsFor::Organization)
    {
        findings
            .report(
                &FLOOR_ACTS_FOR,
                "/organization_name",
                "`organization_name` is given, and the agent does not act for an organization",
            )
            .help("remove it, or set `acts_for` to `organization`");
    }
    let lacks = |node: &Node<'_>, list| node.get(list).and_then(Node::as_array).is_none();
    if lacks(root, "offerings") {
        findings.report(&FLOOR_OFFERINGS, "/offerings", "the floor needs a list of `offerings`");
    }
    for offering in root.items("offerings") {
        for list in ["inputs", "outputs"].into_iter().filter(|list| lacks(offering, list)) {
            findings.report(
                &FLOOR_OFFERINGS,
                offering,
                format_args!("the floor needs each offering's `{list}`"),
            );
        }
    }
    if let Some(shape) = root.get("shape") {
        findings.report(&FLOOR_SHAPE, shape, "the floor allows no `shape`");
    }
}
