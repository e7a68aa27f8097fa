//! What a watcher reports, and how it learns what any process has written to rolecall.db.

use std::collections::BTreeSet;

use rusqlite::{Transaction, TransactionBehavior};
use serde::Serialize;
use ts_rs::TS;

use crate::store::database::Parsed;
use crate::{Library, Result};

rolecall_formats::keywords! {
    pub enum Topic {
        /// A definition's file, switch or folder, or the lock file that relates it to others.
        Agents = "agents",
        /// The order in which a search ranks the agents.
        Ranking = "ranking",
        Workflows = "workflows",
        /// The models, skills, MCP servers or kinds that a definition may name.
        Catalog = "catalog",
        Settings = "settings",
        History = "history",
        Projects = "projects",
        /// Which sessions exist, their titles and statuses, and the approvals that they wait for.
        Sessions = "sessions",
        /// The transcript, streamed reply or usage of one session.
        Session = "session",
        Runs = "runs",
        /// What sessions and runs have recorded, such as findings and patches.
        Artifacts = "artifacts",
        /// The counted calls of agents.
        Usage = "usage",
        /// What changed is not known.
        Everything = "everything",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct Change {
    pub topic: Topic,
    /// Which session, for that topic.
    pub id: Option<String>,
}

impl From<Topic> for Change {
    fn from(topic: Topic) -> Self {
        Self { topic, id: None }
    }
}

/// A reader's place in the `change_log` table, which triggers append to.
pub(super) struct ChangeLog {
    library: Library,
    revision: Option<(i64, u64)>,
    last_read: i64,
}

impl ChangeLog {
    /// Starts after everything that has been written so far.
    pub fn at_end(library: Library) -> Self {
        let store = library.store();
        let revision = store.revision().ok();
        let sql = "SELECT ifnull(max(number), 0) FROM change_log";
        let last_read = store.read(|db| Ok(db.query_row(sql, [], |row| row.get(0))?));
        Self {
            revision,
            last_read: last_read.unwrap_or_default(),
            library,
        }
    }

    /// What has been written since the last call.
    pub fn take(&mut self) -> BTreeSet<Change> {
        match self.read_new_entries() {
            Ok(changes) => changes,
            // A database that fails is reported once, so that the readers show its error.
            Err(_) if self.revision.take().is_some() => [Topic::Everything.into()].into(),
            Err(_) => BTreeSet::new(),
        }
    }

    fn read_new_entries(&mut self) -> Result<BTreeSet<Change>> {
        let store = self.library.store();
        if self.revision == Some(store.revision()?) {
            return Ok(BTreeSet::new());
        }
        // One transaction, so that the revision is that of the entries.
        let (revision, entries) = store.read(|db| {
            let _snapshot = Transaction::new_unchecked(db, TransactionBehavior::Deferred)?;
            let sql = "SELECT number, topic, id FROM change_log WHERE number > ? ORDER BY number";
            let entries = db
                .prepare_cached(sql)?
                .query_map([self.last_read], read_entry)?
                .collect::<rusqlite::Result<Vec<_>>>()?;
            Ok((store.revision()?, entries))
        })?;
        self.revision = Some(revision);

        // A burst of writes can push out entries that were not read yet, and a table may have no trigger.
        let is_complete =
            matches!(entries.first(), Some((number, _)) if *number == self.last_read + 1);
        if let Some((number, _)) = entries.last() {
            self.last_read = *number;
        }
        if !is_complete {
            return Ok([Topic::Everything.into()].into());
        }
        Ok(entries.into_iter().map(|(_, change)| change).collect())
    }
}

fn read_entry(row: &rusqlite::Row<'_>) -> rusqlite::Result<(i64, Change)> {
    let change = Change {
        topic: row.get::<_, Parsed<Topic>>("topic")?.0,
        id: row.get("id")?,
    };
    Ok((row.get("number")?, change))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Scratch;

    fn write_settings(scratch: &Scratch, count: usize) {
        let sql = "INSERT OR REPLACE INTO setting (key, value) VALUES ('maxParallel', '2')";
        let store = scratch.project.store();
        let write =
            |db: &rusqlite::Connection| (0..count).try_for_each(|_| db.execute(sql, []).map(drop));
        store.write(|db| Ok(write(db)?)).unwrap();
    }

    #[test]
    fn a_reader_that_falls_behind_is_told_that_anything_may_have_changed() {
        let scratch = Scratch::new();
        let mut log = ChangeLog::at_end(scratch.project.library().clone());
        assert_eq!(log.take(), [].into());

        write_settings(&scratch, 5000);
        assert_eq!(log.take(), [Topic::Everything.into()].into());
        write_settings(&scratch, 2);
        assert_eq!(log.take(), [Topic::Settings.into()].into());
        assert_eq!(log.take(), [].into());
    }
}
