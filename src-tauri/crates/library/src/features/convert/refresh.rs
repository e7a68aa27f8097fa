//! Refresh: converts an imported definition's source again, without losing an edit or adding authority unasked.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use rolecall_formats::definition::{Definition, Provenance};
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::{convert, digest, message, native, source, v1};
use serde::Deserialize;
use ts_rs::TS;

use super::baseline::Baselines;
use super::files;
use super::import::Document;
use super::lock::{Choices, Lock};
use super::origin::Origins;
use super::plan::{self, ImportPlan, PlanStatus};
use crate::agents::foreign::Reach;
use crate::agents::resolve::Resolver;
use crate::agents::rows::{Agents, Row};
use crate::agents::select::Selector;
use crate::sources::catalog::Catalog;
use crate::store::disk;
use crate::store::merge::{Labels, merge};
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
    /// With neither a name nor a scope, also covers the user's own imports.
    #[serde(default)]
    pub with_user: bool,
    /// Merges local edits with the source's changes.
    #[serde(default)]
    pub merge: bool,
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
            Origins::new(self.project).provenances()?,
        );
        let has_origin = |row: &Row| origins.contains_key(&row.id);
        let chosen = rows_to_refresh(self.project, &rows, request, has_origin)?;
        // The project and the user have a lock file each.
        let (shared, personal): (Vec<_>, Vec<_>) = chosen
            .into_iter()
            .partition(|row| row.scope.is_in_project());
        let mut plans = Vec::new();
        for rows in [shared, personal].iter().filter(|rows| !rows.is_empty()) {
            plans.extend(self.refresh_rows(
                rows,
                |row| origins.get(&row.id),
                request,
                writer.as_ref(),
            )?);
        }
        Ok(plans)
    }

    fn refresh_rows<'o>(
        &self,
        rows: &[&Row],
        origin_of: impl Fn(&Row) -> Option<&'o Provenance> + Sync,
        request: &RefreshRequest,
        writer: Option<&Writer<'_>>,
    ) -> Result<Vec<ImportPlan>> {
        let mut lock = Lock::read(self.project, rows[0].scope)?;
        let catalog = Catalog::load(self.project)?;
        let planner = Planner {
            project: self.project,
            request,
            lock: &lock,
            catalog: &catalog,
        };
        let check = WriteCheck::new(self.project)?;
        let plan_one = |row: &&Row| match planner.plan(row) {
            Ok((mut plan, record)) => {
                plan.confirm(&check, request.reviewed.as_ref());
                Ok((plan, record))
            }
            Err(error) if request.name.is_none() => Ok((
                planner.blocked(row, origin_of(row), &error),
                Record::default(),
            )),
            Err(error) => Err(error),
        };
        let planned: Result<Vec<_>> = rows.par_iter().map(plan_one).collect();
        let (mut plans, records): (Vec<_>, Vec<_>) = planned?.into_iter().unzip();
        if plans.iter().any(|plan| plan.status == PlanStatus::Ready) {
            lock.require_writable(&check)?;
        }
        let Some(writer) = writer else {
            return Ok(plans);
        };

        plan::apply(writer, &mut plans)?;
        let written = || {
            plans
                .iter()
                .zip(&records)
                .filter(|(plan, _)| plan.content_digest.is_some())
        };
        // A missing record stays missing until a person has accepted the source as it is.
        for (plan, record) in
            written().filter(|(plan, record)| record.choices.is_some() || !plan.gains.is_empty())
        {
            let mut choices = record.choices.clone().unwrap_or_default();
            choices.accepted.retain(|gain| !plan.gains.contains(gain));
            choices.accepted.extend(plan.gains.iter().cloned());
            lock.set_choices(plan.target_scope, &plan.name, choices);
        }
        lock.save(writer)?;
        let baselines: Vec<_> = written()
            .filter_map(|(_, record)| record.baseline.as_ref())
            .collect();
        Baselines::new(self.project).remember(&baselines)?;
        Ok(plans)
    }
}

fn rows_to_refresh<'a>(
    project: &'a Project,
    rows: &'a [Row],
    request: &RefreshRequest,
    has_origin: impl Fn(&Row) -> bool,
) -> Result<Vec<&'a Row>> {
    let mut native = rows
        .iter()
        .filter(|row| row.tool.is_none() && row.claims_name);
    Ok(match (&request.name, request.scope) {
        (Some(name), None) => vec![Selector::new(project, rows).one(name)?],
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
            let is_covered = |row: &&Row| {
                scope.map_or(request.with_user || row.scope.is_in_project(), |scope| {
                    row.scope == scope
                })
            };
            native
                .filter(is_covered)
                .filter(|row| has_origin(row) || (!row.valid && mentions_origin(row)))
                .collect()
        }
    })
}

