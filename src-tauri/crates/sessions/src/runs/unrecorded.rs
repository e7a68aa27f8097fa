//! Edits that a copy of a patching step left in the run's worktree without recording them.
//!
//! The next patch must not be built on them, since the checkout will never have them. So they are saved as
//! a diff and set aside before the next patching copy starts, and are put back when the run ends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rolecall_library::store::write::replace_own_file;
use rolecall_library::{Project, Result};

use crate::artifacts::{Baseline, patch_files};
use crate::git::{Snapshots, scratch_error};
use crate::patch::{FileChange, FileState};
use crate::worktree::Worktree;

#[derive(Default)]
pub(super) struct UnrecordedEdits {
    /// The files as the running copy found them.
    baseline: Option<Baseline>,
    /// What the last copy left in the worktree.
    left: Vec<FileChange>,
    set_aside: Vec<Vec<FileChange>>,
}

impl UnrecordedEdits {
    /// Clears the worktree for the next copy. Returns the file in which it saved any edits.
    pub fn before_copy(&mut self, worktree: &Worktree) -> Result<Option<PathBuf>> {
        let mut saved = None;
        if !self.left.is_empty() {
            let number = self.set_aside.len() + 1;
            let file = worktree
                .top()
                .with_extension(format!("unrecorded-{number}.diff"));
            replace_own_file(&file, diff_of(worktree, &self.left)?.as_bytes())?;
            saved = Some(file);
            let reversed: Vec<_> = self.left.iter().rev().map(FileChange::reversed).collect();
            self.set_aside.push(std::mem::take(&mut self.left));
            apply_where_possible(&worktree.path, &reversed);
        }
        match &mut self.baseline {
            Some(baseline) => baseline.tree = baseline.snapshots.take()?,
            None => self.baseline = Some(Baseline::take(&worktree.path)?),
        }
        Ok(saved)
    }

    /// Notes how the worktree now differs from what the copy's patches hold.
    pub fn after_copy(&mut self, project: &Project, run_id: &str, session_id: &str) -> Result<()> {
        let Some(Baseline { snapshots, tree }) = &mut self.baseline else {
            return Ok(());
        };
        let now = snapshots.take()?;
        for mut change in snapshots.changes(tree, &now)? {
            if let Some(last) = patch_files::latest_by(project, run_id, session_id, &change.path)? {
                change.before = last.after;
            }
            if change.before != change.after {
                self.left.push(change);
            }
        }
        Ok(())
    }

    /// An edit to lines that a later patch changed stays only in its diff.
    pub fn put_back(&mut self, worktree: &Worktree) {
        for changes in self.set_aside.drain(..) {
            apply_where_possible(&worktree.path, &changes);
        }
    }
}

fn apply_where_possible(folder: &Path, changes: &[FileChange]) {
    for change in changes {
        if let Ok(current) = FileState::read(folder, &change.path)
            && let Ok(changed) = change.apply_to(current.as_ref())
        {
            FileState::replace(folder, &change.path, changed.as_ref()).ok();
        }
    }
}

/// Like a patch's diff, its paths start at the repository's top.
fn diff_of(worktree: &Worktree, changes: &[FileChange]) -> Result<String> {
    let scratch = tempfile::tempdir().map_err(scratch_error)?;
    let top = scratch.path().join("files");
    rolecall_library::store::disk::create_private_folder(&top).map_err(scratch_error)?;
    let project = worktree.project_folder();
    let paths: BTreeSet<_> = changes.iter().map(|it| project.join(&it.path)).collect();
    let mut snapshots = Snapshots::new(&top)?;
    let mut snapshot = |side: fn(&FileChange) -> Option<&FileState>| {
        // Deletions come first, since a folder may take a file's place.
        let (absent, present): (Vec<_>, Vec<_>) = changes.iter().partition(|it| side(it).is_none());
        for change in absent.into_iter().chain(present) {
            FileState::replace(&top.join(project), &change.path, side(change))?;
        }
        snapshots.take_files(paths.clone())
    };
    let before = snapshot(|change| change.before.as_ref())?;
    let after = snapshot(|change| change.after.as_ref())?;
    snapshots.diff(&before, &after)
}
