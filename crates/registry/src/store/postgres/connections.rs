//! Two pools, so that writers who wait for a lock leave reads their own connections.

use std::{
    ops::Deref,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use deadpool_postgres::{
    Connect, Manager, ManagerConfig, Object, Pool, PoolError, Runtime, TimeoutType, Timeouts,
};
use tokio::task::JoinHandle;
use tokio_postgres::{Client, Config, Error, config::SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{settings::Settings, tls};
use crate::store::error::{StoreError, Wait};

const READERS: usize = 8;

/// Writers take turns on one lock, so more would only wait there.
const WRITERS: usize = 3;

/// For each host, unless `connect_timeout` is set.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(super) struct Connections {
    readers: Pool,
    writers: Pool,
    connect_timeout: Duration,
    generation: Arc<AtomicU64>,
}

impl Connections {
    pub(super) fn new(settings: &Settings) -> Result<Self, StoreError> {
        let mut config = settings.config()?;
        let each_host = config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
        config.connect_timeout(each_host);
        let hosts = u32::try_from(config.get_hosts().len()).unwrap_or(u32::MAX);
        let (modes, tls) = tls::plan(settings, config.get_hosts())?;
        let connector = Connector { modes, tls };
        let pool = |size| {
            let manager =
                Manager::from_connect(config.clone(), connector.clone(), ManagerConfig::default());
            let pool = Pool::builder(manager).max_size(size).runtime(Runtime::Tokio1);
            pool.build().map_err(StoreError::database)
        };
        Ok(Self {
            readers: pool(READERS)?,
            writers: pool(WRITERS)?,
            connect_timeout: each_host.saturating_mul(hosts),
            generation: Arc::default(),
        })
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
        let timeouts =
            Timeouts { wait: Some(wait), create: Some(self.connect_timeout), recycle: None };
        let object = pool.timeout_get(&timeouts).await.map_err(|error| match error {
            PoolError::Timeout(TimeoutType::Wait) => Wait::POOL.ran_out(wait),
            PoolError::Timeout(_) => Wait::CONNECT.ran_out(self.connect_timeout),
            PoolError::Backend(error) => error.into(),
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

/// Tries each mode in turn.
#[derive(Clone)]
struct Connector {
    modes: (SslMode, Option<SslMode>),
    tls: MakeRustlsConnect,
}

impl Connector {
    async fn attempt(
        &self,
        mut config: Config,
        mode: SslMode,
    ) -> Result<(Client, JoinHandle<()>), Error> {
        let (client, connection) = config.ssl_mode(mode).connect(self.tls.clone()).await?;
        // Whoever uses the client next hears of a failure.
        Ok((client, tokio::spawn(async { drop(connection.await) })))
    }
}

impl Connect for Connector {
    fn connect(
        &self,
        config: &Config,
    ) -> Pin<Box<dyn Future<Output = Result<(Client, JoinHandle<()>), Error>> + Send + '_>> {
        let (config, (first, second)) = (config.clone(), self.modes);
        Box::pin(async move {
            match (self.attempt(config.clone(), first).await, second) {
                // When both fail, the error of the one with TLS says more.
                (Err(_), Some(second)) if first == SslMode::Disable => {
                    self.attempt(config, second).await
                }
                (Err(error), Some(second)) => self.attempt(config, second).await.or(Err(error)),
                (settled, _) => settled,
            }
        })
    }
}
