//! `serve`: running a registry.

use std::{
    collections::HashSet,
    io,
    net::{IpAddr, SocketAddr},
    path::{Path, PathBuf},
    time::Duration,
};

use agent_descriptor_checker::signing::PublicKey;
use agent_descriptor_client::Url;
use agent_descriptor_registry::{Config, IpNet, Limits, Model, PlatformToken, Server, Store};
use anyhow::{Context as _, ensure};
use clap::builder::RangedU64ValueParser;

use super::store::{StoreArgs, runtime};
use crate::{
    context::Context,
    outcome::{Outcome, Status},
    output, text_file,
    values::seconds,
};

/// A shorter token could be guessed.
const SHORTEST_TOKEN: usize = 16;

#[derive(Debug, clap::Args)]
pub(crate) struct Serve {
    #[command(flatten)]
    store: StoreArgs,
    /// The address to listen on; port 0 takes any
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8470")]
    listen: SocketAddr,
    /// Where clients reach the registry, which each write's proof names [default: the listen address]
    #[arg(long, value_name = "URL", value_parser = agent_descriptor_client::web_url)]
    public_url: Option<Url>,
    /// Serve this subject's Descriptor at the well-known path of this host name
    #[arg(long, value_name = "NAME=KEY", value_parser = host)]
    host: Vec<(String, PublicKey)>,
    /// Platforms that may write: on each line a token, then the keys that it writes for
    #[arg(long, value_name = "FILE")]
    tokens: Option<PathBuf>,
    /// The only subjects that may write, one key a line
    #[arg(long, value_name = "FILE")]
    allowed_subjects: Option<PathBuf>,
    /// Let a subject change its handle while its key stays
    #[arg(long)]
    allow_handle_change: bool,
    /// The header in which your proxy gives the client's address, such as X-Forwarded-For or Forwarded
    #[arg(long, value_name = "NAME", value_parser = header_name)]
    client_header: Option<String>,
    /// A proxy whose word on a client's address is believed, such as 10.0.0.0/8. Name each one in the chain.
    /// The header is X-Forwarded-For, unless `--client-header` names another
    #[arg(long, value_name = "ADDRESS|CIDR", value_parser = network, value_delimiter = ',')]
    trusted_proxy: Vec<IpNet>,
    /// A folder for the directory's index [default: STORE-index beside an SQLite store, or else memory]
    #[arg(long, value_name = "DIR")]
    index: Option<PathBuf>,
    /// Build the index again from the log
    #[arg(long)]
    reindex: bool,
    /// Index only when a search asks, and only in memory. For a replica that takes no searches
    #[arg(long, conflicts_with_all = ["index", "reindex"])]
    no_index: bool,
    /// Also search by meaning, with the model in this folder.
    /// To get one: `hf download minishlab/potion-base-8M --local-dir DIR`
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
    /// The most requests a second from one client
    #[arg(long, value_name = "N", default_value_t = Limits::default().rate)]
    rate: u32,
    /// Apply the rate, and each client's share of the other limits, to clients on loopback too
    #[arg(long)]
    limit_loopback: bool,
    /// The longest history of one subject
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_versions)]
    max_versions: u64,
    /// The most bytes of Descriptors over all histories
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_store_bytes)]
    max_store_bytes: u64,
    /// The most bytes of Descriptors in one subject's history
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_subject_bytes)]
    max_subject_bytes: u64,
    /// The largest AgentDoc
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_page_bytes)]
    max_page_bytes: usize,
    /// The most bytes of requests' bodies in memory
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_upload_bytes)]
    max_upload_bytes: usize,
    /// The most bytes of answers in memory, caches included
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_answer_bytes)]
    max_answer_bytes: usize,
    /// How many large documents are checked or rendered at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().workers)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=256))]
    workers: usize,
    /// How many large documents may wait for a worker
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_queue)]
    max_queue: usize,
    /// The most open connections
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_connections)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..))]
    max_connections: usize,
    /// The most open event streams
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_subscribers)]
    max_subscribers: usize,
    /// How long a request's headers may take
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().header_timeout.as_secs())]
    #[arg(value_parser = seconds())]
    header_timeout: u64,
    /// How long the rest of a request may take
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().request_timeout.as_secs())]
    #[arg(value_parser = seconds())]
    request_timeout: u64,
    /// How long work may wait for a worker
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().queue_timeout.as_secs())]
    #[arg(value_parser = seconds())]
    queue_timeout: u64,
    /// How long a client that has fallen behind may take to receive an answer
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().send_timeout.as_secs())]
    #[arg(value_parser = seconds())]
    send_timeout: u64,
    /// How long to wait for a connection to the store, or a lock there
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().store_timeout.as_secs())]
    #[arg(value_parser = seconds())]
    store_timeout: u64,
}

