//! Refresh: converts an imported definition's source again, without losing an edit or adding authority unasked.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use rolecall_formats::definition::{Definition, Provenance};
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::message::RequestOption;
use rolecall_formats::{convert, digest, message, source, v1};
use serde::Deserialize;
use ts_rs::TS;

use super::files;
use super::import::Document;
use super::lineage::Relations;
use super::lock::{Choices, Lock};
use super::origin::Origins;
use super::plan::{self, ImportPlan, PlanStatus};
use crate::agents::foreign::Reach;
use crate::agents::resolve::{self, Resolver};
use crate::agents::rows::{Agents, Row};
use crate::sources::catalog::Catalog;
use crate::store::disk;
use crate::store::write::{Reason, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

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
    /// The fingerprints of the changes that a person was shown. When given, no other change is made.
    #[ts(as = "Option<Vec<String>>")]
    pub reviewed: Option<HashSet<String>>,
}

/// Brings imported definitions up to date with their sources.
#[derive(Clone, Copy)]
pub struct Refresher<'a> {
    project: &'a Project,
}

impl<'a> Refresher<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// One plan for each definition. Unless it is a dry run, those that may be are written.
    pub fn refresh(&self, request: &RefreshRequest) -> Result<Vec<ImportPlan>> {
        let writer = (!request.dry_run)
            .then(|| Writer::begin(self.project, Reason::Refresh))
            .transpose()?;
        let (rows, origins) = (
            Agents::new(self.project).rows()?,
            Relations::new(self.project).provenances()?,
        );
        let chosen = rows_to_refresh(&rows, request, |row| origins.contains_key(&row.id))?;
        let mut lock = Lock::read(
            self.project,
            chosen.first().map_or(Scope::Project, |row| row.scope),
        )?;
        let catalog = Catalog::load(self.project)?;
        let planner = Planner {
            project: self.project,
            request,
            lock: &lock,
            catalog: &catalog,
        };
        let check = WriteCheck::new(self.project)?;
        let plan_one = |row: &&Row| match planner.plan(row) {
            Ok((mut plan, choices)) => {
                plan.confirm(&check, request.reviewed.as_ref());
                Ok((plan, choices))
            }
            Err(error) if request.name.is_none() => {
                Ok((planner.blocked(row, origins.get(&row.id), &error), None))
            }
            Err(error) => Err(error),
        };
        let planned: Result<Vec<_>> = chosen.par_iter().map(plan_one).collect();
        let (mut plans, choices): (Vec<_>, Vec<_>) = planned?.into_iter().unzip();
        if plans.iter().any(|plan| plan.status == PlanStatus::Ready) {
            lock.require_writable(&check)?;
        }

        if let Some(writer) = writer {
            plan::apply(&writer, &mut plans)?;
            for (plan, choices) in plans.iter().zip(choices) {
                // A missing record stays missing until a person has accepted the source as it is.
                if plan.content_digest.is_none() || (choices.is_none() && plan.gains.is_empty()) {
                    continue;
                }
                let mut choices = choices.unwrap_or_default();
                choices.accepted.retain(|gain| !plan.gains.contains(gain));
                choices.accepted.extend(plan.gains.iter().cloned());
                lock.set_choices(plan.target_scope, &plan.name, choices);
            }
            lock.save(&writer)?;
        }
        Ok(plans)
    }
}

fn rows_to_refresh<'a>(
    rows: &'a [Row],
    request: &RefreshRequest,
    has_origin: impl Fn(&Row) -> bool,
) -> Result<Vec<&'a Row>> {
    let mut native = rows
        .iter()
        .filter(|row| row.tool.is_none() && row.claims_name);
    Ok(match (&request.name, request.scope) {
        (Some(name), None) => vec![resolve::find(rows, name)?],
        (Some(name), Some(scope)) => {
            let row = native.find(|row| row.name == *name && row.scope == scope);
            vec![row.ok_or_else(|| {
                Error::new(
                    ErrorCode::NotFound,
                    format!("the {scope} scope has no agent named `{name}`"),
                )
                .with_hint("`rolecall agents list --all` shows the scope of each")
            })?]
        }
        (None, scope) => {
            // The provenance of an invalid file is not indexed, but it must not be passed over in silence.
            let mentions_origin = |row: &Row| {
                disk::read_text(Path::new(&row.source_path))
                    .is_ok_and(|text| text.contains("baselineDigest"))
            };
            let is_covered =
                |row: &&Row| scope.map_or(row.scope.is_in_project(), |scope| row.scope == scope);
            native
                .filter(is_covered)
                .filter(|row| has_origin(row) || (!row.valid && mentions_origin(row)))
                .collect()
        }
    })
}

struct Planner<'a> {
    project: &'a Project,
    request: &'a RefreshRequest,
    lock: &'a Lock,
    catalog: &'a Catalog,
}

