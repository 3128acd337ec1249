//! A registry on loopback, inside the test's own process.

use std::ops::Deref;

use agent_descriptor_registry::{Config, Server, Store};
use tokio::{runtime::Runtime, sync::oneshot, task::JoinHandle};

use crate::{database::Database, endpoint::Endpoint};

/// It serves until it is stopped or dropped.
pub struct Replica {
    endpoint: Endpoint,
    shutdown: oneshot::Sender<()>,
    serving: JoinHandle<()>,
    runtime: Runtime,
}

impl Replica {
    pub fn start(database: &Database) -> Self {
        Self::configured(database, |_| {})
    }

    pub fn configured(database: &Database, configure: impl FnOnce(&mut Config)) -> Self {
        Self::at(&database.location, configure)
    }

    pub fn at(location: &str, configure: impl FnOnce(&mut Config)) -> Self {
        let (runtime, mut config) = (Runtime::new().unwrap(), Config::default());
        configure(&mut config);
        let store = runtime.block_on(Store::open(location)).unwrap();
        let server =
            runtime.block_on(Server::bind(([127, 0, 0, 1], 0).into(), store, config)).unwrap();
        let endpoint = Endpoint { origin: format!("http://{}", server.address()) };
        let (shutdown, told) = oneshot::channel();
        let serving = runtime.spawn(server.run(async { told.await.unwrap_or_default() }));
        Self { endpoint, shutdown, serving, runtime }
    }

    /// Shuts it down gracefully, and waits for that.
    pub fn stop(self) {
        self.shutdown.send(()).unwrap();
        self.runtime.block_on(self.serving).unwrap();
    }
}

impl Deref for Replica {
    type Target = Endpoint;

    fn deref(&self) -> &Endpoint {
        &self.endpoint
    }
}
