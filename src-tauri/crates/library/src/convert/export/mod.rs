//! Export: keeps copies of definitions in other tools' folders, and knows which files there are its own.

mod plan;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::convert::FieldFate;
use rolecall_formats::convert::export::TARGETS;
use rolecall_formats::foreign::dialect::Dialect;
use rolecall_formats::foreign::file_stem;
use rolecall_formats::format::{Scope, Tool};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::plan::{Planned, Planner, Record};
use super::lock::Lock;
use super::{Reach, files};
use crate::rows::Row;
use crate::write::{Reason, Writer};
use crate::{Error, ErrorCode, Project, Result, disk, resolve};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExportRequest {
    /// Empty for every definition stored in the project, or with the `user` scope in the home folder.
    pub names: Vec<String>,
    /// Empty for the tools exported to before.
    pub targets: Vec<Tool>,
    /// Whether to write into the project's folders or the user's.
    pub scope: Scope,
    pub enabled_only: bool,
    pub allow_wider: bool,
    pub replace: bool,
    pub prune: bool,
    pub mode: ExportMode,
}

rolecall_formats::keywords! {
    pub enum ExportMode {
        Write = "write",
        DryRun = "dry-run",
        /// A dry run that adds each file's diff, and its authority before and after.
        Preview = "preview",
        /// A dry run that also finds the exports of definitions that the project no longer has.
        Check = "check",
    }
}

rolecall_formats::keywords! {
    /// In a dry run, `written` and `removed` say what would be.
    pub enum ExportStatus {
        Written = "written",
        Unchanged = "unchanged",
        Source = "source",
        Removed = "removed",
        Conflict = "conflict",
        Blocked = "blocked",
    }
}

/// One definition in one tool.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExportItem {
    pub name: String,
    pub target: Tool,
    pub destination_path: String,
    pub status: ExportStatus,
    /// Why, where the status needs a reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// What the agent can do in the target that its definition does not allow.
    pub gains: Vec<String>,
    pub fields: Vec<FieldFate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Box<ExportPreview>>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ExportPreview {
    pub before: Reach,
    pub after: Reach,
    pub diff: String,
}

impl ExportStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Conflict | Self::Blocked)
    }
}

impl Project {
    /// One item for each definition and target, then one for each export that is pruned.
    pub fn export(&self, request: &ExportRequest) -> Result<Vec<ExportItem>> {
        let writer = (request.mode == ExportMode::Write).then(|| self.writer(Reason::Export)).transpose()?;
        let mut lock = self.lock(request.scope)?;
        let targets = targets(request, &lock)?;
        let rows = self.rows()?;
        let covered = covered(&rows, request)?;

        let planner = Planner::new(self, request, &targets, &rows, &covered, &lock, writer.as_ref());
        let mut planned: Vec<Planned> = covered.par_iter().flat_map_iter(|row| planner.plan(row)).collect();
        planned.extend(planner.prune(&rows));
        if let Some(writer) = &writer {
            commit(writer, &mut planned)?;
            planned.iter_mut().for_each(|planned| record(&mut lock, planned));
            lock.save(writer)?;
        }
        Ok(planned.into_iter().filter(|planned| planned.is_shown).map(|planned| planned.item).collect())
    }

    /// `target_name` is portable, so the path is always directly in the tool's agents folder.
    pub(super) fn export_path(&self, target: Tool, scope: Scope, target_name: &str) -> PathBuf {
        self.tool_folder(target, scope)
            .join("agents")
            .join(format!("{target_name}{}", Dialect::of(target).extension))
    }

    /// Whether an export has taken the place of a source that was deleted.
    pub(super) fn is_own_export(&self, path: &Path, tool: Tool, scope: Scope, lock: &Lock) -> bool {
        let text = disk::path_text(path);
        let target_name = file_stem(&text);
        lock.exported(tool, target_name).is_some()
            && dunce::canonicalize(self.export_path(tool, scope, target_name)).is_ok_and(|real| real == path)
    }
}

fn targets(request: &ExportRequest, lock: &Lock) -> Result<Vec<Tool>> {
    let usage = |message: &str| {
        let choices = TARGETS.map(Tool::as_str).join(", ");
        Err(Error::new(ErrorCode::Usage, message).with_hint(format!("give --to one or more of {choices}")))
    };
    let mut targets = request.targets.clone();
    if targets.is_empty() {
        targets.extend(TARGETS.iter().filter(|target| lock.records.exports.contains_key(target)));
    }
    let mut seen = HashSet::new();
    targets.retain(|&target| seen.insert(target));
    match &targets[..] {
        [] => usage("nothing was exported before, so there is no tool to export to"),
        _ if targets.iter().any(|target| !TARGETS.contains(target)) => usage("Pi is not a tool to export to"),
        _ => Ok(targets),
    }
}

fn covered<'a>(rows: &'a [Row], request: &ExportRequest) -> Result<Vec<&'a Row>> {
    let is_stored_there = |row: &&Row| {
        let is_there =
            row.scope != Scope::BuiltIn && row.scope.is_in_project() == request.scope.is_in_project();
        is_there && row.tool.is_none() && row.claims_name
    };
    let mut covered: Vec<_> = rows.iter().filter(is_stored_there).collect();
    // Rows of one name are in order of precedence.
    covered.dedup_by_key(|row| &row.name);
    if !request.names.is_empty() {
        let named = |name: &String| {
            covered
                .iter()
                .copied()
                .find(|row| row.name == *name)
                .map_or_else(|| resolve::find(rows, name), Ok)
        };
        covered = request.names.iter().map(named).collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        covered.retain(|row| seen.insert(row.id));
    }
    covered.retain(|row| row.enabled || !request.enabled_only);
    Ok(covered)
}

fn commit(writer: &Writer<'_>, planned: &mut [Planned]) -> Result<()> {
    let (waiting, staged): (Vec<_>, Vec<_>) = planned
        .iter_mut()
        .filter_map(|planned| planned.staged.take().map(|staged| (planned, *staged)))
        .unzip();
    for (planned, outcome) in waiting.into_iter().zip(writer.commit(staged)?) {
        if let Err(error) = outcome {
            planned.fail(&error);
        }
    }
    Ok(())
}

fn record(lock: &mut Lock, planned: &mut Planned) {
    let records = lock.records.exports.entry(planned.item.target).or_default();
    match planned.record.take() {
        Some(Record::Keep(target_name, record)) => drop(records.insert(target_name, record)),
        Some(Record::Forget(target_name)) => drop(records.remove(&target_name)),
        None => {}
    }
}

impl Planned {
    fn fail(&mut self, error: &Error) {
        let status =
            if error.code == ErrorCode::Conflict { ExportStatus::Conflict } else { ExportStatus::Blocked };
        self.settle(status, files::explained(error));
    }

    /// Ends the item with nothing to write or record.
    fn settle(&mut self, status: ExportStatus, detail: impl Into<String>) {
        (self.item.status, self.item.detail, self.record) = (status, Some(detail.into()), None);
    }
}
