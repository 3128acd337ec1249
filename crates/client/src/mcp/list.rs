//! Reads one of a server's lists, page after page.

use std::{collections::HashSet, time::Instant};

use agent_descriptor_checker::json::Node;
use serde_json::json;

use super::{METHOD_NOT_FOUND, Session};
use crate::{Error, reply::Transport};

/// The most pages, names and bytes of one list, and how many requests' time limits it may take in all.
const MOST_PAGES: usize = 50;
const MOST_NAMES: usize = 10_000;
const MOST_BYTES: usize = 8 << 20;
const LIST_TIMEOUTS: u32 = 3;

/// The lists that a server can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Catalog {
    Tools,
    Resources,
    ResourceTemplates,
}

impl Catalog {
    /// The method that lists it, and the member of the result that holds the entries.
    fn wire_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Tools => ("tools/list", "tools"),
            Self::Resources => ("resources/list", "resources"),
            Self::ResourceTemplates => ("resources/templates/list", "resourceTemplates"),
        }
    }
}

/// A tool, a resource or a resource template.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// All that the server says of it. A tool has its `inputSchema` here.
    pub(crate) definition: Node<'static>,
}

/// Why a list was not read to its end.
#[derive(Debug)]
pub(crate) enum Shortfall {
    /// The server does not know the method.
    NoSuchList,
    /// A page was answered with this status, and with no result.
    Refused(u16),
    NoAnswer(Error),
}

impl Session {
    /// The entries that were read, each name once, and what kept the rest from being read.
    pub(crate) fn list(
        &mut self,
        transport: &mut impl Transport,
        catalog: Catalog,
    ) -> (Vec<Entry>, Option<Shortfall>) {
        let mut entries = Vec::new();
        let shortfall = self.read_pages(transport, catalog, &mut entries).err();
        let mut names = HashSet::new();
        entries.retain(|entry| names.insert(entry.name.clone()));
        (entries, shortfall)
    }

    fn read_pages(
        &mut self,
        transport: &mut impl Transport,
        catalog: Catalog,
        entries: &mut Vec<Entry>,
    ) -> Result<(), Shortfall> {
        let (method, member) = catalog.wire_names();
        let (started, mut bytes, mut cursor) = (Instant::now(), 0, None::<String>);
        for _ in 0..MOST_PAGES {
            let params = cursor.as_ref().map_or(json!({}), |cursor| json!({"cursor": cursor}));
            let reply = self.call(transport, method, params).map_err(Shortfall::NoAnswer)?;
            let root = reply.json();
            // An empty cursor is a cursor. A server that meant it as the end repeats it, or calls it invalid.
            let was_empty = cursor.as_deref() == Some("");
            let Some(result) = root.get("result") else {
                const INVALID_PARAMS: i32 = -32602;
                return match reply.error_code() {
                    Some(INVALID_PARAMS) if was_empty => Ok(()),
                    Some(METHOD_NOT_FOUND) if cursor.is_none() => Err(Shortfall::NoSuchList),
                    _ => Err(Shortfall::Refused(reply.status)),
                };
            };
            let known: HashSet<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
            let named = result.items(member).iter().filter_map(|entry| {
                let name = entry.text("name").filter(|name| !known.contains(name))?;
                Some(Entry { name: name.to_owned(), definition: entry.clone().into_owned() })
            });
            let fresh: Vec<_> = named.collect();
            let is_a_repeat = was_empty && fresh.is_empty();
            entries.extend(fresh);
            match result.text("nextCursor") {
                None => return Ok(()),
                Some("") if is_a_repeat => return Ok(()),
                // Its first page again: the server starts over for an empty cursor.
                Some(_) if is_a_repeat && !result.items(member).is_empty() => return Ok(()),
                Some(next) => cursor = Some(next.to_owned()),
            }
            bytes += reply.body.len();
            let is_too_late = started.elapsed() > self.timeout.saturating_mul(LIST_TIMEOUTS);
            if entries.len() > MOST_NAMES || bytes > MOST_BYTES || is_too_late {
                break;
            }
        }
        let reason = format!(
            "its answer to `{method}` does not end within {MOST_PAGES} pages, {MOST_NAMES} names, \
            {MOST_BYTES} bytes and the time limit"
        );
        Err(Shortfall::NoAnswer(Error::unreachable(&self.url, reason)))
    }
}
