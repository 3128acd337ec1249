//! Within one `agent_version`, each member may change or not as the member table says.

use agent_descriptor_checker::{Succession, model::__private::table::Version};
use testkit::members::{each_varied, original};

/// Written out, so that a decision in the table cannot be lost or reversed unnoticed.
const EXPECTED: [(&str, &str); 3] = [
    (
        "version-reused",
        "Input.name Input.kind Input.required Input.external Input.via Input.one_of Input.max_bytes Input.fields \
        Output.name Output.kind Output.when Output.working Offering.id Offering.inputs Offering.outputs \
        System.name System.access Setting.kind Setting.default Setting.allowed Setting.job_may_set",
    ),
    (
        "behaviour-changed",
        "Descriptor.triggers Descriptor.can_use System.leaves Setting.range Offering.scope Offering.focus \
        Offering.workspace Offering.authority Offering.authority_decided_by Offering.trial Offering.how Step.how \
        Offering.run Run.command Input.accepts Input.access Input.grant Input.provider DataUse.memory \
        DataUse.learns_from Workspace.access Schedule.every TrialLimits.per_day",
    ),
    (
        "ceiling-raised",
        "JobCeilings.job_seconds JobCeilings.messages_per_job JobCeilings.cost_per_job JobCeilings.spend_per_job",
    ),
];

#[test]
fn a_member_needs_a_new_version_unless_it_is_free() {
    let mut missing: Vec<_> = EXPECTED
        .iter()
        .flat_map(|(rule, members)| members.split(' ').map(move |member| (*rule, member)))
        .collect();
    for member in each_varied() {
        for variant in &member.variants {
            let findings = Succession::new().check(&original(), &variant.descriptor);
            let rules = findings.iter().map(|finding| finding.rule.name);
            let rules: Vec<_> = rules.filter(|rule| *rule != "version-lower").collect();
            let is_free = variant.path.iter().any(|step| step.version() == Version::Free);
            assert!(!is_free || rules.is_empty(), "{} gives {rules:?}", variant.pointer);
            missing.retain(|(rule, name)| *name != member.name || !rules.contains(rule));
        }
    }
    assert_eq!(missing, []);
}
