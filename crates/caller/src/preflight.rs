//! Whether a request fits an offering, before anything is sent (6.2).

use std::{
    borrow::Cow,
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
};

use agent_descriptor_checker::{
    Conforming, Severity, Trust,
    kinds::{Kind, MediaType},
};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_model::{Input, Offering};
use url::Url;

use crate::{
    Advice, BoundaryRefusal, Decision, Payload, Request,
    arguments::{self, Matchers},
    bearing,
    boundary::Boundary,
    decision::{FIT_UNKNOWN, decide, find_offering, if_trusted},
    file_type::{DocumentTypes, is_of_type, takes_file},
    formats::DocumentModes,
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
    /// gives it. A `url` must be an absolute URL. A `document` is any file, unless its `accepts` or the offering's
    /// own `input_modes` name the types.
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
}

/// [`preflight_request`], for a request that has only inputs.
pub fn preflight(
    descriptor: &impl Trust,
    offering: &str,
    inputs: &[(&str, Payload)],
) -> Decision<Advice> {
    let mut request = Request::new(offering);
    request.inputs =
        inputs.iter().map(|(name, payload)| ((*name).into(), payload.clone())).collect();
    preflight_request(descriptor, &request)
}

/// Whether a request fits its offering, and what the caller must know in any case.
///
/// Where the agent would refuse it at its boundary, the report's JSON has that `refusal`.
pub fn preflight_request(descriptor: &impl Trust, request: &Request) -> Decision<Advice> {
    if_trusted(descriptor, |descriptor| advise(descriptor, request))
}

fn advise(descriptor: &Conforming, request: &Request) -> Decision<Advice> {
    const OF_THE_OFFERING: [&str; 8] = [
        "inputs",
        "json_schema",
        "input_modes",
        "output_modes",
        "needs",
        "workspace",
        "authority",
        "ceilings/spend_per_job",
    ];
    let model = descriptor.descriptor();
    let mut decision = decide(descriptor, |findings| {
        let (at, offering) = find_offering(model, &request.offering, findings)?;
        let refusal = Boundary { descriptor: model, offering, at: &at }.check(request, findings);
        let text = request.text_as_an_input(offering);
        let named = request.inputs.iter().map(|(name, payload)| (name.as_str(), payload));
        let inputs = named.chain(text.iter().map(|(name, payload)| (*name, payload)));
        check_whole(offering, &at, inputs, &Matchers::default(), findings);

        let mut read = OF_THE_OFFERING.map(|member| format!("{at}/{member}")).to_vec();
        read.extend(["/sealing", "/interaction"].map(String::from));
        bearing::recall(descriptor, &read, findings);
        if offering.needs.lost_any() {
            let message = "a need could not be read, and may be a credential";
            findings.report_as(Severity::Warning, &FIT_UNKNOWN, &format!("{at}/needs"), message);
        }
        Some(Advice::on(model, offering, refusal))
    });
    if decision.answer.is_none() {
        let refusal = BTreeMap::from([("refusal", BoundaryRefusal::OFFERING_NOT_FOUND)]);
        decision.report = decision.report.with_details(&refusal);
    }
    decision
}

/// Checks all the inputs of a request.
pub(crate) fn check_whole<'r>(
    offering: &Offering,
    at: &str,
    request: impl Iterator<Item = (&'r str, &'r Payload)>,
    matchers: &Matchers,
    findings: &mut Findings<'_>,
) {
    let inputs = check_request(offering, at, request, matchers, findings);
    // A fault of one input would only be repeated.
    if !findings.is_decided() {
        arguments::check_together(offering, at, &inputs, matchers, findings);
    }
}

/// Checks what is given for the input with this index, and returns it as the input reads it.
pub(crate) fn check_input<'p>(
    (index, input): (usize, &Input),
    (offering_at, modes): (&str, &DocumentModes<'_>),
    payload: &'p Payload,
    matchers: &Matchers,
    findings: &mut Findings<'_>,
) -> Cow<'p, Payload> {
    let at = format!("{offering_at}/inputs/{index}");
    let payload = arguments::meaning(input, payload);
    check_payload(input, &at, &payload, matchers, findings);
    check_document(modes, input, [offering_at, &at], &payload, findings);
    payload
}

/// Returns each payload as its input reads it.
fn check_request<'r>(
    offering: &Offering,
    at: &str,
    request: impl Iterator<Item = (&'r str, &'r Payload)>,
    matchers: &Matchers,
    findings: &mut Findings<'_>,
) -> Vec<(&'r str, Cow<'r, Payload>)> {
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
        return request.map(|(name, payload)| (name, Cow::Borrowed(payload))).collect();
    }
    let (mut given, mut payloads) = (HashSet::new(), Vec::new());
    let takes_undeclared = LazyCell::new(|| arguments::takes_undeclared(offering));
    let declared: HashMap<_, _> = offering
        .inputs
        .indexed()
        .map(|(index, input)| (input.name.as_str(), (index, input)))
        .collect();
    let names = LazyCell::new(|| listed(offering.inputs.readable().map(|input| &input.name)));
    let modes = DocumentModes::of(offering);
    for (name, payload) in request {
        match declared.get(name) {
            _ if !given.insert(name) => drop(findings.report(
                &INPUT_UNDECLARED,
                &list,
                format_args!("{} is given twice", quoted(name)),
            )),
            Some(&input) => {
                payloads
                    .push((name, check_input(input, (at, &modes), payload, matchers, findings)));
            }
            None if *takes_undeclared => payloads.push((name, Cow::Borrowed(payload))),
            None => {
                findings
                    .report(
                        &INPUT_UNDECLARED,
                        &list,
                        format_args!("the offering takes no input {}", quoted(name)),
                    )
                    .help(format_args!("its inputs are: {}", *names));
            }
        }
    }
    check_missing(offering, &list, &given, findings);
    payloads
}

