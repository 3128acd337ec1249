use std::{fmt::Display, time::Duration};

use agent_descriptor_checker::{Finding, Place, Report, Rule, json};
use agent_descriptor_diagnostics::{declare_rules, quoted};
use agent_descriptor_projections::{DocumentKind, Package};
use url::Url;

declare_rules! {
    /// A pointer to a Descriptor is missing, or leads to nothing.
    ///
    /// A registration manifest needs an `id` and a `descriptor` with a digest, and either a `url` or a registry.
    ///
    /// Example: a manifest from before the agent had a Descriptor.
    ///
    /// Use instead: `--registry` with `--subject`.
    pub POINTER_UNUSABLE("pointer-unusable", "6.7", Error, Decides::Always)
        => "fetch it from a registry, by the agent's key";
}

/// Why a request gave no result. No variant holds a URL's password or query.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An answer came, and cannot be trusted or was a refusal.
    #[error(transparent)]
    Refused(#[from] Report),
    /// The policy forbids the address, so nothing was sent to it.
    #[error("the address policy forbids {url}: {reason}")]
    #[non_exhaustive]
    NotPermitted {
        /// The address.
        url: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The server answered with a status that is of no use.
    #[error("{url} answered {status}{detail}{}", asks_to_wait(*.retry_after))]
    #[non_exhaustive]
    Status {
        /// The address.
        url: String,
        /// The HTTP status.
        status: u16,
        /// The server's own words after a colon, if it gave any.
        detail: String,
        /// How long the server asked to be left alone.
        retry_after: Option<Duration>,
    },
    /// No whole answer came.
    #[error("cannot read {url}: {reason}")]
    #[non_exhaustive]
    Unreachable {
        /// The address.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// An answer is over a limit that follows from `max_bytes` in the policy's options.
    #[error("cannot read {url}: {what} is larger than the limit of {limit} bytes")]
    #[non_exhaustive]
    TooLarge {
        /// The address.
        url: String,
        /// What is too large.
        what: String,
        /// The limit, in bytes.
        limit: usize,
    },
    /// An MCP server took longer than a limit that follows from the policy's `timeout`.
    #[error("cannot read {url}: {what} within {limit:?}")]
    #[non_exhaustive]
    TooSlow {
        /// The address.
        url: String,
        /// What did not happen in time.
        what: String,
        /// The limit.
        limit: Duration,
    },
    /// The agent shows itself only to a caller who has signed in.
    #[error("sign-in is needed: {url} answered 401{}", about_sign_in(*.sent_headers, .oauth_metadata.as_deref()))]
    #[non_exhaustive]
    SignInNeeded {
        /// The address.
        url: String,
        /// Where the server says that its OAuth metadata is. It was not fetched.
        oauth_metadata: Option<String>,
        /// Whether the policy's headers went with the request, and were not enough.
        sent_headers: bool,
    },
    /// An endpoint that a document names wants credentials. Headers go only to an address that the caller names.
    #[error(
        "sign-in is needed: {url} answered 401, and no header is sent to an address that a file names"
    )]
    #[non_exhaustive]
    SignInElsewhere {
        /// The address.
        url: String,
    },
    /// A catalog lists several agents and none was chosen, or it lacks the chosen one.
    #[error("{catalog} {}", .missing.as_ref().map_or("lists several agents".into(), |it| format!("lists no agent {it}")))]
    #[non_exhaustive]
    WhichEntry {
        /// The catalog's path or address.
        catalog: String,
        /// The identifier that was asked for, in quotes.
        missing: Option<String>,
        /// The agents that it lists.
        choices: Vec<Choice>,
        /// Why each nested catalog that may list more was not read.
        unread: Vec<String>,
    },
    /// A `server.json` names no endpoint. Nothing was installed or run.
    #[error("the server has no endpoint to ask, only the package {}", quoted(&.package.identifier))]
    #[non_exhaustive]
    OnlyAPackage {
        /// The package that suits best.
        package: Box<Package>,
    },
    /// The lock file could not be read or written.
    #[error("cannot use {path}: {cause}")]
    #[non_exhaustive]
    LockFile {
        /// The file.
        path: String,
        /// What went wrong.
        cause: std::io::Error,
    },
    /// A server that was started as a command could not be read. It has been stopped.
    #[error("{cause}")]
    #[non_exhaustive]
    Command {
        /// What went wrong.
        cause: Box<Error>,
        /// The end of what the server wrote to stderr, without credentials.
        stderr: String,
    },
    /// A watch or a search met something that trying again would not mend, and has gone on past it.
    #[error("{url}: {reason}")]
    #[non_exhaustive]
    Missed {
        /// The address.
        url: String,
        /// What happened, and what follows from it.
        reason: String,
    },
}

/// An agent that a catalog lists. The texts are the catalog's, as they stand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The entry's identifier.
    pub identifier: String,
    /// Its name for people.
    pub name: Option<String>,
    /// A card or a server card.
    pub kind: DocumentKind,
}

impl Error {
    /// The error as a report with a finding, for output in which everything is a report.
    pub fn to_report(&self) -> Report {
        match self {
            Self::Refused(report) => report.clone(),
            other => vec![Finding::new(&POINTER_UNUSABLE, Place::whole(None), other)].into(),
        }
    }

    pub(crate) fn status(
        url: &Url,
        status: u16,
        retry_after: Option<Duration>,
        body: &[u8],
    ) -> Self {
        let words = json::parse(body).ok().and_then(|root| Some(quoted(root.text("error")?)));
        let detail = words.map(|words| format!(": {words}")).unwrap_or_default();
        Self::Status { url: public_part(url), status, detail, retry_after }
    }

    /// How long to wait before asking again: at least `usual`, and longer if the server asked for that.
    pub(crate) fn pause(&self, usual: Duration) -> Duration {
        const LONGEST: Duration = Duration::from_hours(1);
        match self {
            Self::Status { retry_after: Some(asked), .. } => usual.max(LONGEST.min(*asked)),
            _ => usual,
        }
    }

    pub(crate) fn refused(
        rule: &'static Rule,
        document: Option<&str>,
        message: impl Display,
    ) -> Self {
        Report::from(vec![Finding::new(rule, Place::whole(document), message)]).into()
    }

    pub(crate) fn too_large(url: &Url, what: impl Into<String>, limit: usize) -> Self {
        Self::TooLarge { url: public_part(url), what: what.into(), limit }
    }

    pub(crate) fn too_slow(url: &Url, what: String, limit: Duration) -> Self {
        Self::TooSlow { url: public_part(url), what, limit }
    }

    pub(crate) fn unreachable(url: &Url, reason: impl Display) -> Self {
        Self::Unreachable { url: public_part(url), reason: reason.to_string() }
    }
}

fn about_sign_in(sent_headers: bool, oauth_metadata: Option<&str>) -> String {
    let refused = if sent_headers { " to the headers that were sent" } else { "" };
    let metadata = oauth_metadata.map(|url| format!(", and its OAuth metadata is at {url}"));
    format!("{refused}{}", metadata.unwrap_or_default())
}

fn asks_to_wait(wait: Option<Duration>) -> String {
    wait.map(|wait| format!("; it asks to wait {} s", wait.as_secs())).unwrap_or_default()
}

/// A URL without the parts that can hold a secret.
pub fn public_part(url: &Url) -> String {
    let origin = if url.origin().is_tuple() {
        url.origin().ascii_serialization()
    } else {
        format!("{}:", url.scheme())
    };
    agent_descriptor_checker::redact(&format!("{origin}{}", url.path())).into_owned()
}
