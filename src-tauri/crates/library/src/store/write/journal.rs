//! Notes each change of the last writing command, before it is made, so that it can be undone.
//!
//! An undo acts only on files that are still as the command left them. So of a replaced file, only the
//! bytes that differ are kept.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Reason, Staged, Step, Writer};
use crate::store::database::{Json, Parsed};
use crate::store::disk::{self, path_text};
use crate::store::identity::{self, FileId};
use crate::{Error, Project, Result, now};

/// Tells one content, or one link, from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Hash(i64);

impl Hash {
    pub fn of_content(bytes: &[u8]) -> Self {
        Self(xxh3_64(bytes) as i64)
    }

    pub fn of_link(target: &Path) -> Self {
        Self(xxh3_64_with_seed(target.as_os_str().as_encoded_bytes(), 1) as i64)
    }
}

/// The last command that wrote in a checkout.
pub(crate) struct LastWrite {
    id: i64,
    pub reason: Reason,
    pub written_at: i64,
    /// Those that it created, each after its parent.
    pub(super) folders: Vec<PathBuf>,
    pub(super) entries: Vec<Entry>,
    /// Rolecall's own switches that it turned, each with whether it was on before.
    pub switches: Vec<(FileId, bool)>,
}

/// One change to one file.
pub(super) struct Entry {
    pub path: PathBuf,
    pub name: Option<String>,
    pub file: Option<FileId>,
    pub before: Option<Hash>,
    pub after: Option<Hash>,
    pub delta: Delta,
    pub mode: Option<u32>,
    pub link_target: Option<PathBuf>,
}

/// How to get a file's old content from its new one.
#[derive(Default)]
pub(super) struct Delta {
    kept_start: u32,
    kept_end: u32,
    middle: Vec<u8>,
}

impl Delta {
    fn between(old: &[u8], new: &[u8]) -> Self {
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        let start = old.iter().zip(new).take_while(is_same).count();
        let (old, new) = (&old[start..], &new[start..]);
        let from_end = old.iter().rev().zip(new.iter().rev());
        let end = from_end.take_while(is_same).count();
        Self {
            kept_start: start as u32,
            kept_end: end as u32,
            middle: old[..old.len() - end].to_vec(),
        }
    }

    pub fn old_content(&self, new: &[u8]) -> Vec<u8> {
        let end = &new[new.len() - self.kept_end as usize..];
        [&new[..self.kept_start as usize], &self.middle, end].concat()
    }
}