fn check_missing(
    offering: &Offering,
    list: &str,
    given: &HashSet<&str>,
    findings: &mut Findings<'_>,
) {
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

/// A `document` is any file, unless `accepts` or the offering's own modes name the types.
fn check_document(
    modes: &DocumentModes<'_>,
    input: &Input,
    [offering_at, input_at]: [&str; 2],
    payload: &Payload,
    findings: &mut Findings<'_>,
) {
    let (at, types) = match DocumentTypes::of(input, modes) {
        DocumentTypes::Any => return,
        DocumentTypes::Modes => (format!("{offering_at}/input_modes"), modes.types.clone()),
        DocumentTypes::Accepted(types) => (format!("{input_at}/accepts"), types),
    };
    let name = quoted(&input.name);
    let (severity, rule, message) = match payload {
        Payload::File { media_type, .. } => {
            let unknown = MediaType::octet_stream();
            if types.iter().any(|taken| is_of_type(media_type.as_ref().unwrap_or(&unknown), taken))
            {
                return;
            }
            match media_type {
                _ if types.is_empty() => (
                    Severity::Error,
                    &FIT_UNKNOWN,
                    format!("{name} has no type that is both readable and among the modes"),
                ),
                Some(file) => {
                    (Severity::Error, &INPUT_KIND, format!("{name} does not take `{file}`"))
                }
                None => (
                    Severity::Error,
                    &INPUT_KIND,
                    format!("{name} takes only some types, and the file's is unknown"),
                ),
            }
        }
        Payload::Value(text) if !input.is_grant() && !is_absolute_url(text) => return,
        Payload::Json(_) => return,
        _ => (
            Severity::Warning,
            &FIT_UNKNOWN,
            format!("{name} is reached and not sent, so its type is unknown"),
        ),
    };
    let reported = findings.report_as(severity, rule, &at, message);
    if !types.is_empty() {
        reported.help(format_args!("give one of: {}", listed(types)));
    }
}

fn check_payload(
    input: &Input,
    at: &str,
    payload: &Payload,
    matchers: &Matchers,
    findings: &mut Findings<'_>,
) {
    let name = quoted(&input.name);
    if matches!(payload, Payload::Grant(_))
        && input.is_grant()
        && input.via.readable().next().is_none()
        && input.grant.is_silent()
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
    arguments::check_one(input, at, payload, matchers, findings);
    let limit = format!("{at}/max_bytes");
    let size = match payload {
        Payload::File { size, .. } => Some(*size),
        Payload::Value(text) if !input.kind.is_file() || !input.json_schema.is_silent() => {
            Some(text.len() as u64)
        }
        Payload::Json(value) => Some(value.to_string().len() as u64),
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
            let by_grant =
                input.grant.get().into_iter().flat_map(|grant| [grant.as_str(), grant.mechanism()]);
            let ways: BTreeSet<_> =
                input.via.readable().map(AsRef::as_ref).chain(by_grant).collect();
            (!ways.contains(mechanism.as_str())).then(|| {
                (
                    format!("is not granted by {}", quoted(mechanism)),
                    format!("grant it by one of: {}", listed(ways)),
                )
            })
        }
        // The kind `url` of an adopted tool only repeats its schema's `format`, which is not enforced.
        (Payload::Value(_), Kind::Url)
            if input.json_schema.get().is_some_and(|it| it.as_node().get("format").is_some()) =>
        {
            None
        }
        (Payload::Value(text), Kind::Url) if !is_absolute_url(text) => {
            fault("the value is not an absolute URL", "give the whole URL, with its scheme")
        }
        (Payload::Value(text), Kind::Identifier) if text.trim().is_empty() => {
            fault("the value is blank", "give the name of the thing")
        }
        (Payload::Value(_) | Payload::Json(_), _) if !input.json_schema.is_silent() => None,
        (Payload::Json(_), _) => fault(
            "takes no such JSON value, since it has no `json_schema`",
            "give a string, a file's `size` and valid `media_type`, or a `grant`",
        ),
        (Payload::Value(text), Kind::Document) if is_absolute_url(text) => None,
        (Payload::Value(_), kind) if kind.is_file() && !input.is_grant() => {
            fault("a value was given, not a file", "give a file")
        }
        (Payload::Value(_) | Payload::Untyped(_), _) | (Payload::File { .. }, Kind::Document) => {
            None
        }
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

/// Whether `text` has a scheme and a host. The parser would drop or encode white space, which a caller did not mean.
fn is_absolute_url(text: &str) -> bool {
    !text.contains(char::is_whitespace) && Url::parse(text).is_ok_and(|url| url.has_host())
}
