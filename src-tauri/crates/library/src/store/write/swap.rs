//! Replaces or deletes a file without losing what another program saves at that very moment.
//!
//! No lock binds an editor or an agent tool. So the old file is moved aside and looked at once more
//! before it is deleted, and moved back if it is not the one that was expected.

use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempPath;

/// Puts `staged` in the place of `target`. False if that turned out to hold something else, which then stays.
pub(super) fn replace(
    staged: TempPath,
    target: &Path,
    is_expected: impl Fn(&Path) -> bool,
) -> io::Result<bool> {
    // Not every file system can exchange. There, the check just before this call is all there is.
    if exchange(&staged, target).is_err() {
        staged.persist(target)?;
        return Ok(true);
    }
    if is_expected(&staged) {
        return Ok(true);
    }
    exchange(&staged, target).map(|()| false)
}

/// Deletes `target` by way of `aside`. False if it turned out to hold something else, which then stays.
pub(super) fn delete(
    target: &Path,
    aside: &Path,
    is_expected: impl Fn(&Path) -> bool,
) -> io::Result<bool> {
    fs::rename(target, aside)?;
    if is_expected(aside) {
        return fs::remove_file(aside).map(|()| true);
    }
    fs::rename(aside, target).map(|()| false)
}

#[cfg(target_os = "linux")]
fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};

    Ok(renameat_with(
        CWD,
        first,
        CWD,
        second,
        RenameFlags::EXCHANGE,
    )?)
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
