//! The layout of the first proposal, with `serverInfo` and `transport`.

use agent_descriptor_checker::{Severity, json::Node};
use agent_descriptor_diagnostics::{Findings, listed};

use super::wire::SCHEMA;
use crate::{
    address::{UrlUse, check_url, exact_web_url},
    discovery::{LEGACY, leads::Leads, shape::Survey, version},
    scrutiny::Scrutiny,
};

const MEMBERS: [&str; 5] = ["serverInfo", "transport", "transports", "capabilities", "tools"];

/// Names the older layout once, in place of each member of v1 that the card therefore lacks. Returns whether
/// the card has that layout alone.
pub(super) fn explain(
    survey: &mut Survey<'_>,
    scrutiny: &Scrutiny,
    findings: &mut Findings<'_>,
) -> bool {
    let root = findings.root();
    if MEMBERS[..3].iter().all(|name| root.get(name).is_none()) {
        return false;
    }
    let old = listed(MEMBERS.iter().filter(|name| root.get(name).is_some()));
    let is_only_old = root.get("remotes").is_none() && root.text("$schema") != Some(SCHEMA)
        || root.get("name").is_none();
    if is_only_old {
        *survey = Survey::default();
        let message = format!("this server card has the layout from before v1, with {old}");
        findings.report_as(Severity::Error, &LEGACY, "", message).help(
            "v1 has `$schema`, `name`, `version` and `description` at the top, the endpoint under \
            `remotes`, and no tools; a Descriptor that is adopted from this file gives a v1 card",
        );
    } else {
        let message = format!("beside v1, this card has the older {old}, which v1 clients ignore");
        findings
            .report(&LEGACY, "", message)
            .help("remove them once no client of yours reads the older layout");
    }
    if let Some(info) = root.get("serverInfo") {
        version::check(info, findings);
    }
    // The proposal allowed a path in place of a URL.
    for (node, url) in addresses(root).filter(|(_, url)| !url.starts_with('/')) {
        check_url(url, UrlUse::Endpoint, scrutiny.private, node, findings);
    }
    is_only_old
}

fn addresses<'n>(root: &'n Node<'n>) -> impl Iterator<Item = (&'n Node<'n>, &'n str)> {
    let transports = root.get("transport").into_iter().chain(root.items("transports"));
    let nodes = transports.filter_map(|one| one.get("endpoint").or(one.get("url")));
    // At the top, `endpoint` beside `tools` is that of a saved list of tools.
    let own = root.get("url").or(root.get("endpoint").filter(|_| root.get("tools").is_none()));
    nodes.chain(own).filter_map(|node| Some((node, node.as_str()?)))
}

pub(super) fn endpoint(root: &Node<'_>) -> Option<Leads> {
    let url = addresses(root).find_map(|(_, url)| exact_web_url(url))?;
    let is_sse = root.get("transport").and_then(|transport| transport.text("type")) == Some("sse");
    Some(Leads::Endpoint { url, is_sse })
}
