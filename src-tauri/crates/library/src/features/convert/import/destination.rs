//! Where in a scope an imported definition goes, and what is in its way.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rolecall_formats::definition::Provenance;
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::{message, v1};

use super::{ImportPlan, ImportRequest, PlanStatus};
use crate::agents::rows::Row;
use crate::features::convert::files;
use crate::store::disk;
use crate::store::existing::Existing;

/// OpenWaggle lists no agent at all from a folder that holds more.
const OPENWAGGLE_MAX_FILES: usize = 1000;

/// The native definitions that are there before the import.
pub(super) struct Installed<'a> {
    folder: &'a Path,
    /// Those in the folder.
    by_name: HashMap<&'a str, &'a Row>,
    by_path: HashMap<&'a Path, &'a Row>,
    /// Those of any scope that win their name.
    effective: HashMap<&'a str, &'a Row>,
    origins: HashMap<i64, Provenance>,
}

impl<'a> Installed<'a> {
    pub fn new(folder: &'a Path, rows: &'a [Row], origins: HashMap<i64, Provenance>) -> Self {
        let native = rows
            .iter()
            .rev()
            .filter(|row| row.tool.is_none() && row.claims_name);
        let inside = native
            .clone()
            .filter(|row| Path::new(&row.source_path).starts_with(folder));
        Self {
            folder,
            by_name: inside.clone().map(|row| (row.name.as_str(), row)).collect(),
            by_path: inside
                .map(|row| (Path::new(&row.source_path), row))
                .collect(),
            effective: native
                .filter(|row| row.effective)
                .map(|row| (row.name.as_str(), row))
                .collect(),
            origins,
        }
    }

    /// A warning when the folder, with the new files of `plans`, holds more than OpenWaggle reads.
    pub fn file_limit_warning(&self, plans: &[ImportPlan]) -> Option<String> {
        let is_new = |plan: &&ImportPlan| {
            plan.status == PlanStatus::Ready && plan.existing_content_digest.is_none()
        };
        (self.by_path.len() + plans.iter().filter(is_new).count() > OPENWAGGLE_MAX_FILES).then(
            || {
                format!(
                    "OpenWaggle would refuse {}: it reads at most 1,000 files a folder",
                    self.folder.display()
                )
            },
        )
    }

    /// The definition that holds `name`, or else the one whose file is called so.
    pub fn holder(&self, name: &str) -> Option<&'a Row> {
        self.by_name
            .get(name)
            .or_else(|| self.by_path.get(&*self.usual_path(name)))
            .copied()
    }

    /// Whether `row` was imported from this file, and from this entry of it.
    pub fn is_from(&self, row: &Row, source_path: &str, source_name: Option<&str>) -> bool {
        let origin = self.origins.get(&row.id);
        origin.is_some_and(|it| {
            it.source_path == source_path && it.source_name.as_deref() == source_name
        })
    }

    /// Gives `plan` its destination, and the status that follows from what is there.
    pub fn place(&self, plan: &mut ImportPlan, request: &ImportRequest, source: &Path) {
        let Some(definition) = &plan.document else {
            return;
        };
        let holder = self.holder(&plan.name);
        let destination = holder.map_or_else(
            || self.usual_path(&plan.name),
            |row| (&row.source_path).into(),
        );
        plan.destination_path = disk::path_text(&destination);
        let existing = match Existing::read(&destination) {
            Ok(existing) => existing,
            Err(error) => return plan.fail(&error),
        };
        let replaced = existing.as_ref().map(|file| &*file.text);
        plan.diff = request
            .with_diffs
            .then(|| files::diff(replaced, &v1::write(definition)));
        plan.existing_content_digest = existing.map(|file| file.digest);
        plan.warnings.extend(self.shadowing(plan));

        if plan.existing_content_digest.is_some() {
            match self.obstacle(plan, holder, source) {
                (PlanStatus::Conflict, _) if request.replace => plan
                    .warnings
                    .push("it replaces the agent of that name, which history keeps".to_owned()),
                (status, why) => plan.raise(status, why),
            }
        }
        if request.expected_digest.is_some()
            && request.expected_digest != plan.existing_content_digest
        {
            plan.raise(
                PlanStatus::Blocked,
                message![
                    "the destination has changed since ",
                    RequestOption::ExpectedDigest,
                    " was read"
                ],
            );
        }
    }

    fn obstacle(
        &self,
        plan: &ImportPlan,
        holder: Option<&Row>,
        source: &Path,
    ) -> (PlanStatus, Message) {
        let keep_both = message![
            RequestOption::Name,
            " or ",
            RequestOption::RenameClashes,
            " keeps both"
        ];
        let path = &plan.destination_path;
        match holder {
            _ if dunce::canonicalize(path).is_ok_and(|real| real == source) => (
                PlanStatus::Blocked,
                "the file is already a Rolecall agent in that scope".into(),
            ),
            Some(row) if row.name != plan.name => (
                PlanStatus::Blocked,
                message![
                    format!("{path} holds another agent, `{}`: ", row.name),
                    keep_both
                ],
            ),
            Some(row) if self.is_from(row, &plan.source_path, plan.source_name.as_deref()) => (
                PlanStatus::Conflict,
                message![
                    "it is already imported: a refresh keeps your edits, and ",
                    RequestOption::Replace,
                    " starts afresh"
                ],
            ),
            _ => (
                PlanStatus::Conflict,
                message![
                    path,
                    " exists: ",
                    RequestOption::Replace,
                    " overwrites it, and ",
                    keep_both
                ],
            ),
        }
    }

    fn shadowing(&self, plan: &ImportPlan) -> Option<String> {
        let Row { scope, .. } = self.effective.get(plan.name.as_str())?;
        let place = scope.in_words();
        match plan.target_scope.cmp(scope) {
            Ordering::Less => Some(format!(
                "it takes the place of the {place} agent of that name"
            )),
            Ordering::Greater => Some(format!("it is shadowed by the {place} agent of that name")),
            Ordering::Equal => None,
        }
    }

    fn usual_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.md"))
    }
}
