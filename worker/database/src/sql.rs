//! Runs the same SQL on either driver.
//!
//! sqlx has an `Any` driver for this, but it takes its settings from a URL, which cannot hold a CA's certificate.

use std::{fmt::Write, time::Duration};

use jiff::Timestamp;
use sqlx::{AssertSqlSafe, FromRow, Postgres, Sqlite, pool::PoolConnection, postgres::PgRow, sqlite::SqliteRow};

use crate::Error;

/// SQL and its parameters. Its text comes only from literals, so no value can become SQL.
#[derive(Default)]
pub(crate) struct Statement {
    text: String,
    values: Vec<Value>,
}

/// The value of a parameter.
#[derive(Clone)]
pub(crate) enum Value {
    Integer(i64),
    Text(String),
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<Timestamp> for Value {
    fn from(time: Timestamp) -> Self {
        Self::Integer(time.as_millisecond())
    }
}

impl From<&str> for Value {
    /// PostgreSQL cannot store a NUL.
    fn from(text: &str) -> Self {
        Self::Text(text.replace('\0', "\u{fffd}"))
    }
}

/// The time that a column holds.
pub(crate) fn time(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap_or_default()
}

/// The start of a frame's text, for a column with an index. PostgreSQL refuses an index entry over 2,704 bytes.
pub(crate) fn indexable(text: &str) -> &str {
    &text[..text.floor_char_boundary(320)]
}

impl Statement {
    /// Each `?` in the text stands for the next value.
    pub(crate) fn new(text: &'static str, values: impl IntoIterator<Item = Value>) -> Self {
        Self::default().then(text, values)
    }

    /// Appends more of the same.
    pub(crate) fn then(mut self, text: &'static str, values: impl IntoIterator<Item = Value>) -> Self {
        let mut pieces = text.split('?');
        self.text.extend(pieces.next());
        for (value, piece) in values.into_iter().zip(pieces) {
            self.values.push(value);
            self.text.extend(["?", piece]);
        }
        self
    }

    /// With `$1`, `$2` and so on, as PostgreSQL needs. SQLite takes those too, but in quadratic time.
    fn numbered(self) -> Self {
        let mut pieces = self.text.split('?');
        let mut text = String::from_iter(pieces.next());
        for (number, piece) in (1..).zip(pieces) {
            let _ = write!(text, "${number}{piece}");
        }
        Self { text, values: self.values }
    }

    /// Appends text with one `?`, if there is a value for it.
    pub(crate) fn then_some(self, text: &'static str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.then(text, [value.into()]),
            None => self,
        }
    }

    /// Appends `(?, ?), (?, ?)` for these rows. SQLite takes 32,766 values in all.
    pub(crate) fn rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = Value>>) -> Self {
        for (index, row) in rows.into_iter().enumerate() {
            self = self.then(if index == 0 { " (" } else { ", (" }, []);
            for (column, value) in row.into_iter().enumerate() {
                self = self.then(if column == 0 { "?" } else { ", ?" }, [value]);
            }
            self = self.then(")", []);
        }
        self
    }
}

/// A tuple that both drivers can read a row into.
pub(crate) trait Row: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}

impl<T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

pub(crate) enum Driver {
    Postgres(PoolConnection<Postgres>),
    Sqlite(PoolConnection<Sqlite>),
}

/// Evaluates the same expression for whichever driver it is.
macro_rules! on_either {
    ($driver:expr, |$connection:ident| $body:expr) => {
        match $driver {
            Driver::Postgres($connection) => $body,
            Driver::Sqlite($connection) => $body,
        }
    };
}

/// A connection from the pool. It goes back only if it is idle: otherwise it is closed, which also rolls back.
pub(crate) struct Connection {
    /// Absent while a statement runs, and after one has failed.
    driver: Option<Driver>,
    timeout: Duration,
    in_transaction: bool,
}

/// Closes its connection when dropped. The pool would instead wait for a server that may be frozen.
struct Busy(Option<Driver>);

impl Drop for Busy {
    fn drop(&mut self) {
        if let Some(driver) = self.0.take() {
            on_either!(driver, |connection| drop(connection.detach()));
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if self.in_transaction {
            drop(Busy(self.driver.take()));
        }
    }
}

impl Connection {
    pub(crate) fn new(driver: Driver, timeout: Duration) -> Self {
        Self { driver: Some(driver), timeout, in_transaction: false }
    }

    pub(crate) fn with_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    pub(crate) fn is_postgres(&self) -> bool {
        matches!(self.driver, Some(Driver::Postgres(_)))
    }

    pub(crate) async fn fetch<T: Row>(&mut self, statement: Statement) -> Result<Vec<T>, Error> {
        let statement = if self.is_postgres() { statement.numbered() } else { statement };
        let mut busy = Busy(self.driver.take());
        let driver = busy.0.as_mut().ok_or(sqlx::Error::PoolClosed)?;
        let rows = on_either!(driver, |connection| {
            // Statements of many shapes would crowd the short, frequent ones out of the driver's cache.
            let mut query = sqlx::query_as(AssertSqlSafe(statement.text)).persistent(statement.values.len() <= 16);
            for value in statement.values {
                query = match value {
                    Value::Integer(number) => query.bind(number),
                    Value::Text(text) => query.bind(text),
                };
            }
            within(self.timeout, query.fetch_all(&mut **connection)).await?
        });
        self.driver = busy.0.take();
        Ok(rows)
    }

    pub(crate) async fn execute(&mut self, statement: Statement) -> Result<(), Error> {
        self.fetch::<()>(statement).await.map(drop)
    }

    /// Runs statements that have no parameters.
    pub(crate) async fn script(&mut self, text: &'static str) -> Result<(), Error> {
        let mut busy = Busy(self.driver.take());
        let driver = busy.0.as_mut().ok_or(sqlx::Error::PoolClosed)?;
        on_either!(driver, |connection| {
            within(self.timeout, sqlx::raw_sql(text).execute(&mut **connection)).await?;
        });
        self.driver = busy.0.take();
        Ok(())
    }

    pub(crate) async fn begin(&mut self) -> Result<(), Error> {
        self.in_transaction = true;
        // SQLite waits for another writer only if it asks for the lock before it has read anything.
        self.script(if self.is_postgres() { "BEGIN" } else { "BEGIN IMMEDIATE" }).await
    }

    pub(crate) async fn commit(mut self) -> Result<(), Error> {
        self.script("COMMIT").await?;
        self.in_transaction = false;
        Ok(())
    }
}

pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = sqlx::Result<T>>) -> Result<T, Error> {
    Ok(tokio::time::timeout(limit, work).await.map_err(|_| Error::Timeout)??)
}