const BOTH_CHANGED: &str = "both the source and the imported agent have changed";

/// What is kept of a refresh once it is written.
#[derive(Default)]
struct Record {
    /// The choices that it follows, if the lock file has them.
    choices: Option<Choices>,
    /// The source's new conversion, without any local edit.
    baseline: Option<Definition>,
}

struct Planner<'a> {
    project: &'a Project,
    request: &'a RefreshRequest,
    lock: &'a Lock,
    catalog: &'a Catalog,
}

impl Planner<'_> {
    fn plan(&self, row: &Row) -> Result<(ImportPlan, Record)> {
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
            draft.rename(&row.name, &message!["kept from the imported agent"]);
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

        let has_changed_fields = digest::baseline(installed) != origin.baseline_digest;
        // An unchanged source can convert to less than before, when Rolecall has learnt of a limit in it.
        let excess = match &plan.document {
            Some(fresh) if is_unchanged && !has_changed_fields => convert::gains(fresh, installed),
            _ => Vec::new(),
        };
        let mut record = Record {
            choices: recorded,
            baseline: None,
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
            return Ok((plan, record));
        }
        let text = source::decode(&resolved.bytes).text;
        let is_edited = has_changed_fields || v1::has_comments(&text);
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
            record.baseline.clone_from(&plan.document);
            if is_edited && self.request.merge {
                self.merge_edits(&mut plan, installed, origin, &text)?;
            } else {
                self.compare(
                    &mut plan,
                    installed,
                    &text,
                    is_edited.then_some(BOTH_CHANGED),
                );
            }
            self.require_consent(&mut plan, record.choices.is_some());
        }
        Ok((plan, record))
    }

    /// Puts the source's changes into the edited `text`. Where that fails, it is a conflict like any other.
    fn merge_edits(
        &self,
        plan: &mut ImportPlan,
        installed: &Definition,
        origin: &Provenance,
        text: &str,
    ) -> Result<()> {
        let Some(fresh) = &plan.document else {
            return Ok(());
        };
        let baseline = Baselines::new(self.project)
            .find(&origin.baseline_digest, Path::new(&plan.destination_path))?;
        let Some(baseline) = baseline else {
            let why = "both sides have changed, and the version that was imported is neither on this machine nor in git";
            self.compare(plan, installed, text, Some(why));
            return Ok(());
        };
        let base = v1::write(&Definition {
            import: Some(origin.clone()),
            ..baseline
        });
        let merged = merge(&base, text, &v1::write(fresh), Labels::UPSTREAM);
        let reading = native::read(Format::Openwaggle, &plan.name, &merged.text);
        match reading.definition {
            _ if merged.conflicts > 0 => {
                self.compare(
                    plan,
                    installed,
                    text,
                    Some("you and the source changed the same lines"),
                );
            }
            None => self.compare(
                plan,
                installed,
                text,
                Some("your edits and the source's do not make a valid file together"),
            ),
            Some(definition) => {
                plan.diff = Some(files::diff(Some(text), &merged.text));
                plan.gains = convert::gains(installed, &definition);
                plan.after = Some(Reach::of(&definition));
                plan.document = Some(definition);
                plan.text = Some(merged.text);
                plan.warnings.push("your edits are merged in".to_owned());
            }
        }
        Ok(())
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

    /// Plans to take the source's side. `conflict` says why that would lose an edit.
    fn compare(
        &self,
        plan: &mut ImportPlan,
        installed: &Definition,
        text: &str,
        conflict: Option<&str>,
    ) {
        let Some(fresh) = &plan.document else { return };
        plan.diff = Some(files::diff(Some(text), &v1::write(fresh)));
        plan.gains = convert::gains(installed, fresh);
        let Some(conflict) = conflict else { return };
        if self.request.replace {
            let warning = "it replaces your edits, which history keeps";
            plan.warnings.push(warning.to_owned());
        } else {
            let merging = match self.request.merge {
                true => Message::default(),
                false => message![RequestOption::Merge, " combines them, and "],
            };
            let why = message![
                conflict,
                ": ",
                merging,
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
