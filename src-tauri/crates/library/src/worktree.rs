//! Git worktrees that begin as a copy of a checkout's current state, so that an agent's edits stay out of it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, ErrorCode, Project, Result};

/// Git fails on meeting a worktree that is half made, and Workers start side by side.
static ADDING: Mutex<()> = Mutex::new(());

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Worktree {
    /// The folder to work in. It lies below the worktree's top when the project lies below its repository's.
    pub path: PathBuf,
    pub branch: String,
    /// The commit that the branch began at.
    pub commit: String,
    /// The tree of the files that it began with, uncommitted changes included.
    pub base: String,
}

impl Project {
    /// Makes a worktree on the branch `rolecall/<label>` that holds the files of `from` as they are now.
    /// What is uncommitted there is uncommitted here; ignored files are left out.
    pub fn create_worktree(&self, label: &str, from: &Path) -> Result<Worktree> {
        let commit = git(from, &["rev-parse", "--verify", "HEAD"]).map_err(|cause| {
            let message = format!(
                "a worktree needs a commit, and {} has none ({cause})",
                from.display()
            );
            Error::new(ErrorCode::Blocked, message).with_hint(
                "commit with git first, or pass `--workspace local` to work in the folder itself",
            )
        })?;
        let base = tree_of(from)?;
        let prefix = git(from, &["rev-parse", "--show-prefix"])?;
        let top = self.environment().data_dir.join("worktrees").join(label);
        let branch = format!("rolecall/{label}");

        let adding = ADDING.lock();
        run(command(from)
            .args(["worktree", "add", "--no-checkout", "-b", &branch])
            .arg(&top)
            .arg(&commit))?;
        drop(adding);
        git(&top, &["read-tree", "-u", "--reset", &base])?;
        git(&top, &["reset", "--quiet"])?;
        let path = top.join(prefix).components().collect();
        Ok(Worktree {
            path,
            branch,
            commit,
            base,
        })
    }
}

impl Worktree {
    /// Whether anything in it would be lost by removing it: an edit, a new file (even an ignored one) or a commit.
    pub fn has_changes(&self) -> Result<bool> {
        let tips = git(&self.path, &["rev-parse", "HEAD", &self.branch])?;
        let ignored = [
            "ls-files",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
            ":/",
        ];
        Ok(tips.lines().any(|tip| tip != self.commit)
            || tree_of(&self.path)? != self.base
            || !git(&self.path, &ignored)?.is_empty())
    }

    /// Removes it and its branch unless it [has changes](Self::has_changes). Returns whether it is gone.
    pub fn remove_if_unchanged(&self) -> Result<bool> {
        if !self.path.exists() {
            return Ok(true);
        }
        if self.has_changes()? {
            return Ok(false);
        }
        let top = git(&self.path, &["rev-parse", "--show-toplevel"])?;
        let repository = git(
            &self.path,
            &["rev-parse", "--path-format=absolute", "--git-common-dir"],
        )?;
        git(
            repository.as_ref(),
            &["worktree", "remove", "--force", &top],
        )?;
        git(
            repository.as_ref(),
            &["branch", "--delete", "--force", &self.branch],
        )?;
        Ok(true)
    }
}

/// Runs git in `directory`, with no hook, and returns what it printed without the last line ending.
pub fn git(directory: &Path, arguments: &[&str]) -> Result<String> {
    run(command(directory).args(arguments))
}

/// The id of a tree that holds the files of a checkout as they are now. Its index is left alone.
pub fn tree_of(directory: &Path) -> Result<String> {
    let index = PathBuf::from(git(
        directory,
        &["rev-parse", "--path-format=absolute", "--git-path", "index"],
    )?);
    let scratch = tempfile::tempdir().map_err(|error| Error::io("read", &index, &error))?;
    let copy = scratch.path().join("index");
    if index.exists() {
        copy_index(&index, &copy).map_err(|error| Error::io("read", &index, &error))?;
    }
    run(command(directory)
        .env("GIT_INDEX_FILE", &copy)
        .args(["add", "--all", ":/"]))?;
    run(command(directory)
        .env("GIT_INDEX_FILE", &copy)
        .arg("write-tree"))
}

/// Git rereads files that are as new as its index, so the copy must not look newer than the original.
fn copy_index(index: &Path, copy: &Path) -> std::io::Result<()> {
    let modified = fs::metadata(index)?.modified()?;
    fs::copy(index, copy)?;
    File::options()
        .write(true)
        .open(copy)?
        .set_modified(modified)
}

pub(crate) fn command(directory: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(directory).args([
        "-c",
        "core.hooksPath=/dev/null",
        "-c",
        "core.fsmonitor=false",
    ]);
    // Set when Rolecall is itself run from a git hook, and they would override `-C`.
    for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        command.env_remove(name);
    }
    command.stdin(Stdio::null());
    command
}

pub(crate) fn run(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .map_err(|error| Error::new(ErrorCode::Io, format!("cannot run git: {error}")))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let lines = said.lines().map(|line| {
            line.trim_start_matches("error: ")
                .trim_start_matches("fatal: ")
        });
        return Err(Error::new(
            ErrorCode::Io,
            format!("git says: {}", Vec::from_iter(lines).join("; ")),
        ));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}
