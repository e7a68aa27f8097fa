//! Tells which repository a git worktree belongs to, without running git.

use std::path::{Path, PathBuf};

use crate::store::disk;

/// The main checkout (or the bare repository) when `root` is one of its linked worktrees.
pub(super) fn main_checkout(root: &Path) -> Option<PathBuf> {
    let marker = root.join(".git");
    let private = path_in(&marker, "gitdir:")?;
    let common = path_in(&private.join("commondir"), "")?;
    // Any folder can hold files that point at a trusted repository. Only git makes one point back.
    let is_acknowledged = private.parent()? == common.join("worktrees")
        && path_in(&private.join("gitdir"), "")? == marker;
    let checkout = if common.ends_with(".git") {
        common.parent()?
    } else {
        &common
    };
    is_acknowledged.then(|| checkout.to_owned())
}

/// The linked worktrees of the main checkout `root` that still exist.
pub(super) fn worktrees(root: &Path) -> Vec<PathBuf> {
    let entries = root.join(".git/worktrees").read_dir().into_iter();
    let mut worktrees: Vec<PathBuf> = entries
        .flatten()
        .flatten()
        .filter_map(|entry| path_in(&entry.path().join("gitdir"), ""))
        .filter_map(|marker| marker.parent().map(Path::to_owned))
        .collect();
    worktrees.sort();
    worktrees
}

/// The folder in which git keeps what all worktrees share, if `root` is a checkout.
pub(crate) fn common_folder(root: &Path) -> Option<PathBuf> {
    let marker = root.join(".git");
    let private = path_in(&marker, "gitdir:").unwrap_or(marker);
    let common = path_in(&private.join("commondir"), "").unwrap_or(private);
    common.join("HEAD").is_file().then_some(common)
}

/// The real path written in one of git's one-line files, relative to that file's folder.
fn path_in(file: &Path, prefix: &str) -> Option<PathBuf> {
    const LONGEST_PATH: usize = 8192;

    let line = String::from_utf8(disk::read_limited(file, LONGEST_PATH).ok()?).ok()?;
    dunce::canonicalize(file.parent()?.join(line.strip_prefix(prefix)?.trim())).ok()
}
