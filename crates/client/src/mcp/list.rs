//! Reads one of a server's lists, page after page.

use std::{collections::HashSet, time::Instant};

use agent_descriptor_checker::{
    json::{self, Node},
    redact,
};
use serde_json::json;

use super::{protocol::METHOD_NOT_FOUND, session::Session};
use crate::{
    Error,
    reply::{Reply, Transport},
};

/// A list may be as large as this many answers, and take as long as this many requests.
const ANSWERS_IN_A_LIST: usize = 8;
const REQUESTS_IN_A_LIST: u32 = 3;

/// A page counts as at least this many bytes, which bounds the number of pages.
const SMALLEST_PAGE: usize = 8 << 10;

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
    /// Empty if it has none.
    pub(crate) name: String,
    /// All that the server says of it. A tool has its `inputSchema` here.
    pub(crate) definition: Node<'static>,
}

/// Why a list was not read to its end.
#[derive(Debug)]
pub(crate) enum Shortfall {
    /// The server does not know the method.
    NoSuchList,
    /// A page was answered with this, which has no result.
    Refused(Box<Reply>),
    NoAnswer(Error),
}

impl Session {
    /// The entries that were read, and what kept the rest from being read.
    pub(crate) fn list(
        &mut self,
        transport: &mut impl Transport,
        catalog: Catalog,
    ) -> (Vec<Entry>, Option<Shortfall>) {
        let mut entries = Vec::new();
        let shortfall = self.read_pages(transport, catalog, &mut entries).err();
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
        let mut cursors = HashSet::new();
        let what = format!("its answer to `{method}`");
        loop {
            let params = cursor.as_ref().map_or(json!({}), |cursor| json!({"cursor": cursor}));
            let reply = self.call(transport, method, params)?;
            // An empty cursor is a cursor. A server that meant it as the end starts over, or calls it invalid.
            let was_empty = cursor.as_deref() == Some("");
            let root = match json::parse_with_limit(&reply.body, usize::MAX) {
                Err(error) if reply.status == 200 => {
                    let reason = format!("{what} is refused at `{}`: {error}", error.pointer());
                    return Err(Error::unreachable(&self.url, redact(&reason)).into());
                }
                root => root.ok(),
            };
            let Some(result) = root.as_ref().and_then(|root| root.get("result")) else {
                const INVALID_PARAMS: i32 = -32602;
                return match reply.error_code() {
                    Some(INVALID_PARAMS) if was_empty => Ok(()),
                    Some(METHOD_NOT_FOUND) if cursor.is_none() => Err(Shortfall::NoSuchList),
                    _ => Err(Shortfall::Refused(reply.into())),
                };
            };
            let Some(page) = result.get(member).and_then(Node::as_array) else {
                return Err(Error::unreachable(
                    &self.url,
                    format_args!("{what} has no list of `{member}`"),
                )
                .into());
            };
            let next = result.text("nextCursor");
            let starts_over = page.len() <= entries.len()
                && page
                    .iter()
                    .zip(&*entries)
                    .all(|(again, first)| again.text("name") == Some(&first.name));
            if was_empty && starts_over && (!page.is_empty() || next == Some("")) {
                return Ok(());
            }
            entries.extend(page.iter().map(|entry| Entry {
                name: entry.text("name").unwrap_or_default().to_owned(),
                definition: entry.clone().into_owned(),
            }));
            let Some(next) = next else { return Ok(()) };
            if !cursors.insert(next.to_owned()) {
                let reason = format!("{what} does not end: it gives the same cursor again");
                return Err(Error::unreachable(&self.url, reason).into());
            }
            cursor = Some(next.to_owned());

            bytes += reply.body.len().max(SMALLEST_PAGE);
            let most_bytes = self.max_bytes.saturating_mul(ANSWERS_IN_A_LIST);
            if bytes > most_bytes {
                let what = format!("{what} does not end after {} pages, and", cursors.len());
                return Err(Error::too_large(&self.url, what, most_bytes).into());
            }
            let longest = self.timeout.saturating_mul(REQUESTS_IN_A_LIST);
            if started.elapsed() > longest {
                return Err(
                    Error::too_slow(&self.url, format!("{what} does not end"), longest).into()
                );
            }
        }
    }
}

impl From<Error> for Shortfall {
    fn from(error: Error) -> Self {
        Self::NoAnswer(error)
    }
}
