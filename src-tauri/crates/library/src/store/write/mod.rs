//! The one way in which a user's file is written or deleted.
//!
//! New content is staged beside its file, synced and renamed into place, so a kill leaves the old file or
//! the new one. What it replaces is in history before then, and a file that changed since it was read stays.
//! All that one [`Writer`] changes is one step for `rolecall undo`.

mod check;
mod destination;
mod durable;
mod git_exclude;
mod journal;
pub mod layout;
mod record;
mod revert;
mod swap;
#[cfg(test)]
mod tests;
mod together;

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rolecall_formats::digest;
use rusqlite::Connection;
use tempfile::TempPath;

pub(crate) use self::check::WriteCheck;
use self::destination::Destinations;
pub(crate) use self::destination::real_path;
pub use self::durable::replace_own_file;
use self::journal::Hash;
pub(crate) use self::journal::LastWrite;
pub use self::revert::Reversal;
use crate::store::disk;
use crate::store::freshness::Freshness;
pub use crate::store::history::Reason;
use crate::store::identity::{FileId, Fingerprint};
use crate::{Error, ErrorCode, Project, Result};

/// Holds the write lock of every Rolecall process until it is dropped, so never open two at once.
pub struct Writer<'a> {
    project: &'a Project,
    reason: Reason,
    /// The identity of the file that is written, when its path cannot tell.
    file: Option<FileId>,
    destinations: Destinations<'a>,
    /// Its row in `last_write`, from its first change on.
    journal: Mutex<Option<i64>>,
    _lock: File,
}

#[derive(Debug, Clone, Copy)]
pub struct Change<'a> {
    /// The name under which history keeps what is replaced. `None` for a file of Rolecall's own making,
    /// which is kept only for an undo.
    pub name: Option<&'a str>,
    pub path: &'a Path,
    /// The digest of the file as it was read, or `None` if there must be no file.
    pub expected: Option<&'a str>,
    /// `None` deletes the file.
    pub content: Option<&'a [u8]>,
}

/// A change that is ready to commit. Dropping it leaves no trace but new folders.
#[derive(Debug)]
pub struct Staged {
    name: Option<String>,
    path: PathBuf,
    /// `path` with its links followed.
    target: PathBuf,
    expected: Option<String>,
    step: Step,
    /// Of the new content. A new file seldom needs one, so that is left until it does.
    fingerprint: Option<Fingerprint>,
    /// Of what the path is to hold.
    hash: Option<Hash>,
    /// The file's identity, when its path cannot tell.
    file: Option<FileId>,
}

#[derive(Debug)]
enum Step {
    Put(TempPath),
    /// Makes a link to this target.
    Link(PathBuf),
    Delete,
    /// The file already holds the content.
    Keep,
}

impl Writer<'_> {
    pub fn begin(project: &Project, reason: Reason) -> Result<Writer<'_>> {
        let path = project.environment().data_dir.join("write.lock");
        let lock = disk::open_private_file(&path).and_then(|file| file.lock().map(|()| file));
        let lock = lock.map_err(|cause| Error::io("lock", &path, &cause))?;
        Ok(Writer {
            project,
            reason,
            file: None,
            destinations: Destinations::new(project)?,
            journal: Mutex::default(),
            _lock: lock,
        })
    }
}

impl Writer<'_> {
    /// A writer whose changes all belong to `file`, even if that is gone and comes back through them.
    pub(crate) fn for_file(self, file: FileId) -> Self {
        Self {
            file: Some(file),
            ..self
        }
    }

    pub fn apply(&self, change: Change<'_>) -> Result<()> {
        self.commit_one(self.stage(change)?)
    }

    pub(crate) fn commit_one(&self, staged: Staged) -> Result<()> {
        self.commit(vec![staged])?.into_iter().collect()
    }

    /// Writes the content out at once, so that a batch need not be held in memory. Threads may share this.
    pub fn stage(&self, change: Change<'_>) -> Result<Staged> {
        self.stage_with_mode(change, None)
    }

    /// [`stage`](Self::stage), giving the file a Unix `mode` in place of the one it has or would get.
    pub fn stage_with_mode(&self, change: Change<'_>, mode: Option<u32>) -> Result<Staged> {
        let Change {
            name,
            path,
            expected,
            content,
        } = change;
        let is_unchanged = |content: &[u8]| {
            expected.is_some_and(|old| old == digest::of_bytes(content))
                && (mode.is_none() || mode == disk::mode(path))
        };
        let (target, step) = match content {
            None => (self.destinations.entry(path)?, Step::Delete),
            Some(content) if is_unchanged(content) => (path.into(), Step::Keep),
            Some(content) => {
                let target = self.destinations.file(path)?;
                let staged = self.destinations.stage(&target, content, mode);
                (
                    target,
                    Step::Put(staged.map_err(|cause| Error::io("write", path, &cause))?),
                )
            }
        };
        Ok(Staged {
            name: name.map(Into::into),
            path: path.into(),
            target,
            expected: expected.map(Into::into),
            step,
            fingerprint: name.and(expected).and(content).map(Fingerprint::of_file),
            hash: content.map(Hash::of_content),
            file: self.file,
        })
    }

    /// Stages a new link to `link_target`. The change's content is what the link is expected to lead to.
    pub(crate) fn stage_link(&self, change: Change<'_>, link_target: &Path) -> Result<Staged> {
        Ok(Staged {
            name: change.name.map(Into::into),
            path: change.path.into(),
            target: self.destinations.entry(change.path)?,
            expected: None,
            step: Step::Link(link_target.into()),
            fingerprint: change.content.map(Fingerprint::of_file),
            hash: Some(Hash::of_link(link_target)),
            file: self.file,
        })
    }

    /// Makes the changes in order, syncing once for all. One that fails stops no other.
    pub fn commit(&self, batch: Vec<Staged>) -> Result<Vec<Result<()>>> {
        let files: Vec<&Path> = batch.iter().filter_map(Staged::temporary_file).collect();
        durable::sync_files(&files)?;
        let arriving = batch.iter().filter(|it| !matches!(it.step, Step::Delete));
        let arriving: HashSet<FileId> = arriving.filter_map(|it| it.file).collect();
        let checks: Vec<Result<()>> = self.project.store().write(|db| {
            let save = |staged| self.save_replaced(db, staged, &arriving);
            let checks = batch.iter().map(save).collect::<Result<_>>()?;
            self.note_folders(db)?;
            Ok(checks)
        })?;
        let folders: BTreeSet<PathBuf> = batch
            .iter()
            .filter_map(|it| it.target.parent())
            .map(Into::into)
            .collect();
        let outcomes = batch
            .into_iter()
            .zip(checks)
            .map(|(staged, check)| check.and_then(|()| staged.finish(&self.destinations)));
        let outcomes = outcomes.collect();
        folders
            .iter()
            .for_each(|folder| durable::sync_names(folder));
        // Lists must not wait for the watcher to notice our own write.
        Freshness::of(self.project).set_fresh(false);
        Ok(outcomes)
    }

    /// The outer error is the database's and stops the batch. The inner one is this file's.
    fn save_replaced(
        &self,
        db: &Connection,
        staged: &Staged,
        arriving: &HashSet<FileId>,
    ) -> Result<Result<()>> {
        let replaced = match staged.check() {
            Ok(replaced) => replaced,
            Err(error) => return Ok(Err(error)),
        };
        let is_deletion = matches!(staged.step, Step::Delete);
        if matches!(staged.step, Step::Keep) || (is_deletion && replaced.is_none()) {
            return Ok(Ok(()));
        }
        let is_moving_away = is_deletion && staged.file.is_some_and(|it| arriving.contains(&it));
        let file = self.record(db, staged, replaced.as_deref(), is_moving_away)?;
        self.note_change(db, staged, replaced.as_deref(), file)
            .map(Ok)
    }
}

