use std::{net::IpAddr, sync::Arc, time::Duration};

use deadpool_postgres::{Manager, Pool, Runtime};
use tokio_postgres::{
    Config,
    config::{Host, SslMode},
    types::{ToSql, Type},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{
    StoreError,
    database::{Cell, Row, Statement},
    migrations,
};

const CONNECTIONS: usize = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Replicas that start together queue on this advisory lock, so that only one migrates.
const MIGRATION_LOCK: &str = "SELECT pg_advisory_xact_lock(8470)";

/// An acknowledged write must be on disk, whatever the server's default.
const DURABLE: &str = "SELECT set_config('synchronous_commit', 'on', true) WHERE \
    current_setting('synchronous_commit') = 'off'";

/// Its `Debug` would show the connection's settings.
pub(super) struct Postgres(Pool);

impl std::fmt::Debug for Postgres {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Postgres").finish_non_exhaustive()
    }
}

#[doc(hidden)]
impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::database(error)
    }
}

impl Postgres {
    pub(super) async fn open(url: &str) -> Result<Self, StoreError> {
        let mut config: Config = url.parse()?;
        if let Some(password) =
            std::env::var("PGPASSWORD").ok().filter(|_| config.get_password().is_none())
        {
            config.password(password);
        }
        // TLS always checks the certificate here, which a local server's own would fail.
        if config.get_ssl_mode() == SslMode::Prefer && config.get_hosts().iter().all(is_local) {
            config.ssl_mode(SslMode::Disable);
        }
        let pool = Pool::builder(Manager::new(config, tls()?))
            .max_size(CONNECTIONS)
            .runtime(Runtime::Tokio1)
            .create_timeout(Some(CONNECT_TIMEOUT));
        let pool = pool.build().map_err(StoreError::database)?;

        let mut client = pool.get().await.map_err(StoreError::database)?;
        let transaction = client.transaction().await?;
        transaction.batch_execute(MIGRATION_LOCK).await?;
        transaction.batch_execute(migrations::CREATE_VERSION_TABLE).await?;
        let version = transaction.query_one(migrations::CURRENT_VERSION, &[]).await?.try_get(0)?;
        transaction.batch_execute(&migrations::from_version(version)?).await?;
        transaction.commit().await?;
        Ok(Self(pool))
    }

    pub(super) async fn query(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<Vec<Row>, StoreError> {
        let client = self.0.get().await.map_err(StoreError::database)?;
        let rows = client.query(&client.prepare_cached(sql).await?, &borrowed(&parameters)).await?;
        let cell = |row: &tokio_postgres::Row, index: usize| match *row.columns()[index].type_() {
            Type::INT8 => row.try_get(index).map(Cell::Number),
            Type::BYTEA => row.try_get(index).map(Cell::Bytes),
            _ => row.try_get(index).map(Cell::Text),
        };
        rows.iter()
            .map(|row| {
                Ok(Row((0..row.len())
                    .map(|index| cell(row, index))
                    .collect::<Result<Vec<_>, _>>()?
                    .into_iter()))
            })
            .collect()
    }

    pub(super) async fn transact<U>(
        &self,
        statements: Vec<Statement<U>>,
    ) -> Result<Result<(), U>, StoreError> {
        let mut client = self.0.get().await.map_err(StoreError::database)?;
        let transaction = client.transaction().await?;
        transaction.batch_execute(DURABLE).await?;
        for Statement { sql, parameters, unmet } in statements {
            let changed = transaction
                .execute(&transaction.prepare_cached(sql).await?, &borrowed(&parameters))
                .await?;
            if let Some(unmet) = unmet.filter(|_| changed == 0) {
                return Ok(Err(unmet));
            }
        }
        transaction.commit().await?;
        Ok(Ok(()))
    }
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

#[allow(
    deprecated,
    reason = "it lacks only post-quantum key exchange, and ring is already in the build"
)]
fn tls() -> Result<MakeRustlsConnect, StoreError> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let builder = rustls::ClientConfig::builder_with_provider(Arc::new(
        rustls::crypto::ring::default_provider(),
    ));
    let builder = builder.with_safe_default_protocol_versions().map_err(StoreError::database)?;
    Ok(MakeRustlsConnect::new(builder.with_root_certificates(roots).with_no_client_auth()))
}

fn borrowed(parameters: &[Cell]) -> Vec<&(dyn ToSql + Sync)> {
    fn one(cell: &Cell) -> &(dyn ToSql + Sync) {
        match cell {
            Cell::Number(number) => number,
            Cell::Text(text) => text,
            Cell::Bytes(bytes) => bytes,
        }
    }
    parameters.iter().map(one).collect()
}
