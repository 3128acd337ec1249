//! The libraries name no flag. This adds the one that helps to what they say.

use agent_descriptor_caller::refusal as caller;
use agent_descriptor_checker::{
    Finding, Report, Rule, Severity,
    json::{self, Cause},
    refusal as checker,
    warning::UNSIGNED,
};
use agent_descriptor_client::{Error, warning::AUDIT_NOT_CHECKED};
use agent_descriptor_projections::{
    DocumentKind, refusal as projections, warning::CARD_SIGNATURE_UNCHECKED,
};

/// For each of these rules, what takes the place of its general help.
static HELP: [(&Rule, &str); 8] = [
    (&checker::ROLLBACK, "if you mean to go back, pass `--allow-rollback`"),
    (
        &checker::FLOOR_ACTS_FOR,
        "set `acts_for`, or bind with `--acts-for person`, `organization` or `anyone`",
    ),
    (&checker::DESCRIPTOR_IS_DRAFT, "bind it first: `agent-descriptor sign FILE --key KEY`"),
    (
        &checker::JSON_LIMIT,
        "check that this is the right file; `--max-bytes` raises the size limit",
    ),
    (&UNSIGNED, "sign it: `agent-descriptor sign FILE --key KEY`"),
    (&caller::INPUT_MISSING, "add it with `--input NAME=VALUE` or `--input NAME=@PATH`"),
    (&CARD_SIGNATURE_UNCHECKED, "pass the signer's public key with `--jwk FILE`"),
    (&projections::PROJECTION_KEY, "pass `--key` with the seed of `subject.id`"),
];

const HOW_TO_GIVE_AN_INPUT: &str = "`--input NAME=VALUE` gives a value, `--input NAME=@PATH` a file, \
    and `--media-type NAME=TYPE` its type";

/// `source` is the document that the report is about, if it is at hand.
pub(crate) fn with_flags(mut report: Report, source: Option<&[u8]>) -> Report {
    for finding in &mut report.findings {
        let has_general_help = finding.help == finding.rule.help;
        match HELP.iter().find(|(rule, _)| *rule == finding.rule) {
            Some((_, help)) if has_general_help => finding.help = (*help).into(),
            _ if *finding.rule == caller::INPUT_KIND => {
                finding.help = format!("{}; {HOW_TO_GIVE_AN_INPUT}", finding.help).into();
            }
            _ if *finding.rule == AUDIT_NOT_CHECKED && finding.severity == Severity::Warning => {
                finding.help = "if the address is your own, pass `--allow-private`".into();
            }
            _ => {}
        }
    }
    let may_be_another_sort = |finding: &&mut Finding| {
        [&checker::JSON_SYNTAX, &checker::REQUIRED_MEMBER].contains(&finding.rule)
    };
    if let Some(finding) = report.findings.iter_mut().find(may_be_another_sort)
        && let Some(help) = source.and_then(for_another_sort_of_file)
    {
        finding.help = help.into();
    }
    report
}

fn for_another_sort_of_file(source: &[u8]) -> Option<&'static str> {
    match json::parse_with_limit(source, usize::MAX) {
        Ok(root) if DocumentKind::of(&root) == Some(DocumentKind::Card) => {
            Some("this looks like an A2A card; try `check --as card`, or `init --from`")
        }
        Err(error) if *error.cause() == Cause::TrailingContent => {
            Some("keep one document in a file; for JSON Lines, name it `.jsonl` or pass `--jsonl`")
        }
        _ => None,
    }
}

/// The flag that would have avoided an error of the client's, as the end of a sentence.
pub(crate) fn for_error(error: &Error) -> &'static str {
    if matches!(error, Error::NotPermitted { .. }) { "; `--allow-private` permits it" } else { "" }
}
