//! Getting writes onto the disk, so that they outlast a power cut.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use crate::store::disk;
use crate::{Error, Result};

/// Atomically replaces a file in the data folder, which needs neither history nor a check.
pub fn replace_own_file(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let replace = || -> io::Result<()> {
        disk::create_private_folder(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(content)?;
        file.as_file().sync_data()?;
        Ok(file.persist(path).map(drop)?)
    };
    replace().map_err(|cause| Error::io("write", path, &cause))
}

pub(super) fn sync_files(files: &[&Path]) -> Result<()> {
    /// Past this many files, one sync of their file system costs less than one for each.
    #[cfg(target_os = "linux")]
    const MAX_SINGLE_SYNCS: usize = 32;

    #[cfg(target_os = "linux")]
    if files.len() > MAX_SINGLE_SYNCS {
        return sync_file_systems(files);
    }
    files.par_iter().try_for_each(|path| {
        // Only Windows needs write access to sync, and a staged file may be read-only.
        let synced = File::options()
            .read(true)
            .write(cfg!(windows))
            .open(path)
            .and_then(|file| file.sync_all());
        synced.map_err(|cause| Error::io("write", path, &cause))
    })
}

/// Makes a folder's renames last. Not every system can, and the files are whole either way.
pub(super) fn sync_names(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(target_os = "linux")]
fn sync_file_systems(files: &[&Path]) -> Result<()> {
    use std::collections::HashSet;
    use std::os::unix::fs::MetadataExt;

    let folders: HashSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
    let mut synced = HashSet::new();
    folders.into_iter().try_for_each(|path| {
        let sync = |folder: File| match synced.insert(folder.metadata()?.dev()) {
            true => Ok(rustix::fs::syncfs(folder)?),
            false => Ok(()),
        };
        File::open(path)
            .and_then(sync)
            .map_err(|cause| Error::io("write to", path, &cause))
    })
}
