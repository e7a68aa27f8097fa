//! A file's identity, which survives a rename. Switches, folders, history and drafts hang on it.
//!
//! Nothing is written into the file. The store keeps each place where the file was seen, with evidence by which
//! to recognise it, and `rows::tracking` compares those sightings with the disk.

mod evidence;

use std::path::{Path, PathBuf};

pub(crate) use evidence::{Fingerprint, created_at, inode, stamp};
use rusqlite::types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Params, ToSql};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::store::database::Parsed;
use crate::store::disk::path_text;
use crate::{Error, ErrorCode, Project, Result, now};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct FileId(pub u32);

rolecall_formats::keywords! {
    pub enum Presence {
        Present = "present",
        /// It is gone, though a branch switch may bring it back.
        Missing = "missing",
        /// Rolecall deleted it.
        Deleted = "deleted",
    }
}

/// A file as it was when it was last seen under one path and name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sighting {
    pub path: PathBuf,
    pub name: String,
    pub presence: Presence,
    pub seen_at: i64,
    pub inode: Option<String>,
    pub stamp: Option<i64>,
    pub fingerprint: Option<Fingerprint>,
}

/// A file that has an identity, as one checkout of a project sees it.
#[derive(Debug, Clone)]
pub(crate) struct TrackedFile {
    pub id: FileId,
    /// The latest sighting in this checkout, or failing that in any worktree of the repository.
    pub latest: Sighting,
    /// Whether `latest` was made in this checkout.
    pub is_seen_here: bool,
    pub others: Vec<Sighting>,
    /// Rises with every sighting that is saved, so it orders files and reveals a concurrent change.
    pub revision: i64,
}

/// The tracked files of one project, in the store.
#[derive(Clone, Copy)]
pub(crate) struct Identities<'a> {
    project: &'a Project,
    db: &'a Connection,
}

impl Sighting {
    /// The file that is at `path` now.
    pub fn of(path: &Path, name: &str, fingerprint: Fingerprint) -> Self {
        Self {
            path: path.into(),
            name: name.into(),
            presence: Presence::Present,
            seen_at: now(),
            inode: inode(path),
            stamp: stamp(path),
            fingerprint: Some(fingerprint),
        }
    }
}

impl TrackedFile {
    pub fn is_present(&self) -> bool {
        self.latest.presence == Presence::Present
    }

    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        std::iter::once(&self.latest).chain(&self.others)
    }
}

impl<'a> Identities<'a> {
    pub fn new(project: &'a Project, db: &'a Connection) -> Self {
        Self { project, db }
    }

    /// The project's files and the user's own, the most recently seen first.
    pub fn all(self) -> Result<Vec<TrackedFile>> {
        self.select("TRUE", [self.project.id()])
    }

    pub fn get(self, id: FileId) -> Result<TrackedFile> {
        let found = self.select("file_id = ?2", (self.project.id(), id))?.pop();
        found.ok_or_else(|| {
            let message = format!("this project has no file with the ID {}", id.0);
            Error::new(ErrorCode::NotFound, message)
        })
    }

    /// The file that is at `path` now, if it has an identity.
    pub fn at(self, path: &Path) -> Result<Option<TrackedFile>> {
        let inode = inode(path);
        let mut files = self.select(
            "file_id IN (SELECT file_id FROM sighting WHERE path = ?2 OR inode = ?3)",
            (self.project.id(), stored_path(self.project, path).1, &inode),
        )?;
        // A file that is reached by two paths, through a linked folder, has an identity at each.
        let has_inode = |file: &TrackedFile| {
            let was_here_or_moved = file.latest.path == path || !file.latest.path.exists();
            inode.is_some() && file.latest.inode == inode && was_here_or_moved
        };
        let has_path = |file: &TrackedFile| file.is_present() && file.latest.path == path;
        let by_inode = files.iter().position(has_inode);
        let position = by_inode.or_else(|| files.iter().position(has_path));
        Ok(position.map(|position| files.swap_remove(position)))
    }

    /// The file that was most recently seen at `path`, whether or not it is still there.
    pub fn last_at(self, path: &Path) -> Result<Option<FileId>> {
        let files = self.select(
            "file_id IN (SELECT file_id FROM sighting WHERE path = ?2)",
            (self.project.id(), stored_path(self.project, path).1),
        )?;
        let found = files.iter().find(|file| file.latest.path == path);
        Ok(found.map(|file| file.id))
    }

