//! The answers to a consumer's questions, for people. Each follows its report's findings.

use agent_descriptor_caller::{Advice, Assessment, Decision, Diff, Grant, Quote, Resolution, Seal};
use agent_descriptor_checker::{
    Report, SignatureState,
    json::Node,
    kinds::MediaType,
    model::{Authority, Interaction, Scope},
};
use agent_descriptor_diagnostics::shown;

use super::{count, printable};

/// The report, and a headline with indented lines below it.
fn summary<T>(
    decision: Decision<T>,
    [yes, no]: [&str; 2],
    lines: impl FnOnce(T) -> Vec<String>,
) -> (Report, String) {
    let headline = format!(
        "{}: {}",
        decision.report.path.as_deref().unwrap_or_default(),
        if decision.report.ok() && decision.report.conforms() { yes } else { no }
    );
    let lines =
        decision.answer.map(lines).unwrap_or_default().into_iter().map(|line| format!("  {line}"));
    let text = [headline].into_iter().chain(lines).map(|line| printable(&line).into_owned() + "\n");
    (decision.report, text.collect())
}

/// A [`summary`] of an answer that rests on one Descriptor's word.
fn answer<T>(
    decision: Decision<T>,
    headlines: [&str; 2],
    lines: impl FnOnce(T) -> Vec<String>,
) -> (Report, String) {
    let (report, mut text) = summary(decision, headlines, lines);
    if report.signature != Some(SignatureState::Verified) {
        text.push_str("  The Descriptor is unsigned, so nothing shows who wrote it.\n");
    }
    (report, text)
}

pub(crate) fn preflight(decision: Decision<Advice>) -> (Report, String) {
    answer(decision, ["the request fits", "do not send this request"], |advice| {
        let is_assumed = |member| advice.assumed.contains(&member);
        let modes = |member, modes: &[MediaType]| {
            let caveat =
                if is_assumed(member) { " (not stated; other types are not refused)" } else { "" };
            modes.iter().map(MediaType::as_str).collect::<Vec<_>>().join(", ") + caveat
        };
        let credentials = advice.credentials.iter().map(|need| {
            format!(
                "CREDENTIAL   needs your sign-in to {} (scope: {})",
                need.service,
                need.scope.as_deref().unwrap_or("not stated")
            )
        });
        let material = advice
            .required_material
            .iter()
            .map(|schema| format!("MATERIAL     a job is refused without your {schema}"));
        let grants = material.chain(advice.grants.iter().map(grant));
        let scope = match advice.scope {
            Scope::TaskSpecific => None,
            Scope::OpenWithFocus => {
                Some("open-with-focus: its model may still refuse what is outside the focus")
            }
            _ => Some("open-ended: it follows any instruction, within its authority"),
        };
        let authority = advice.authority.as_deref().map(|words| match words {
            [] => "none".into(),
            words => words.iter().copied().map(Authority::as_str).collect::<Vec<_>>().join(", "),
        });
        let bounds = [
            scope.map(|scope| format!("scope        {scope}")),
            authority.map(|authority| format!("authority    {authority}")),
        ];
        let sealing = match advice.seal {
            Seal::Must => "required: a request in the clear is refused",
            Seal::Should => "preferred: seal the request if you can",
            _ => "not stated: do not seal",
        };
        let interaction = match advice.interaction {
            Interaction::Service => "service: sending disturbs nobody",
            _ if is_assumed("interaction") => {
                "not stated, so treat it as interactive: sending may interrupt a person"
            }
            _ => "interactive: sending may interrupt a person",
        };
        let rest = [
            format!("takes        {}", modes("input_modes", &advice.input_modes)),
            format!("returns      {}", modes("output_modes", &advice.output_modes)),
            format!("sealing      {sealing}"),
            format!("interaction  {interaction}"),
        ];
        credentials.chain(grants).chain(bounds.into_iter().flatten()).chain(rest).collect()
    })
}

fn grant(grant: &Grant) -> String {
    let how = match (grant.grant, &grant.via[..]) {
        (Some(handed_over), []) => handed_over.to_string(),
        (None, []) => "a mechanism that is not stated".into(),
        (_, via) => via.join(" or "),
    };
    let provider = grant.provider.as_ref().map(|provider| format!(" at {provider}"));
    let access = grant.access.map(|access| format!(" (access: {access})"));
    format!(
        "grant        {}{}, by {how}{}",
        grant.input,
        provider.unwrap_or_default(),
        access.unwrap_or_default()
    )
}

