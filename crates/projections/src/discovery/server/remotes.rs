//! The endpoint that a server's `remotes` name.

use agent_descriptor_checker::{Finding, Report, json::Node};
use agent_descriptor_diagnostics::{Document, listed, quoted};

use crate::{address::exact_web_url, adopt::importer::IMPORT_IMPOSSIBLE, discovery::leads::Leads};

/// The most variables that are looked for in one text. It bounds the work of filling them in.
const MOST_VARIABLES: usize = 16;

/// The template with each `{variable}` that `owner` gives a value, and the names of the others.
pub(crate) fn filled<'t>(template: &'t str, owner: &Node<'_>) -> (String, Vec<&'t str>) {
    let is_a_name = |name: &str| {
        !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
    };
    let mut parts = template.splitn(MOST_VARIABLES + 1, '{');
    let (mut text, mut open) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for part in parts {
        let variable = part.split_once('}').filter(|(name, _)| is_a_name(name));
        let value = variable.and_then(|(name, _)| public_value(owner.get("variables")?.get(name)?));
        if let Some(((_, rest), value)) = variable.zip(value) {
            text.extend([value, rest]);
        } else {
            text.extend(["{", part]);
            open.extend(variable.map(|(name, _)| name));
        }
    }
    (text, open)
}

/// What an input is set to, unless it is a secret.
pub(crate) fn public_value<'n>(input: &'n Node<'_>) -> Option<&'n str> {
    let is_secret = input.get("isSecret").and_then(Node::as_bool) == Some(true);
    input.text("value").or(input.text("default")).filter(|_| !is_secret)
}

/// The first remote that can be reached as it stands, with streamable HTTP before the older transport.
pub(crate) fn endpoint(document: &Document<'_>) -> Result<Leads, Report> {
    let mut remotes: Vec<_> = document.root().items("remotes").iter().collect();
    let is_sse = |remote: &Node<'_>| remote.text("type") == Some("sse");
    remotes.sort_by_key(|remote| is_sse(remote));
    let mut fault = None;
    for remote in remotes {
        let Some(template) = remote.text("url") else { continue };
        let (text, open) = filled(template, remote);
        if let Some(url) = exact_web_url(&text) {
            return Ok(Leads::Endpoint { url, is_sse: is_sse(remote) });
        }
        fault.get_or_insert_with(|| {
            let lack = if open.is_empty() {
                "is not an absolute http or https URL".into()
            } else {
                format!("needs a value for {}", listed(open))
            };
            (document.place(remote), format!("the endpoint {} {lack}", quoted(template)))
        });
    }
    let (place, message) =
        fault.unwrap_or_else(|| (document.place(""), "this file names no endpoint".into()));
    let finding = Finding::new(&IMPORT_IMPOSSIBLE, place, message);
    Err(vec![finding.with_help("adopt the server from its endpoint's own URL")].into())
}
