//! Puts a run's patches into the checkout, and tells which of them it holds.

mod files;

use std::collections::BTreeSet;
use std::path::Path;

use rolecall_library::store::disk::path_text;
use rolecall_library::store::write::{Reason, Writer};
use rolecall_library::{Error, ErrorCode, Project, Result};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use self::files::PatchedFiles;
use super::{Run, Runs};
use crate::artifacts::patch_files;
use crate::git::{Direction, Offsets, Snapshots};
use crate::patch::FileChange;

/// Artifact ids.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppliedPatches {
    pub applied: Vec<String>,
    /// Those that the checkout held before.
    pub already_applied: Vec<String>,
    /// The path of the run's worktree, when the checkout has every patch and the worktree holds more.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub kept_worktree: Option<String>,
}

struct RunPatch {
    id: String,
    /// `None` for a patch that has only its diff, when that no longer fits the checkout.
    changes: Option<Vec<FileChange>>,
}

impl Runs<'_> {
    /// Applies the patches with these ids, or with none given all of them, to this checkout: all or nothing.
    pub fn apply_patches(&self, run_id: &str, ids: &[String]) -> Result<AppliedPatches> {
        self.project
            .environment()
            .require_person("apply a run's patches")?;
        let run = self.get(run_id)?;
        let chosen: BTreeSet<_> = run.patches(ids)?.into_iter().map(|(id, _)| id).collect();
        let writer = Writer::begin(self.project, Reason::Patch)?;
        let patches = load_patches(self.project, &run)?;
        let mut files = PatchedFiles::new(self.project.root());
        let held = take_back_held(&patches, &mut files);

        let mut outcome = AppliedPatches::default();
        for patch in patches.iter().filter(|patch| chosen.contains(&patch.id)) {
            if held.contains(&patch.id) {
                outcome.already_applied.push(patch.id.clone());
            } else {
                outcome.applied.push(patch.id.clone());
            }
        }
        let is_wanted = |patch: &&RunPatch| chosen.contains(&patch.id) || held.contains(&patch.id);
        if !outcome.applied.is_empty() {
            // The held patches go in again, so that all are applied in the order in which they were made.
            for patch in patches.iter().filter(is_wanted) {
                patch.apply(&mut files)?;
            }
            files.write(&writer)?;
        }
        drop(writer);
        if !patches.is_empty() && patches.iter().all(|patch| is_wanted(&patch)) {
            outcome.kept_worktree = remove_applied_worktree(self.project, run, &patches)?;
        }
        Ok(outcome)
    }

    /// The ids of the run's patches that this checkout holds now.
    pub fn applied_patches(&self, run_id: &str) -> Result<Vec<String>> {
        let patches = load_patches(self.project, &self.get(run_id)?)?;
        let held = take_back_held(&patches, &mut PatchedFiles::new(self.project.root()));
        let ids = patches.into_iter().map(|patch| patch.id);
        Ok(ids.filter(|id| held.contains(id)).collect())
    }
}

impl RunPatch {
    fn apply(&self, files: &mut PatchedFiles) -> Result<()> {
        let conflict = |problem: String| {
            let message = format!("nothing was applied, because {} {problem}", self.id);
            Error::new(ErrorCode::Conflict, message).with_hint(
                "the patch needs an earlier patch or edit of the run, or the checkout has changed there",
            )
        };
        let changes = self.changes.as_ref();
        for change in changes.ok_or_else(|| conflict("does not fit the checkout".into()))? {
            let file = files.get(&change.path)?;
            *file = change
                .apply_to(file.as_ref())
                .map_err(|_| conflict(format!("conflicts with {}", change.path)))?;
        }
        Ok(())
    }
}

