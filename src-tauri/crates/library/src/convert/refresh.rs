//! Refresh: converts an imported definition's source again, without losing an edit or adding authority unasked.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::definition::{Definition, Provenance};
use rolecall_formats::format::Scope;
use rolecall_formats::source::{self, normalize_newlines};
use rolecall_formats::{convert, digest, v1};
use serde::Deserialize;
use ts_rs::TS;

use super::import::{Document, ImportPlan, PlanStatus, write_plans};
use super::lock::Lock;
use super::source::{Candidate, SourceFile, tool_of};
use super::{Reach, files};
use crate::catalog::Catalog;
use crate::rows::Row;
use crate::write::Reason;
use crate::{Error, ErrorCode, Project, Result, disk, resolve};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RefreshRequest {
    /// Absent for every imported definition in `scope`, or else in the project.
    pub name: Option<String>,
    /// Absent for the scope that wins the name.
    pub scope: Option<Scope>,
    pub replace: bool,
    pub allow_wider: bool,
    pub dry_run: bool,
}

impl Project {
    /// One plan for each definition. Unless it is a dry run, those that may be are written.
    pub fn refresh(&self, request: &RefreshRequest) -> Result<Vec<ImportPlan>> {
        let writer = (!request.dry_run).then(|| self.writer(Reason::Refresh)).transpose()?;
        let rows = self.rows()?;
        let chosen = self.rows_to_refresh(&rows, request)?;
        let mut lock = self.lock(chosen.first().map_or(Scope::Project, |row| row.scope))?;
        let catalog = self.catalog()?;
        let planner = Planner { project: self, request, lock: &lock, catalog: &catalog };
        let mut planned = chosen.par_iter().map(|row| planner.plan(row)).collect::<Result<Vec<_>>>()?;

        if let Some(writer) = writer {
            let due = planned.iter_mut().filter(|(plan, _)| {
                plan.status == PlanStatus::Ready || (plan.status == PlanStatus::Conflict && request.replace)
            });
            write_plans(&writer, due.map(|(plan, installed)| (plan, Some(installed.as_str()))).collect())?;
            for (plan, _) in planned.iter().filter(|(plan, _)| plan.content_digest.is_some()) {
                let mut choices = lock.choices(plan.target_scope, &plan.name).cloned().unwrap_or_default();
                choices.accepted.retain(|gain| !plan.gains.contains(gain));
                choices.accepted.extend(plan.gains.iter().cloned());
                lock.set_choices(plan.target_scope, &plan.name, choices);
            }
            lock.save(&writer)?;
        }
        Ok(planned.into_iter().map(|(plan, _)| plan).collect())
    }

    /// The agent that `origin` points at, as its source is now.
    pub(super) fn reopen(
        &self,
        origin: &Provenance,
        scope: Scope,
        lock: Option<&Lock>,
    ) -> Result<(SourceFile, Candidate)> {
        let path = self.readable_source(origin, scope)?;
        let missing = |what: String| {
            Error::new(ErrorCode::NotFound, what)
                .with_hint("import it again from where it is now, or remove the `import` block")
        };
        let path = path.filter(|path| {
            !lock.is_some_and(|lock| self.is_own_export(path, tool_of(origin.source_tool), scope, lock))
        });
        let path =
            path.ok_or_else(|| missing(format!("the source {} no longer exists", origin.source_path)))?;
        let file = SourceFile::open(&path, Some(tool_of(origin.source_tool)))?;
        let mut candidates = file.candidates(origin.source_name.as_deref());
        match candidates.pop().filter(|_| candidates.is_empty()) {
            Some(candidate) => Ok((file, candidate)),
            None => Err(missing(format!("{} no longer holds this agent", origin.source_path))),
        }
    }

    /// Whether the source is what it was at import. A checkout may have changed its line endings.
    pub(super) fn is_unchanged(
        &self,
        origin: &Provenance,
        scope: Scope,
        file: &SourceFile,
        candidate: &Candidate,
    ) -> bool {
        let respellings: [fn(&str) -> String; 3] = [
            str::to_owned,
            |text| normalize_newlines(text).into(),
            |text| normalize_newlines(text).replace('\n', "\r\n"),
        ];
        let stored = |path: &Path| {
            if path == file.path { origin.source_path.clone() } else { self.stored_path(path, scope) }
        };
        respellings.into_iter().any(|respell| file.digest(candidate, stored, respell) == origin.source_digest)
    }

    /// Where the source really is, or `None` when it is gone. Provenance arrives with a clone, so until the
    /// project is trusted it cannot point at just any file on this machine.
    fn readable_source(&self, origin: &Provenance, scope: Scope) -> Result<Option<PathBuf>> {
        let Ok(path) = dunce::canonicalize(self.root().join(&origin.source_path)) else { return Ok(None) };
        let was_imported_here = || {
            self.library().store().read(|db| {
                Ok(db
                    .prepare_cached("SELECT 1 FROM imported_source WHERE path = ?")?
                    .exists([disk::path_text(&path)])?)
            })
        };
        if !scope.is_in_project()
            || path.starts_with(self.root())
            || was_imported_here()?
            || self.settings()?.trusted
        {
            return Ok(Some(path));
        }
        let message = format!(
            "the source {} is outside the project, and was not imported on this machine",
            origin.source_path
        );
        Err(Error::new(ErrorCode::Forbidden, message)
            .with_hint("if you trust the project, run `rolecall settings set trusted true`"))
    }

