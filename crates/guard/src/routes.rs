//! Which paths lead to the agent.

use agent_descriptor_projections::{Endpoint, web_url};
use percent_encoding::percent_decode_str;

/// How a request is framed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    JsonRpc,
    /// A2A's HTTP+JSON.
    Rest,
}

/// Stands for every path.
const ANY: &str = "*";

#[derive(Debug)]
pub(crate) struct Routes(Vec<(Framing, Vec<String>)>);

impl Routes {
    pub(crate) fn of_endpoints(endpoints: &[Endpoint]) -> Self {
        let route = |endpoint: &Endpoint| {
            let framing = match endpoint.binding.text().map(str::to_ascii_uppercase).as_deref() {
                None | Some("JSONRPC") => Framing::JsonRpc,
                Some("HTTP+JSON") => Framing::Rest,
                Some(_) => return None,
            };
            Some((framing, segments(web_url(&endpoint.url).ok()?.path())))
        };
        Self(endpoints.iter().filter_map(route).collect())
    }

    pub(crate) fn of_paths(paths: &[String]) -> Self {
        let both = |path: &String| {
            [Framing::Rest, Framing::JsonRpc].map(|framing| (framing, segments(path)))
        };
        Self(paths.iter().flat_map(both).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` for a path that is not the agent's.
    pub(crate) fn find(&self, path: &str) -> Option<Framing> {
        let path = segments(path);
        let leads_here =
            |(framing, base): &&(Framing, Vec<String>)| match (framing, path.split_last()) {
                (Framing::JsonRpc, _) => *base == path || *base == [ANY],
                // Libraries put a tenant before the endpoint's path or after it, and a tenant may hold slashes.
                (Framing::Rest, Some((method, before))) => {
                    matches!(&**method, "message:send" | "message:stream")
                        && (*base == [ANY]
                            || (0..=before.len()).any(|start| before[start..].starts_with(base)))
                }
                (Framing::Rest, None) => false,
            };
        self.0.iter().find(leads_here).map(|(framing, _)| *framing)
    }
}

/// Routers differ in which spellings of a path they take, so all of them count as one here. Python's routers match
/// with `$`, which lets a line feed follow.
fn segments(path: &str) -> Vec<String> {
    let path = percent_decode_str(path).decode_utf8_lossy().to_lowercase();
    path.trim_end().split('/').filter(|segment| !segment.is_empty()).map(str::to_owned).collect()
}
