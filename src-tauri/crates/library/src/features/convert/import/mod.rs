//! Import: converts other tools' agents and installs them as OpenWaggle v1, with their provenance.

mod choices;
mod destination;
mod document;
mod folder;
mod gather;
mod names;
mod openwaggle;
mod planner;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::discovery::Source;
use rolecall_formats::foreign::file_stem;
use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::message::RequestOption;
use rolecall_formats::{message, name};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::destination::Installed;
pub(super) use self::document::Document;
use self::planner::Planner;
use super::baseline::Baselines;
use super::export::Exporter;
use super::lock::Lock;
use super::origin::Origins;
use super::plan;
pub use super::plan::{ImportPlan, PlanStatus};
use crate::agents::rows::Agents;
use crate::sources::catalog::Catalog;
use crate::store::write::{Reason, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportRequest {
    pub sources: Vec<ImportSource>,
    /// Absent, the project's files go to the project and all others to the user's own scope.
    pub scope: Option<Scope>,
    /// Blocks a configuration with several entries, rather than taking them all.
    #[serde(skip)]
    pub single: bool,
    /// Warns of what OpenWaggle would refuse even if the user does not have it, which a program may rely on.
    #[serde(skip)]
    pub all_warnings: bool,
    /// For a single agent.
    pub name: Option<String>,
    pub tools: Option<Vec<String>>,
    pub rename_clashes: bool,
    pub replace: bool,
    /// Accepts that an agent may do more than the definition that it replaces.
    pub allow_wider: bool,
    /// The file digest that the destination must have.
    pub expected_digest: Option<String>,
    pub dry_run: bool,
    pub with_diffs: bool,
    /// The fingerprints of the changes that a person was shown. When given, no other change is made.
    #[ts(as = "Option<Vec<String>>")]
    pub reviewed: Option<HashSet<String>>,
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

#[derive(Debug, Clone, Default, Serialize, TS)]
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

/// Turns other tools' agents into definitions.
#[derive(Clone, Copy)]
pub struct Importer<'a> {
    project: &'a Project,
}

impl<'a> Importer<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Plans every agent in the sources and, unless it is a dry run, writes those that are ready.
    pub fn import(&self, request: &ImportRequest) -> Result<ImportBatch> {
        if let Some(scope) = request.scope {
            return self.import_into(scope, &request.sources, request);
        }
        let (shared, personal): (Vec<_>, Vec<_>) = request
            .sources
            .iter()
            .cloned()
            .partition(|source| self.project.contains_path(&source.path));
        let mut all = ImportBatch::default();
        for (scope, sources) in [(Scope::Project, shared), (Scope::User, personal)] {
            if !sources.is_empty() {
                let ImportBatch {
                    items,
                    skipped,
                    warnings,
                } = self.import_into(scope, &sources, request)?;
                all.items.extend(items);
                all.skipped.extend(skipped);
                all.warnings.extend(warnings);
            }
        }
        Ok(all)
    }

    fn import_into(
        &self,
        scope: Scope,
        sources: &[ImportSource],
        request: &ImportRequest,
    ) -> Result<ImportBatch> {
        let folder = self.import_folder(scope)?;
        let writer = (!request.dry_run)
            .then(|| Writer::begin(self.project, Reason::Import))
            .transpose()?;
        let mut lock = Lock::read(self.project, scope)?;
        let (rows, catalog) = (
            Agents::new(self.project).rows()?,
            Catalog::load(self.project)?,
        );
        let installed = Installed::new(&folder, &rows, Origins::new(self.project).provenances()?);
        let (mut found, mut skipped) = self.gather(sources, scope)?;
        skipped.extend(self.leave_out_copies(&mut found, &rows));
        if request.single {
            gather::require_single_entry(&mut found);
        }
        check_name(request, found.len())?;
        choices::take_back_exports(self.project, &mut found, &rows, request.replace);
        choices::assign_tools(&mut found, request, &catalog);
        names::assign(&mut found, request, &installed);

        let check = WriteCheck::new(self.project)?;
        let planner = Planner {
            project: self.project,
            request,
            scope,
            installed: &installed,
            lock: &lock,
            catalog: &catalog,
            check: &check,
        };
        let (mut items, sources): (Vec<_>, Vec<_>) =
            found.into_par_iter().map(|it| planner.plan(it)).unzip();
        if items.iter().any(|plan| plan.status == PlanStatus::Ready) {
            lock.require_writable(&check)?;
        }
        if let Some(writer) = writer {
            plan::apply(&writer, &mut items)?;
            let written = items
                .iter()
                .zip(&sources)
                .filter(|(plan, _)| plan.content_digest.is_some());
            for (plan, (source, choices)) in written.clone() {
                lock.set_choices(scope, &plan.name, choices.clone());
                self.adopt_export(plan, source, &mut lock);
            }
            lock.save(&writer)?;
            let documents = written
                .clone()
                .filter_map(|(plan, _)| plan.document.as_ref());
            Baselines::new(self.project).remember(&documents.collect::<Vec<_>>())?;
            Origins::new(self.project)
                .remember_sources(written.map(|(_, (source, _))| source.as_path()).collect())?;
        }
        let mut warnings = Vec::new();
        if request.all_warnings || openwaggle::is_in_use(self.project) {
            warnings.extend(installed.file_limit_warning(&items));
            for plan in &mut items {
                plan.warnings.append(&mut plan.openwaggle_warnings);
            }
        }
        Ok(ImportBatch {
            warnings,
            items,
            skipped,
        })
    }

    /// An export that is imported over its own definition is that definition's source from then on.
    fn adopt_export(&self, plan: &ImportPlan, source: &Path, lock: &mut Lock) {
        let tool = plan.source_tool.importer();
        let export = Exporter::new(self.project).export_at(source, tool, plan.target_scope, lock);
        if export.is_some_and(|export| export.name == plan.name) {
            lock.forget_export(tool, file_stem(&plan.source_path));
        }
    }

    fn import_folder(&self, scope: Scope) -> Result<PathBuf> {
        let source = Source::native(scope, self.project)
            .filter(|source| source.format == Format::Openwaggle);
        source.map(|source| source.root).ok_or_else(|| {
            Error::new(
                ErrorCode::Usage,
                format!("agents cannot be imported into the {scope} scope"),
            )
            .with_hint("choose project, portable-project or user")
        })
    }
}

fn check_name(request: &ImportRequest, agents: usize) -> Result<()> {
    let usage = |message: String, hint| Err(Error::new(ErrorCode::Usage, message).with_hint(hint));
    match request
        .name
        .as_deref()
        .map(|chosen| (chosen, name::check(chosen)))
    {
        Some((chosen, Err(rule))) => usage(
            format!("`{chosen}` is not a valid name: {rule}"),
            message!["choose another"],
        ),
        Some(_) if agents > 1 => usage(
            format!("{agents} agents cannot all have the same name"),
            message!["use ", RequestOption::RenameClashes],
        ),
        _ => Ok(()),
    }
}