impl Planner<'_> {
    /// The plan, and the choices that it follows if the lock file has them.
    fn plan(&self, row: &Row) -> Result<(ImportPlan, Option<Choices>)> {
        let resolved = Resolver::new(self.project).read_row(row)?;
        let installed = &resolved.snapshot.definition;
        let origin = installed
            .import
            .as_ref()
            .filter(|_| row.tool.is_none())
            .ok_or_else(|| {
                Error::new(
                    ErrorCode::Invalid,
                    format!(
                        "`{}` was not imported, so it has no source",
                        row.qualified_name()
                    ),
                )
                .with_hint("edit its file to change it")
            })?;
        let (mut document, is_unchanged) = self.document(row, origin)?;
        let recorded = self.recorded_choices(row, installed, &document);
        if let Ok(draft) = &mut document.draft
            && draft.definition.name != row.name
        {
            draft.rename(&row.name, &message!["kept from the installed definition"]);
        }
        let choices = recorded.clone().unwrap_or_default();
        if choices.from_export {
            document.keep_unedited_fields(installed);
        }
        let mut plan = document.plan(row.scope, &choices, self.catalog);
        plan.name.clone_from(&row.name);
        plan.destination_path.clone_from(&row.source_path);
        plan.existing_content_digest = Some(digest::of_bytes(&resolved.bytes));
        plan.before = Some(Reach::of(installed));

        // An unchanged source can convert to less than before, when Rolecall has learnt of a limit in it.
        let excess = match &plan.document {
            Some(fresh) if digest::baseline(installed) == origin.baseline_digest => {
                convert::gains(fresh, installed)
            }
            _ => Vec::new(),
        };
        if is_unchanged && (excess.is_empty() || !self.request.replace) {
            if !excess.is_empty() {
                plan.warnings.push(format!(
                    "it has {}, which a new import would not give it: to narrow it, refresh it and replace it",
                    excess.join(", ")
                ));
            }
            (plan.status, plan.diagnostics) = (PlanStatus::UpToDate, Vec::new());
            (plan.document, plan.after) = (Some(installed.clone()), plan.before.clone());
            return Ok((plan, recorded));
        }
        let text = source::decode(&resolved.bytes).text;
        let is_edited =
            digest::baseline(installed) != origin.baseline_digest || v1::has_comments(&text);
        let fresh = plan
            .document
            .as_ref()
            .and_then(|fresh| fresh.import.as_ref());
        let converts_alike = plan.status == PlanStatus::Ready
            && fresh.is_some_and(|it| {
                (&it.baseline_digest, &it.source_path)
                    == (&origin.baseline_digest, &origin.source_path)
            });
        if converts_alike && is_edited && !self.request.replace {
            restamp(&mut plan, installed, origin, &text);
        } else {
            self.compare(&mut plan, installed, &text, is_edited);
            self.require_consent(&mut plan, recorded.is_some());
        }
        Ok((plan, recorded))
    }

    /// The source as it is now, and whether it is what it was at import.
    fn document(&self, row: &Row, origin: &Provenance) -> Result<(Document, bool)> {
        let origins = Origins::new(self.project);
        let (file, candidate) = origins.reopen(row, origin, Some(self.lock))?;
        let is_unchanged = origins.is_unchanged(origin, row.scope, &file, &candidate);
        let document = Document::new(self.project, row.scope, &file, candidate);
        Ok((document, is_unchanged))
    }

    /// A definition that was renamed since its import still has its record under the source's name.
    fn recorded_choices(
        &self,
        row: &Row,
        installed: &Definition,
        source: &Document,
    ) -> Option<Choices> {
        let under_source_name = || {
            let as_imported = Definition {
                name: source.draft.as_ref().ok()?.definition.name.clone(),
                ..installed.clone()
            };
            self.lock.choices(row.scope, &as_imported)
        };
        self.lock
            .choices(row.scope, installed)
            .or_else(under_source_name)
            .cloned()
    }

    fn blocked(&self, row: &Row, origin: Option<&Provenance>, error: &Error) -> ImportPlan {
        let (tool, path) = origin.map_or((Format::Openwaggle, ""), |it| {
            (it.source_tool, &it.source_path)
        });
        let plan = Document::unreadable(&row.name, tool, path.to_owned(), error).plan(
            row.scope,
            &Choices::default(),
            self.catalog,
        );
        ImportPlan {
            destination_path: row.source_path.clone(),
            ..plan
        }
    }

    fn compare(&self, plan: &mut ImportPlan, installed: &Definition, text: &str, is_edited: bool) {
        let Some(fresh) = &plan.document else { return };
        plan.diff = Some(files::diff(Some(text), &v1::write(fresh)));
        plan.gains = convert::gains(installed, fresh);
        if is_edited && self.request.replace {
            let warning = "it replaces your edits, which history keeps";
            plan.warnings.push(warning.to_owned());
        } else if is_edited {
            let why = message![
                "both the source and the definition have changed: ",
                RequestOption::Replace,
                " takes the source's side, and keeps yours in history"
            ];
            plan.raise(PlanStatus::Conflict, why);
        }
    }

    fn require_consent(&self, plan: &mut ImportPlan, has_record: bool) {
        if plan.gains.is_empty() || self.request.allow_wider {
            return;
        }
        // Without a record, the gain may be just what a teammate took away at the import.
        let remedy = if has_record {
            message![RequestOption::AllowWider, " accepts that"]
        } else {
            message![
                "it may have been imported with less on purpose, but the lock file has no record of its import. \
             Restore the lock file from version control, or import it again with the tools that it should have"
            ]
        };
        // A conflict is the first thing to decide, since keeping the edit makes the gain moot.
        let status = match plan.status {
            PlanStatus::Conflict => PlanStatus::Conflict,
            _ => PlanStatus::Blocked,
        };
        let why = message!["it would gain ", plan.gains.join(", "), ": ", remedy];
        plan.raise(status, why);
    }
}

/// The source changed in nothing that the definition takes from it, such as another entry of a configuration.
/// Only its digest is brought up to date, so the edits stay.
fn restamp(plan: &mut ImportPlan, installed: &Definition, origin: &Provenance, text: &str) {
    let restamped = text.replacen(&origin.source_digest, &plan.source_digest, 1);
    let import = Some(Provenance {
        source_digest: plan.source_digest.clone(),
        ..origin.clone()
    });
    plan.document = Some(Definition {
        import,
        ..installed.clone()
    });
    plan.after = plan.before.clone();
    plan.diff = Some(files::diff(Some(text), &restamped));
    plan.text = Some(restamped);
}