impl Staged {
    /// Says whose change this is. A file that one batch deletes at one path and writes at another has moved.
    pub(crate) fn of_file(self, file: Option<FileId>) -> Self {
        Self { file, ..self }
    }

    fn temporary_file(&self) -> Option<&Path> {
        match &self.step {
            Step::Put(file) => Some(file),
            _ => None,
        }
    }

    /// The file's bytes, provided that they are the expected ones.
    fn check(&self) -> Result<Option<Vec<u8>>> {
        let current = match self.step {
            Step::Delete => read_entry(&self.target)?,
            _ => read_existing(&self.target)?,
        };
        let what = match (&current, &self.expected) {
            (None, None) => return Ok(None),
            (Some(bytes), Some(expected)) if digest::of_bytes(bytes) == *expected => {
                return Ok(current);
            }
            (Some(_), Some(_)) => "has changed since it was read",
            (None, Some(_)) => "has been deleted since it was read",
            (Some(_), None) => "already exists",
        };
        Err(conflict(&self.path, what))
    }

    fn finish(self, destinations: &Destinations<'_>) -> Result<()> {
        // An editor takes no lock, and may have saved while history was being synced.
        let is_new = self.expected.is_none() || self.check()?.is_none();
        let is_expected = |old: &Path| {
            let bytes = read_entry(old).ok().flatten();
            bytes.map(digest::of_bytes) == self.expected
        };
        let target = &self.target;
        let (action, done) = match self.step {
            Step::Put(file) if is_new => {
                let created = file.persist_noclobber(target).map_err(Into::into);
                ("write", created.map(|()| true))
            }
            Step::Put(file) => ("write", swap::replace(file, target, is_expected)),
            Step::Link(to) => ("link", disk::create_link(&to, target).map(|()| true)),
            Step::Delete if !is_new => {
                let aside = destinations.aside(target);
                ("delete", swap::delete(target, &aside, is_expected))
            }
            Step::Delete | Step::Keep => return Ok(()),
        };
        match done {
            Ok(true) => Ok(()),
            Ok(false) => Err(conflict(&self.path, "has changed since it was read")),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                Err(conflict(&self.path, "already exists"))
            }
            Err(cause) => Err(Error::io(action, &self.path, &cause)),
        }
    }
}

/// The whole of a file that is about to be replaced, or `None` when there is none.
pub fn read_existing(path: &Path) -> Result<Option<Vec<u8>>> {
    /// Far past any definition. History would have to hold all of a larger file.
    const MAX_BYTES: usize = 16 * 1024 * 1024;

    match disk::read_limited(path, MAX_BYTES) {
        Ok(bytes) if bytes.len() > MAX_BYTES => {
            let message = format!(
                "{} is over 16 MiB, too large to keep in history",
                path.display()
            );
            Err(Error::new(ErrorCode::Limit, message).with_hint("move or delete it yourself"))
        }
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", path, &cause)),
    }
}

/// [`read_existing`] for a file that is about to be deleted. A link that leads nowhere counts as empty.
pub fn read_entry(path: &Path) -> Result<Option<Vec<u8>>> {
    if path.is_symlink() && !path.exists() {
        return Ok(Some(Vec::new()));
    }
    read_existing(path)
}

fn conflict(path: &Path, what: &str) -> Error {
    Error::new(ErrorCode::Conflict, format!("{} {what}", path.display()))
        .with_hint("it was left as it is: look at it, then try again")
}
