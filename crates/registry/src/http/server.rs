//! Connections, from the first to a graceful end.

use std::{convert::Infallible, fmt, io, net::SocketAddr, sync::Arc};

use axum::Router;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinSet,
};

use super::{
    connections::{Activity, Connections},
    directory, gate, limit,
    routes::router,
    socket::Socket,
    state::Registry,
};
use crate::{config::Config, store::Store};

/// The most bytes of a request's headers.
const MAX_HEADER_BYTES: usize = 32 << 10;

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
        let registry = Registry::new(store, config, url.origin().ascii_serialization())?;
        registry.taken_down.refresh(&registry.store).await.map_err(io::Error::other)?;
        Ok(Self { listener, address, registry: Arc::new(registry) })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers until `shutdown` ends. It then takes no new connection, ends the event streams, and gives
    /// the requests in hand their time limit to finish.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let graceful = GracefulShutdown::new();
        let mut connections = Connections::new(self.registry.config.limits.max_connections);
        // A task of its own, which is aborted when the set is dropped.
        let mut indexing = JoinSet::new();
        indexing.spawn(directory::follow(self.registry.clone()));
        tokio::select! {
            () = shutdown => {}
            never = self.accept(&graceful, &mut connections) => match never {},
            never = self.registry.taken_down.follow(&self.registry.store) => match never {},
            never = self.registry.feed.follow(&self.registry.store) => match never {},
        }
        drop(self.listener);
        self.registry.feed.close();
        if tokio::time::timeout(self.registry.config.limits.request_timeout, graceful.shutdown())
            .await
            .is_err()
        {
            tracing::warn!("stopped with connections still open");
        }
        indexing.shutdown().await;
    }

    async fn accept(
        &self,
        graceful: &GracefulShutdown,
        connections: &mut Connections,
    ) -> Infallible {
        let (router, metrics) = (router(self.registry.clone()), &self.registry.metrics);
        loop {
            let has_closed_one = match self.listener.accept().await {
                Ok((stream, peer)) => {
                    let activity = Arc::new(Activity::new());
                    let serving = self.serve(stream, peer, &router, &activity, graceful);
                    let has_closed_one = connections.make_room().await;
                    connections.spawn(serving, activity);
                    has_closed_one
                }
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => false,
                // Most likely the process or the system has no file descriptor left.
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    connections.free_one().await
                }
            };
            if has_closed_one {
                metrics.reached(limit::CONNECTIONS);
            }
        }
    }

    fn serve(
        &self,
        stream: TcpStream,
        peer: SocketAddr,
        router: &Router,
        activity: &Arc<Activity>,
        graceful: &GracefulShutdown,
    ) -> impl Future<Output = ()> + use<> {
        let limits = &self.registry.config.limits;
        let socket = Socket::new(stream, activity.clone(), limits.send_timeout);
        let (registry, router, watched) = (self.registry.clone(), router.clone(), activity.clone());
        let service = service_fn(move |request| {
            let (registry, router, activity) = (registry.clone(), router.clone(), watched.clone());
            async move {
                activity.set_answering(true);
                let response = gate::answer(&registry, &router, peer.ip(), request).await;
                activity.set_answering(false);
                Ok::<_, Infallible>(response)
            }
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limits.header_timeout)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(socket), service);
        let (connection, registry) = (graceful.watch(connection), self.registry.clone());
        async move {
            // Any other error is a client that left.
            match connection.await {
                Err(error) if error.is_timeout() => registry.metrics.reached(limit::HEADER_TIMEOUT),
                Err(error) if Socket::timed_out(&error) => {
                    registry.metrics.reached(limit::SEND_TIMEOUT);
                }
                _ => {}
            }
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}
