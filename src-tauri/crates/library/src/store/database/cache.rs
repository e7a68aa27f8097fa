//! index.db, which holds only what can be read again: rebuilt when it is damaged or outdated.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::{connect, lock_for_setup, user_version};
use crate::{Error, ErrorCode, Result};

/// Changes with the code that fills the index.
const VERSION: u32 = match u32::from_str_radix(env!("INDEX_VERSION"), 10) {
    Ok(version) => version,
    Err(_) => panic!("build.rs writes a number"),
};

pub(crate) struct Cache {
    path: PathBuf,
    /// Opened at first use, since many commands never need it.
    connection: Mutex<Option<Connection>>,
}

impl Cache {
    pub fn new(data_dir: &Path) -> Self {
        Self {
            path: data_dir.join("index.db"),
            connection: Mutex::default(),
        }
    }

    /// Runs `work`, and runs it again on an empty index if this one turns out to be damaged.
    pub fn with<T>(
        &self,
        mut work: impl FnMut(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        // A scan holds this lock while it waits for rayon's threads.
        debug_assert!(
            rayon::current_thread_index().is_none(),
            "a parallel task must not use the index"
        );
        let mut slot = self.connection.lock();
        let mut failures = 0;
        loop {
            let connection = match &mut *slot {
                Some(connection) => connection,
                None => slot.insert(connect_for_reading(&self.path)?),
            };
            if failures > 0 || user_version(connection).ok() != Some(VERSION) {
                let _only_builder = lock_for_setup(&self.path)?;
                // One failure may only mean that another process was rebuilding it just then.
                if failures > 1 || !is_sound(connection) {
                    rebuild(connection).map_err(|cause| self.failure(cause))?;
                }
            }
            match work(connection) {
                Err(cause) if failures < 2 && suggests_damage(&cause) => failures += 1,
                outcome => return outcome.map_err(|cause| self.failure(cause)),
            }
            *slot = None;
        }
    }

    fn failure(&self, cause: rusqlite::Error) -> Error {
        if !suggests_damage(&cause) {
            return cause.into();
        }
        Error::new(
            ErrorCode::Database,
            format!("cannot rebuild {}: {cause}", self.path.display()),
        )
        .with_hint("delete it: it is only a cache")
    }
}

/// A command reads most pages once, and a small cache spares it the memory for them. Writing asks for a larger one.
fn connect_for_reading(path: &Path) -> Result<Connection> {
    const CACHED_PAGES: u32 = 16;

    let connection = connect(path)?;
    // A damaged file is noticed and rebuilt afterwards.
    let _ = connection.pragma_update(None, "cache_size", CACHED_PAGES);
    Ok(connection)
}

fn suggests_damage(cause: &rusqlite::Error) -> bool {
    use rusqlite::ErrorCode::*;
    !matches!(
        cause.sqlite_error_code(),
        Some(
            DatabaseBusy
                | DiskFull
                | SystemIoFailure
                | ReadOnly
                | CannotOpen
                | PermissionDenied
                | OutOfMemory
        )
    )
}

fn is_sound(connection: &Connection) -> bool {
    let check =
        || connection.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0));
    user_version(connection).ok() == Some(VERSION) && check().is_ok_and(|verdict| verdict == "ok")
}

/// Empties the file in place. Deleting it would strand the other processes that have it open.
fn rebuild(connection: &mut Connection) -> rusqlite::Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
    let emptied = connection.execute_batch("VACUUM");
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
    emptied?;
    // Every command reads most of the file, which takes a system call for each page.
    connection.pragma_update(None, "page_size", 16 << 10)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    let transaction = connection.transaction()?;
    transaction.execute_batch(include_str!("index.sql"))?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.commit()
}
