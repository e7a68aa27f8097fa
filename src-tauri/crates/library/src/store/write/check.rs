//! Says whether a write would be refused, without touching the disk, so that a dry run can tell the truth.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::destination::{Destinations, require_not_read_only};
use crate::{Error, Project, Result};

pub(crate) struct WriteCheck<'a> {
    destinations: Destinations<'a>,
    /// The folders that have passed, since a batch has thousands of files in a few.
    writable: Mutex<HashSet<PathBuf>>,
}

impl<'a> WriteCheck<'a> {
    pub fn new(project: &'a Project) -> Result<Self> {
        Ok(Self {
            destinations: Destinations::new(project)?,
            writable: Mutex::default(),
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let target = if path.is_symlink() {
            self.destinations
                .real_folder(path.parent().unwrap_or(path))?;
            self.destinations.follow_link(path)?
        } else {
            path.to_owned()
        };
        require_not_read_only(&target).map_err(|cause| Error::io("write", path, &cause))?;
        self.check_folder_of(&target, "write")
    }

    pub fn delete(&self, path: &Path) -> Result<()> {
        self.check_folder_of(path, "delete")
    }

    fn check_folder_of(&self, path: &Path, action: &str) -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        if self.writable.lock().contains(folder) {
            return Ok(());
        }
        let real = self.destinations.real_folder(folder)?;
        // Missing folders are created, so the nearest thing that exists decides.
        if let Some(nearest) = real.ancestors().find(|it| it.symlink_metadata().is_ok()) {
            require_writable_folder(nearest).map_err(|cause| Error::io(action, path, &cause))?;
        }
        self.writable.lock().insert(folder.to_owned());
        Ok(())
    }
}

fn require_writable_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    #[cfg(target_os = "linux")]
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
    #[cfg(all(unix, not(target_os = "linux")))]
    require_not_read_only(folder)?;
    Ok(())
}
