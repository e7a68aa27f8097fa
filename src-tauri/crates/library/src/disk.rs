//! File access that stays bounded whatever is found at a path.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// A regular file's bytes, stopping one past `limit` so that a reader can tell that there was more.
pub fn read_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for a writer, so look first.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(not_a_file());
    }
    read_sized(path, metadata.len(), limit)
}

/// [`read_limited`] for a path that was just seen to be a regular file of `size` bytes.
pub(crate) fn read_sized(path: &Path, size: u64, limit: usize) -> io::Result<Vec<u8>> {
    let most = limit as u64 + 1;
    let mut bytes = Vec::with_capacity((size + 1).min(most) as usize);
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn not_a_file() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file")
}

/// Creates `folder` and its parents, readable by their owner only.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Opens a file for writing without changing it. A new one is readable by its owner only.
pub fn open_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// A path as it is stored and shown.
pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
