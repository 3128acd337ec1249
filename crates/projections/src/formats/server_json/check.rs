//! Checks a `server.json` on its own.

use agent_descriptor_checker::json::Node;
use agent_descriptor_diagnostics::Findings;

use super::{legacy, wire::PUBLISHERS};
use crate::{
    discovery::{
        server::check::{ICON, INPUT, INVALID, NAMED_INPUTS, REMOTE, SERVER, VARIABLES, finish},
        shape::{
            ANY_OBJECT, Field,
            Shape::{self, Flag, Form, List, Object, Sized, Text, Uri, Word},
            Survey, optional, required,
        },
        version,
    },
    scrutiny::Scrutiny,
};

const FILE: &[Field] = &[
    optional("$schema", Text),
    optional("icons", List(&Object(&[ICON, PICTURE]))),
    optional("remotes", List(&Object(&[REMOTE]))),
    optional("packages", List(&Object(&[PACKAGE]))),
    optional("_meta", Object(&[&[optional(PUBLISHERS, ANY_OBJECT)]])),
];

const PICTURE: &[Field] = &[
    optional(
        "mimeType",
        Word(&["image/png", "image/jpeg", "image/jpg", "image/svg+xml", "image/webp"]),
    ),
    optional("sizes", List(&Form(is_a_size, "a size such as `48x48`, or `any`"))),
];

const PACKAGE: &[Field] = &[
    required("registryType", Text),
    required("identifier", Text),
    required("transport", Object(&[TRANSPORT])),
    optional("version", Text),
    optional("registryBaseUrl", Uri),
    optional("fileSha256", Form(is_a_hash, "64 lower-case hex digits")),
    optional("runtimeHint", Text),
    optional("runtimeArguments", ARGUMENTS),
    optional("packageArguments", ARGUMENTS),
    optional("environmentVariables", NAMED_INPUTS),
];

/// A package runs on the user's own machine, so its address may well be a private one.
const TRANSPORT: &[Field] = &[
    required("type", Word(&["stdio", "streamable-http", "sse"])),
    optional("url", Form(is_a_template, "an http or https URL")),
    optional("headers", NAMED_INPUTS),
];

const ARGUMENTS: Shape = List(&Object(&[INPUT, ARGUMENT]));

const ARGUMENT: &[Field] = &[
    required("type", Word(&["positional", "named"])),
    optional("name", Text),
    optional("valueHint", Text),
    optional("isRepeated", Flag),
    VARIABLES,
];

const LONGEST_ICON_URL: usize = 255;

fn is_a_size(text: &str) -> bool {
    let is_a_number = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    text == "any" || text.split_once('x').is_some_and(|(a, b)| is_a_number(a) && is_a_number(b))
}

fn is_a_hash(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_a_template(text: &str) -> bool {
    let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"));
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(char::is_whitespace))
}

pub(super) fn check(scrutiny: &Scrutiny, findings: &mut Findings<'_>) {
    let root = findings.root();
    let mut survey = Survey::of(root, "the file", Object(&[SERVER, FILE]));
    legacy::explain(&mut survey, findings);
    finish(survey, scrutiny, findings);
    for package in root.items("packages") {
        check_package(package, findings);
    }
    for source in root.items("icons").iter().filter_map(|icon| icon.get("src")) {
        if source.as_str().is_some() {
            let survey = Survey::of(source, "`src`", Sized(0, LONGEST_ICON_URL));
            survey.report((INVALID.severity, &INVALID), scrutiny.private, findings);
        }
    }
    for url in root.items("remotes").iter().filter_map(|remote| remote.get("url")) {
        if url.as_str().is_some_and(|text| text.starts_with('{')) {
            findings.report(&INVALID, url, "here, only a server card may start with a variable");
        }
    }
}

/// The members that are required only in some cases.
fn check_package(package: &Node<'_>, findings: &mut Findings<'_>) {
    version::check(package, findings);
    if let Some(transport) = package.get("transport")
        && matches!(transport.text("type"), Some("streamable-http" | "sse"))
        && transport.get("url").is_none()
    {
        findings.report(&INVALID, transport, "a transport over HTTP needs a `url`");
    }
    for argument in
        package.items("runtimeArguments").iter().chain(package.items("packageArguments"))
    {
        let has = |name| argument.get(name).is_some();
        let lack = match argument.text("type") {
            Some("named") if !has("name") => "a named argument needs a `name`",
            Some("positional") if !has("value") && !has("valueHint") && !has("value_hint") => {
                "a positional argument needs a `value` or a `valueHint`"
            }
            _ => continue,
        };
        findings.report(&INVALID, argument, lack);
    }
}
