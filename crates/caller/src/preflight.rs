//! Whether a request fits an offering, before anything is sent (6.2).

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_checker::{
    Conforming, Severity,
    kinds::{Kind, MediaType},
    warning::MEMBER_MISSPELT,
};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_model::{Input, Offering};

use crate::{
    Advice, Decision,
    decision::{decide, find_offering, recall, recall_unreadable},
    file_type::{is_of_type, takes_file},
    url::is_absolute_url,
};

declare_rules! {
    /// A request lacks a required input, or every member of a `one_of` group.
    ///
    /// The agent could not start.
    ///
    /// Example: a review with neither `contract` nor `contract text`.
    ///
    /// Use instead: one of the two.
    pub INPUT_MISSING("input-missing", "6.2", Error, Decides::Always)
        => "add it to the request";

    /// A request has an input that the offering does not declare, or has one twice.
    ///
    /// The agent has not said that it will read it.
    ///
    /// Example: `--input contrakt=@a.pdf`.
    ///
    /// Use instead: the input's name as declared.
    pub INPUT_UNDECLARED("input-undeclared", "6.2", Error, Decides::Always)
        => "give each declared input at most once";

    /// An input is not of its declared kind, or is granted by a mechanism that the operator does not accept.
    ///
    /// A file is judged by its media type, which the command takes from the extension unless `--media-type`
    /// gives it. A `url` must be an absolute URL.
    ///
    /// Example: a PNG file for an input of kind `application/pdf`.
    ///
    /// Use instead: a PDF file.
    pub INPUT_KIND("input-kind", "6.3", Error, Decides::Always)
        => "send what the input declares";

    /// An input is larger than its `max_bytes`.
    ///
    /// Send nothing rather than a part: an agent would do part of the work without knowing it.
    ///
    /// Example: a 6 MB file where 5,000,000 bytes are taken.
    ///
    /// Use instead: a smaller input, or another agent.
    pub INPUT_TOO_LARGE("input-too-large", "6.2", Error, Decides::Always)
        => "send a smaller input, and never a cut-off part of this one";

    /// It cannot be told whether the request fits.
    ///
    /// What could not be read is an error, and never taken to fit. What the operator simply has not stated, or
    /// what is only known once a URL is fetched, is a warning.
    ///
    /// Example: an input whose `max_bytes` is `"5MB"`.
    ///
    /// Use instead: a Descriptor that states it as a number.
    pub FIT_UNKNOWN("fit-unknown", "6.4", Error, Decides::ByCase)
        => "ask the operator to state it so that it can be read";
}

/// What a request has for one input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Payload {
    /// A string given inline.
    Value(String),
    /// A file, known by its size and type alone.
    File {
        /// Its size in bytes.
        size: u64,
        /// Its media type, if that is known.
        media_type: Option<MediaType>,
    },
    /// A grant, by the mechanism that it is made with.
    Grant(String),
}

/// Whether a request with these inputs fits the offering, and what the caller must know in any case.
pub fn preflight(
    descriptor: &Conforming,
    offering: &str,
    inputs: &[(&str, Payload)],
) -> Decision<Advice> {
    decide(descriptor, |findings| {
        let (at, offering) = find_offering(descriptor.descriptor(), offering, findings)?;
        check_request(offering, &at, inputs, findings);
        recall_unreadable(descriptor, "/sealing", findings);
        recall(&MEMBER_MISSPELT, descriptor, &format!("{at}/"), findings);
        if offering.needs.lost_any() {
            findings.report_as(
                Severity::Warning,
                &FIT_UNKNOWN,
                &format!("{at}/needs"),
                "a need could not be read, and may be a credential",
            );
        }
        Some(Advice::on(descriptor.descriptor(), offering))
    })
}

fn check_request(
    offering: &Offering,
    at: &str,
    request: &[(&str, Payload)],
    findings: &mut Findings<'_>,
) {
    let list = format!("{at}/inputs");
    if offering.inputs.is_silent() {
        let (severity, why) = if offering.inputs.is_absent() {
            (Severity::Warning, "are not stated")
        } else {
            (Severity::Error, "could not be read")
        };
        findings.report_as(
            severity,
            &FIT_UNKNOWN,
            &list,
            format_args!("the offering's inputs {why}, so nothing can be checked"),
        );
        return;
    }
    let mut given = HashSet::new();
    for (name, payload) in request {
        match offering.inputs.indexed().find(|(_, input)| input.name == *name) {
            _ if !given.insert(*name) => drop(findings.report(
                &INPUT_UNDECLARED,
                &list,
                format_args!("{} is given twice", quoted(name)),
            )),
            Some((index, input)) => {
                check_payload(input, &format!("{list}/{index}"), payload, findings);
                check_modes(offering, at, input, payload, findings);
            }
            None => {
                let names = listed(offering.inputs.readable().map(|input| &input.name));
                findings
                    .report(
                        &INPUT_UNDECLARED,
                        &list,
                        format_args!("the offering takes no input {}", quoted(name)),
                    )
                    .help(format_args!("its inputs are: {names}"));
            }
        }
    }

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, input) in offering.inputs.indexed() {
        if let Some(group) = input.one_of.text() {
            groups.entry(group).or_default().push((index, &*input.name));
        }
        if given.contains(&*input.name) {
            continue;
        }
        let (at, name) = (format!("{list}/{index}"), quoted(&input.name));
        if input.required.is_true() {
            findings.report(&INPUT_MISSING, &at, format_args!("the input {name} is required"));
        } else if input.required.is_unreadable() && input.one_of.is_silent()
            || input.one_of.is_unreadable()
        {
            findings
                .report(
                    &FIT_UNKNOWN,
                    &at,
                    format_args!("whether {name} is needed could not be read"),
                )
                .help("send it, to be safe");
        }
    }
    for (group, members) in
        groups.iter().filter(|(_, members)| members.iter().all(|(_, name)| !given.contains(name)))
    {
        let message = format!(
            "the group {} needs one of {}",
            quoted(group),
            listed(members.iter().map(|(_, name)| name))
        );
        findings.report(&INPUT_MISSING, &format!("{list}/{}", members[0].0), message);
    }
}