impl LimitArgs {
    fn limits(&self, max_bytes: usize) -> Limits {
        let mut limits = Limits::default();
        limits.max_bytes = max_bytes;
        limits.rate = self.rate;
        limits.limit_loopback = self.limit_loopback;
        limits.max_versions = self.max_versions;
        limits.max_store_bytes = self.max_store_bytes;
        limits.max_subject_bytes = self.max_subject_bytes;
        limits.max_page_bytes = self.max_page_bytes;
        limits.max_upload_bytes = self.max_upload_bytes;
        limits.max_answer_bytes = self.max_answer_bytes;
        limits.workers = self.workers;
        limits.max_queue = self.max_queue;
        limits.max_connections = self.max_connections;
        limits.max_subscribers = self.max_subscribers;
        limits.header_timeout = Duration::from_secs(self.header_timeout);
        limits.request_timeout = Duration::from_secs(self.request_timeout);
        limits.queue_timeout = Duration::from_secs(self.queue_timeout);
        limits.send_timeout = Duration::from_secs(self.send_timeout);
        limits.store_timeout = Duration::from_secs(self.store_timeout);
        limits
    }
}

fn network(text: &str) -> anyhow::Result<IpNet> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.ok().context("expected an IP address, or a network such as 10.0.0.0/8")
}

/// A name that no header can have would put all clients under the proxy's address, in silence.
fn header_name(text: &str) -> anyhow::Result<String> {
    let is_a_name = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    ensure!(is_a_name && !text.is_empty(), "expected a header's name, such as X-Forwarded-For");
    Ok(text.into())
}

fn host(text: &str) -> anyhow::Result<(String, PublicKey)> {
    let (name, key) = text.split_once('=').context("expected NAME=KEY")?;
    Ok((name.trim_end_matches('.').to_ascii_lowercase(), key.parse()?))
}

/// Calls `read` with the words of each line that is not blank or a `#` comment. No error quotes a line.
fn each_line<T>(
    path: &Path,
    read: impl Fn(&[&str]) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<T>> {
    let text = text_file::read(path)?;
    let words = text.lines().map(|line| {
        line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()
    });
    (1..)
        .zip(words)
        .filter(|(_, words)| !words.is_empty())
        .map(|(number, words)| read(&words).with_context(|| format!("{}:{number}", path.display())))
        .collect()
}

fn keys(words: &[&str]) -> anyhow::Result<Vec<PublicKey>> {
    words.iter().map(|word| word.parse().context("a subject is not an agent's key")).collect()
}

impl Serve {
    fn config(&self, context: &Context) -> anyhow::Result<Config> {
        let mut config = Config::default();
        config.public_url.clone_from(&self.public_url);
        let usual_header = (!self.trusted_proxy.is_empty()).then(|| "X-Forwarded-For".into());
        config.client_header = self.client_header.clone().or(usual_header);
        config.trusted_proxies.clone_from(&self.trusted_proxy);
        config.hosts = self.host.iter().cloned().collect();
        config.index.clone_from(&self.index);
        (config.reindex, config.no_index) = (self.reindex, self.no_index);
        let model = self.model.as_deref().map(Model::load).transpose();
        config.model = model.context("cannot load the model")?;
        config.edition = context.options.edition;
        config.allow_handle_change = self.allow_handle_change;
        if let Some(path) = &self.allowed_subjects {
            config.allowed_subjects =
                Some(each_line(path, keys)?.into_iter().flatten().collect::<HashSet<_>>());
        }
        if let Some(path) = &self.tokens {
            config.tokens = each_line(path, |words| {
                ensure!(
                    words[0].len() >= SHORTEST_TOKEN && words.len() > 1,
                    "expected a token of {SHORTEST_TOKEN} characters or more, then keys"
                );
                ensure!(
                    words[0].parse::<PublicKey>().is_err(),
                    "the line starts with a public key, which is no secret"
                );
                Ok(PlatformToken::new(words[0], keys(&words[1..])?))
            })?;
        }
        config.limits = self.limits.limits(context.options.max_bytes);
        Ok(config)
    }

    pub(crate) fn run(self, context: &Context) -> Outcome {
        let config = self.config(context)?;
        // It fails only if the program that embeds us already logs, which is as good.
        let _ = tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_target(false)
            .log_internal_errors(false)
            .with_writer(io::stderr)
            .try_init();
        runtime()?.block_on(async {
            let stop = stop_signal().context("cannot listen for signals")?;
            let store =
                Store::open(&self.store.store).await.map_err(|error| self.store.describe(error))?;
            let server = Server::bind(self.listen, store, config)
                .await
                .with_context(|| format!("cannot listen on {}", self.listen))?;
            output::remark(&format!("listening on http://{}", server.address()));
            if self.public_url.is_none() && self.listen.ip().is_unspecified() {
                output::remark(
                    "warning: without `--public-url`, no client's proof will name this \
                    registry, so no key can write",
                );
            }
            server.run(stop).await;
            Ok(Status::Fine)
        })
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
