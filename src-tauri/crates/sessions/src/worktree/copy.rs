//! Fills a new worktree from a checkout.

use std::fs;
use std::io;
use std::path::Path;

use rayon::prelude::*;
use rolecall_library::store::disk;
use rolecall_library::{Error, Result};

use crate::git::{self, Git, Listing, git};

pub(super) fn fill(checkout: &Path, top: &Path, listing: &Listing) -> Result<()> {
    git(top, &["read-tree", "HEAD"])?;
    if !listing.sparse_files.is_empty() {
        // Otherwise git would show them as deleted. One that was never committed is not in the index.
        let mark = Git::new(top).args(&["update-index", "--skip-worktree"]);
        mark.input_paths(&listing.sparse_files)?.text().ok();
    }
    listing.files.par_iter().try_for_each(|path| {
        let source = checkout.join(path);
        copy_file(&source, &top.join(path)).map_err(|cause| Error::io("copy", &source, &cause))
    })?;
    for path in &listing.empty_submodules {
        create_folder(&top.join(path))?;
    }
    for path in &listing.repositories {
        copy_repository(&checkout.join(path), &top.join(path))?;
    }
    Ok(())
}

pub(super) fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create the folder", folder, &cause))
}

fn copy_file(source: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    if source.is_symlink() {
        return disk::create_link(&fs::read_link(source)?, target);
    }
    fs::copy(source, target)?;
    // As in any fresh checkout, the copy can be edited.
    let read_only_mode = disk::mode(target).filter(|mode| mode & 0o200 == 0);
    match read_only_mode.and_then(|mode| disk::permissions(mode | 0o200)) {
        Some(writable) => fs::set_permissions(target, writable),
        None => Ok(()),
    }
}

/// Makes `target` a repository at the commit of `source`. It borrows the objects, and copies no configuration.
fn copy_repository(source: &Path, target: &Path) -> Result<()> {
    create_folder(target)?;
    let ask = |arguments: &[&str]| {
        let git = Git::new(source).args(&["--git-dir=.git", "rev-parse"]);
        git.args(arguments).text()
    };
    let format = ask(&["--show-object-format"])?;
    git(target, &["init", "--template=", "--object-format", &format])?;
    let Ok(commit) = ask(&["--verify", "HEAD"]) else {
        return Ok(());
    };
    let lender = ask(&["--path-format=absolute", "--git-common-dir"])?;
    let (lender, git_dir) = (Path::new(&lender), target.join(".git"));
    git::borrow_objects(&git_dir, lender)?;
    let shallow = lender.join("shallow");
    if shallow.is_file() {
        fs::copy(&shallow, git_dir.join("shallow"))
            .map_err(|cause| Error::io("copy", &shallow, &cause))?;
    }
    git(target, &["update-ref", "--no-deref", "HEAD", &commit])?;
    git(target, &["read-tree", "HEAD"]).map(drop)
}
