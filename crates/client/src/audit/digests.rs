//! Each offering's `tool_digest` against the tool that the server lists now.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::{Conforming, Severity, json::Digest};
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_projections::__private::endings;

use super::{log::Log, rules::TOOL_CHANGED};

const CHECK: &str = "mcp.tool_digest";

/// `tools` has the name and the digest of each tool that was seen. `is_whole` says that there are no others.
pub(super) fn audit(
    log: &mut Log<'_>,
    at: &str,
    tools: &[(&str, Digest)],
    is_whole: bool,
    descriptor: &Conforming,
) {
    log.start_anew();
    let offerings = || descriptor.descriptor().offerings.readable();
    let digests: HashMap<_, _> =
        offerings().map(|offering| (offering.id.as_str(), offering.tool_digest.get())).collect();
    if digests.values().all(Option::is_none) {
        return log.not_checked(CHECK, at, "no offering has a `tool_digest`");
    }
    let (mut seen, mut unchanged, mut unknown) = (HashSet::new(), 0, Vec::new());
    for (name, digest) in tools {
        let found = endings(name).find_map(|id| digests.get_key_value(id));
        seen.extend(found.map(|(id, _)| *id));
        match found {
            Some((_, Some(stated))) if *stated == digest => unchanged += 1,
            Some((_, Some(_))) => {
                let detail =
                    format!("the tool {} has changed since it was described", quoted(name));
                log.failed(CHECK, &TOOL_CHANGED, at, detail);
            }
            _ => unknown.push(name),
        }
    }
    if unchanged > 0 {
        log.passed(CHECK, format_args!("{unchanged} tool(s) are exactly as they were described"));
    }
    if !unknown.is_empty() {
        let detail = format!("no offering has a `tool_digest` for {}", listed(unknown));
        log.inconclusive(CHECK, Severity::Warning, at, detail);
    }
    let unseen =
        offerings().filter(|one| one.tool_digest.get().is_some() && !seen.contains(&*one.id));
    let unseen: Vec<_> = unseen.map(|offering| &offering.id).collect();
    match (unseen.is_empty(), is_whole) {
        (true, _) => {}
        (false, true) => {
            let detail = format!("the server no longer lists {}", listed(unseen));
            log.failed(CHECK, &TOOL_CHANGED, at, detail);
        }
        (false, false) => {
            log.not_checked(CHECK, at, format_args!("no tool was seen for {}", listed(unseen)));
        }
    }
}
