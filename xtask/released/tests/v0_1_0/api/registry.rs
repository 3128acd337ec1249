//! Every public item of `agent_descriptor_registry` 0.1.0.

use std::{
    collections::{HashMap, HashSet},
    fmt::Debug,
    io::{BufRead, Write},
    net::SocketAddr,
    time::Duration,
};

use agent_descriptor_registry::{
    Config, Limits, PlatformToken, Server, Store, StoreError, openapi,
};
use agent_descriptor_signing as signing;
use url::Url;

fn pin_top_level() {
    let _: fn() -> String = openapi;
}

fn pin_config() {
    fn fields(value: Config) {
        let _: Option<Url> = value.public_url;
        let _: Option<HashSet<signing::PublicKey>> = value.allowed_subjects;
        let _: Vec<PlatformToken> = value.tokens;
        let _: HashMap<String, signing::PublicKey> = value.hosts;
        let _: bool = value.allow_handle_change;
        let _: Option<String> = value.client_header;
        let _: Limits = value.limits;
    }
    fn traits(value: Config) -> impl Clone + Debug + Default + Send + Sync {
        value
    }
}

fn pin_limits() {
    fn fields(value: Limits) {
        let _: usize = value.max_bytes;
        let _: Duration = value.header_timeout;
        let _: Duration = value.request_timeout;
        let _: u32 = value.rate;
        let _: bool = value.limit_loopback;
        let _: u64 = value.max_versions;
        let _: u64 = value.max_store_bytes;
        let _: usize = value.max_subscribers;
    }
    fn traits(value: Limits) -> impl Clone + Debug + Default + Eq + Send + Sync {
        value
    }
}

fn pin_platform_token() {
    fn new(token: &str, subjects: impl IntoIterator<Item = signing::PublicKey>) -> PlatformToken {
        PlatformToken::new(token, subjects)
    }
    fn traits(value: PlatformToken) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_server() {
    let _: fn(&Server) -> SocketAddr = Server::address;
    async fn bind(address: SocketAddr, store: Store, config: Config) -> std::io::Result<Server> {
        Server::bind(address, store, config).await
    }
    fn bind_is_send(address: SocketAddr, store: Store, config: Config) -> impl Send {
        Server::bind(address, store, config)
    }
    async fn run(this: Server, shutdown: impl Future<Output = ()>) {
        Server::run(this, shutdown).await
    }
    fn run_is_send(this: Server, shutdown: impl Future<Output = ()> + Send) -> impl Send {
        Server::run(this, shutdown)
    }
    fn traits(value: Server) -> impl Debug + Send + Sync {
        value
    }
}

fn pin_store() {
    async fn export(this: &Store, out: impl Write) -> Result<u64, StoreError> {
        Store::export(this, out).await
    }
    fn export_is_send(this: &Store, out: impl Write + Send) -> impl Send {
        Store::export(this, out)
    }
    async fn import(this: &Store, input: impl BufRead) -> Result<u64, StoreError> {
        Store::import(this, input).await
    }
    fn import_is_send(this: &Store, input: impl BufRead + Send) -> impl Send {
        Store::import(this, input)
    }
    async fn open(location: &str) -> Result<Store, StoreError> {
        Store::open(location).await
    }
    fn open_is_send(location: &str) -> impl Send {
        Store::open(location)
    }
    async fn open_existing(location: &str) -> Result<Store, StoreError> {
        Store::open_existing(location).await
    }
    fn open_existing_is_send(location: &str) -> impl Send {
        Store::open_existing(location)
    }
    fn traits(value: Store) -> impl Debug + Send + Sync {
        value
    }
}

fn pin_store_error() {
    fn variants(value: StoreError) {
        let _: fn(String) -> StoreError = StoreError::Database;
        let _: fn(std::io::Error) -> StoreError = StoreError::Io;
        match value {
            StoreError::Foreign | StoreError::Damaged => {}
            StoreError::Database(..) => {}
            StoreError::Newer { found, known } => {
                let _: usize = found;
                let _: usize = known;
            }
            StoreError::Import { line, reason } => {
                let _: u64 = line;
                let _: &'static str = reason;
            }
            StoreError::Io(..) => {}
            _ => {}
        }
    }
    fn traits(value: StoreError) -> impl From<std::io::Error> + std::error::Error + Send + Sync {
        value
    }
}
