//! Sync: keeps every other tool in step with the agents of one. It is an export whose selection is remembered.

mod edits;
mod take_back;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rolecall_formats::convert::export::target_name;
use rolecall_formats::format::{Loader, Scope, Tool};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::message;
use rolecall_formats::message::{Message, RequestOption};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::take_back::TakenBack;
use super::export::coverage::{
    Coverage, Purpose, is_agent, is_copy_of, is_stored_in, stored_agents,
};
use super::export::{self, ExportItem, ExportMode, ExportRequest, ExportStatus, run};
use super::import::SkippedFile;
use super::lock::Lock;
pub use super::lock::SyncSetup;
use super::origin::Origins;
use crate::agents::rows::{Agents, Row};
use crate::store::write::Reason;
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SyncRequest {
    /// Absent for the source that the lock file remembers, or else the only one that has agents.
    pub from: Option<Loader>,
    /// Moves what was edited by hand in a copy into its source.
    pub take_back: bool,
    /// Its targets take the place of the remembered ones. Its names limit only this run.
    pub options: ExportRequest,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SyncReport {
    #[serde(flatten)]
    pub setup: SyncSetup,
    /// One for each agent and target, then one for each copy that is removed.
    pub items: Vec<ExportItem>,
    pub taken_back: Vec<TakenBack>,
    /// The files among the source's that are no agents.
    pub skipped: Vec<SkippedFile>,
    /// The tools that were targets until now, and whose copies stay.
    pub dropped: Vec<Tool>,
    /// Whether the lock file changes, which it can when no copy does.
    pub changes_lock: bool,
}

/// What there is to choose from when a sync is set up, and what was chosen before.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SyncChoices {
    pub setup: Option<SyncSetup>,
    /// Those with the most agents first.
    pub sources: Vec<SyncSource>,
    /// Each as `FROM=TOOL:MODEL`.
    pub model_map: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct SyncSource {
    pub from: Loader,
    /// Not counting the copies that Rolecall made.
    pub agents: usize,
}

impl SyncReport {
    /// Whether nothing changes, and nothing is held back.
    pub fn is_in_step(&self) -> bool {
        !self.changes_lock && !self.items.iter().any(is_out_of_step)
    }
}

/// Keeps the tools' agents in step.
#[derive(Clone, Copy)]
pub struct Syncer<'a> {
    project: &'a Project,
}

