//! The floor that later editions raised. Edition 0.42 holds a bound Descriptor to it, and
//! `Profile::Floor` holds any document to it, so that no draft passes.

use agent_descriptor_diagnostics::{Findings, SignatureState, declare_rules};
use agent_descriptor_json::Node;
use agent_descriptor_model::{ActsFor, Descriptor, Edition};

use super::retired;
use crate::Profile;

declare_rules! {
    /// The Descriptor is not signed, under edition 0.42 if it is bound, or under `--profile floor`.
    ///
    /// Later editions serve no draft and no unsigned document.
    ///
    /// Example: a draft.
    ///
    /// Use instead: the output of `agent-descriptor sign`.
    pub(crate) FLOOR_SIGNATURE("floor-signature", "floor", Error, Decides::Always)
        => "bind it to a key, and sign it";

    /// There is no `acts_for`, under edition 0.42 if the Descriptor is bound, or under `--profile floor`.
    ///
    /// Later editions make every agent say whom it works for, and nothing else lets a reader guess. The
    /// profile also reports an unknown word, and an `organization_name` that does not fit.
    ///
    /// Example: a bound Descriptor that does not say.
    ///
    /// Use instead: `person`, `anyone`, or `organization` with an optional `organization_name`.
    pub FLOOR_ACTS_FOR("floor-acts-for", "floor", Error, Decides::Always)
        => "set `acts_for` to `person`, `organization` or `anyone`";

    /// Under edition 0.42 or `--profile floor`, `offerings` is absent, or an offering lacks `inputs` or `outputs`.
    ///
    /// Later editions do not accept silence here, and an empty list is an answer. Under the edition, a draft
    /// may still leave out `offerings`.
    ///
    /// Example: a Descriptor with no `offerings`.
    ///
    /// Use instead: a list, even an empty one.
    FLOOR_OFFERINGS("floor-offerings", "floor", Error, Decides::Always)
        => "only the operator can say: list them, or write `[]` if there are none";

    /// Under edition 0.42, a draft has no `acts_for`, and so cannot be signed as it is.
    ///
    /// A draft may leave it to whoever binds it. A bound Descriptor must have it.
    ///
    /// Example: a draft that does not say whom the agent works for.
    ///
    /// Use instead: `person`, `anyone` or `organization`, in the draft or when it is signed.
    pub DRAFT_LACKS_ACTS_FOR("draft-lacks-acts-for", "floor", Note, Decides::Never)
        => "add `\"acts_for\": \"person\" | \"organization\" | \"anyone\"` before signing";

    /// Under edition 0.42, a draft has no `offerings`, and so cannot be signed as it is.
    ///
    /// A bound Descriptor must list them, and an empty list is an answer.
    ///
    /// Example: a draft with only its three required members.
    ///
    /// Use instead: a list, even an empty one.
    DRAFT_LACKS_OFFERINGS("draft-lacks-offerings", "floor", Note, Decides::Never)
        => "add `\"offerings\": [{\"id\": \"…\", \"name\": \"…\", \"inputs\": [], \"outputs\": []}]`, or `[]`";

    /// Under edition 0.42 or `--profile floor`, the Descriptor has a `shape`.
    ///
    /// Later editions take the shape from the deployment's record.
    ///
    /// Example: any `shape` member.
    ///
    /// Use instead: the top-level `fleet`, the one part that stays.
    ///
    /// Fix: removes it once it is empty. `member-retired` has the fixes for its members.
    FLOOR_SHAPE("floor-shape", "floor", Error, Decides::Always)
        => "remove `shape`; `fleet` moves to the top level";

    /// There is an `organization_name`, and `acts_for` is not `organization`.
    ///
    /// The name is then ignored.
    ///
    /// Example: `"acts_for": "anyone", "organization_name": "Acme"`
    ///
    /// Use instead: `"acts_for": "organization", "organization_name": "Acme"`
    pub(crate) ORGANIZATION_MISPLACED("organization-misplaced", "6.2 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "remove it, or set `acts_for` to `organization`";
}

pub(crate) fn check(
    descriptor: &Descriptor,
    profile: Profile,
    signature: SignatureState,
    findings: &mut Findings<'_>,
) {
    let by_profile = profile == Profile::Floor;
    let by_edition = findings.edition().at_least(Edition::V0_42);
    if !descriptor.organization_name.is_absent()
        && descriptor.acts_for.get() != Some(&ActsFor::Organization)
    {
        let rule = if by_profile { &FLOOR_ACTS_FOR } else { &ORGANIZATION_MISPLACED };
        let message =
            "`organization_name` is given, and the agent does not act for an organization";
        findings.report(rule, "/organization_name", message).help(ORGANIZATION_MISPLACED.help);
    }
    if by_profile || (by_edition && !descriptor.subject.is_absent()) {
        check_bound(descriptor, signature, findings);
    } else if by_edition {
        check_draft(descriptor, findings);
    }
    if by_profile || by_edition {
        check_any(findings);
    }
}

/// Says what signing will refuse.
fn check_draft(descriptor: &Descriptor, findings: &mut Findings<'_>) {
    for (rule, member, is_absent) in [
        (&DRAFT_LACKS_ACTS_FOR, "acts_for", descriptor.acts_for.is_absent()),
        (&DRAFT_LACKS_OFFERINGS, "offerings", descriptor.offerings.is_absent()),
    ] {
        if is_absent {
            findings.report(
                rule,
                "",
                format_args!("the draft has no `{member}`, which signing needs"),
            );
        }
    }
}

/// What a draft may still leave out.
fn check_bound(descriptor: &Descriptor, signature: SignatureState, findings: &mut Findings<'_>) {
    if signature != SignatureState::Verified {
        let message = "the floor needs a bound Descriptor with a verified signature";
        findings.report(&FLOOR_SIGNATURE, "/signatures", message);
    }
    if descriptor.acts_for.is_silent() {
        findings.report(&FLOOR_ACTS_FOR, "/acts_for", "the floor needs a valid `acts_for`");
    }
    if descriptor.offerings.is_silent() {
        findings.report(&FLOOR_OFFERINGS, "/offerings", "the floor needs a list of `offerings`");
    }
}

fn check_any(findings: &mut Findings<'_>) {
    let root = findings.root();
    for offering in root.items("offerings") {
        let lacks = |list: &&str| offering.get(list).and_then(Node::as_array).is_none();
        for list in ["inputs", "outputs"].into_iter().filter(lacks) {
            let message = format!("the floor needs each offering's `{list}`");
            findings.report(&FLOOR_OFFERINGS, offering, message);
        }
    }
    if let Some(shape) = root.as_object().and_then(|root| root.member("shape")) {
        let is_empty = shape.value().as_object().is_some_and(|shape| shape.members().is_empty());
        findings
            .report(&FLOOR_SHAPE, shape.value(), "the floor allows no `shape`")
            .fix(|document| retired::removal(document, root, shape).filter(|_| is_empty));
    }
}
