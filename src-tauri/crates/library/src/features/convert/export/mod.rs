//! Export: keeps copies of definitions in other tools' folders, and knows which files there are its own.

mod item;
mod plan;
mod prune;
mod sources;
mod target;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::foreign::file_stem;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::message::RequestOption;
use rolecall_formats::{discovery, message};
use serde::Deserialize;
use ts_rs::TS;

pub use self::item::{ExportItem, ExportPreview, ExportStatus, StaleCopy};
use self::plan::Planner;
use self::sources::ImportSources;
use self::target::Target;
use super::lock::Lock;
use crate::agents::resolve;
use crate::agents::rows::{Agents, Row};
use crate::sources::copies::Exported;
use crate::store::disk::{self, read_text};
use crate::store::lock::text_digest;
use crate::store::write::{Reason, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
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
    /// The fingerprints of the changes that a person was shown. When given, no other change is made.
    #[ts(as = "Option<Vec<String>>")]
    pub reviewed: Option<HashSet<String>>,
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

/// Writes definitions into other tools' folders.
#[derive(Clone, Copy)]
pub struct Exporter<'a> {
    project: &'a Project,
}

impl<'p> Exporter<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project }
    }

    /// One item for each definition and target, then one for each export that is pruned.
    pub fn export(&self, request: &ExportRequest) -> Result<Vec<ExportItem>> {
        let writer = (request.mode == ExportMode::Write)
            .then(|| Writer::begin(self.project, Reason::Export))
            .transpose()?;
        let mut lock = Lock::read(self.project, request.scope)?;
        let targets = targets(request, &lock)?;
        let rows = Agents::new(self.project).rows()?;
        let covered = covered(&rows, request)?;

        let targets = targets
            .iter()
            .map(|&tool| Target::new(self.project, tool, request.scope, &rows, &covered))
            .collect();
        let check = WriteCheck::new(self.project)?;
        let planner = Planner {
            project: self.project,
            request,
            targets,
            lock: &lock,
            sources: ImportSources::of(self.project, &rows)?,
            check: &check,
            writer: writer.as_ref(),
        };
        let mut planned: Vec<_> = covered
            .par_iter()
            .flat_map_iter(|row| planner.plan(row))
            .collect();
        planned.extend(planner.prune(&rows));
        item::refuse_shared_files(&mut planned);
        if planned.iter().any(item::Planned::changes_a_file) {
            lock.require_writable(&check)?;
        }
        if let Some(writer) = &writer {
            item::commit(writer, &mut planned, &mut lock)?;
            lock.save(writer)?;
        }
        Ok(planned
            .into_iter()
            .filter(|planned| planned.is_shown)
            .map(|planned| planned.item)
            .collect())
    }

    /// `target_name` is portable, so the path is always directly in the tool's agents folder.
    pub(super) fn export_path(&self, target: Tool, scope: Scope, target_name: &str) -> PathBuf {
        discovery::export_path(target, scope, target_name, self.project)
    }

    /// The record of the export whose real path is `path`, whether or not it was edited since.
    pub(super) fn export_at<'a>(
        &self,
        path: &Path,
        tool: Tool,
        scope: Scope,
        lock: &'a Lock,
    ) -> Option<&'a Exported> {
        let text = disk::path_text(path);
        let target_name = file_stem(&text);
        let is_there = || {
            dunce::canonicalize(self.export_path(tool, scope, target_name))
                .is_ok_and(|real| real == path)
        };
        lock.exported(tool, target_name, None)
            .filter(|_| is_there())
    }

    /// [`export_at`](Self::export_at), if the file is just as Rolecall wrote it.
    pub(super) fn untouched_export_at<'a>(
        &self,
        path: &Path,
        tool: Tool,
        scope: Scope,
        lock: &'a Lock,
    ) -> Option<&'a Exported> {
        self.export_at(path, tool, scope, lock)?;
        let digest = text_digest(&read_text(path).ok()?);
        lock.exported(tool, file_stem(&disk::path_text(path)), Some(&digest))
            .filter(|record| record.digest == digest)
    }

    /// Whether `path` is an export of the definition `name`, as when one has taken a deleted source's place.
    pub(super) fn is_untouched_export_of(
        &self,
        name: &str,
        path: &Path,
        tool: Tool,
        scope: Scope,
        lock: &Lock,
    ) -> bool {
        self.untouched_export_at(path, tool, scope, lock)
            .is_some_and(|export| export.name == name)
    }
}

fn targets(request: &ExportRequest, lock: &Lock) -> Result<Vec<Tool>> {
    let known: Vec<_> = Tool::export_targets().collect();
    let usage = |message: &str| {
        let choices = known
            .iter()
            .map(|tool| tool.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        Err(Error::new(ErrorCode::Usage, message).with_hint(message![
            "give ",
            RequestOption::To,
            " one or more of ",
            choices
        ]))
    };
    let mut targets = request.targets.clone();
    if targets.is_empty() {
        targets.extend(lock.targets().filter(|target| known.contains(target)));
    }
    let mut seen = HashSet::new();
    targets.retain(|&target| seen.insert(target));
    match &targets[..] {
        [] => usage("nothing was exported before, so there is no tool to export to"),
        _ if targets.iter().any(|target| !known.contains(target)) => {
            usage("Pi is not a tool to export to")
        }
        _ => Ok(targets),
    }
}

fn covered<'a>(rows: &'a [Row], request: &ExportRequest) -> Result<Vec<&'a Row>> {
    let is_stored_there = |row: &&Row| {
        let is_there = row.scope != Scope::BuiltIn
            && row.scope.is_in_project() == request.scope.is_in_project();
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
