//! The two SQLite files, each shared with any number of other processes.

mod cache;
mod store;

use std::fs::File;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

pub(crate) use cache::Cache;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{Connection, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use store::Store;

use crate::store::disk;
use crate::{Error, Result};

/// Reads a column of text through `FromStr`: `row.get::<_, Parsed<Scope>>(0)?.0`.
pub struct Parsed<T>(pub T);

impl<T: FromStr<Err: std::error::Error + Send + Sync + 'static>> FromSql for Parsed<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value
            .as_str()?
            .parse()
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

/// A column of JSON text.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(ToSqlOutput::from)
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
    }
}

/// Long enough to wait out another process's first index of the largest library.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);

fn connect(path: &Path) -> Result<Connection> {
    // SQLite gives its side files the permissions of the database, so create that first.
    if !path.exists() {
        let _only_creator = lock_for_setup(path)?;
        // Closing any handle to a file drops this process's SQLite locks on it, so never open one that exists.
        if !path.exists() {
            disk::open_private_file(path).map_err(|cause| Error::io("create", path, &cause))?;
        }
    }
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // A transaction that begins by reading cannot wait for the write lock later.
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

/// Held while a database is created, migrated or rebuilt, which SQLite's own locks do not cover.
fn lock_for_setup(database: &Path) -> Result<File> {
    let path = database.with_extension("lock");
    let locked = disk::open_private_file(&path).and_then(|file| file.lock().map(|()| file));
    locked.map_err(|cause| Error::io("lock", &path, &cause))
}

fn user_version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// A number that moves when another connection commits.
pub(crate) fn data_version(connection: &Connection) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, "data_version", |row| row.get(0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_bundled_sqlite_has_the_fix_for_racing_wal_resets() {
        assert!(rusqlite::version_number() >= 3_051_003);
    }
}
