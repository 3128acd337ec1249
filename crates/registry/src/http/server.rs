//! Connections, from the first to a graceful end.

use std::{convert::Infallible, fmt, io, net::SocketAddr, sync::Arc, time::Duration};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use tokio::{net::TcpListener, sync::Semaphore};

use super::{Registry, events, gate, router};
use crate::{Config, Store};

/// Past this many, a new connection waits in the system's queue.
const MAX_CONNECTIONS: usize = 4096;

/// The most bytes of a request's headers.
const MAX_HEADER_BYTES: usize = 32 << 10;

/// The pause after a failure to accept, which is usually a lack of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// A registry that has its address and is not yet answering.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    registry: Arc<Registry>,
}

impl Server {
    /// Listens on `address`. Port 0 takes any free port.
    pub async fn bind(address: SocketAddr, store: Store, config: Config) -> io::Result<Self> {
        let listener = TcpListener::bind(address).await?;
        let address = listener.local_addr()?;
        let url = config
            .public_url
            .clone()
            .map_or_else(|| format!("http://{address}").parse(), Ok)
            .map_err(io::Error::other)?;
        Ok(Self {
            listener,
            address,
            registry: Arc::new(Registry::new(store, config, url.origin().ascii_serialization())),
        })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers until `shutdown` ends. It then takes no new connection, ends the event streams, and gives
    /// the requests in hand their time limit to finish.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let graceful = GracefulShutdown::new();
        tokio::select! {
            () = shutdown => {}
            never = self.accept(&graceful) => match never {},
            never = events::follow(&self.registry) => match never {},
        }
        drop(self.listener);
        self.registry.feed.close();
        if tokio::time::timeout(self.registry.config.limits.request_timeout, graceful.shutdown())
            .await
            .is_err()
        {
            tracing::warn!("stopped with connections still open");
        }
    }

    async fn accept(&self, graceful: &GracefulShutdown) -> Infallible {
        let (router, places) =
            (router(self.registry.clone()), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(self.registry.config.limits.header_timeout)
            .max_buf_size(MAX_HEADER_BYTES);
        loop {
            let place = places.clone().acquire_owned().await;
            let (stream, peer) = match self.listener.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                    continue;
                }
            };
            // Without it answers are only slower.
            let _ = stream.set_nodelay(true);
            let (registry, router) = (self.registry.clone(), router.clone());
            let service = service_fn(move |request| {
                let (registry, router) = (registry.clone(), router.clone());
                async move {
                    Ok::<_, Infallible>(gate::answer(&registry, router, peer.ip(), request).await)
                }
            });
            let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service));
            tokio::spawn(async move {
                // An error here is a client that left or was too slow.
                let _ = connection.await;
                drop(place);
            });
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}
