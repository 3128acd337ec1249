//! The members and the checks that both documents have.

use agent_descriptor_checker::{Severity, json::Node};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed};

use super::{LONGEST_TEXT, LONGEST_VERSION, is_a_name, remotes};
use crate::{
    address::{UrlUse, check_url},
    discovery::{
        shape::{
            Field,
            Shape::{self, Flag, Form, List, Map, Object, Sized, Text, Uri, Word},
            Survey, TEXTS, optional, required,
        },
        version,
    },
    scrutiny::Scrutiny,
};

declare_rules! {
    /// A server card or a `server.json` lacks a required member, or has one of the wrong type or length.
    ///
    /// The MCP registry and strict clients refuse it. Lengths count characters, and not bytes.
    ///
    /// Example: a `description` of 130 characters.
    ///
    /// Use instead: one of 100 or fewer, as `agent-descriptor project server-card` writes.
    ///
    /// Fix: corrects a value of the wrong type, a transport's spelling, or a card's `$schema`.
    pub(crate) INVALID("server-invalid", "MCP", Error, Decides::Always)
        => "write it as MCP's schema has it, or derive the file from a Descriptor";

    /// The URL of a remote has a `{variable}` that the remote does not declare.
    ///
    /// A client does not know to ask for its value, and sends the braces as they are.
    ///
    /// Example: `https://{tenant}.mail.example/mcp`, with no `variables`.
    ///
    /// Use instead: `"variables": {"tenant": {"isRequired": true}}` beside it.
    VARIABLE_UNDECLARED("server-variable-undeclared", "MCP", Warning, Decides::Never)
        => "declare it under `variables`, or write its value";
}

pub(crate) const SERVER: &[Field] = &[
    required(
        "name",
        Form(is_a_name, "a name such as `example.mail/sorter`, of 200 characters or fewer"),
    ),
    required("description", Sized(1, LONGEST_TEXT)),
    required("version", Sized(0, LONGEST_VERSION)),
    optional("title", Sized(1, LONGEST_TEXT)),
    optional("websiteUrl", Uri),
    optional("repository", Object(&[REPOSITORY])),
];

const REPOSITORY: &[Field] = &[
    required("url", Uri),
    required("source", Text),
    optional("id", Text),
    optional("subfolder", Text),
];

pub(crate) const ICON: &[Field] =
    &[required("src", Uri), optional("theme", Word(&["light", "dark"]))];

pub(crate) const REMOTE: &[Field] = &[
    required("type", Word(&["streamable-http", "sse"])),
    required("url", Text),
    optional("headers", NAMED_INPUTS),
    VARIABLES,
];

pub(crate) const NAMED_INPUTS: Shape =
    List(&Object(&[INPUT, &[required("name", Text), VARIABLES]]));

pub(crate) const VARIABLES: Field = optional("variables", Map(&Object(&[INPUT])));

pub(crate) const INPUT: &[Field] = &[
    optional("description", Text),
    optional("format", Word(&["string", "number", "boolean", "filepath"])),
    optional("isRequired", Flag),
    optional("isSecret", Flag),
    optional("value", Text),
    optional("default", Text),
    optional("placeholder", Text),
    optional("choices", TEXTS),
];

/// Reports what is left of a survey, and then what no schema can say.
pub(crate) fn finish(survey: Survey<'_>, scrutiny: &Scrutiny, findings: &mut Findings<'_>) {
    survey.report((Severity::Error, &INVALID), scrutiny.private, findings);
    let root = findings.root();
    version::check(root, findings);
    for remote in root.items("remotes") {
        check_remote(remote, scrutiny, findings);
    }
}

fn check_remote(remote: &Node<'_>, scrutiny: &Scrutiny, findings: &mut Findings<'_>) {
    let (Some(node), Some(template)) = (remote.get("url"), remote.text("url")) else { return };
    let (url, mut open) = remotes::filled(template, remote);
    // A value that only the user knows may be the whole start, a label, or a port.
    let is_judged = open.is_empty() || !url.starts_with('{');
    let sample = open.iter().fold(url, |url, name| {
        url.replace(&format!(":{{{name}}}"), ":443")
            .replace(&format!("{{{name}}}"), "variable.example")
    });
    if is_judged {
        check_url(&sample, UrlUse::Endpoint, scrutiny.private, node, findings);
    }
    open.retain(|name| remote.get("variables").and_then(|all| all.get(name)).is_none());
    if !open.is_empty() {
        let message = format!("`variables` does not declare {}", listed(open));
        findings.report(&VARIABLE_UNDECLARED, node, message);
    }
}
