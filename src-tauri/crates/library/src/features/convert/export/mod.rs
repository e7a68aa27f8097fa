//! Export: keeps copies of agents in other tools' folders, and knows which files there are its own.
//!
//! An export, a sync and the marks on a row all come from one planner. [`coverage`] says what each covers.

pub(super) mod coverage;
mod destination;
mod item;
mod plan;
mod prune;
mod renames;
pub(super) mod run;
mod sources;
mod stale;
pub(super) mod subject;
mod target;
mod upkeep;
mod verified;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;
use rolecall_formats::agent::Agent;
use rolecall_formats::convert::export::{Conversion, Destination, target_name};
use rolecall_formats::foreign::file_stem;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::message::RequestOption;
use rolecall_formats::{discovery, message};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::coverage::{Coverage, Purpose, stored_agents};
pub use self::item::{ExportItem, ExportPreview, ExportStatus, Hold, StaleCopy};
pub(super) use self::item::{Found, Planned};
use super::lineage::Relation;
use super::lock::Lock;
use super::origin::Origins;
use crate::agents::rows::Row;
use crate::agents::select::Selector;
use crate::sources::copies::Exported;
use crate::store::disk::{self, read_text};
use crate::store::lock::text_digest;
use crate::store::write::Reason;
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExportRequest {
    /// Selectors. Empty for every definition stored in the project, or with the `user` scope in the home folder.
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
    /// Each `FROM=TOOL:MODEL`, which the lock file remembers. One with no model is forgotten.
    pub model_map: Vec<String>,
    /// Lists only the fields that lose something, and none of an unchanged copy, which is far quicker.
    pub is_brief: bool,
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

impl ExportRequest {
    /// One with no names, no targets and no options.
    pub fn new(scope: Scope, mode: ExportMode) -> Self {
        Self {
            names: Vec::new(),
            targets: Vec::new(),
            scope,
            enabled_only: false,
            allow_wider: false,
            replace: false,
            prune: false,
            mode,
            model_map: Vec::new(),
            is_brief: false,
            reviewed: None,
        }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct ExportReport {
    /// One for each agent and target, then one for each copy that is removed.
    pub items: Vec<ExportItem>,
    /// In a check, the imported definitions whose sources have changed since.
    pub behind: Vec<String>,
}

/// Writes agents into other tools' folders.
#[derive(Clone, Copy)]
pub struct Exporter<'a> {
    project: &'a Project,
}

impl<'p> Exporter<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project }
    }

    pub fn export(&self, request: &ExportRequest) -> Result<ExportReport> {
        let (writer, mut lock, rows) = run::begin(self.project, request, Reason::Export)?;
        let tools = targets(request, &lock)?;
        let coverage = Coverage {
            purpose: Purpose::Export,
            request: request.clone(),
            rows: &rows,
            agents: self.covered(&rows, request)?,
            revised: HashMap::new(),
            tools,
            sync: lock.syncs().pop(),
        };
        let behind = match request.mode {
            ExportMode::Check => self.behind_their_sources(&coverage.agents, &lock)?,
            _ => Vec::new(),
        };
        let planned = run::run(self.project, &coverage, &mut lock, writer.as_ref())?;
        if let Some(writer) = &writer {
            lock.save(writer)?;
        }
        let items = run::items(planned);
        Ok(ExportReport { items, behind })
    }

    /// The tools that an export to `scope` without targets goes to.
    pub fn remembered_targets(&self, scope: Scope) -> Result<Vec<Tool>> {
        Ok(remembered_targets(&Lock::read(self.project, scope)?))
    }

    fn covered<'a>(&'a self, rows: &'a [Row], request: &ExportRequest) -> Result<Vec<&'a Row>> {
        let stored = stored_agents(rows, None, request.scope);
        let mut covered = match &request.names[..] {
            [] => stored,
            names => select_preferring(self.project, rows, names, &stored)?,
        };
        covered.retain(|row| row.enabled || !request.enabled_only);
        Ok(covered)
    }

    fn behind_their_sources(&self, agents: &[&Row], lock: &Lock) -> Result<Vec<String>> {
        let origins = Origins::new(self.project);
        let provenances = origins.provenances()?;
        let is_behind = |row: &&&Row| {
            let origin = provenances.get(&row.id);
            origin.is_some_and(|it| {
                origins.relation(row, it, Some(lock)).0 == Relation::ChangedSource
            })
        };
        let behind = agents.par_iter().filter(is_behind);
        Ok(behind.map(|row| row.name.clone()).collect())
    }

    /// What a new copy of `row` would hold, if `agent` were what its file says.
    pub(super) fn text_of_copy(
        &self,
        row: &Row,
        agent: &Agent,
        tool: Tool,
        scope: Scope,
        lock: &Lock,
    ) -> String {
        let name = target_name(&row.name, tool).unwrap_or_default();
        let path = discovery::export_path(tool, scope, &name, self.project);
        let destination = Destination {
            tool,
            name: &name,
            path: Some(&path),
        };
        let conversion =
            Conversion::new(agent).with_links(Path::new(&row.source_path), &Path::exists);
        conversion.write(&destination, &lock.models()).text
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
            dunce::canonicalize(discovery::export_path(
                tool,
                scope,
                target_name,
                self.project,
            ))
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

/// The rows that `selectors` mean. A bare name means the one among `preferred` that has it, if any does.
pub(super) fn select_preferring<'a>(
    project: &'a Project,
    rows: &'a [Row],
    selectors: &[String],
    preferred: &[&'a Row],
) -> Result<Vec<&'a Row>> {
    let (mut selected, mut others) = (Vec::new(), Vec::new());
    for selector in selectors {
        match preferred.iter().find(|row| row.name == *selector) {
            Some(row) => selected.push(*row),
            None => others.push(selector),
        }
    }
    selected.extend(Selector::new(project, rows).many(&others)?);
    let mut seen = HashSet::new();
    selected.retain(|row| seen.insert(std::ptr::from_ref(*row)));
    Ok(selected)
}

/// `targets` without repeats, provided that each can be written for.
pub(super) fn checked_targets(targets: &[Tool]) -> Result<Vec<Tool>> {
    let is_target = |tool: &Tool| Tool::export_targets().any(|known| known == *tool);
    if let Some(tool) = targets.iter().find(|tool| !is_target(tool)) {
        return Err(needs_targets(&format!(
            "{} is not a tool to write agents for",
            tool.title()
        )));
    }
    let mut seen = HashSet::new();
    Ok(targets
        .iter()
        .copied()
        .filter(|it| seen.insert(*it))
        .collect())
}

pub(super) fn needs_targets(message: &str) -> Error {
    let choices: Vec<_> = Tool::export_targets().map(Tool::as_str).collect();
    let hint = message![
        "use ",
        RequestOption::To,
        " with one or more of ",
        choices.join(", ")
    ];
    Error::new(ErrorCode::Usage, message).with_hint(hint)
}

fn targets(request: &ExportRequest, lock: &Lock) -> Result<Vec<Tool>> {
    if !request.targets.is_empty() {
        return checked_targets(&request.targets);
    }
    match remembered_targets(lock) {
        none if none.is_empty() => Err(needs_targets(
            "nothing was exported before, so there is no tool to export to",
        )),
        targets => Ok(targets),
    }
}

fn remembered_targets(lock: &Lock) -> Vec<Tool> {
    let is_remembered = |tool: &Tool| lock.targets().any(|known| known == *tool);
    Tool::export_targets().filter(is_remembered).collect()
}