impl<'a> Syncer<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn sync(&self, request: &SyncRequest) -> Result<SyncReport> {
        let options = &request.options;
        let (writer, mut lock, rows) = run::begin(self.project, options, Reason::Sync)?;
        let earlier_targets: Vec<_> = lock.syncs().into_iter().flat_map(|it| it.targets).collect();
        let setup = choose_setup(request, &lock, &rows)?;
        lock.set_sync(&setup);

        let selection = self.select(&setup, options, &lock, &rows)?;
        let mut coverage = Coverage {
            purpose: Purpose::Sync,
            request: options.clone(),
            rows: &rows,
            agents: selection.agents,
            revised: HashMap::new(),
            tools: tools_to_look_at(&setup, &lock),
            sync: Some(setup.clone()),
        };
        let mut outcome = take_back::Outcome::default();
        if request.take_back {
            let copies = &selection.named_copies;
            outcome = take_back::run(
                self.project,
                &mut coverage,
                copies,
                &mut lock,
                writer.as_ref(),
            )?;
        }
        let mut items = run::items(run::run(
            self.project,
            &coverage,
            &mut lock,
            writer.as_ref(),
        )?);
        outcome.explain_refusals(&mut items);
        for &tool in &coverage.tools {
            lock.forget_unused_target(tool);
        }

        let is_dropped = |tool: &Tool| {
            coverage.tools.contains(tool)
                && !setup.targets.contains(tool)
                && lock.exports_to(*tool).next().is_some()
        };
        let report = SyncReport {
            items,
            taken_back: outcome.taken,
            skipped: self.skipped(&setup, options.scope, &rows),
            dropped: earlier_targets.into_iter().filter(is_dropped).collect(),
            changes_lock: lock.has_changed(),
            setup,
        };
        if let Some(writer) = &writer {
            lock.save(writer)?;
        }
        Ok(report)
    }

    pub fn choices(&self, scope: Scope) -> Result<SyncChoices> {
        let lock = Lock::read(self.project, scope)?;
        let rows = Agents::new(self.project).recent_rows()?;
        let mappings = lock.model_mappings();
        Ok(SyncChoices {
            setup: lock.syncs().pop(),
            sources: possible_sources(&rows, scope, &lock),
            model_map: mappings
                .map(|it| format!("{}={}:{}", it.from, it.tool, it.model))
                .collect(),
        })
    }

    /// The references of the agents whose copies the project's sync would change, or has to hold back.
    pub fn out_of_sync(&self) -> Result<Vec<String>> {
        let items = self.items_out_of_sync()?.into_iter();
        let mut seen = HashSet::new();
        let references = items.map(|it| it.reference);
        Ok(references.filter(|it| seen.insert(it.clone())).collect())
    }

    /// The copies that the project's sync would change, or has to hold back.
    pub fn items_out_of_sync(&self) -> Result<Vec<ExportItem>> {
        if Lock::read(self.project, Scope::Project)?.syncs().len() != 1 {
            return Ok(Vec::new());
        }
        let report = self.sync(&SyncRequest {
            from: None,
            take_back: false,
            options: ExportRequest {
                is_brief: true,
                ..ExportRequest::new(Scope::Project, ExportMode::Check)
            },
        })?;
        Ok(report.items.into_iter().filter(is_out_of_step).collect())
    }

    fn select<'r>(
        &'r self,
        setup: &SyncSetup,
        options: &ExportRequest,
        lock: &Lock,
        rows: &'r [Row],
    ) -> Result<Selection<'r>> {
        let mut agents = stored_agents(rows, setup.from.tool(), options.scope);
        let mut named_copies = Vec::new();
        if !options.names.is_empty() {
            let named = export::select_preferring(self.project, rows, &options.names, &agents)?;
            let is_named = |agent: &Row| named.iter().any(|row| std::ptr::eq(*row, agent));
            let mut originals = Vec::new();
            for row in named
                .iter()
                .filter(|row| !is_stored_in(row, setup.from.tool(), options.scope))
            {
                let original = original_of(row, &agents, lock);
                originals.extend(original);
                named_copies.extend(original.zip(row.tool));
            }
            agents.retain(|agent| {
                is_named(agent) || originals.iter().any(|it| std::ptr::eq(*it, *agent))
            });
            if agents.is_empty() {
                let message = format!("none of those agents is synced from {}", setup.from.title());
                return Err(Error::new(ErrorCode::NotFound, message)
                    .with_hint("`rolecall agents export` copies any other agent"));
            }
        }
        agents.retain(|row| row.enabled || !options.enabled_only);
        Ok(Selection {
            agents,
            named_copies,
        })
    }

    fn skipped(&self, setup: &SyncSetup, scope: Scope, rows: &[Row]) -> Vec<SkippedFile> {
        let is_skipped = |row: &&Row| is_stored_in(row, setup.from.tool(), scope) && !is_agent(row);
        let skipped = |row: &Row| SkippedFile {
            source_path: Origins::new(self.project).stored_path(Path::new(&row.source_path), scope),
            reason: row
                .diagnostics
                .first()
                .map_or("it is not an agent", |it| &it.message)
                .to_owned(),
        };
        rows.iter().filter(is_skipped).map(skipped).collect()
    }
}

/// The agents that a request covers.
struct Selection<'a> {
    agents: Vec<&'a Row>,
    /// Those that were named by one of their copies, each with that copy's tool.
    named_copies: Vec<(&'a Row, Tool)>,
}

fn is_out_of_step(item: &ExportItem) -> bool {
    !matches!(item.status, ExportStatus::Unchanged | ExportStatus::Source)
}