    /// Whether a new file with this path and name could be taken for one that is gone.
    pub fn has_predecessor(self, path: &Path, name: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM sighting WHERE ifnull(project_id, ?1) = ?1
                   AND (path = ?2 OR (name = ?3 AND presence <> 'present'))";
        let path = stored_path(self.project, path).1;
        let mut select = self.db.prepare_cached(sql)?;
        Ok(select.exists((self.project.id(), path, name))?)
    }

    /// Gives the file in `sighting` a new identity.
    pub fn create(self, sighting: &Sighting) -> Result<FileId> {
        let sql = "INSERT INTO tracked_file DEFAULT VALUES RETURNING id";
        let mut insert = self.db.prepare_cached(sql)?;
        let id = insert.query_row([], |row| row.get(0))?;
        self.save(id, sighting)?;
        Ok(id)
    }

    /// Makes `sighting` the latest of the file.
    pub fn save(self, id: FileId, sighting: &Sighting) -> Result<()> {
        let (project_id, path) = stored_path(self.project, &sighting.path);
        let sql = "INSERT OR REPLACE INTO sighting
                   (file_id, project_id, worktree, path, name, presence, seen_at, inode, stamp, fingerprint)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.db.prepare_cached(sql)?.execute((
            id,
            project_id,
            worktree_of(self.project, &sighting.path),
            path,
            &sighting.name,
            sighting.presence.as_str(),
            sighting.seen_at,
            &sighting.inode,
            sighting.stamp,
            &sighting.fingerprint,
        ))?;
        Ok(())
    }

    /// `condition` picks whole files. Its first parameter is the project's ID.
    fn select(self, condition: &str, parameters: impl Params) -> Result<Vec<TrackedFile>> {
        let sql = format!(
            "SELECT id, file_id, project_id IS NULL, worktree, path, name, presence, seen_at, inode, stamp, fingerprint
             FROM sighting WHERE ifnull(project_id, ?1) = ?1 AND {condition} ORDER BY file_id, id DESC"
        );
        let this_worktree = linked_worktree(self.project);
        let mut select = self.db.prepare_cached(&sql)?;
        let mut rows = select.query(parameters)?;
        let mut files: Vec<TrackedFile> = Vec::new();
        while let Some(row) = rows.next()? {
            let id = row.get(1)?;
            let is_outside: bool = row.get(2)?;
            let is_seen_here = is_outside || row.get::<_, String>(3)? == this_worktree;
            let path: String = row.get(4)?;
            let sighting = Sighting {
                path: if is_outside {
                    path.into()
                } else {
                    self.project.root().join(path)
                },
                name: row.get(5)?,
                presence: row.get::<_, Parsed<_>>(6)?.0,
                seen_at: row.get(7)?,
                inode: row.get(8)?,
                stamp: row.get(9)?,
                fingerprint: row.get(10)?,
            };
            match files.last_mut().filter(|file| file.id == id) {
                Some(file) if is_seen_here && !file.is_seen_here => {
                    let elsewhere = std::mem::replace(&mut file.latest, sighting);
                    file.others.push(elsewhere);
                    file.is_seen_here = true;
                }
                Some(file) => file.others.push(sighting),
                None => files.push(TrackedFile {
                    id,
                    latest: sighting,
                    is_seen_here,
                    others: Vec::new(),
                    revision: row.get(0)?,
                }),
            }
        }
        files.sort_by_key(|file| std::cmp::Reverse(file.revision));
        Ok(files)
    }
}

/// The project that holds `path`, if any, and the path as it is stored: relative, so that it follows a move.
pub(crate) fn stored_path(project: &Project, path: &Path) -> (Option<i64>, String) {
    match path.strip_prefix(project.root()) {
        Ok(inside) if project.contains_path(path) => (Some(project.id()), path_text(inside)),
        _ => (None, path_text(path)),
    }
}

/// The linked git worktree that holds `path`. Empty for the main checkout and for files outside the project.
pub(crate) fn worktree_of(project: &Project, path: &Path) -> String {
    if project.contains_path(path) {
        linked_worktree(project)
    } else {
        String::new()
    }
}

/// The project's root if it is a linked git worktree, and otherwise empty.
pub(crate) fn linked_worktree(project: &Project) -> String {
    if project.root() == project.repository() {
        return String::new();
    }
    path_text(project.root())
}

impl ToSql for FileId {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for FileId {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        u32::column_result(value).map(Self)
    }
}
