//! The libraries name no flag. This adds the one that helps to what they say.

use agent_descriptor_caller::{Assessment, Decision, refusal as caller};
use agent_descriptor_checker::{
    Finding, Report, Rule, Severity,
    json::{self, Cause},
    refusal as checker,
    warning::UNSIGNED,
};
use agent_descriptor_client::{Error, warning::AUDIT_NOT_CHECKED};
use agent_descriptor_projections::{
    DocumentKind, refusal as projections,
    warning::{CARD_SIGNATURE_UNCHECKED, URL_PRIVATE},
};

/// For each of these rules, what is added to its help.
static FLAGS: &[(&Rule, &str)] = &[
    (&checker::FLOOR_ACTS_FOR, "`--acts-for` sets it when the Descriptor is bound"),
    (&checker::ROLLBACK, "`--allow-rollback` allows it"),
    (&checker::SIGNATURE_REQUIRED, "outside `verify`, `--allow-unsigned` accepts it unsigned"),
    (&UNSIGNED, "run `agent-descriptor sign FILE --key KEY`"),
    (&caller::INPUT_MISSING, "use `--input NAME=VALUE` or `--input NAME=@PATH`"),
    (
        &caller::INPUT_KIND,
        "`--input NAME=VALUE` gives a value, `--input NAME=@PATH` a file, and `--media-type NAME=TYPE` its type",
    ),
    (&CARD_SIGNATURE_UNCHECKED, "pass it with `--jwk FILE`"),
    (&projections::SYNC_CONFLICT, "`sync --keep-mine` keeps it"),
    (&projections::PROJECTION_KEY, "pass `--key` with the seed of `subject.id`"),
];

fn add(finding: &mut Finding, hint: &str) {
    finding.help = format!("{}; {hint}", finding.help).into();
}

/// Names `--handling` beside each requirement that the missing declaration could meet.
pub(crate) fn for_handling(decision: &mut Decision<Assessment>) {
    if decision.answer.as_ref().is_some_and(|answer| answer.lacks_handling) {
        let findings = decision.report.findings.iter_mut();
        for finding in findings.filter(|finding| *finding.rule == caller::REQUIREMENT_NOT_STATED) {
            if finding.place.pointer.steps().next().is_some_and(|member| member == "data_use") {
                add(finding, "pass it with `--handling FILE`");
            }
        }
    }
}

/// `source` is the document that the report is about, if it is at hand.
pub(crate) fn with_flags(mut report: Report, source: Option<&[u8]>) -> Report {
    let was_cut_short = report.digest.is_none();
    for finding in &mut report.findings {
        if let Some((_, hint)) = FLAGS.iter().find(|(rule, _)| *rule == finding.rule) {
            add(finding, hint);
        } else if *finding.rule == checker::JSON_LIMIT && was_cut_short {
            add(finding, "`--max-bytes` sets the size limit");
        } else if *finding.rule == AUDIT_NOT_CHECKED && finding.severity == Severity::Warning
            || *finding.rule == URL_PRIVATE && finding.place.pointer.as_str().is_empty()
        {
            finding.help = "if the address is your own, pass `--allow-private`".into();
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
    match error {
        Error::NotPermitted { .. } => "; `--allow-private` permits it",
        Error::TooLarge { .. } => "; `--max-bytes` raises the limit",
        Error::TooSlow { .. } => "; `--timeout` waits longer",
        Error::SignInNeeded { .. } => {
            "; get a token from its operator, and pass it with `--header 'Authorization: Bearer <token>'`"
        }
        Error::Command { cause, .. } => for_error(cause),
        _ => "",
    }
}