fn choose_setup(request: &SyncRequest, lock: &Lock, rows: &[Row]) -> Result<SyncSetup> {
    let remembered = lock.syncs();
    let from = match (request.from, &remembered[..]) {
        (Some(from), _) => from,
        (None, [only]) => only.from,
        (None, []) => only_source(request, lock, rows)?,
        (None, _) => {
            let message = "a merge left more than one source in the lock file";
            let hint = message!["choose one with ", RequestOption::From];
            return Err(Error::new(ErrorCode::Conflict, message).with_hint(hint));
        }
    };
    let mut wanted = export::checked_targets(&request.options.targets)?;
    if wanted.is_empty() {
        wanted.extend(remembered.into_iter().flat_map(|it| it.targets));
    }
    let is_target = |tool: &Tool| wanted.contains(tool) && Some(*tool) != from.tool();
    let targets: Vec<_> = Tool::export_targets().filter(is_target).collect();
    if targets.is_empty() {
        let message = format!("no other tool was chosen to sync {} to", from.title());
        return Err(export::needs_targets(&message));
    }
    Ok(SyncSetup { from, targets })
}

/// The source of a first sync that names none.
fn only_source(request: &SyncRequest, lock: &Lock, rows: &[Row]) -> Result<Loader> {
    let sources = possible_sources(rows, request.options.scope, lock);
    let message = match &sources[..] {
        _ if request.options.targets.is_empty() => "no sync is set up yet".to_owned(),
        [only] => return Ok(only.from),
        [] => "there are no agents to sync".to_owned(),
        several => {
            let names: Vec<_> = several.iter().map(|it| it.from.as_str()).collect();
            format!(
                "several tools have agents of their own: {}",
                names.join(", ")
            )
        }
    };
    let from = sources
        .first()
        .map_or(Loader::of(Tool::all().next()), |it| it.from);
    let others = Tool::export_targets().filter(|tool| Some(*tool) != from.tool());
    let targets: Vec<_> = match &request.options.targets[..] {
        [] => others.take(2).map(Tool::as_str).collect(),
        targets => targets.iter().map(|tool| tool.as_str()).collect(),
    };
    let command = format!("rolecall sync --from {from} --to {}", targets.join(","));
    let hint = format!(
        "name the tool that you write agents in, and the tools to copy them to: `{command}`"
    );
    Err(Error::new(ErrorCode::Usage, message)
        .with_hint(Message::either(hint, "choose the tools to sync")))
}

fn possible_sources(rows: &[Row], scope: Scope, lock: &Lock) -> Vec<SyncSource> {
    let is_own = |row: &&Row| {
        row.tool
            .is_none_or(|tool| lock.export_records(tool, &row.name).is_empty())
    };
    let source = |&from: &Loader| {
        let agents = stored_agents(rows, from.tool(), scope)
            .into_iter()
            .filter(is_own)
            .count();
        (agents > 0).then_some(SyncSource { from, agents })
    };
    let mut sources: Vec<_> = Loader::ALL.iter().filter_map(source).collect();
    sources.sort_by_key(|source| std::cmp::Reverse(source.agents));
    sources
}

/// The targets, and any other tool that may hold copies from an earlier sync. Never the source.
fn tools_to_look_at(setup: &SyncSetup, lock: &Lock) -> Vec<Tool> {
    let may_have_copies =
        |tool: &Tool| setup.targets.contains(tool) || lock.targets().any(|it| it == *tool);
    let others = Tool::export_targets().filter(|tool| Some(*tool) != setup.from.tool());
    others.filter(may_have_copies).collect()
}

/// The agent among `agents` that `copy` was made from.
fn original_of<'a>(copy: &Row, agents: &[&'a Row], lock: &Lock) -> Option<&'a Row> {
    let tool = copy.tool?;
    let record = lock.exported(tool, &target_name(&copy.name, tool)?, None)?;
    agents
        .iter()
        .copied()
        .find(|agent| is_copy_of(record, agent))
}