    fn rows_to_refresh<'a>(&self, rows: &'a [Row], request: &RefreshRequest) -> Result<Vec<&'a Row>> {
        let mut native = rows.iter().filter(|row| row.tool.is_none() && row.claims_name);
        Ok(match (&request.name, request.scope) {
            (Some(name), None) => vec![resolve::find(rows, name)?],
            (Some(name), Some(scope)) => {
                let row = native.find(|row| row.name == *name && row.scope == scope);
                vec![row.ok_or_else(|| {
                    Error::new(ErrorCode::NotFound, format!("the {scope} scope has no agent named `{name}`"))
                        .with_hint("`rolecall agents list --all` shows the scope of each")
                })?]
            }
            (None, scope) => {
                let origins = self.provenances()?;
                let is_covered =
                    |row: &&Row| scope.map_or(row.scope.is_in_project(), |scope| row.scope == scope);
                native.filter(is_covered).filter(|row| origins.contains_key(&row.id)).collect()
            }
        })
    }
}

struct Planner<'a> {
    project: &'a Project,
    request: &'a RefreshRequest,
    lock: &'a Lock,
    catalog: &'a Catalog,
}

impl Planner<'_> {
    /// The plan, and the installed file's text.
    fn plan(&self, row: &Row) -> Result<(ImportPlan, String)> {
        let resolved =
            self.project.read_row(&Row { valid: row.valid || self.request.name.is_none(), ..row.clone() })?;
        let installed = &resolved.snapshot.definition;
        let origin = installed.import.as_ref().filter(|_| row.tool.is_none()).ok_or_else(|| {
            Error::new(
                ErrorCode::Invalid,
                format!("`{}` was not imported, so it has no source", row.reference()),
            )
            .with_hint("edit its file to change it")
        })?;
        let (document, is_unchanged) = self.document(row, origin)?;
        let tools = self.lock.choices(row.scope, &row.name).and_then(|choices| choices.tools.as_deref());
        let mut plan = document.plan(row.scope, tools, self.catalog);
        plan.name.clone_from(&row.name);
        plan.destination_path.clone_from(&row.source_path);
        plan.existing_content_digest = Some(digest::of_bytes(&resolved.bytes));
        plan.before = Some(Reach::of(installed));

        let text = source::decode(&resolved.bytes).text.into_owned();
        let is_edited = digest::baseline(installed) != origin.baseline_digest || v1::has_comments(&text);
        let fresh = plan.document.as_ref().and_then(|fresh| fresh.import.as_ref());
        let converts_alike = fresh.is_some_and(|fresh| fresh.baseline_digest == origin.baseline_digest);
        if is_unchanged || (converts_alike && is_edited) {
            (plan.status, plan.diagnostics, plan.after) =
                (PlanStatus::UpToDate, Vec::new(), plan.before.clone());
            plan.document = Some(installed.clone());
        } else {
            self.compare(&mut plan, installed, &text, is_edited);
        }
        Ok((plan, text))
    }

    fn document(&self, row: &Row, origin: &Provenance) -> Result<(Document, bool)> {
        match self.project.reopen(origin, row.scope, Some(self.lock)) {
            Ok((file, candidate)) => {
                let is_unchanged = self.project.is_unchanged(origin, row.scope, &file, &candidate);
                let mut document = Document::new(self.project, row.scope, &file, candidate);
                if let Some(draft) =
                    document.draft.as_mut().ok().filter(|draft| draft.definition.name != row.name)
                {
                    draft.rename(&row.name, "kept from the installed definition");
                }
                Ok((document, is_unchanged))
            }
            Err(error) if self.request.name.is_some() => Err(error),
            Err(error) => {
                let document =
                    Document::unreadable(&row.name, origin.source_tool, origin.source_path.clone(), &error);
                Ok((document, false))
            }
        }
    }

    fn compare(&self, plan: &mut ImportPlan, installed: &Definition, text: &str, is_edited: bool) {
        let Some(fresh) = &plan.document else { return };
        plan.diff = Some(files::diff(Some(text), &v1::write(fresh)));
        plan.gains = convert::gains(installed, fresh);
        if is_edited {
            let why = "both the source and the definition have changed: --replace takes the source's side, and keeps yours in history";
            plan.raise(PlanStatus::Conflict, why);
        }
        if !plan.gains.is_empty() && !self.request.allow_wider {
            // A conflict is the first thing to decide, since keeping the edit makes this moot.
            let status =
                if is_edited && !self.request.replace { PlanStatus::Conflict } else { PlanStatus::Blocked };
            plan.raise(
                status,
                format!("it would gain {}: --allow-wider accepts that", plan.gains.join(", ")),
            );
        }
    }
}
