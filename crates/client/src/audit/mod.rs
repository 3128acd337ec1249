//! Holds a capability manifest against the live agent.
//!
//! An audit sends nothing that could start a task or call a tool. Past the manifest itself, every address
//! is a stranger's choice, and gets no credential.

mod a2a;
mod a2a_probe;
mod descriptor;
mod evidence;
mod log;
mod mcp;
mod mcp_session;
mod rules;
mod skills;

use agent_descriptor_checker::Report;
use agent_descriptor_diagnostics::{Document, Findings};
use agent_descriptor_model::__private::vocabulary;
use agent_descriptor_projections::{
    __private::{Card, Interface, Manifest, Protocol, endings, major_minor},
    Inspector,
};
use log::Log;
pub use rules::NOT_CHECKED;
use serde::Serialize;
use url::Url;

use crate::{Client, Error, error::public_part, fetch::WELL_KNOWN};

/// The most protocols, interfaces and evidence pointers that are followed, each. With the time limit on
/// a request, it bounds an audit.
const MOST: usize = 8;

vocabulary! {
    /// How one check ended.
    pub enum CheckOutcome {
        /// What came back agrees with the claim.
        Passed = "passed",
        /// What came back contradicts it.
        Failed = "failed",
        /// What came back, if anything, settles nothing.
        Inconclusive = "inconclusive",
        /// Nothing was asked.
        NotChecked = "not_checked",
    }
}

/// One comparison of a claim with the live agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What was compared, such as `a2a.authentication`.
    pub check: &'static str,
    /// How it ended.
    pub outcome: CheckOutcome,
    /// Why, in words.
    pub detail: String,
    /// The requests that it rests on.
    pub exchanges: Vec<Exchange>,
}

/// One request and its answer, in short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exchange {
    /// What was sent.
    pub sent: String,
    /// What came back.
    pub received: String,
}

/// The result of an audit. It has no score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// A finding for each check that did not pass. As JSON it also has `checks`.
    pub report: Report,
    /// Every check, in the order in which it ran.
    pub checks: Vec<Check>,
}

impl Client {
    /// Audits the manifest at `url`. An origin alone is asked for its manifest, card and Descriptor at their
    /// well-known paths, and need not have all three.
    pub fn audit_url(&self, url: &Url) -> Result<Audit, Error> {
        if url.path() != "/" {
            return Ok(self.audit(&public_part(url), &self.get(url)?));
        }
        let mut manifest_url = url.clone();
        manifest_url.set_path("/.well-known/capability-manifest.json");
        match self.get(&manifest_url) {
            // Some sites answer every path with their front page.
            Ok(bytes) if !bytes.trim_ascii_start().starts_with(b"<") => {
                Ok(self.run(&public_part(&manifest_url), Some(&bytes), Some(url)))
            }
            Ok(_) | Err(Error::Status { status: ..500, .. }) => {
                Ok(self.run(&public_part(url), None, Some(url)))
            }
            Err(error) => Err(error),
        }
    }

    /// Audits a manifest that is already in hand. Findings refer to it by `name`.
    pub fn audit(&self, name: &str, manifest: &[u8]) -> Audit {
        self.run(name, Some(manifest), None)
    }

    fn run(&self, name: &str, bytes: Option<&[u8]>, origin: Option<&Url>) -> Audit {
        let inspector =
            Inspector::new(&self.policy.options).allow_private(self.policy.allow_private);
        let document = Document::reparse(
            None,
            bytes.filter(|bytes| bytes.len() <= self.policy.options.max_bytes).unwrap_or_default(),
        );
        let mut log = Log::new(self, Findings::new(&document));
        let manifest = Manifest::of(document.root());
        match bytes {
            Some(bytes) => log.report("manifest", None, inspector.manifest(bytes)),
            None => log.not_checked("manifest", "", "the origin serves no capability manifest"),
        }

        let protocols = |name| -> Vec<(String, &Protocol)> {
            let all = manifest.iter().flat_map(|manifest| manifest.protocols.indexed());
            all.filter(|(_, protocol)| protocol.name.eq_ignore_ascii_case(name))
                .take(MOST)
                .map(|(index, protocol)| (format!("/protocols/{index}"), protocol))
                .collect()
        };
        let (a2a, mcp) = (protocols("a2a"), protocols("mcp"));
        let cards = a2a::audit(&mut log, &inspector, &a2a, origin);
        let listings: Vec<_> =
            mcp.iter().filter_map(|(at, protocol)| mcp::audit(&mut log, at, protocol)).collect();
        let well_known = origin.and_then(|origin| origin.join(WELL_KNOWN).ok());
        descriptor::audit(&mut log, &inspector, manifest.as_ref().zip(bytes), &cards, well_known);

        if let Some(manifest) = &manifest {
            let others = manifest.protocols.readable().count() - a2a.len() - mcp.len();
            if others > 0 {
                log.not_checked(
                    "protocols",
                    "/protocols",
                    format_args!(
                        "{others} more protocol(s) are not A2A or MCP, or are past the first {MOST}"
                    ),
                );
            }
            a2a::compare_agent_version(&mut log, manifest, &cards);
            skills::audit(&mut log, manifest, &cards, &listings);
            evidence::audit(&mut log);
        }
        log.require_an_answer();
        let (findings, checks) = log.finish();
        Audit {
            report: Report::from(findings)
                .with_path(name)
                .with_details(&serde_json::json!({"checks": checks})),
            checks,
        }
    }
}
