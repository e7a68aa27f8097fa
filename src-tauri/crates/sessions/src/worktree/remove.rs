//! Removes a worktree only when it is certain that no work goes with it.

use std::fs;
use std::path::Path;

use rolecall_library::{Error, Result};

use super::inventory::Inventory;
use super::{REGISTERING, Worktree};
use crate::git::{self, Git, git};
use crate::patch::FileChange;

/// What git keeps for a worktree in which nothing is under way. Anything else, such as a rebase, a lock or a
/// submodule's repository, may be work.
const IDLE_GIT_FILES: [&str; 12] = [
    "COMMIT_EDITMSG",
    "FETCH_HEAD",
    "HEAD",
    "ORIG_HEAD",
    "commondir",
    "config.worktree",
    "gitdir",
    "index",
    "info",
    "logs",
    "refs",
    "reftable",
];

impl Worktree {
    /// Removes it and its branch if nothing in it has changed. Returns it if it is kept.
    pub fn remove_if_unchanged(self) -> Option<Self> {
        self.remove_if_only_changed_by(&[])
    }

    /// Like [`remove_if_unchanged`](Self::remove_if_unchanged), where `saved` are changes that are safe elsewhere.
    pub(crate) fn remove_if_only_changed_by(self, saved: &[&FileChange]) -> Option<Self> {
        // Any error leaves a doubt, so the worktree stays.
        let is_removed = self.try_remove(saved).unwrap_or(false);
        (!is_removed && self.top().exists()).then_some(self)
    }

    fn try_remove(&self, saved: &[&FileChange]) -> Result<bool> {
        let top = self.top();
        let mut expected = Inventory::load(top, &self.base)?;
        if top.exists() {
            let now = Inventory::take(top, &expected.repository)?;
            let project = self.project_folder();
            for change in saved {
                expected.accept(&now, &project.join(&change.path), change.after.as_ref());
            }
            // This comes first, because it shows that `.git` still leads to the user's repository.
            if now != expected || self.has_work_in_git(top)? {
                return Ok(false);
            }
        }
        if self.has_moved(&expected.repository, &self.branch)? {
            return Ok(false);
        }
        self.remove(top, &expected.repository)?;
        Ok(true)
    }

    /// Whether there is a commit, a stash, staged content or an operation under way.
    fn has_work_in_git(&self, top: &Path) -> Result<bool> {
        let git_dir = git::repository_path(top, "--git-dir")?;
        let read_failed = |cause| Error::io("read", &git_dir, &cause);
        for entry in fs::read_dir(&git_dir).map_err(read_failed)? {
            let name = entry.map_err(read_failed)?.file_name();
            let name = name.to_string_lossy();
            if !IDLE_GIT_FILES.contains(&&*name) && !name.starts_with("sharedindex.") {
                return Ok(true);
            }
        }
        let staged = git(
            top,
            &["diff-index", "--cached", "--name-only", &self.commit],
        )?;
        let own_refs = git(top, &["for-each-ref", "refs/worktree", "refs/bisect"])?;
        Ok(!staged.is_empty()
            || !own_refs.is_empty()
            || self.has_moved(top, "HEAD")?
            || self.has_stash(top)?)
    }

    /// Whether `reference` is, or ever was, at another commit than the first.
    fn has_moved(&self, directory: &Path, reference: &str) -> Result<bool> {
        let now = git(directory, &["rev-parse", "--verify", reference])?;
        let earlier = git(directory, &["rev-list", "--walk-reflogs", reference, "--"])?;
        Ok(now != self.commit || earlier.lines().any(|commit| commit != self.commit))
    }

    fn has_stash(&self, top: &Path) -> Result<bool> {
        if git(top, &["for-each-ref", "refs/stash"])?.is_empty() {
            return Ok(false);
        }
        // A stash's message names the branch that it was made on. Older git gives only its last part.
        let list = [
            "rev-list",
            "--walk-reflogs",
            "--format=%s",
            "refs/stash",
            "--",
        ];
        Ok(git(top, &list)?.contains(&format!("{}:", self.label())))
    }

    pub(super) fn remove(&self, top: &Path, repository: &Path) -> Result<()> {
        let _only_one = REGISTERING.lock();
        let remove = Git::new(repository).args(&["worktree", "remove", "--force"]);
        let removed = remove.arg(top).text();
        // Git no longer knows a worktree that the user has removed.
        if top.exists() {
            removed?;
        }
        fs::remove_file(Inventory::path(top)).ok();
        self.delete_branch(repository)
    }
}
