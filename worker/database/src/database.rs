//! A pool of connections to one database.

use std::{fs, os::unix::fs::OpenOptionsExt, path::Path, sync::Arc, time::Duration};

use sqlx::{
    ConnectOptions, PgPool, SqlitePool,
    pool::PoolOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous},
};
use tokio::sync::OnceCell;

use crate::{
    Address, Error,
    address::postgres_options,
    schema,
    sql::{Connection, Driver, Row, Statement, within},
};

/// Twenty workers then stay under PostgreSQL's default of 100 connections.
const MAX_CONNECTIONS: u32 = 4;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const PING_AFTER: Duration = Duration::from_secs(1);
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(30);

/// A database, connected or not. Clones share their connections.
#[derive(Clone)]
pub struct Database {
    pool: Pool,
    may_migrate: bool,
    schema_checked: Arc<OnceCell<()>>,
}

#[derive(Clone)]
enum Pool {
    Postgres(PgPool),
    Sqlite(SqlitePool),
}

impl Database {
    /// A database to write to. Its first use creates the tables, or brings them up to date.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime.
    pub fn create(address: &Address) -> Result<Self, Error> {
        if let Address::Sqlite(path) = address {
            create_private_file(path).map_err(|error| Error::Other(format!("{}: {error}", path.display())))?;
        }
        Ok(Self { may_migrate: true, ..Self::open(address)? })
    }

    /// A database that a server has already set up.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime.
    pub fn open(address: &Address) -> Result<Self, Error> {
        let pool = match address {
            Address::Postgres { url, ca_bundle } => {
                let options = postgres_options(url, ca_bundle.as_deref())?.disable_statement_logging();
                Pool::Postgres(pool_options().connect_lazy_with(options))
            }
            Address::Sqlite(path) => {
                fs::metadata(path).map_err(|error| Error::Other(format!("{}: {error}", path.display())))?;
                // With a write-ahead log, readers never block the writer.
                let options = SqliteConnectOptions::new()
                    .filename(path)
                    .journal_mode(SqliteJournalMode::Wal)
                    .synchronous(SqliteSynchronous::Normal)
                    .busy_timeout(STATEMENT_TIMEOUT)
                    .pragma("secure_delete", "ON")
                    .disable_statement_logging();
                Pool::Sqlite(pool_options().connect_lazy_with(options))
            }
        };
        Ok(Self { pool, may_migrate: false, schema_checked: Arc::default() })
    }

    /// Connects, and makes sure that the tables are ones that this release can use.
    pub async fn check(&self) -> Result<(), Error> {
        schema::prepare(self.acquire().await?, self.may_migrate).await
    }

    pub(crate) async fn connect(&self) -> Result<Connection, Error> {
        self.schema_checked.get_or_try_init(|| self.check()).await?;
        self.acquire().await
    }

    pub(crate) async fn fetch<T: Row>(&self, statement: Statement) -> Result<Vec<T>, Error> {
        self.connect().await?.fetch(statement).await
    }

    pub(crate) async fn execute(&self, statement: Statement) -> Result<(), Error> {
        self.connect().await?.execute(statement).await
    }

    async fn acquire(&self) -> Result<Connection, Error> {
        let driver = match &self.pool {
            Pool::Sqlite(pool) => Driver::Sqlite(pool.acquire().await?),
            Pool::Postgres(pool) => match pool.acquire().await {
                Ok(connection) => Driver::Postgres(connection),
                // The pool retries a refused connection until its time is up, and then forgets the cause.
                Err(sqlx::Error::PoolTimedOut) => {
                    let attempt = within(Duration::from_secs(1), pool.connect_options().connect()).await;
                    return Err(attempt.err().unwrap_or(Error::Timeout));
                }
                Err(error) => return Err(error.into()),
            },
        };
        Ok(Connection::new(driver, STATEMENT_TIMEOUT))
    }
}

fn pool_options<Driver: sqlx::Database>() -> PoolOptions<Driver> {
    let options = PoolOptions::<Driver>::new().max_connections(MAX_CONNECTIONS).acquire_timeout(CONNECT_TIMEOUT);
    // A ping before every use would double the round trips that a frame waits for.
    options.test_before_acquire(false).before_acquire(|connection, state| {
        Box::pin(async move {
            if state.idle_for > PING_AFTER {
                sqlx::Connection::ping(connection).await?;
            }
            Ok(true)
        })
    })
}

/// Records name people, so other users of the machine may not read them. SQLite gives its log the same mode.
fn create_private_file(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Closing a file drops every lock that this process holds on it, so one that SQLite may have open is left alone.
    match fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
