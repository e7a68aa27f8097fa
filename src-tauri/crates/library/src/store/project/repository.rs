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

/// The real path written in one of git's one-line files, relative to that file's folder.
fn path_in(file: &Path, prefix: &str) -> Option<PathBuf> {
    const LONGEST_PATH: usize = 8192;

    let line = String::from_utf8(disk::read_limited(file, LONGEST_PATH).ok()?).ok()?;
    dunce::canonicalize(file.parent()?.join(line.strip_prefix(prefix)?.trim())).ok()
}
