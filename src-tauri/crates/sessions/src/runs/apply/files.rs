//! The checkout's files while patches are applied to them in memory, and the one write that follows.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::{fs, io};

use rolecall_formats::digest;
use rolecall_library::store::disk;
use rolecall_library::store::write::{Change, Staged, Writer};
use rolecall_library::{Error, ErrorCode, Result};

use crate::patch::{FileChange, FileKind, FileState};

const NEW_EXECUTABLE_MODE: u32 = 0o755;

pub(super) struct PatchedFiles<'a> {
    root: &'a Path,
    /// For each file that was read, `before` is what the disk holds and `after` is what it should hold.
    files: BTreeMap<String, FileChange>,
}

impl<'a> PatchedFiles<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self {
            root,
            files: BTreeMap::new(),
        }
    }

    pub fn get(&mut self, path: &str) -> Result<&mut Option<FileState>> {
        let file = match self.files.entry(path.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let on_disk = FileState::read(self.root, path)?;
                entry.insert(FileChange {
                    path: path.to_owned(),
                    before: on_disk.clone(),
                    after: on_disk,
                })
            }
        };
        Ok(&mut file.after)
    }

    /// Writes every changed file, or none.
    pub fn write(&self, writer: &Writer) -> Result<()> {
        let changes: Vec<_> = self
            .files
            .values()
            .filter(|it| it.before != it.after)
            .collect();
        changes.iter().try_for_each(|change| self.check(change))?;

        let (in_the_way, rest): (Vec<&FileChange>, Vec<&FileChange>) = changes
            .iter()
            .partition(|change| is_in_the_way(change, &changes));
        let mut done_early = Vec::new();
        let mut write_all = || {
            // The writer follows links, so those that a patch itself changes are handled here, first.
            for &change in changes
                .iter()
                .filter(|it| is_link(&it.before) || is_link(&it.after))
            {
                done_early.push(change);
                let link = change.after.as_ref().filter(|file| file.is_link());
                FileState::replace(self.root, &change.path, link)?;
            }
            self.commit(writer, &in_the_way)?;
            done_early.extend(&in_the_way);
            in_the_way
                .iter()
                .for_each(|deleted| self.remove_empty_folders(&deleted.path));
            self.commit(writer, &rest)
        };
        if let Err(mut error) = write_all() {
            for change in done_early {
                // Staging may have put an empty folder where the file was.
                fs::remove_dir(self.root.join(&change.path)).ok();
                FileState::replace(self.root, &change.path, change.before.as_ref())?;
            }
            error.message.insert_str(0, "nothing was applied: ");
            return Err(error);
        }
        for deleted in changes.iter().filter(|change| change.after.is_none()) {
            self.remove_empty_folders(&deleted.path);
        }
        Ok(())
    }

    fn commit(&self, writer: &Writer, changes: &[&FileChange]) -> Result<()> {
        let staged = changes
            .iter()
            .filter_map(|it| self.stage(writer, it).transpose());
        writer.commit_together(staged.collect::<Result<_>>()?)
    }

    fn check(&self, change: &FileChange) -> Result<()> {
        if content(&change.before).is_none() {
            return Ok(());
        }
        let file = self.root.join(&change.path);
        if fs::metadata(&file).is_ok_and(|found| found.permissions().readonly()) {
            let cause = io::Error::new(io::ErrorKind::PermissionDenied, "it is marked read-only");
            return Err(Error::io("change", &file, &cause));
        }
        if is_link(&change.after) {
            let message = format!("nothing was applied: a link would replace {}", change.path);
            return Err(Error::new(ErrorCode::Blocked, message)
                .with_hint("export the patch, and apply it with git"));
        }
        Ok(())
    }

    /// `None` if the change concerns only a link.
    fn stage(&self, writer: &Writer, change: &FileChange) -> Result<Option<Staged>> {
        let (before, after) = (content(&change.before), content(&change.after));
        if before.is_none() && after.is_none() {
            return Ok(None);
        }
        let path = self.root.join(&change.path);
        let mode = match (before, after) {
            (Some(before), Some(after)) if before.kind != after.kind => {
                disk::mode(&path).map(|mode| after.kind.adjust_mode(mode))
            }
            (None, Some(new)) if new.kind == FileKind::Executable => Some(NEW_EXECUTABLE_MODE),
            _ => None,
        };
        let expected = before.map(|file| digest::of_bytes(&file.bytes));
        let change = Change {
            name: Some(&change.path),
            path: &path,
            expected: expected.as_deref(),
            content: after.map(|file| file.bytes.as_slice()),
        };
        writer.stage_with_mode(change, mode).map(Some)
    }

    /// As git does, once the last file in a folder has been deleted.
    fn remove_empty_folders(&self, path: &str) {
        for folder in Path::new(path).ancestors().skip(1) {
            if folder == Path::new("") || fs::remove_dir(self.root.join(folder)).is_err() {
                return;
            }
        }
    }
}

/// Whether `change` deletes a file where a folder must go, or from a folder where a file must go.
fn is_in_the_way(change: &FileChange, all: &[&FileChange]) -> bool {
    let deleted = Path::new(&change.path);
    let needs_its_place = |other: &&FileChange| {
        let created = Path::new(&other.path);
        other.before.is_none() && (created.starts_with(deleted) || deleted.starts_with(created))
    };
    change.after.is_none() && all.iter().any(needs_its_place)
}

fn is_link(file: &Option<FileState>) -> bool {
    file.as_ref().is_some_and(FileState::is_link)
}

/// The file, unless it is a link.
fn content(file: &Option<FileState>) -> Option<&FileState> {
    file.as_ref().filter(|file| !file.is_link())
}
