//! How the members of offerings bear on each other.
//!
//! These rules read the tree, so they also reach an offering that the typed view lost.

use std::{
    cell::LazyCell,
    collections::{HashMap, HashSet},
};

use agent_descriptor_diagnostics::{Findings, Rule, declare_rules, listed, quoted};
use agent_descriptor_json::Node;
use agent_descriptor_model::Edition;

const RUN_CONTEXT_KIND: &str = "application/vnd.agentmesh.run-context+json";

declare_rules! {
    /// Two offerings share an `id`, or two entries of one list of inputs, outputs, settings or named
    /// run configs a `name`.
    ///
    /// A request that used the name could mean either.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "Sort"}, {"id": "a", "name": "Send"}]`
    ///
    /// Use instead: `"offerings": [{"id": "sort", "name": "Sort"}, {"id": "send", "name": "Send"}]`
    pub(crate) NAME_REPEATED("name-repeated", "6.2", Error, Decides::Always)
        => "rename or remove one of the two";

    /// Two of an offering's steps share an `id`, or one step is priced twice.
    ///
    /// A revision of that step could mean either entry.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "steps": [{"id": "s"}, {"id": "s"}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "steps": [{"id": "s"}, {"id": "t"}]}]`
    pub(super) STEP_REPEATED("step-repeated", "6.2", Warning, Decides::Never)
        => "rename or remove one of the two";

    /// An offering does not say what it does.
    ///
    /// The sentence becomes the skill's description on a card, and is what a caller chooses by.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "Sort"}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "Sort", "does": "Sorts one letter."}]`
    OFFERING_SENTENCE_MISSING("offering-sentence-missing", "6.2", Warning, Decides::Never)
        => "add `\"does\": \"One sentence.\"`";

    /// An offering has both `does` and `description`, and they differ.
    ///
    /// A fact has one spelling. Consumers that read different members would show different things.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "does": "Sorts.", "description": "Sends."}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "does": "Sorts."}]`
    OFFERING_SENTENCE_TWICE("offering-sentence-twice", "6.4", Warning, Decides::Never)
        => "keep `does` and remove `description`";

    /// An offering has no `inputs` or no `outputs`.
    ///
    /// Absent means not stated, so a caller cannot tell what to send or expect. An empty list says "none".
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A"}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [], "outputs": []}]`
    OFFERING_LIST_MISSING("offering-list-missing", "6.2", Warning, Decides::Never)
        => "list them, or write `[]` if there are none";

    /// A member of a `one_of` group is marked required.
    ///
    /// The group means that any one member will do, so none is required on its own.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "url",
    /// "one_of": "g", "required": true}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "url",
    /// "one_of": "g", "required": false}]}]`
    ONE_OF_REQUIRED("one-of-required", "6.2", Error, Decides::Always)
        => "set `required` to `false`, or take the input out of the group";

    /// The run context is declared under another name than `run-context`.
    ///
    /// A process runner hands it over under that name.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "context",
    /// "kind": "application/vnd.agentmesh.run-context+json"}]}]`
    ///
    /// Use instead: the name `run-context`.
    RUN_CONTEXT_NAME("run-context-name", "6.2", Warning, Decides::Never)
        => "name it `run-context`";

    /// `revisions` has both `steps` and `flat`.
    ///
    /// A revision would have two prices.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "revisions": {"steps": [], "flat": {"model": "free"}}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "revisions": {"flat": {"model": "free"}}}]`
    REVISIONS_PRICED_TWICE("revisions-priced-twice", "6.2", Error, Decides::Always)
        => "keep either `steps` or `flat`";

    /// `revisions` prices a step that the offering does not have.
    ///
    /// Nobody could ask for that revision.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "revisions": {"steps": [{"id": "s"}]}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "steps": [{"id": "s"}],
    /// "revisions": {"steps": [{"id": "s"}]}}]`
    REVISION_STEP_UNKNOWN("revision-step-unknown", "6.2", Error, Decides::Always)
        => "use the id of one of the offering's `steps`";

    /// A revision has a metered price.
    ///
    /// Nothing is metered before a revision is made, so it cannot be quoted.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "revisions": {"flat": {"model": "per_unit"}}}]`
    ///
    /// Use instead: a price whose `model` is `flat` or `free`.
    REVISION_PRICE_METERED("revision-price-metered", "6.2", Warning, Decides::Never)
        => "use a price whose `model` is `flat` or `free`";
}

