//! The libraries name no flag. This adds the one that helps to what they say.

use agent_descriptor_caller::{Assessment, Decision, refusal as caller};
use agent_descriptor_checker::{
    Finding, Report, Rule, Severity,
    json::{self, Cause},
    refusal as checker,
    warning::UNSIGNED,
};
use agent_descriptor_client::{Choice, Error, warning::AUDIT_NOT_CHECKED};
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_projections::{
    DocumentKind, Package, refusal as projections,
    warning::{CARD_SIGNATURE_UNCHECKED, URL_PRIVATE},
};

use crate::words;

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

/// For the rules with these names, the command that helps.
static COMMANDS: &[(&[&str], &str)] = &[
    (
        &["floor-signature", "subject-invalid", "draft-signed", "signatures-unreadable"],
        "`agent-descriptor sign` signs it",
    ),
    (&["draft-lacks-acts-for"], "`--acts-for` or the project file can also give it then"),
    (&["file-invalid", "listing-invalid"], "`agent-descriptor schema` prints each file's format"),
    (
        &[
            "card-invalid",
            "catalog-invalid",
            "catalog-unrecognised",
            "manifest-invalid",
            "registration-invalid",
            "server-invalid",
        ],
        "`agent-descriptor project` derives one",
    ),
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
        } else if let Some((_, hint)) =
            COMMANDS.iter().find(|(names, _)| names.contains(&finding.rule.name))
            && finding.help == finding.rule.help
        {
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

fn for_another_sort_of_file(source: &[u8]) -> Option<String> {
    match json::parse_with_limit(source, usize::MAX) {
        Ok(root) => match DocumentKind::of(&root)? {
            DocumentKind::Card => {
                Some("this looks like an A2A card; try `check --as card`, or `init --from`".into())
            }
            // A Descriptor that lacks `does` and its first members has those of a registration.
            DocumentKind::Descriptor | DocumentKind::Registration => None,
            kind => Some(format!("this looks like another kind of file; try `check --as {kind}`")),
        },
        Err(error) if *error.cause() == Cause::TrailingContent => Some(
            "keep one document in a file; for JSON Lines, name it `.jsonl` or pass `--jsonl`"
                .into(),
        ),
        Err(_) => None,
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
        Error::SignInElsewhere { .. } => {
            "; if you trust that address, pass it as `--from URL`, with `--header 'Authorization: Bearer <token>'`"
        }
        Error::WhichEntry { .. } => {
            "; choose one with `init --entry IDENTIFIER`, or with `source_entry` in the project file:"
        }
        Error::Command { cause, .. } => for_error(cause),
        _ => "",
    }
}

/// The lines that follow an error which leaves the user a choice.
pub(crate) fn way_forward(error: &Error) -> Vec<String> {
    const MOST_CHOICES: usize = 100;
    match error {
        Error::WhichEntry { choices, unread, .. } => {
            let line = |Choice { identifier, name, kind, .. }: &Choice| {
                let identifier =
                    words::for_a_shell([&**identifier]).unwrap_or_else(|| quoted(identifier));
                format!(
                    "  {identifier}  ({kind}) {}",
                    name.as_deref().map(quoted).unwrap_or_default()
                )
            };
            let more = choices
                .len()
                .checked_sub(MOST_CHOICES + 1)
                .map(|more| format!("  and {} more", more + 1));
            let gaps = unread
                .iter()
                .take(MOST_CHOICES)
                .map(|gap| format!("A nested catalog was not read: {gap}"));
            choices.iter().take(MOST_CHOICES).map(line).chain(more).chain(gaps).collect()
        }
        Error::OnlyAPackage { package, .. } => for_a_package(package),
        _ => Vec::new(),
    }
}

fn for_a_package(package: &Package) -> Vec<String> {
    let command = package.command.as_deref().map(words::without_secrets);
    let command = command.and_then(|all| words::for_a_shell(all.iter().map(String::as_str)));
    let command = command.unwrap_or_else(|| "COMMAND".into());
    let mut lines = if package.is_stdio {
        vec![
            "Nothing was run. If you trust the package, this runs it and adopts it:".into(),
            format!("  agent-descriptor init --out DIR --stdio -- {command}"),
        ]
    } else {
        vec![
            "Nothing was run. If you trust the package, start it, and adopt the URL that it serves:".into(),
            format!("  {command}"),
            "  agent-descriptor init --out DIR --from URL --allow-private".into(),
        ]
    };
    if !package.variables.is_empty() {
        lines.push(format!("It needs {} in the environment.", listed(&package.variables)));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_hint_is_for_a_rule_that_exists() {
        for name in COMMANDS.iter().flat_map(|(names, _)| *names) {
            assert!(Rule::named(name).is_some(), "{name}");
        }
    }

    #[test]
    fn no_rule_only_says_to_correct_it() {
        for rule in crate::catalog::rules() {
            assert!(!rule.help.starts_with("correct it") && rule.help != "add it", "{}", rule.name);
        }
    }
}
