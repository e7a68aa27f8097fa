//! Import: converts other tools' agents and installs them as OpenWaggle v1, with their provenance.

mod document;
mod gather;
mod names;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

pub(super) use document::{Document, fit_to_catalog};
pub(super) use gather::open_source;
use rayon::prelude::*;
use rolecall_formats::convert::FieldFate;
use rolecall_formats::definition::{Definition, SourceTool};
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::{digest, name, v1};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::gather::Found;
use super::Reach;
use super::files::{self, Existing};
use super::lock::Choices;
use crate::catalog::Catalog;
use crate::rows::Row;
use crate::write::{Change, Reason, Writer};
use crate::{Error, ErrorCode, Project, Result, disk};

/// OpenWaggle lists no agent at all from a folder that holds more.
const OPENWAGGLE_MOST_FILES: usize = 1000;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportRequest {
    pub sources: Vec<ImportSource>,
    pub scope: Scope,
    /// Blocks a configuration with several entries, rather than taking them all.
    #[serde(skip)]
    pub single: bool,
    /// For a single agent.
    pub name: Option<String>,
    pub tools: Option<Vec<String>>,
    pub rename_clashes: bool,
    pub replace: bool,
    /// The file digest that the destination must have.
    pub expected_digest: Option<String>,
    pub dry_run: bool,
    pub with_diffs: bool,
}

/// A file or a folder.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportSource {
    pub path: PathBuf,
    /// Found from the path or the text when absent. OpenWaggle's files are `pi`.
    pub tool: Option<Tool>,
    /// Picks one entry of a configuration file.
    pub source_name: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ImportBatch {
    pub items: Vec<ImportPlan>,
    /// Files in a folder that are not definitions.
    pub skipped: Vec<SkippedFile>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SkippedFile {
    pub source_path: String,
    pub reason: String,
}

rolecall_formats::keywords! {
    pub enum PlanStatus {
        /// Only of a refresh: the source has not changed.
        UpToDate = "up-to-date",
        Ready = "ready",
        Conflict = "conflict",
        Blocked = "blocked",
    }
}

/// What an import or a refresh of one agent would do, or did.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportPlan {
    pub schema_version: u32,
    pub name: String,
    pub source_tool: SourceTool,
    pub source_path: String,
    pub source_digest: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    pub target_scope: Scope,
    pub destination_path: String,
    pub status: PlanStatus,
    pub fields: Vec<FieldFate>,
    /// Why it is a conflict, or blocked.
    pub diagnostics: Vec<String>,
    pub warnings: Vec<String>,
    /// What a refresh would add to the installed definition's authority.
    pub gains: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Reach>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Reach>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<Definition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub existing_content_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The file digest of what was written. Absent while nothing is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_digest: Option<String>,
}

impl Project {
    /// Plans every agent in the sources and, unless it is a dry run, writes those that are ready.
    pub fn import(&self, request: &ImportRequest) -> Result<ImportBatch> {
        let folder = self.import_folder(request.scope)?;
        let writer = (!request.dry_run).then(|| self.writer(Reason::Import)).transpose()?;
        let mut lock = self.lock(request.scope)?;
        let (mut found, skipped) = self.gather(&request.sources, request.scope)?;
        if request.single {
            gather::demand_one(&mut found);
        }
        check_name(request, found.len())?;

        let (rows, catalog) = (self.rows()?, self.catalog()?);
        let in_scope =
            rows.iter().filter(|row| row.tool.is_none() && row.scope == request.scope && row.claims_name);
        let holders: HashMap<&str, &Row> = in_scope.rev().map(|row| (row.name.as_str(), row)).collect();
        let origins = self.provenances()?;
        let imported_from = |name: &str| holders.get(name).map(|row| origins.get(&row.id));
        names::settle(&mut found, request, imported_from);
        let real_sources: Vec<_> = found.iter().map(|found| found.real_path.clone()).collect();
        let chosen_names: Vec<_> = found.iter().map(|found| found.is_renamed).collect();
        let planner = Planner { request, folder: &folder, holders: &holders, catalog: &catalog };
        let mut items: Vec<_> = found.into_par_iter().map(|found| planner.plan(found)).collect();

        if let Some(writer) = writer {
            let is_due = |plan: &ImportPlan| {
                plan.status == PlanStatus::Ready || (plan.status == PlanStatus::Conflict && request.replace)
            };
            write_plans(
                &writer,
                items.iter_mut().filter(|plan| is_due(plan)).map(|plan| (plan, None)).collect(),
            )?;
            let mut written = Vec::new();
            for ((plan, source), is_renamed) in items.iter().zip(&real_sources).zip(chosen_names) {
                if plan.content_digest.is_some() {
                    let choices = Choices {
                        name: is_renamed.then(|| plan.name.clone()),
                        tools: request.tools.clone(),
                        accepted: Vec::new(),
                    };
                    lock.set_choices(request.scope, &plan.name, choices);
                    written.push(source.as_path());
                }
            }
            self.remember_sources(written)?;
            lock.save(&writer)?;
        }
        let added = items.iter().filter(|plan| plan.status == PlanStatus::Ready).count();
        let crowded = (holders.len() + added > OPENWAGGLE_MOST_FILES).then(|| {
            format!("OpenWaggle would refuse {}: it reads at most 1,000 files a folder", folder.display())
        });
        Ok(ImportBatch { items, skipped, warnings: crowded.into_iter().collect() })
    }