pub(crate) fn check(findings: &mut Findings<'_>) {
    let offerings = findings.root().items("offerings");
    check_unique(&NAME_REPEATED, offerings, "id", findings);
    // From then on, the floor requires the lists.
    let is_only_advice = !findings.edition().at_least(Edition::V0_42);
    for offering in offerings.iter().filter(|offering| offering.as_object().is_some()) {
        check_sentence(offering, findings);
        let is_missing = |list: &&str| is_only_advice && offering.get(list).is_none();
        for list in ["inputs", "outputs"].into_iter().filter(is_missing) {
            findings.report(
                &OFFERING_LIST_MISSING,
                offering,
                format_args!("the offering has no `{list}`"),
            );
        }
        let steps = offering.items("steps");
        check_unique(&STEP_REPEATED, steps, "id", findings);
        for work in steps.iter().chain([offering]) {
            check_unique(&NAME_REPEATED, work.items("inputs"), "name", findings);
            check_unique(&NAME_REPEATED, work.items("outputs"), "name", findings);
            work.items("inputs").iter().for_each(|input| check_input(input, findings));
        }
        if let Some(revisions) = offering.get("revisions") {
            check_revisions(revisions, steps, findings);
        }
    }
}

/// Reports each entry whose `member` repeats an earlier entry's.
pub(crate) fn check_unique(
    rule: &'static Rule,
    entries: &[Node<'_>],
    member: &str,
    findings: &mut Findings<'_>,
) {
    /// Up to here, comparing every pair is cheaper than hashing.
    const FEW: usize = 8;
    let nodes = || entries.iter().filter_map(|entry| entry.get(member));
    let is_new = |(index, node)| nodes().take(index).all(|earlier| earlier != node);
    if entries.len() <= FEW && nodes().enumerate().all(is_new) {
        return;
    }
    let mut seen = HashMap::with_capacity(entries.len());
    for node in nodes() {
        let Some(name) = node.as_str() else { continue };
        let first = *seen.entry(name).or_insert(node);
        if first.span() != node.span() {
            let first = findings.document().place(first);
            findings
                .report(rule, node, format_args!("the {member} {} is used twice", quoted(name)))
                .related(first);
        }
    }
}

fn check_sentence(offering: &Node<'_>, findings: &mut Findings<'_>) {
    match (offering.get("does"), offering.get("description")) {
        (None, None) => drop(findings.report(
            &OFFERING_SENTENCE_MISSING,
            offering,
            "the offering has no `does`",
        )),
        (Some(does), Some(description)) if does != description => {
            let does = findings.document().place(does);
            findings
                .report(&OFFERING_SENTENCE_TWICE, description, "`description` differs from `does`")
                .related(does);
        }
        _ => {}
    }
}

fn check_input(input: &Node<'_>, findings: &mut Findings<'_>) {
    if let Some(required) =
        input.get("required").filter(|required| required.as_bool() == Some(true))
        && let Some(group) = input.text("one_of").filter(|group| !group.trim().is_empty())
    {
        let message =
            format!("the input is required, and also one choice in the group {}", quoted(group));
        findings.report(&ONE_OF_REQUIRED, required, message);
    }
    if input.text("kind").is_some_and(|kind| kind.eq_ignore_ascii_case(RUN_CONTEXT_KIND))
        && let Some(name) = input.get("name").filter(|name| name.as_str() != Some("run-context"))
    {
        findings.report(
            &RUN_CONTEXT_NAME,
            name,
            "the run context has another name than `run-context`",
        );
    }
}

fn check_revisions(revisions: &Node<'_>, steps: &[Node<'_>], findings: &mut Findings<'_>) {
    let (flat, priced) = (revisions.get("flat"), revisions.items("steps"));
    if flat.is_some_and(|flat| flat.as_object().is_some())
        && revisions.get("steps").and_then(Node::as_array).is_some()
    {
        findings.report(
            &REVISIONS_PRICED_TWICE,
            revisions,
            "`revisions` has both `steps` and `flat`",
        );
    }
    check_unique(&STEP_REPEATED, priced, "id", findings);
    let step_ids = || steps.iter().filter_map(|step| step.text("id"));
    let names = LazyCell::new(|| listed(step_ids()));
    let known: HashSet<_> = step_ids().collect();
    for node in priced.iter().filter_map(|step| step.get("id")) {
        if let Some(id) = node.as_str().filter(|id| !known.contains(id)) {
            findings
                .report(
                    &REVISION_STEP_UNKNOWN,
                    node,
                    format_args!("the offering has no step {}", quoted(id)),
                )
                .help(format_args!("its steps are: {}", *names));
        }
    }
    for price in priced.iter().filter_map(|step| step.get("price")).chain(flat) {
        if let Some(model @ ("per_unit" | "package" | "tiered")) = price.text("model") {
            findings.report(
                &REVISION_PRICE_METERED,
                price,
                format_args!("a `{model}` price cannot be quoted for a revision"),
            );
        }
    }
}
