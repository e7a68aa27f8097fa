//! rolecall.db, which holds what the user made: migrated, and never discarded.

use std::fs;
use std::path::Path;

use parking_lot::ReentrantMutex;
use rusqlite::{Connection, Params, Row};
use rusqlite_migration::{M, Migrations};

use super::{connect, data_version, lock_for_setup, user_version};
use crate::store::disk;
use crate::{Error, ErrorCode, Result};

/// Append only: a released database has already run the earlier ones.
const MIGRATIONS: &[&str] = &[
    include_str!("../../../migrations/01-projects.sql"),
    include_str!("../../../migrations/02-sessions.sql"),
    include_str!("../../../migrations/03-history.sql"),
    include_str!("../../../migrations/04-imported-sources.sql"),
    include_str!("../../../migrations/05-workflows.sql"),
    include_str!("../../../migrations/06-file-identity.sql"),
    include_str!("../../../migrations/07-trust.sql"),
    include_str!("../../../migrations/08-run-results.sql"),
    include_str!("../../../migrations/09-changes.sql"),
    include_str!("../../../migrations/10-profiles.sql"),
    include_str!("../../../migrations/11-undo.sql"),
    include_str!("../../../migrations/12-collections.sql"),
    include_str!("../../../migrations/13-usage.sql"),
];

pub struct Store(ReentrantMutex<Connection>);

impl Store {
    pub(crate) fn open(data_dir: &Path) -> Result<Self> {
        let path = data_dir.join("rolecall.db");
        let mut connection = connect(&path)?;
        migrate(&mut connection, &path, MIGRATIONS)?;
        Ok(Self(ReentrantMutex::new(connection)))
    }

    pub fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        query(&self.0.lock())
    }

    /// Runs `change` as one transaction, holding the write lock of every process from its start.
    /// Inside another `write` it joins that transaction.
    pub fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let connection = self.0.lock();
        if !connection.is_autocommit() {
            return change(&connection);
        }
        let transaction = connection.unchecked_transaction()?;
        let outcome = change(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// Every row that `sql` gives.
    pub fn query<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.read(|db| {
            let mut statement = db.prepare_cached(sql)?;
            let rows = statement.query_map(params, read)?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Returns how many rows changed.
    pub fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.write(|db| Ok(db.execute(sql, params)?))
    }

    /// Differs from its last value when anyone, this process included, has written since.
    pub fn revision(&self) -> Result<(i64, u64)> {
        self.read(|connection| Ok((data_version(connection)?, connection.total_changes())))
    }
}

fn migrate(connection: &mut Connection, path: &Path, migrations: &[&str]) -> Result<()> {
    let latest = migrations.len();
    if user_version(connection)? as usize == latest {
        return Ok(());
    }
    let _only_migrator = lock_for_setup(path)?;
    match user_version(connection)? as usize {
        0 => connection.pragma_update(None, "journal_mode", "WAL")?,
        version if version < latest => back_up(
            connection,
            &path.with_extension(format!("db.v{version}.backup")),
        )?,
        version if version == latest => return Ok(()),
        _ => {
            let message = format!(
                "{} was written by a newer Rolecall, and has been left as it is",
                path.display()
            );
            return Err(Error::new(ErrorCode::Database, message).with_hint("upgrade Rolecall"));
        }
    }
    Migrations::new(migrations.iter().map(|sql| M::up(sql)).collect())
        .to_latest(connection)
        .map_err(|cause| {
            Error::new(
                ErrorCode::Database,
                format!(
                    "cannot migrate {}, which is unchanged: {cause}",
                    path.display()
                ),
            )
        })
}

fn back_up(connection: &Connection, backup: &Path) -> Result<()> {
    let failed = |cause| Error::io("write the backup", backup, &cause);
    // Staged, so that a kill never leaves half a database under a backup's name.
    let staged = backup.with_extension("partial");
    disk::open_private_file(&staged)
        .and_then(|file| file.set_len(0))
        .map_err(failed)?;
    connection.execute("VACUUM INTO ?", [disk::path_text(&staged)])?;
    fs::rename(&staged, backup).map_err(failed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_projects(path: &Path) -> i64 {
        connect(path)
            .unwrap()
            .query_row("SELECT count(*) FROM project", [], |row| row.get(0))
            .unwrap()
    }

    #[test]
    fn a_migration_backs_up_first_and_a_failed_one_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rolecall.db");
        let with = |next| {
            migrate(
                &mut connect(&path).unwrap(),
                &path,
                &[MIGRATIONS, &[next]].concat(),
            )
        };
        let store = Store::open(folder.path()).unwrap();
        store
            .write(|db| {
                Ok(db.execute("INSERT INTO project (path, opened_at) VALUES ('/p', 0)", [])?)
            })
            .unwrap();

        assert!(with("DELETE FROM project; not sql").is_err());
        assert_eq!(count_projects(&path), 1);

        with("DELETE FROM project").unwrap();
        let backup = folder
            .path()
            .join(format!("rolecall.db.v{}.backup", MIGRATIONS.len()));
        assert_eq!((count_projects(&path), count_projects(&backup)), (0, 1));
    }
}