pub(crate) fn meets(decision: Decision<Assessment>) -> (Report, String) {
    answer(
        decision,
        ["meets the requirements, as declared", "does not meet the requirements"],
        |assessment| {
            let line = |one: agent_descriptor_caller::Requirement| {
                let declared = one
                    .declared
                    .map_or(String::new(), |declared| format!(" (declared: {declared})"));
                format!(
                    "{:10}  {}{declared}",
                    one.result.as_str().replace('_', " "),
                    one.requirement
                )
            };
            let offerings = &assessment.offerings;
            let matching = (!offerings.is_empty())
                .then(|| format!("offerings that match: {}", offerings.join(", ")));
            assessment.requirements.into_iter().map(line).chain(matching).collect()
        },
    )
}

pub(crate) fn config(decision: Decision<Resolution>) -> (Report, String) {
    answer(decision, ["resolved", "refused"], |resolution| match resolution.settings {
        Some(settings) if settings.is_empty() => vec!["the agent takes no settings".into()],
        settings => {
            let line = |(name, setting): (String, agent_descriptor_caller::Resolved)| {
                let locked =
                    setting.locked_by.map_or(String::new(), |layer| format!(", locked by {layer}"));
                format!(
                    "{name} = {} (from {}{locked}{})",
                    setting.value,
                    setting.from,
                    if setting.untested { ", untested" } else { "" }
                )
            };
            settings.into_iter().flatten().map(line).collect()
        }
    })
}

pub(crate) fn quote(decision: Decision<Quote>) -> (Report, String) {
    answer(decision, ["quoted, as declared", "refused"], |quote| {
        let mut lines = vec![
            format!(
                "cost           {}",
                quote
                    .currency
                    .map_or("free".into(), |currency| currency.amount(quote.amount_micro))
            ),
            format!(
                "included left  {}{}",
                quote.included_left,
                if quote.included_left > 0 { ", counting this one" } else { "" }
            ),
        ];
        lines.extend(quote.window_ends.map(|end| format!("window ends    {end}")));
        lines
    })
}

pub(crate) fn first_release(report: Report) -> (Report, String) {
    let name = printable(report.path.as_deref().unwrap_or_default());
    let summary = format!("{name}: ok\n  a first release, with nothing to compare\n");
    (report, summary)
}

pub(crate) fn diff(decision: Decision<Diff>) -> (Report, String) {
    let digest = decision.report.digest;
    summary(decision, ["ok", "not ok"], |diff| {
        let value = |path: &str, value: &Option<Node<'_>>| {
            value.as_ref().map(|value| shown(path.rsplit('/').next().unwrap_or_default(), value))
        };
        let mut lines: Vec<_> = diff
            .changes
            .iter()
            .map(|change| {
                match (value(&change.path, &change.old), value(&change.path, &change.new)) {
                    (Some(old), Some(new)) => format!("~ {}: {old} -> {new}", change.path),
                    (Some(old), None) => format!("- {}: {old}", change.path),
                    (None, new) => format!("+ {}: {}", change.path, new.unwrap_or_default()),
                }
            })
            .collect();
        let changes = match diff.changes.len() {
            0 if digest == Some(diff.old_digest) => "the same bytes".into(),
            0 => "no change but the digest".into(),
            number => count(number, "change"),
        };
        lines.extend(
            diff.to_review.iter().map(|pointer| format!("? {pointer}: for a person to review")),
        );
        lines.push(format!("{changes}; {}", verdicts(&diff).join("; ")));
        lines
    })
}

/// With a change that is not understood, neither "breaks no caller" nor "weakens no declaration" is known.
fn verdicts(diff: &Diff) -> Vec<String> {
    let either = |is_so, yes: &str, no: &str| match (is_so, diff.unjudged.is_empty()) {
        (true, _) => Some(yes.to_owned()),
        (false, all_is_judged) => all_is_judged.then(|| no.to_owned()),
    };
    let changes = |pointers: &[_], what: &str| {
        (!pointers.is_empty()).then(|| format!("{} {what}", count(pointers.len(), "change")))
    };
    let verdicts = [
        diff.signature_lost.then(|| "the signature is lost".into()),
        Some(format!(
            "{} succeed the old version",
            if diff.may_succeed { "may" } else { "may not" }
        )),
        either(diff.breaking, "breaks callers", "breaks no caller"),
        either(diff.weakened, "weakens a declaration", "weakens no declaration"),
        changes(&diff.unjudged, "left unjudged, which may break or weaken"),
        changes(&diff.to_review, "for a person to review"),
    ];
    verdicts.into_iter().flatten().collect()
}
