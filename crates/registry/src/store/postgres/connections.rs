//! Two pools, so that writers who wait for a lock leave reads their own connections.

use std::{
    hash::{BuildHasher, RandomState},
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use deadpool::{
    Runtime,
    managed::{self, Manager, Metrics, PoolError, RecycleError, RecycleResult, Timeouts},
};
use tokio_postgres::{Client, config::LoadBalanceHosts};

use super::{
    server::{Server, all_of},
    settings::Settings,
};
use crate::store::error::{StoreError, Wait};

type Pool = managed::Pool<Connector>;
type Object = managed::Object<Connector>;

const READERS: usize = 8;

/// One that commits, the next in turn, and one for the index.
const WRITERS: usize = 3;

#[derive(Clone)]
pub(super) struct Connections {
    readers: Pool,
    writers: Pool,
    generation: Arc<AtomicU64>,
}

impl Connections {
    pub(super) fn new(settings: &Settings) -> Result<Self, StoreError> {
        let servers = Server::all(settings)?;
        let first = match settings.common()?.get_load_balance_hosts() {
            LoadBalanceHosts::Random => {
                usize::from(RandomState::new().hash_one(()).to_le_bytes()[0])
            }
            _ => 0,
        };
        let connector = Connector { servers: servers.into(), first: Arc::new(first.into()) };
        let pool = |size| {
            let pool = Pool::builder(connector.clone()).max_size(size).runtime(Runtime::Tokio1);
            pool.build().map_err(StoreError::database)
        };
        Ok(Self { readers: pool(READERS)?, writers: pool(WRITERS)?, generation: Arc::default() })
    }

    pub(super) async fn to_read(&self, wait: Duration) -> Result<Lease, StoreError> {
        self.lease(&self.readers, wait).await
    }

    pub(super) async fn to_write(&self, wait: Duration) -> Result<Lease, StoreError> {
        self.lease(&self.writers, wait).await
    }

    /// How often a connection has been found dead.
    pub(super) fn generation(&self) -> u64 {
        self.generation.load(Relaxed)
    }

    async fn lease(&self, pool: &Pool, wait: Duration) -> Result<Lease, StoreError> {
        let timeouts = Timeouts { wait: Some(wait), create: None, recycle: None };
        let object = pool.timeout_get(&timeouts).await.map_err(|error| match error {
            PoolError::Timeout(_) => Wait::POOL.ran_out(wait),
            PoolError::Backend(error) => error,
            error => StoreError::database(error),
        })?;
        Ok(Lease { object: Some(object), connections: self.clone() })
    }
}

/// A connection in use. Unless it is given back it is closed, which rolls back its transaction.
pub(super) struct Lease {
    /// `None` only while the lease ends.
    object: Option<Object>,
    connections: Connections,
}

impl Lease {
    pub(super) fn give_back(mut self) {
        self.object = None;
    }

    /// Closes the idle connections, since what killed this one has most likely killed them too.
    pub(super) fn distrust_all(&self) {
        let Connections { readers, writers, generation, .. } = &self.connections;
        for pool in [readers, writers] {
            pool.retain(|_, _| false);
        }
        generation.fetch_add(1, Relaxed);
    }
}

impl Deref for Lease {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.object.as_ref().unwrap_or_else(|| unreachable!("a lease that has ended is not used"))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        drop(self.object.take().map(Object::take));
    }
}

/// Tries each server in turn.
#[derive(Clone)]
struct Connector {
    servers: Arc<[Server]>,
    /// The one that answered last, so that a server which is down is not waited for every time.
    first: Arc<AtomicUsize>,
}

impl Connector {
    async fn connect(self) -> Result<Client, StoreError> {
        let mut failures = Vec::new();
        let in_turn = self.servers.iter().enumerate().cycle().skip(self.first.load(Relaxed));
        for (index, server) in in_turn.take(self.servers.len()) {
            match server.connect().await {
                Ok(client) => {
                    self.first.store(index, Relaxed);
                    return Ok(client);
                }
                Err(error) => failures.push(error),
            }
        }
        Err(all_of(failures))
    }
}

impl Manager for Connector {
    type Type = Client;
    type Error = StoreError;

    /// It runs to its end, so that a caller with little patience still leaves the next a server that answers.
    async fn create(&self) -> Result<Client, StoreError> {
        tokio::spawn(self.clone().connect()).await.map_err(StoreError::database)?
    }

    async fn recycle(&self, client: &mut Client, _: &Metrics) -> RecycleResult<StoreError> {
        if client.is_closed() { Err(RecycleError::message("it is closed")) } else { Ok(()) }
    }
}
