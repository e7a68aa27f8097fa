//! Records a patch: either the edits that a session has made, or a diff that it wrote.

use std::path::Path;

use rolecall_formats::kind::{PATCH, Patch, Schema};
use rolecall_library::{Error, Result};
use serde_json::{Map, Value, json};

use super::ledger::{Ledger, invalid_field, refusal};
use super::{Owner, patch_files};
use crate::git::{Direction, Offsets, Snapshots, Tree};
use crate::patch::{FileChange, FileState};

/// The files as they were before the edits that no patch holds yet.
pub(crate) struct Baseline {
    pub snapshots: Snapshots,
    pub tree: Tree,
}

/// What a patch changes.
struct Edits {
    changes: Vec<FileChange>,
    /// The baseline for the next patch, if these changes are on the disk.
    next_baseline: Option<Tree>,
}

impl Baseline {
    /// Fails outside a git repository.
    pub fn take(directory: &Path) -> Result<Self> {
        let mut snapshots = Snapshots::new(directory)?;
        let tree = snapshots.take()?;
        Ok(Self { snapshots, tree })
    }

    /// The edits since the baseline, and their diff.
    fn capture(&mut self) -> Result<(Edits, String)> {
        let now = self.snapshots.take()?;
        let changes = self.snapshots.changes(&self.tree, &now)?;
        let diff = self.snapshots.diff(&self.tree, &now)?;
        let edits = Edits {
            changes,
            next_baseline: Some(now),
        };
        Ok((edits, diff))
    }

    /// An agent's own `git diff` also holds the user's uncommitted work and earlier steps' edits. Such a diff
    /// does not apply to the baseline, so it is refused.
    fn resolve(&self, directory: &Path, diff: &str) -> Result<Edits> {
        let Self { snapshots, tree } = self;
        snapshots.files_of(diff)?;
        let patched = snapshots.apply(tree, diff, Direction::Forward, Offsets::Allowed)?;
        let changes = snapshots.changes(tree, &patched)?;
        let is_on_disk = changes.iter().all(|change| {
            FileState::read(directory, &change.path)
                .is_ok_and(|file| change.is_applied_to(file.as_ref()))
        });
        Ok(Edits {
            changes,
            next_baseline: is_on_disk.then_some(patched),
        })
    }
}

impl Ledger {
    pub(super) fn record_patch(&self, schema: &Schema, mut data: Value) -> Result<String> {
        let mut baseline = self.baseline.lock();
        let mut captured = None;
        if let Value::Object(fields) = &mut data {
            if let Some(baseline) = baseline.as_mut().filter(|_| lacks_diff(fields)) {
                let (edits, diff) = baseline.capture()?;
                fields.insert("diff".into(), diff.into());
                captured = Some(edits);
            }
            if fields.get("finding_ids").is_none_or(Value::is_null) {
                let ids = self.findings()?.into_iter().map(|finding| finding.id);
                let assigned = ids.filter(|id| self.assigned.contains(id));
                fields.insert("finding_ids".into(), assigned.collect());
            }
        }
        let mut patch: Patch = serde_json::from_value(schema.conform(data).map_err(refusal)?)?;
        self.check_patch(&patch)?;
        if !patch.diff.ends_with('\n') {
            patch.diff.push('\n');
        }
        let edits = match (captured, baseline.as_ref()) {
            (Some(edits), _) => edits,
            (None, Some(baseline)) => {
                let hint = "make the edits and leave `diff` out, to have them recorded";
                let resolved = baseline.resolve(&self.directory, &patch.diff);
                resolved.map_err(|cause| does_not_apply(cause).with_hint(hint))?
            }
            (None, None) => {
                resolve_on_disk(&self.directory, &patch.diff).map_err(does_not_apply)?
            }
        };
        if edits.changes.is_empty() {
            return Err(invalid_field("diff", "changes nothing"));
        }

        let id = self.project.store().write(|_| {
            let id = self.store(PATCH, &patch.summary, &json!(patch))?;
            if let Owner::Run(run_id) = &self.owner {
                patch_files::store(&self.project, run_id, &id, &edits.changes)?;
            }
            Ok(id)
        })?;
        if let (Some(baseline), Some(tree)) = (baseline.as_mut(), edits.next_baseline) {
            baseline.tree = tree;
        }
        Ok(id)
    }

    fn check_patch(&self, patch: &Patch) -> Result<()> {
        if patch.summary.trim().is_empty() {
            return Err(invalid_field("summary", "must not be empty"));
        }
        if patch.diff.trim().is_empty() {
            return Err(invalid_field(
                "diff",
                "is empty: there is no change to record",
            ));
        }
        let findings = self.findings()?;
        let is_unknown = |id: &&String| findings.iter().all(|finding| finding.id != **id);
        match patch.finding_ids.iter().find(is_unknown) {
            Some(unknown) => Err(invalid_field(
                "finding_ids",
                format!("holds {unknown:?}, which is no finding's id"),
            )),
            None => Ok(()),
        }
    }
}

/// Without a baseline, the diff may describe an edit that is still to be made or one that is on the disk.
/// A match at the lines that it names comes first, since an alike block may match further away.
fn resolve_on_disk(directory: &Path, diff: &str) -> Result<Edits> {
    let mut snapshots = Snapshots::new(directory)?;
    let now = snapshots.take_files(snapshots.files_of(diff)?)?;
    let forward = |offsets| {
        let patched = snapshots.apply(&now, diff, Direction::Forward, offsets)?;
        snapshots.changes(&now, &patched)
    };
    let already_made = || {
        let original = snapshots.apply(&now, diff, Direction::Reverse, Offsets::Refused)?;
        snapshots.changes(&original, &now)
    };
    let changes = forward(Offsets::Refused)
        .or_else(|_| already_made())
        .or_else(|_| forward(Offsets::Allowed))?;
    Ok(Edits {
        changes,
        next_baseline: None,
    })
}

fn lacks_diff(fields: &Map<String, Value>) -> bool {
    match fields.get("diff") {
        None | Some(Value::Null) => true,
        Some(diff) => diff.as_str().is_some_and(|text| text.trim().is_empty()),
    }
}

fn does_not_apply(cause: Error) -> Error {
    let problem = format!("does not apply to the files as you found them ({cause})");
    invalid_field("diff", problem)
}