/// The ids of the patches that `files` hold. Each is taken out of them, last first, since a later patch may
/// have changed the lines of an earlier one.
fn take_back_held(patches: &[RunPatch], files: &mut PatchedFiles) -> BTreeSet<String> {
    let mut held = BTreeSet::new();
    for (position, patch) in patches.iter().enumerate().rev() {
        let Some(changes) = &patch.changes else {
            continue;
        };
        // A checkout that never had the earlier patch looks the same as one that has both.
        if undoes_earlier(changes, &patches[..position]) {
            continue;
        }
        let is_held = changes.iter().all(|change| {
            let file = files.get(&change.path);
            file.is_ok_and(|file| change.is_applied_to(file.as_ref()))
        });
        if !is_held {
            continue;
        }
        held.insert(patch.id.clone());
        for change in changes {
            if let Ok(file) = files.get(&change.path)
                && let Ok(earlier) = change.reversed().apply_to(file.as_ref())
            {
                *file = earlier;
            }
        }
    }
    held
}

fn undoes_earlier(changes: &[FileChange], earlier: &[RunPatch]) -> bool {
    let earlier = earlier
        .iter()
        .filter_map(|patch| patch.changes.as_ref())
        .flatten();
    let restores_a_file = |change: &FileChange| {
        earlier
            .clone()
            .any(|it| it.path == change.path && it.before == change.after)
    };
    !changes.is_empty() && changes.iter().all(restores_a_file)
}

/// In the order in which they were recorded.
fn load_patches(project: &Project, run: &Run) -> Result<Vec<RunPatch>> {
    let recorded = run.patches(&[])?;
    let mut stored = patch_files::load(project, &run.summary.id)?;
    let changes = if stored.is_empty() && !recorded.is_empty() {
        let diffs: Vec<_> = recorded.iter().map(|(_, it)| it.diff.as_str()).collect();
        changes_from_diffs(project.root(), &diffs)?
    } else {
        recorded.iter().map(|(id, _)| stored.remove(*id)).collect()
    };
    let patches = recorded.into_iter().zip(changes);
    let patches = patches.map(|((id, _), changes)| RunPatch {
        id: id.clone(),
        changes,
    });
    Ok(patches.collect())
}

/// For runs that were stored with diffs alone. Only its line numbers say where such a patch was made.
fn changes_from_diffs(root: &Path, diffs: &[&str]) -> Result<Vec<Option<Vec<FileChange>>>> {
    let mut snapshots = Snapshots::new(root)?;
    let paths = diffs
        .iter()
        .filter_map(|diff| snapshots.files_of(diff).ok());
    let mut tree = snapshots.take_files(paths.flatten().collect())?;
    for diff in diffs.iter().rev() {
        let earlier = snapshots.apply(&tree, diff, Direction::Reverse, Offsets::Refused);
        tree = earlier.unwrap_or(tree);
    }
    let mut changes = Vec::new();
    for diff in diffs {
        match snapshots.apply(&tree, diff, Direction::Forward, Offsets::Refused) {
            Ok(patched) => {
                changes.push(Some(snapshots.changes(&tree, &patched)?));
                tree = patched;
            }
            Err(_) => changes.push(None),
        }
    }
    Ok(changes)
}

/// Once the checkout holds every patch, a worktree that holds nothing else has served its purpose.
/// Returns its path if it stays for what else it holds.
fn remove_applied_worktree(
    project: &Project,
    run: Run,
    patches: &[RunPatch],
) -> Result<Option<String>> {
    let Some(worktree) = run.worktree.filter(|_| run.summary.status.has_ended()) else {
        return Ok(None);
    };
    if super::is_in_use(project, &worktree)? {
        return Ok(None);
    }
    let changes = patches.iter().filter_map(|patch| patch.changes.as_ref());
    let kept = worktree.remove_if_only_changed_by(&changes.flatten().collect::<Vec<_>>());
    let sql = "UPDATE run SET worktree = ? WHERE id = ?";
    project
        .store()
        .execute(sql, (json!(kept), &run.summary.id))?;
    Ok(kept.map(|worktree| path_text(&worktree.path)))
}
