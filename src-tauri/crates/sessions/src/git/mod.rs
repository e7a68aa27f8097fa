//! Rolecall's own calls to git, none of which runs a command that a repository or its configuration names.
//!
//! A session may have written that configuration, or a script that it points to. So in a user's repository
//! Rolecall only lists files and handles refs, which runs no filter. Whatever reads a file's content happens
//! in a [private repository](Snapshots) that has no configuration.

mod listing;
mod snapshots;

use std::path::{Path, PathBuf};

pub(crate) use rolecall_library::store::git::{
    Git, entries, require_supported_version, scratch_error,
};
use rolecall_library::{Error, Result};

pub(crate) use self::listing::Listing;
pub(crate) use self::snapshots::{Direction, Offsets, Snapshots, Tree};

/// Runs git in `directory`, and returns what it printed without the last line ending.
pub(crate) fn git(directory: &Path, arguments: &[&str]) -> Result<String> {
    Git::new(directory).args(arguments).text()
}

/// An absolute path that `git rev-parse` knows, such as `--git-common-dir`.
pub(crate) fn repository_path(directory: &Path, option: &str) -> Result<PathBuf> {
    git(directory, &["rev-parse", "--path-format=absolute", option]).map(PathBuf::from)
}

/// Lets the repository at `git_dir` read the objects of another, so that they need not be copied.
pub(crate) fn borrow_objects(git_dir: &Path, lender: &Path) -> Result<()> {
    let file = git_dir.join("objects/info/alternates");
    std::fs::write(&file, lender.join("objects").as_os_str().as_encoded_bytes())
        .map_err(|cause| Error::io("write", &file, &cause))
}