/// A `document` is any file, but the offering's own modes may name fewer types.
fn check_modes(
    offering: &Offering,
    at: &str,
    input: &Input,
    payload: &Payload,
    findings: &mut Findings<'_>,
) {
    if let (Kind::Document, Payload::File { media_type: Some(file), .. }) = (&input.kind, payload)
        && offering.input_modes.readable().next().is_some()
        && !offering.input_modes.readable().any(|mode| is_of_type(file, mode))
    {
        let message = format!(
            "{} is `{file}`, which is not among the offering's input modes",
            quoted(&input.name)
        );
        findings
            .report_as(Severity::Warning, &FIT_UNKNOWN, &format!("{at}/input_modes"), message)
            .help(format_args!("they are: {}", listed(offering.input_modes.readable())));
    }
}

fn check_payload(input: &Input, at: &str, payload: &Payload, findings: &mut Findings<'_>) {
    let name = quoted(&input.name);
    if matches!(payload, Payload::Grant(_))
        && input.is_grant()
        && input.via.readable().next().is_none()
    {
        let severity = if input.via.is_absent() { Severity::Warning } else { Severity::Error };
        findings.report_as(
            severity,
            &FIT_UNKNOWN,
            &format!("{at}/via"),
            format_args!("no mechanism for granting {name} is stated"),
        );
        return;
    }
    if let Some((fault, help)) = kind_fault(input, payload) {
        findings
            .report(
                &INPUT_KIND,
                &format!("{at}/kind"),
                format_args!("{name} is of kind `{}`, and {fault}", input.kind),
            )
            .help(help);
        return;
    }
    let limit = format!("{at}/max_bytes");
    let size = match payload {
        Payload::File { size, .. } => Some(*size),
        Payload::Value(text) if !input.kind.is_file() => Some(text.len() as u64),
        _ => None,
    };
    match (input.max_bytes.get(), size) {
        (Some(most), Some(size)) if size > *most => {
            findings.report(
                &INPUT_TOO_LARGE,
                &limit,
                format_args!("{name} has {size} bytes, and the agent takes at most {most}"),
            );
        }
        (Some(most), None) => {
            findings
                .report_as(
                    Severity::Warning,
                    &FIT_UNKNOWN,
                    &limit,
                    format_args!("{name} is reached and not sent, so its size is unknown"),
                )
                .help(format_args!("make sure that it has at most {most} bytes"));
        }
        (None, _) if input.max_bytes.is_unreadable() => {
            findings.report(
                &FIT_UNKNOWN,
                &limit,
                format_args!("the size limit of {name} could not be read"),
            );
        }
        _ => {}
    }
}

/// What is wrong with the payload's kind, and what to do. A value is never quoted: it is the caller's.
fn kind_fault(input: &Input, payload: &Payload) -> Option<(String, String)> {
    let fault = |fault: &str, help: &str| Some((fault.to_owned(), help.to_owned()));
    match (payload, &input.kind) {
        (Payload::Grant(_), _) if !input.is_grant() => {
            fault("is sent, not granted", "give its value or its file")
        }
        (Payload::Grant(mechanism), _) => {
            let accepted = input.via.readable().any(|via| via.as_ref() == mechanism);
            (!accepted).then(|| {
                (
                    format!("is not granted by {}", quoted(mechanism)),
                    format!("grant it by one of: {}", listed(input.via.readable())),
                )
            })
        }
        (Payload::Value(text), Kind::Url) if !is_absolute_url(text) => {
            fault("the value is not an absolute URL", "give the whole URL, with its scheme")
        }
        (Payload::Value(text), Kind::Identifier) if text.trim().is_empty() => {
            fault("the value is blank", "give the name of the thing")
        }
        (Payload::Value(text), Kind::Document) if is_absolute_url(text) => None,
        (Payload::Value(_), kind) if kind.is_file() && !input.is_grant() => {
            fault("a value was given, not a file", "give a file")
        }
        (Payload::Value(_), _) | (Payload::File { .. }, Kind::Document) => None,
        (Payload::File { media_type: Some(media_type), .. }, kind)
            if takes_file(kind, media_type) =>
        {
            None
        }
        (Payload::File { media_type: Some(media_type), .. }, Kind::File(_)) => fault(
            &format!("the file is `{media_type}`"),
            "send a file of that type; if it is one, state its media type",
        ),
        (Payload::File { .. }, Kind::File(wanted)) if *wanted == MediaType::octet_stream() => None,
        (Payload::File { .. }, Kind::File(_)) => {
            fault("the file's type is unknown", "state its media type")
        }
        (Payload::File { .. }, _) => fault("a file was given", "give the value inline"),
    }
}