    fn import_folder(&self, scope: Scope) -> Result<PathBuf> {
        let location = self.native_location(scope).filter(|_| !scope.is_amplify());
        location.map(|location| location.root).ok_or_else(|| {
            Error::new(
                ErrorCode::Usage,
                format!("an import writes OpenWaggle v1, which the {scope} scope does not hold"),
            )
            .with_hint("choose project, portable-project or user")
        })
    }

    /// Notes the sources outside the project, which a refresh may then read though the project is not trusted.
    fn remember_sources(&self, sources: Vec<&Path>) -> Result<()> {
        let outside: BTreeSet<_> =
            sources.into_iter().filter(|source| !source.starts_with(self.root())).collect();
        if outside.is_empty() {
            return Ok(());
        }
        self.library().store().write(|db| {
            let mut insert = db.prepare("INSERT OR IGNORE INTO imported_source (path) VALUES (?)")?;
            Ok(outside.iter().try_for_each(|source| insert.execute([disk::path_text(source)]).map(drop))?)
        })
    }
}

impl ImportPlan {
    /// The error for a single plan that was to be applied and was not.
    pub fn refusal(&self) -> Error {
        let (code, verb) = match self.status {
            PlanStatus::Conflict => (ErrorCode::Conflict, "is in conflict"),
            _ => (ErrorCode::Blocked, "is blocked"),
        };
        Error::new(code, format!("`{}` {verb}: {}", self.name, self.diagnostics.join("; ")))
            .with_hint("nothing was written; --dry-run shows the whole plan")
    }

    pub(super) fn raise(&mut self, status: PlanStatus, why: impl Into<String>) {
        self.status = self.status.max(status);
        self.diagnostics.push(why.into());
    }
}

/// Writes each plan's document as one batch, with the line endings of the text beside it.
pub(super) fn write_plans(
    writer: &Writer<'_>,
    mut plans: Vec<(&mut ImportPlan, Option<&str>)>,
) -> Result<()> {
    let stage = |(plan, replaced): &mut (&mut ImportPlan, Option<&str>)| {
        let text = files::with_endings_of(*replaced, v1::write(plan.document.as_ref()?));
        let staged = writer.stage(Change {
            name: Some(&plan.name),
            path: Path::new(&plan.destination_path),
            expected: plan.existing_content_digest.as_deref(),
            content: Some(text.as_bytes()),
        });
        plan.content_digest = staged.is_ok().then(|| digest::of_bytes(&text));
        staged.map_err(|error| plan.fail(&error)).ok()
    };
    let staged = plans.par_iter_mut().filter_map(stage).collect();
    let waiting = plans.iter_mut().filter(|(plan, _)| plan.content_digest.is_some());
    for ((plan, _), outcome) in waiting.zip(writer.commit(staged)?) {
        match outcome {
            Ok(()) => (plan.status, plan.diagnostics) = (PlanStatus::Ready, Vec::new()),
            Err(error) => plan.fail(&error),
        }
    }
    Ok(())
}

impl ImportPlan {
    pub(super) fn fail(&mut self, error: &Error) {
        self.content_digest = None;
        let status =
            if error.code == ErrorCode::Conflict { PlanStatus::Conflict } else { PlanStatus::Blocked };
        self.raise(status, files::explained(error));
    }
}

fn check_name(request: &ImportRequest, agents: usize) -> Result<()> {
    let usage = |message: String, hint| Err(Error::new(ErrorCode::Usage, message).with_hint(hint));
    match request.name.as_deref().map(|chosen| (chosen, name::check(chosen))) {
        Some((chosen, Err(rule))) => {
            usage(format!("`{chosen}` is not a portable name: {rule}"), "choose another")
        }
        Some(_) if agents > 1 => {
            usage(format!("one name cannot serve {agents} agents"), "use --rename-clashes")
        }
        _ => Ok(()),
    }
}

struct Planner<'a> {
    request: &'a ImportRequest,
    folder: &'a Path,
    /// The definitions already in the scope, by name.
    holders: &'a HashMap<&'a str, &'a Row>,
    catalog: &'a Catalog,
}

impl Planner<'_> {
    fn plan(&self, found: Found) -> ImportPlan {
        let Found { document, real_path, .. } = found;
        let mut plan = document.plan(self.request.scope, self.request.tools.as_deref(), self.catalog);
        let Some(definition) = &plan.document else { return plan };
        let holder = self.holders.get(plan.name.as_str());
        let destination = holder.map_or_else(
            || self.folder.join(format!("{}.md", plan.name)),
            |row| row.source_path.clone().into(),
        );
        let existing = Existing::read(&destination);
        let replaced = existing.as_ref().ok().and_then(Option::as_ref);
        plan.diff = self
            .request
            .with_diffs
            .then(|| files::diff(replaced.map(|old| &*old.text), &v1::write(definition)));
        plan.existing_content_digest = replaced.map(|old| old.digest.clone());
        plan.destination_path = disk::path_text(&destination);

        match existing {
            Err(error) => plan.fail(&error),
            Ok(Some(_)) if dunce::canonicalize(&destination).is_ok_and(|real| real == real_path) => {
                plan.raise(PlanStatus::Blocked, "the source is already a definition in that scope");
            }
            Ok(Some(_)) => {
                let why = format!(
                    "{} exists: --replace overwrites it, and --name or --rename-clashes keeps both",
                    destination.display()
                );
                plan.raise(PlanStatus::Conflict, why);
            }
            Ok(None) => {}
        }
        if self.request.expected_digest.is_some()
            && self.request.expected_digest != plan.existing_content_digest
        {
            plan.raise(PlanStatus::Blocked, "the destination has changed since --expected-digest was read");
        }
        plan
    }
}
