//! What a cached repository held before a fetch, so that a fetch which fails leaves nothing of itself.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Git may finish a fetch, and move a ref, in the moment before it is found to be over the limit.
pub(super) struct Checkpoint<'a> {
    git_dir: &'a Path,
    /// Git only adds to these files, so their names are enough.
    objects: HashSet<PathBuf>,
    /// The refs, the list of shallow commits and the other small files, with their content.
    records: HashMap<PathBuf, Vec<u8>>,
}

impl<'a> Checkpoint<'a> {
    pub fn of(git_dir: &'a Path) -> Result<Self> {
        let (objects, others) = objects_and_records(git_dir);
        let mut records = HashMap::new();
        for path in others {
            let content = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
            records.insert(path, content);
        }
        Ok(Self {
            git_dir,
            objects,
            records,
        })
    }

    /// The refs go back first, so that none is ever left naming a deleted object.
    pub fn restore(&self) -> std::io::Result<()> {
        let (objects, records) = objects_and_records(self.git_dir);
        for (path, content) in &self.records {
            if fs::read(path).ok().as_ref() != Some(content) {
                fs::write(path, content)?;
            }
        }
        for path in records.iter().filter(|it| !self.records.contains_key(*it)) {
            fs::remove_file(path)?;
        }
        for path in objects.difference(&self.objects) {
            // A child of the git that was killed may be deleting its own files.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }
}

fn objects_and_records(git_dir: &Path) -> (HashSet<PathBuf>, HashSet<PathBuf>) {
    let objects = git_dir.join("objects");
    let entries = walkdir::WalkDir::new(git_dir).into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .partition(|path| path.starts_with(&objects))
}
