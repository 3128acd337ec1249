//! Where an agent is reached, as far as an AgentDoc may say.

use super::outline::{Entry, Style};
use crate::{
    address::{UrlUse, exact_web_url, is_private_host},
    formats::{card::read::Interface, listing::wire},
};

const INTERNAL: &str = "it is an internal address";
const MESH_ONLY: &str = "the agent takes no callers from outside its mesh";

#[derive(Clone, Debug)]
pub(super) enum Endpoint {
    Shown {
        address: String,
        protocol: String,
    },
    /// A source states an address, and strangers are not to see it.
    Withheld {
        protocol: &'static str,
        reason: &'static str,
    },
}

impl Endpoint {
    /// The first public interface, and one on the web before any other.
    pub(super) fn of_a2a(interfaces: &[Interface<'_>], is_mesh_only: bool) -> Option<Self> {
        let readable = interfaces.iter().filter_map(|one| {
            Some((one, is_private_host(&UrlUse::of_binding(one.binding).read(one.url)?)))
        });
        let (interface, is_private) = readable
            .min_by_key(|(one, is_private)| (*is_private, exact_web_url(one.url).is_none()))?;
        let details = [interface.version, interface.binding];
        Some(Self::new("a2a", &details, interface.url, is_private, is_mesh_only))
    }

    pub(super) fn of_mcp(mcp: &wire::Endpoint, is_mesh_only: bool) -> Self {
        Self::new("mcp", &[mcp.version.text()], &mcp.url, mcp.is_private(), is_mesh_only)
    }

    fn new(
        protocol: &'static str,
        details: &[Option<&str>],
        address: &str,
        is_private: bool,
        is_mesh_only: bool,
    ) -> Self {
        if is_private || is_mesh_only {
            return Self::Withheld {
                protocol,
                reason: if is_private { INTERNAL } else { MESH_ONLY },
            };
        }
        let words: Vec<_> =
            [protocol].into_iter().chain(details.iter().flatten().copied()).collect();
        Self::Shown { address: address.to_owned(), protocol: words.join(" ") }
    }

    /// The address and its protocol, unless they are withheld.
    pub(super) fn shown(&self) -> Option<(&str, &str)> {
        match self {
            Self::Shown { address, protocol } => Some((address, protocol)),
            Self::Withheld { .. } => None,
        }
    }

    pub(super) fn entry(&self) -> Entry {
        match self {
            Self::Shown { address, protocol } => {
                Entry::styled(Style::Code, address).detail(Some(protocol))
            }
            Self::Withheld { protocol, reason } => {
                Entry::new("withheld").detail(Some(protocol)).detail(Some(reason))
            }
        }
    }
}