impl Writer<'_> {
    /// Notes that one of Rolecall's own switches is being turned, as a part of this command.
    pub(crate) fn note_switch(
        &self,
        db: &Connection,
        file: FileId,
        was_enabled: bool,
    ) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO last_write_switch VALUES (?, ?, ?)";
        let values = (self.journal_id(db)?, file, was_enabled);
        db.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    /// `replaced` is what the file holds now, if it exists.
    pub(super) fn note_change(
        &self,
        db: &Connection,
        staged: &Staged,
        replaced: Option<&[u8]>,
        file: Option<FileId>,
    ) -> Result<()> {
        if self.reason == Reason::Undo {
            return Ok(());
        }
        let link_target = match staged.step {
            Step::Delete => fs::read_link(&staged.target).ok(),
            _ => None,
        };
        let before = match &link_target {
            Some(target) => Some(Hash::of_link(target)),
            None => replaced.map(Hash::of_content),
        };
        let delta = match (replaced, &staged.step) {
            (Some(old), Step::Put(new)) => {
                let new =
                    fs::read(new).map_err(|cause| Error::io("write", &staged.path, &cause))?;
                Delta::between(old, &new)
            }
            (Some(old), _) => Delta::between(old, &[]),
            (None, _) => Delta::default(),
        };
        let sql = "INSERT INTO last_write_file
                   (write_id, path, name, file_id, hash_before, hash_after, kept_start, kept_end, middle, mode, link_target)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        db.prepare_cached(sql)?.execute((
            self.journal_id(db)?,
            stored(self.project, &staged.path),
            &staged.name,
            file,
            before.map(|it| it.0),
            staged.hash.map(|it| it.0),
            delta.kept_start,
            delta.kept_end,
            delta.middle,
            replaced.and_then(|_| disk::mode(&staged.target)),
            link_target.as_deref().map(path_text),
        ))?;
        Ok(())
    }

    pub(super) fn note_folders(&self, db: &Connection) -> Result<()> {
        let Some(id) = *self.journal.lock() else {
            return Ok(());
        };
        let created = self.destinations.created_folders();
        let folders: Vec<_> = created.iter().map(|it| stored(self.project, it)).collect();
        let sql = "UPDATE last_write SET folders = ? WHERE id = ?";
        db.execute(sql, (serde_json::to_string(&folders)?, id))?;
        Ok(())
    }

    /// This command's row. It replaces the last command's at the first change, so one that changes
    /// nothing leaves that to be undone.
    fn journal_id(&self, db: &Connection) -> Result<i64> {
        let mut journal = self.journal.lock();
        if let Some(id) = *journal {
            return Ok(id);
        }
        let checkout = (self.project.id(), identity::linked_worktree(self.project));
        let sql = "DELETE FROM last_write WHERE project_id = ? AND worktree = ?";
        db.execute(sql, (checkout.0, &checkout.1))?;
        let sql = "INSERT INTO last_write (project_id, worktree, reason, written_at)
                   VALUES (?, ?, ?, ?) RETURNING id";
        let values = (checkout.0, checkout.1, self.reason.as_str(), now());
        Ok(*journal.insert(db.query_row(sql, values, |row| row.get(0))?))
    }
}

impl LastWrite {
    pub fn of(project: &Project) -> Result<Option<Self>> {
        let store = project.store();
        let sql = "SELECT id, reason, written_at, folders FROM last_write
                   WHERE project_id = ? AND worktree = ?";
        let checkout = (project.id(), identity::linked_worktree(project));
        let read = |row: &rusqlite::Row<'_>| {
            let folders = row.get::<_, Json<Vec<PathBuf>>>(3)?.0;
            Ok(Self {
                id: row.get(0)?,
                reason: row.get::<_, Parsed<_>>(1)?.0,
                written_at: row.get(2)?,
                folders: folders.iter().map(|it| project.root().join(it)).collect(),
                entries: Vec::new(),
                switches: Vec::new(),
            })
        };
        let Some(mut last) =
            store.read(|db| Ok(db.query_row(sql, checkout, read).optional()?))?
        else {
            return Ok(None);
        };
        let sql = "SELECT path, name, file_id, hash_before, hash_after, kept_start, kept_end, middle, mode, link_target
                   FROM last_write_file WHERE write_id = ? ORDER BY id";
        last.entries = store.query(sql, [last.id], |row| Entry::read(project, row))?;
        let sql = "SELECT file_id, was_enabled FROM last_write_switch WHERE write_id = ?";
        last.switches = store.query(sql, [last.id], |row| row.try_into())?;
        Ok(Some(last))
    }

    pub fn forget(&self, db: &Connection) -> Result<()> {
        db.execute("DELETE FROM last_write WHERE id = ?", [self.id])?;
        Ok(())
    }
}

impl Entry {
    fn read(project: &Project, row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            path: project.root().join(row.get::<_, String>(0)?),
            name: row.get(1)?,
            file: row.get(2)?,
            before: row.get::<_, Option<i64>>(3)?.map(Hash),
            after: row.get::<_, Option<i64>>(4)?.map(Hash),
            delta: Delta {
                kept_start: row.get(5)?,
                kept_end: row.get(6)?,
                middle: row.get(7)?,
            },
            mode: row.get(8)?,
            link_target: row.get::<_, Option<String>>(9)?.map(Into::into),
        })
    }
}

fn stored(project: &Project, path: &Path) -> String {
    identity::stored_path(project, path).1
}
